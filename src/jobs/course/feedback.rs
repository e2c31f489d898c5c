//! What a student gets back: a page, and the same as Gradescope's `results.json`.
//!
//! Nothing is taken from the class's report and then blanked out. Each part is made from the student's own games, and
//! those on withheld maps give only figures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde_json::json;

use super::failure::Failure;
use crate::report::analysis::{Analysis, Grade, GradedClaim, Verdict};
use crate::report::document::{self, FAULTS, SampledGame, field, points};
use crate::report::labels::{Format, capitalised};
use crate::report::{Document, Table, terminal};
use crate::run::{Plan, Series};
use crate::{Error, Event, EventSink, Outputs, Result, cancel, numbers};

pub const FOLDER: &str = "feedback";
const FILES: [&str; 2] = ["results.json", "report.html"];
/// Losses, and games with each kind of fault.
const REPLAYS: [usize; 6] = [8, 0, 0, 2, 2, 2];
/// Of those, so many also show as text in `results.json`.
const LAST_POSITIONS: usize = 3;

/// For the `students` who were graded this time. `set_aside` says why bots cannot start.
pub fn write(
    analysis: &Analysis,
    students: &[String],
    set_aside: &BTreeMap<String, Error>,
    outputs: &Outputs<'_>,
    events: &EventSink<'_>,
) -> Result<()> {
    remove_outdated(analysis, outputs)?;
    let (done, total) = (AtomicU64::new(0), students.len() as u64);
    analysis.grades.par_iter().filter(|grade| students.contains(&analysis.plan.bots[grade.bot])).try_for_each(|grade| {
        cancel::check()?;
        let (plan, name) = (&*analysis.plan, &analysis.plan.bots[grade.bot]);
        let format = analysis.format(grade.items.iter().filter_map(|item| item.judgement.estimate));
        let feedback = Feedback { analysis, plan, grade, name, format };
        let (document, folder) =
            (feedback.document(set_aside.get(name)), Path::new(FOLDER).join(super::file_name(name)));
        let mut losses = document::sample_games(analysis, REPLAYS, |series| feedback.may_show(series))?;
        // An opponent's errors are not for the student to read.
        let faults = losses.iter_mut().flat_map(|game| &mut game.recording.faults);
        faults.filter(|fault| fault.bot != *name).for_each(|fault| fault.error.clear());
        let [results, page] = FILES.map(|file| folder.join(file));
        outputs.write(results, format!("{:#}\n", feedback.results(&document, &losses)?))?;
        outputs.write(page, document.page(&[], losses)?)?;
        events(Event::progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, "pages of feedback", ""));
        Ok(())
    })
}

/// Removes that of students who have left the class.
fn remove_outdated(analysis: &Analysis, outputs: &Outputs<'_>) -> Result<()> {
    let class: Vec<_> = analysis.grades.iter().map(|grade| super::file_name(&analysis.plan.bots[grade.bot])).collect();
    for entry in std::fs::read_dir(outputs.folder().join(FOLDER)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && class.iter().all(|student| name != **student) {
            FILES.iter().try_for_each(|file| outputs.remove(Path::new(FOLDER).join(&name).join(file)))?;
            // It stays if it holds anything else.
            let _ = std::fs::remove_dir(entry.path());
        }
    }
    Ok(())
}

struct Feedback<'a> {
    analysis: &'a Analysis,
    plan: &'a Plan,
    grade: &'a Grade,
    name: &'a str,
    format: Format,
}

impl Feedback<'_> {
    fn may_show(&self, series: Series) -> bool {
        self.grade.conditions.contains(&series.condition) && !self.plan.entries[series.entry].withheld
    }

    /// What the student may call the entry with this label.
    fn entry_name(&self, label: &str) -> String {
        let withheld: Vec<_> = self.plan.entries.iter().filter(|entry| entry.withheld).collect();
        match withheld.iter().position(|entry| entry.label == label) {
            None => label.into(),
            Some(_) if withheld.len() == 1 => "withheld".into(),
            Some(index) => format!("withheld set {}", index + 1),
        }
    }

    fn map_name(&self, series: Series) -> String {
        if self.may_show(series) {
            self.plan.map(series).name.clone()
        } else {
            format!("a withheld {}", self.plan.trial.words.map)
        }
    }

    fn document(&self, start_error: Option<&Error>) -> Document {
        let Self { analysis, plan, grade, name, .. } = *self;
        let mut document = Document::titled(format!("{}: {name}", plan.title.as_deref().unwrap_or("Feedback")));
        let series = grade.conditions.iter().flat_map(|&condition| plan.series(condition));
        let mut faults = analysis.results.first_faults(series.filter(|&series| self.may_show(series)));
        faults.retain(|entry| entry.is_by(name));
        let mut failures = start_error.map_or_else(|| Failure::all(&faults), |error| vec![Failure::to_start(error)]);

        let (earned, most) = (points(grade.points()), points(grade.max_points()));
        let score = if grade.is_incomplete() {
            format!("The grade is incomplete: {name} has {earned} of {most} points so far.")
        } else {
            format!("{name} earns {earned} of {most} points.")
        };
        let crash = failures.first().is_some_and(|first| first.is_crash).then(|| failures.remove(0));
        document.findings.push(match &crash {
            Some(Failure { cause, .. }) if start_error.is_some() => format!("{cause}\n{score}"),
            Some(Failure { cause, .. }) => format!("{name} crashed: {cause}\n{score}"),
            None if grade.faults.crashes > 0 => format!("{name} crashed, only where its output is withheld.\n{score}"),
            None => score,
        });
        let detail = crash.map(|crash| crash.detail).filter(|detail| !detail.is_empty());
        document.listings.extend(detail.map(|detail| ("Where it failed".into(), detail)));
        document.listings.extend(failures.into_iter().map(|failure| (failure.cause, failure.detail)));

        if grade.is_incomplete() {
            document
                .warnings
                .push("Time ran out. What was not played is not lost: the staff can finish this grade.".into());
        } else if grade.is_partial {
            let games = grade.conditions.iter().map(|&condition| analysis.games(&analysis.pooled(condition))).sum();
            document.warnings.push(format!(
                "The time limit left room for fewer {} than planned, so this grade rests on {}. A quicker bot gets more.",
                plan.trial.words.games,
                analysis.games_label(games)
            ));
        }
        if !grade.remarks.breaches.is_empty() {
            document.warnings.push(format!("It uses what the rubric forbids: {}.", grade.remarks.breaches.join("; ")));
        }
        document.warnings.extend((grade.faults.total() > 0).then(|| {
            let (faults, noun) = (document::fault_counts(grade.faults), plan.trial.words.map);
            format!("Some answers were no usable move: {faults}. Only those on public {noun}s are shown.")
        }));
        document.tables = vec![self.claims(), self.scores(), document::timing_table(analysis, |bot| bot == grade.bot)];
        document.tables.retain(|table| !table.rows.is_empty());
        document.tables.iter_mut().for_each(Table::prune);
        document.method = vec![
            (analysis.style().design)(plan),
            format!(
                "Play goes on while a claim is close, up to a limit. A claim that is still close is then decided by its \
                 estimate, and marked as borderline. Ranges are {} confidence intervals.",
                numbers::percent(plan.confidence)
            ),
        ];
        document
    }

    fn claims(&self) -> Table {
        let mut table = Table::new("Points", "results.json");
        table.is_roster = true;
        let rows =
            document::claim_rows(self.analysis, self.grade, |label| self.entry_name(label), |it| self.map_name(it));
        rows.into_iter().for_each(|row| table.add(row, Vec::new()));
        table
    }

    fn scores(&self) -> Table {
        let (plan, words) = (self.plan, self.plan.trial.words);
        let mut table = Table::new(format!("Results by {}", words.map), "The grader's summary.csv");
        let rows = self.grade.conditions.iter().flat_map(|&condition| self.analysis.entry_rows(condition));
        for (row, mean) in rows.filter_map(|row| row.mean.map(|mean| (row, mean))) {
            let texts = vec![
                field("Opponent", row.subject.opponent().unwrap_or_default()),
                field(capitalised(words.map), self.entry_name(&row.map)),
            ];
            let faults = row.faults.map(|faults| faults.total()).filter(|count| *count > 0);
            let figures = vec![
                field(capitalised(&plan.trial.measure), self.format.value(mean.value)),
                field(format!("{} interval", numbers::percent(plan.confidence)), self.format.range(mean)),
                field(capitalised(words.games), numbers::count(row.games)),
                field(FAULTS, faults.map(numbers::count).unwrap_or_default()),
            ];
            table.add(texts, figures);
        }
        table
    }

    /// Gradescope shows no page of ours, so this has all of it as text.
    fn results(&self, document: &Document, losses: &[SampledGame]) -> Result<serde_json::Value> {
        let mut parts = document.findings.clone();
        parts.extend(document.listings.iter().map(|(title, text)| format!("{title}\n{}", text.trim_end())));
        parts.extend(document.warnings.iter().cloned());
        let tables = document.tables.iter().filter(|table| !table.is_roster);
        parts.extend(tables.map(|table| {
            format!("{}\n{}", table.title, terminal::table(&table.header, table.text_columns, table.rows.clone()))
        }));
        for SampledGame { title, recording, .. } in losses.iter().take(LAST_POSITIONS) {
            let board = terminal::text(&recording.last_scene()?, false);
            parts.push(format!("{title}\n{board}\nMoves: {}", recording.moves.text()));
        }
        let test = |item: &GradedClaim| {
            let mut test = json!({
                "name": document::graded_claim(self.analysis, item, |label| self.entry_name(label)),
                "output": document::measured(self.analysis, item, |series| self.map_name(series)),
                "visibility": "visible",
            });
            if let Some(points) = item.points() {
                let status = if item.judgement.verdict == Verdict::Pass { "passed" } else { "failed" };
                (test["score"], test["max_score"], test["status"]) = (points.into(), item.worth.into(), status.into());
            }
            test
        };
        let adjustments = self.grade.remarks.adjustments.iter().map(|(points, reason)| {
            json!({ "name": "Adjusted by the staff", "score": points, "max_score": 0, "output": reason, "visibility": "visible" })
        });
        Ok(json!({
            "score": self.grade.points(),
            "output": parts.join("\n\n"),
            "output_format": "text",
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "tests": self.grade.items.iter().map(test).chain(adjustments).collect::<Vec<_>>(),
        }))
    }
}

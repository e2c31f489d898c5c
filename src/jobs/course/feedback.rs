//! What a student gets back: a page, and the same as Gradescope's `results.json`.
//!
//! Nothing is taken from the class's report and then blanked out. Each part is made from the student's own games, and
//! those on withheld maps give only figures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde_json::json;

use crate::outside;
use crate::report::analysis::{Analysis, Grade, GradedClaim};
use crate::report::document::{self, FAULTS, SampledGame, VERDICT, field, points};
use crate::report::labels::{Format, against, capitalised};
use crate::report::{Document, Table, terminal};
use crate::run::{Plan, Series};
use crate::{Error, Event, EventSink, Outputs, Result, cancel, numbers};

pub const FOLDER: &str = "feedback";
const REPLAYS: usize = 8;
/// Of those, so many also show as text in `results.json`.
const LAST_POSITIONS: usize = 3;

/// `set_aside` says why bots cannot start.
pub fn write(
    analysis: &Analysis,
    set_aside: &BTreeMap<String, Error>,
    outputs: &Outputs<'_>,
    events: &EventSink<'_>,
) -> Result<()> {
    let (done, total) = (AtomicU64::new(0), analysis.grades.len() as u64);
    analysis.grades.par_iter().try_for_each(|grade| {
        cancel::check()?;
        let (plan, name) = (&*analysis.plan, &analysis.plan.bots[grade.bot]);
        let format = analysis.format(grade.items.iter().filter_map(|item| item.estimate));
        let feedback = Feedback { analysis, plan, grade, name, format };
        let (document, folder) =
            (feedback.document(set_aside.get(name)), Path::new(FOLDER).join(super::file_name(name)));
        let losses = document::sample_games(analysis, [REPLAYS, 0, 0], |series| feedback.may_show(series))?;
        outputs.write(folder.join("results.json"), format!("{:#}\n", feedback.results(&document, &losses)?))?;
        outputs.write(folder.join("report.html"), document.page(&[], losses)?)?;
        events(Event::progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, "pages of feedback", ""));
        Ok(())
    })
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

    fn claim(&self, item: &GradedClaim) -> String {
        let bounds = item.claims.iter().map(|claim| self.analysis.claim_text(claim, |label| self.entry_name(label)));
        capitalised(&against(&document::listed(bounds), item.opponent.as_deref()))
    }

    fn measured(&self, item: &GradedClaim) -> String {
        let Some(estimate) = item.estimate else {
            return if self.grade.conditions.is_empty() { "Not played" } else { "Not played, as time ran out" }.into();
        };
        let place = item.map.map(|series| match self.may_show(series) {
            true => format!(" on {}", self.plan.map(series).name),
            false => format!(" on a withheld {}", self.plan.trial.words.map),
        });
        let note = if item.is_borderline { "; borderline, so the estimate decides" } else { "" };
        format!("{}{}{note}", self.format.whole(estimate), place.unwrap_or_default())
    }

    fn document(&self, start_error: Option<&Error>) -> Document {
        let Self { analysis, plan, grade, name, .. } = *self;
        let mut document = Document::titled(format!("{}: {name}", plan.title.as_deref().unwrap_or("Feedback")));
        let score = format!("{name} earns {} of {} points", points(grade.points()), points(grade.max_points()));
        document.findings.push(score + if start_error.is_some() { ", as it cannot start." } else { "." });
        document.listings.extend(start_error.map(|error| {
            let lines = std::iter::once(&*error.message).chain(error.remedy.as_deref());
            ("Why it cannot start".into(), lines.collect::<Vec<_>>().join("\n\n"))
        }));
        if grade.conditions.iter().any(|&condition| analysis.status(condition) == "partial") {
            let games = grade.conditions.iter().map(|&condition| analysis.games(&analysis.pooled(condition))).sum();
            document.status = Some(format!(
                "The time limit left room for fewer {} than planned, so this grade rests on {}. A quicker bot gets more.",
                plan.trial.words.games,
                analysis.games_label(games)
            ));
        }
        document.warnings.extend((grade.faults.total() > 0).then(|| {
            let (faults, noun) = (document::fault_counts(grade.faults), plan.trial.words.map);
            format!("Some answers were no usable move: {faults}. Only those on public {noun}s are shown.")
        }));
        let series = grade.conditions.iter().flat_map(|&condition| plan.series(condition));
        let mut faults = analysis.results.first_faults(series.filter(|&series| self.may_show(series)));
        faults.retain(|entry| entry.is_by(name));
        document.listings.extend((!faults.is_empty()).then(|| ("The first faults".into(), outside::log_text(&faults))));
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
        for item in &self.grade.items {
            let texts = vec![
                field(VERDICT, if item.is_met { "pass" } else { "fail" }),
                field("Points", format!("{} of {}", points(item.points()), points(item.worth))),
                field("Expected", self.claim(item)),
                field("Measured", self.measured(item)),
            ];
            table.add(texts, Vec::new());
        }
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
        let mut parts: Vec<String> =
            document.findings.iter().chain(&document.status).chain(&document.warnings).cloned().collect();
        parts.extend(document.listings.iter().map(|(title, text)| format!("{title}\n{}", text.trim_end())));
        let tables = document.tables.iter().filter(|table| !table.is_roster);
        parts.extend(tables.map(|table| {
            format!("{}\n{}", table.title, terminal::table(&table.header, table.text_columns, table.rows.clone()))
        }));
        for SampledGame { title, recording, .. } in losses.iter().take(LAST_POSITIONS) {
            let board = terminal::text(&recording.last_scene()?, false);
            parts.push(format!("{title}\n{board}\nMoves: {}", recording.moves.text()));
        }
        let test = |item: &GradedClaim| {
            json!({
                "name": self.claim(item),
                "score": item.points(),
                "max_score": item.worth,
                "status": if item.is_met { "passed" } else { "failed" },
                "output": self.measured(item),
                "visibility": "visible",
            })
        };
        Ok(json!({
            "score": self.grade.points(),
            "output": parts.join("\n\n"),
            "output_format": "text",
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "tests": self.grade.items.iter().map(test).collect::<Vec<_>>(),
        }))
    }
}

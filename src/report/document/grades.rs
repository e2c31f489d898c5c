//! What a grader reads first: each student's points, and who needs a look.

use super::class::faults;
use super::table::{FAULTS, Field, Table, VERDICT, field};
use super::{any_listed, listed};
use crate::numbers;
use crate::report::analysis::{Analysis, Basis, Grade, GradedClaim, Judgement, Verdict};
use crate::report::labels::{Format, against, capitalised, joined};
use crate::run::Series;

pub fn points(points: f64) -> String {
    numbers::brief(points, 5)
}

/// What `item` asks for. `entry_name` says what to call the maps with a label.
pub fn graded_claim(analysis: &Analysis, item: &GradedClaim, entry_name: impl Fn(&str) -> String) -> String {
    let bounds = item.claims.iter().map(|claim| analysis.claim_text(claim, &entry_name));
    capitalised(&against(&listed(bounds), item.opponent.as_deref()))
}

/// What its verdict rests on. `map_name` says what to call the map that decides.
pub fn measured(analysis: &Analysis, item: &GradedClaim, map_name: impl Fn(Series) -> String) -> String {
    let Judgement { basis, estimate, map, .. } = item.judgement;
    let place = map.map(|series| format!(" on {}", map_name(series))).unwrap_or_default();
    let figure = estimate.map(|estimate| analysis.format([estimate]).whole(estimate) + &place);
    match (basis, figure) {
        (Basis::MissingGames, _) => "Not played to the end, as time ran out".into(),
        (_, None) => "Not played".into(),
        (Basis::NoAnswer, _) => format!("No usable answer{place}"),
        (Basis::Estimate, Some(figure)) => figure + "; borderline, so the estimate decides",
        (Basis::Interval, Some(figure)) => figure,
    }
}

/// The rows that add up to `grade`: its claims, and then the staff's adjustments.
pub fn claim_rows(
    analysis: &Analysis,
    grade: &Grade,
    entry_name: impl Fn(&str) -> String,
    map_name: impl Fn(Series) -> String,
) -> Vec<Vec<Field>> {
    let claims = grade.items.iter().map(|item| {
        let share = format!("{} of {}", item.points().map_or("?".into(), points), points(item.worth));
        [item.verdict().into(), share, graded_claim(analysis, item, &entry_name), measured(analysis, item, &map_name)]
    });
    let adjustments = grade.remarks.adjustments.iter();
    let adjustments = adjustments.map(|(added, why)| ["adjusted".into(), format!("{added:+}"), why.clone(), "".into()]);
    let row = |cells| [VERDICT, "Points", "Expected", "Measured"].map(String::from).into_iter().zip(cells).collect();
    claims.chain(adjustments).map(row).collect()
}

/// Each student's points, the warnings, and each student's claims.
pub fn tables(analysis: &Analysis) -> [Table; 3] {
    let plan = &*analysis.plan;
    let (mut warnings, mut claims) = (Table::new("Warnings", "grades.csv"), Table::new("Claims", "claims.csv"));
    (warnings.is_roster, claims.is_roster) = (true, true);
    for warning in plan.grading.iter().flat_map(|grading| &grading.warnings) {
        warnings.add(vec![field("Warning", warning)], Vec::new());
    }
    for grade in &analysis.grades {
        let name = &plan.bots[grade.bot];
        let breaches = grade.remarks.breaches.iter().map(|breach| format!("{name} uses what is forbidden: {breach}"));
        for warning in breaches.chain(grade.remarks.warnings.iter().cloned()) {
            warnings.add(vec![field("Warning", warning)], Vec::new());
        }
        for mut row in claim_rows(analysis, grade, str::to_owned, |series| plan.map(series).name.clone()) {
            row.insert(0, field(capitalised(plan.trial.words.bot), name));
            claims.add(row, Vec::new());
        }
    }
    [totals(analysis), warnings, claims]
}

fn totals(analysis: &Analysis) -> Table {
    let (plan, mut table) = (&*analysis.plan, Table::new("Grades", "grades.csv"));
    (table.is_main, table.is_roster) = (true, true);
    for grade in &analysis.grades {
        let name = &plan.bots[grade.bot];
        let [public, withheld] = grade.means.map(|mean| mean.map(|mean| Format::PERCENT.value(mean.value)));
        let failed = grade.items.iter().filter(|item| item.judgement.verdict == Verdict::Fail).count() as u64;
        let earned = if grade.is_incomplete() { "?".into() } else { points(grade.points()) };
        let notes = [
            grade.is_incomplete().then(|| "incomplete".into()),
            (failed > 0 && !grade.conditions.is_empty())
                .then(|| format!("{} failed", numbers::counted(failed, "claim"))),
            plan.set_aside.get(name).map(|reason| reason.split_whitespace().collect::<Vec<_>>().join(" ")),
            (grade.borderline() > 0).then(|| format!("{} borderline", grade.borderline())),
            grade.has_withheld_gap().then(|| "far worse on withheld maps".into()),
            (grade.adjustment() != 0.0).then(|| format!("adjusted by {}", points(grade.adjustment()))),
        ];
        let texts = vec![
            field(capitalised(plan.trial.words.bot), name),
            field("Points", format!("{earned} of {}", points(grade.max_points()))),
            field("Public", public.unwrap_or_default()),
            field("Withheld", withheld.unwrap_or_default()),
            field(FAULTS, faults(grade.faults)),
            field("Note", joined(notes.into_iter().flatten())),
        ];
        table.add(texts, Vec::new());
    }
    table
}

pub fn findings(analysis: &Analysis) -> Vec<String> {
    let (plan, grades) = (&*analysis.plan, &analysis.grades);
    let names = |is_one: fn(&Grade) -> bool| {
        any_listed(grades.iter().filter(|grade| is_one(grade)).map(|grade| plan.bots[grade.bot].clone()))
    };
    let complete = || grades.iter().filter(|grade| !grade.is_incomplete());
    let mut all: Vec<f64> = complete().map(Grade::points).collect();
    all.sort_by(f64::total_cmp);
    let median = all.get(all.len() / 2).map(|upper| points(f64::midpoint(all[(all.len() - 1) / 2], *upper)));
    let full = complete().filter(|grade| grade.points() >= grade.max_points()).count();
    let mut findings = vec![format!(
        "Of {}, {full} earned full points and {} could not start.{}",
        numbers::counted(grades.len() as u64, "submission"),
        plan.set_aside.len(),
        median.map(|median| format!(" The median is {median}.")).unwrap_or_default()
    )];
    if let Some(incomplete) = names(Grade::is_incomplete) {
        findings[0] += &format!(" Incomplete, and so without a grade until the next call: {incomplete}.");
    }
    findings.extend(names(|grade| !grade.remarks.breaches.is_empty()).map(|names| {
        format!("Using what the rubric forbids: {names}. grades.csv has the lines; no points are taken off.")
    }));
    findings.extend(names(|grade| grade.borderline() > 0).map(|names| {
        format!("Borderline, and so decided by the estimate: a claim of {names}. More games may settle it.")
    }));
    findings.extend(names(Grade::has_withheld_gap).map(|names| {
        format!("Far worse on withheld maps than on public ones: {names}. Such a bot may be fitted to the public maps.")
    }));
    findings
}

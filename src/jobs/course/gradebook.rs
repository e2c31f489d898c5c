//! `grades.csv`, with a row for every submission, and `claims.csv`, with the rows that add up to each.

use crate::report::analysis::{Analysis, Grade};
use crate::report::csv::{self, defuse, number};
use crate::report::document::graded_claim;
use crate::{Outputs, Result, Sort};

pub const FILE: &str = "grades.csv";
const CLAIMS_FILE: &str = "claims.csv";
const CLAIMS_HEADER: [&str; 5] = ["bot", "claim", "points", "max_points", "verdict"];
const HEADER: [&str; 15] = [
    "bot",
    "points",
    "max_points",
    "status",
    "borderline",
    "public_win_rate",
    "withheld_win_rate",
    "withheld_gap",
    "timeouts",
    "crashes",
    "illegal",
    "reason",
    "adjustment",
    "breaches",
    "warnings",
];

pub fn write(analysis: &Analysis, outputs: &Outputs<'_>) -> Result<()> {
    let mut grades: Vec<_> = analysis.grades.iter().map(|grade| (&analysis.plan.bots[grade.bot], grade)).collect();
    grades.order_by_key(|(name, _)| defuse(name));
    let rows = grades.iter().map(|(name, grade)| row(analysis, name, grade));
    outputs.write(FILE, [csv::in_memory([HEADER]), csv::in_memory(rows)].concat())?;
    let rows = grades.iter().flat_map(|(name, grade)| claim_rows(analysis, name, grade));
    outputs.write(CLAIMS_FILE, [csv::in_memory([CLAIMS_HEADER]), csv::in_memory(rows)].concat())
}

/// On one line, and never a formula.
fn text(text: &str) -> String {
    defuse(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into()
}

fn row(analysis: &Analysis, name: &str, grade: &Grade) -> [String; HEADER.len()] {
    let reason = analysis.plan.set_aside.get(name);
    let [public, withheld] = grade.means.map(|mean| number(mean.map(|mean| mean.value)));
    [
        defuse(name).into(),
        number((!grade.is_incomplete()).then(|| grade.points())),
        number(grade.max_points()),
        grade.status().into(),
        grade.borderline().to_string(),
        public,
        withheld,
        grade.has_withheld_gap().to_string(),
        grade.faults.timeouts.to_string(),
        grade.faults.crashes.to_string(),
        grade.faults.illegal.to_string(),
        text(reason.map_or("", String::as_str)),
        number(grade.adjustment()),
        text(&grade.remarks.breaches.join("; ")),
        text(&grade.remarks.warnings.join("; ")),
    ]
}

fn claim_rows(analysis: &Analysis, name: &str, grade: &Grade) -> Vec<[String; CLAIMS_HEADER.len()]> {
    let claims = grade
        .items
        .iter()
        .map(|item| (graded_claim(analysis, item, str::to_owned), item.points(), item.worth, item.verdict()));
    let adjustments =
        grade.remarks.adjustments.iter().map(|(points, why)| (why.clone(), Some(*points), 0.0, "adjusted"));
    let rows = claims.chain(adjustments).map(|(claim, points, worth, verdict)| {
        [defuse(name).into(), text(&claim), number(points), number(worth), verdict.into()]
    });
    rows.collect()
}

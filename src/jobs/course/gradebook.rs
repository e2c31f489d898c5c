//! `grades.csv`: a row for every submission.

use std::collections::BTreeSet;
use std::path::Path;

use crate::report::analysis::{Analysis, Grade};
use crate::report::csv::{self, defuse, number, restore};
use crate::{Error, Outputs, Result, Source};

pub const FILE: &str = "grades.csv";
const FILE_LIMIT: u64 = 64 << 20;
const HEADER: [&str; 12] = [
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
];

/// The rows of the bots that are `left_out` of this run stay as they were.
pub fn write(analysis: &Analysis, left_out: &BTreeSet<String>, outputs: &Outputs<'_>) -> Result<()> {
    let path = outputs.folder().join(FILE);
    let mut rows: Vec<Vec<String>> = analysis.grades.iter().map(|grade| row(analysis, grade).into()).collect();
    if !left_out.is_empty() && path.exists() {
        rows.extend(read(&path)?.into_iter().filter(|row| left_out.contains(restore(&row[0]))));
    }
    rows.sort();
    outputs.write(FILE, csv::in_memory(std::iter::once(HEADER.map(String::from).into()).chain(rows)))
}

fn row(analysis: &Analysis, grade: &Grade) -> [String; HEADER.len()] {
    let name = &analysis.plan.bots[grade.bot];
    let reason =
        analysis.plan.set_aside.get(name).map(|reason| reason.split_whitespace().collect::<Vec<_>>().join(" "));
    let is_partial = grade.conditions.iter().any(|&condition| analysis.status(condition) == "partial");
    let status = if is_partial { "partial" } else { "graded" };
    let [public, withheld] = grade.means.map(|mean| number(mean.map(|mean| mean.value)));
    [
        defuse(name).into(),
        number(grade.points()),
        number(grade.max_points()),
        if reason.is_some() { "set_aside" } else { status }.into(),
        grade.borderline().to_string(),
        public,
        withheld,
        grade.has_withheld_gap().to_string(),
        grade.faults.timeouts.to_string(),
        grade.faults.crashes.to_string(),
        grade.faults.illegal.to_string(),
        defuse(&reason.unwrap_or_default()).into(),
    ]
}

fn read(path: &Path) -> Result<Vec<Vec<String>>> {
    let source = Source::open(path, FILE_LIMIT)?;
    let mut reader = ::csv::Reader::from_reader(source.text().as_bytes());
    let is_ours = reader.headers().is_ok_and(|header| header.iter().eq(HEADER));
    reader.deserialize().collect::<Result<_, _>>().ok().filter(|_| is_ours).ok_or_else(|| {
        Error::bad_input(format!("{} has other columns than the lab wrote, and was left as it is", path.display()))
            .remedy("move it away and grade the whole class, which plays no game again")
    })
}

//! The CSV files. Users' text never starts a formula, and what does not apply is an empty cell.

mod conclusions;
mod evidence;
mod games;
mod line;
mod review;
mod summary;

use std::borrow::Cow;
use std::io;

use indexmap::{IndexMap, IndexSet};

pub(super) use self::conclusions::verdict;
pub use self::games::write as write_games;
pub use self::review::{CHANGES, DiagnosisCells, REVIEW, write_review};
use crate::report::analysis::{Analysis, FaultCounts, Subject};
use crate::run::{Plan, RUN};
use crate::stats::Estimate;
use crate::{Outputs, Result, Value};

pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const GAMES: &str = "games.csv";
/// Every file of a partial run has this column, and says so in it.
const STATUS: &str = "status";
const PARTIAL: &str = "partial";
/// Stands for a line break in an answer or a map, so that a row is one line.
pub const LINE_BREAK: &str = "|";

/// Every file but `games.csv` and those of a review.
const FILES: [CsvFile; 12] = [
    CsvFile { name: SUMMARY, applies: |_| true, fill: summary::by_entry },
    CsvFile { name: "by_map.csv", applies: |analysis| analysis.has_sets(), fill: summary::by_map },
    CsvFile {
        name: "by_property.csv",
        applies: |analysis| !analysis.map_study.effects.is_empty(),
        fill: summary::by_property,
    },
    CsvFile {
        name: "comparisons.csv",
        applies: |analysis| !analysis.comparisons.is_empty(),
        fill: |analysis, rows| conclusions::comparisons(analysis, &analysis.comparisons, rows),
    },
    CsvFile {
        name: "comparisons_overall.csv",
        applies: |analysis| !analysis.overall.is_empty(),
        fill: |analysis, rows| conclusions::comparisons(analysis, &analysis.overall, rows),
    },
    CsvFile {
        name: "comparisons_by_map.csv",
        applies: |analysis| !analysis.comparisons.is_empty() && analysis.plan.entries.len() > 1,
        fill: conclusions::comparisons_by_map,
    },
    CsvFile { name: "ratings.csv", applies: |analysis| analysis.is_rated(), fill: conclusions::ratings },
    CsvFile { name: "cross_table.csv", applies: |analysis| analysis.is_rated(), fill: conclusions::cross_table },
    CsvFile {
        name: "expectations.csv",
        applies: |analysis| analysis.verdict().is_some(),
        fill: conclusions::expectations,
    },
    CsvFile { name: "verdicts.csv", applies: conclusions::has_verdicts, fill: conclusions::verdicts },
    CsvFile { name: "timing.csv", applies: |analysis| !analysis.timings.is_empty(), fill: evidence::timing },
    CsvFile { name: "faults.csv", applies: evidence::has_faults, fill: evidence::faults },
];

pub struct CsvFile {
    pub name: &'static str,
    applies: fn(&Analysis) -> bool,
    fill: fn(&Analysis, &mut Rows<'_>) -> io::Result<()>,
}

pub fn files(analysis: &Analysis) -> Vec<CsvFile> {
    FILES.into_iter().filter(|table| (table.applies)(analysis)).collect()
}

pub(super) fn is_output(name: &str) -> bool {
    [GAMES, REVIEW, CHANGES].contains(&name) || FILES.iter().any(|table| table.name == name)
}

impl CsvFile {
    pub fn write(&self, analysis: &Analysis, outputs: &Outputs<'_>) -> Result<()> {
        outputs.write_with(self.name, |file| self.write_to(analysis, file))
    }

    fn write_to(&self, analysis: &Analysis, file: &mut dyn io::Write) -> io::Result<()> {
        let (writer, is_partial) =
            (::csv::Writer::from_writer(file as &mut dyn io::Write), analysis.results.is_partial());
        let mut rows = Rows { writer, plan: &analysis.plan, is_partial, headed: false };
        (self.fill)(analysis, &mut rows).and_then(|()| rows.writer.flush())
    }
}

/// The rows of each run's `summary.csv` after its name, under all the columns that any of them has.
pub(super) fn joined_summaries<'a>(runs: impl Iterator<Item = (&'a String, &'a Analysis)>) -> Vec<u8> {
    let (mut swept, mut rows) = (IndexSet::from([RUN.to_owned()]), Vec::new());
    for (name, run) in runs {
        let mut own = Vec::new();
        FILES[0].write_to(run, &mut own).expect("memory takes every write");
        swept.extend(run.plan.swept.iter().map(|key| text(key)));
        let mut reader = ::csv::Reader::from_reader(&own[..]);
        let header = reader.headers().cloned().unwrap_or_default();
        rows.extend(reader.records().flatten().map(|cells| {
            let cells = header.iter().zip(&cells).map(|(column, cell)| (column.to_owned(), cell.to_owned()));
            cells.chain([(RUN.into(), text(name))]).collect::<IndexMap<_, _>>()
        }));
    }
    let columns: IndexSet<&String> = swept.iter().chain(rows.iter().flat_map(IndexMap::keys)).collect();
    let cells = |row: &IndexMap<String, String>| {
        columns.iter().map(|&column| row.get(column).cloned().unwrap_or_default()).collect()
    };
    in_memory(
        std::iter::once(columns.iter().map(|&column| column.clone()).collect::<Vec<_>>()).chain(rows.iter().map(cells)),
    )
}

/// Cells with the names of their columns.
type Row<'a> = Vec<(&'a str, String)>;

/// Rows that open with the swept values of their point. The first gives the header.
struct Rows<'a> {
    writer: ::csv::Writer<&'a mut dyn io::Write>,
    plan: &'a Plan,
    is_partial: bool,
    headed: bool,
}

impl Rows<'_> {
    /// Writes the header, unless that is done.
    fn head<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
        if std::mem::replace(&mut self.headed, true) {
            return Ok(());
        }
        let mut names: Vec<&str> = names.into_iter().collect();
        names.extend((self.is_partial && !names.contains(&STATUS)).then_some(STATUS));
        Ok(self.writer.write_record(self.plan.swept.iter().map(String::as_str).chain(names).map(text))?)
    }

    fn add(&mut self, point: usize, mut row: Row<'_>) -> io::Result<()> {
        self.head(row.iter().map(|(name, _)| *name))?;
        if self.is_partial && row.iter().all(|(name, _)| *name != STATUS) {
            row.push((STATUS, PARTIAL.into()));
        }
        let cells = row.into_iter().map(|(_, cell)| cell);
        Ok(self.writer.write_record(self.plan.points[point].values.iter().map(swept).chain(cells))?)
    }
}

/// Flat rows as CSV. Structs get a header from the names of their fields.
pub fn in_memory(rows: impl IntoIterator<Item = impl serde::Serialize>) -> Vec<u8> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.serialize(row).expect("the rows are flat and alike"));
    writer.into_inner().expect("memory takes every write")
}

/// `text`, after an apostrophe if a spreadsheet would take it for a formula.
pub fn defuse(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that a cell was [defused](defuse) from.
pub fn restore(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

#[inline]
fn is_formula(text: &str) -> bool {
    matches!(text.bytes().find(|byte| *byte != b' '), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
}

fn text(text: &str) -> String {
    defuse(text).into_owned()
}

pub fn swept(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), text)
}

/// To twelve significant digits, which hides the noise of rounding.
pub fn number(figure: impl Into<Option<f64>>) -> String {
    let rounded = |figure: f64| format!("{figure:.11e}").parse().unwrap_or(figure) + 0.0;
    figure.into().filter(|figure| figure.is_finite()).map(|figure| rounded(figure).to_string()).unwrap_or_default()
}

fn whole(count: impl Into<Option<u64>>) -> String {
    count.into().map(|count| count.to_string()).unwrap_or_default()
}

/// The cells of the value and of its two bounds.
fn estimate(names: [&str; 3], estimate: Option<Estimate>) -> Row<'_> {
    let figures = estimate.map_or([f64::NAN; 3], |estimate| [estimate.value, estimate.low, estimate.high]);
    names.into_iter().zip(figures.map(number)).collect()
}

fn faults(counts: Option<FaultCounts>) -> Row<'static> {
    let counts = counts.map_or([None; 3], |counts| [counts.timeouts, counts.crashes, counts.illegal].map(Some));
    ["timeouts", "crashes", "illegal"].into_iter().zip(counts.map(whole)).collect()
}

fn sides(subject: &Subject) -> Row<'static> {
    vec![("bot", text(subject.bot())), ("opponent", text(subject.opponent().unwrap_or_default()))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_negative_numbers_stay_numbers() {
        assert_eq!(["=1+1", " @x", "-2", "a=b"].map(text), ["'=1+1", "' @x", "'-2", "a=b"]);
        assert_eq!(["'=1+1", "'tis"].map(restore), ["=1+1", "'tis"]);
        assert_eq!([swept(&Value::Int(-2)), swept(&Value::Text("-x".into()))], ["-2", "'-x"]);
    }

    #[test]
    fn numbers_are_rounded_and_infinite_ones_are_empty() {
        assert_eq!([0.1 + 0.2, -0.0, 1.0, f64::INFINITY, f64::NAN].map(number), ["0.3", "0", "1", "", ""]);
    }
}

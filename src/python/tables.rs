//! Tables as typed columns. They are read back from the CSV files, so the two cannot disagree.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::report::analysis::Analysis;
use crate::report::csv::{files, in_memory, restore, write_games};
use crate::source::open;
use crate::{Error, InterruptDeadline, Result, cancel};

const GAMES: &str = "games";
/// These stay text even where all their cells look like numbers, as the moves of Four in a Row do.
const TEXT: [&str; 18] = [
    "bot",
    "opponent",
    "map",
    "entry",
    "generated_map",
    "baseline",
    "reason",
    "breaches",
    "warnings",
    "ending",
    "starts",
    "powerups",
    "moves",
    "status",
    "played",
    "better",
    "move",
    "fault",
];

pub type Table = Vec<(String, Column)>;

#[derive(IntoPyObject)]
pub enum Column {
    Whole(Vec<i64>),
    /// NaN for an empty cell.
    Numbers(Vec<f64>),
    Flags(Vec<Option<bool>>),
    Text(Vec<String>),
}

impl Column {
    fn typed(cells: Vec<String>) -> Self {
        let whole = || cells.iter().map(|cell| cell.parse().ok()).collect::<Option<_>>().map(Self::Whole);
        let number = |cell: &String| if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
        let numbers = || cells.iter().map(number).collect::<Option<_>>().map(Self::Numbers);
        let flag = |cell: &String| if cell.is_empty() { Some(None) } else { cell.parse().ok().map(Some) };
        let flags = || cells.iter().map(flag).collect::<Option<_>>().map(Self::Flags);
        whole().or_else(numbers).or_else(flags).unwrap_or(Self::Text(cells))
    }
}

/// Those of the files, without `.csv`.
pub fn names(analysis: &Analysis) -> Vec<&'static str> {
    files(analysis).iter().map(|file| file.name.trim_end_matches(".csv")).chain([GAMES]).collect()
}

pub fn of_run(analysis: &Analysis, name: &str) -> Result<Table> {
    let folder = tempfile::tempdir().map_err(|cause| Error::io("write in", &std::env::temp_dir(), &cause))?;
    let file_name = format!("{name}.csv");
    let (path, outputs) = (folder.path().join(&file_name), crate::Outputs::new(folder.path(), &drop));
    match files(analysis).into_iter().find(|file| file.name == file_name) {
        Some(file) => file.write(analysis, &outputs)?,
        None if name == GAMES => {
            let mut file = outputs.create(&file_name)?;
            write_games(&analysis.results, &mut file, &InterruptDeadline::default())?;
            outputs.commit(file)?;
        }
        None => return Err(Error::unknown("table", name, names(analysis)).context("in this run")),
    }
    let plan = &analysis.plan;
    let is_text = |name: &str| match plan.swept.iter().position(|key| key == name) {
        Some(key) => plan.points.iter().any(|point| point.values[key].as_text().is_some()),
        None => TEXT.contains(&name),
    };
    parse(open(&path)?, is_text)
}

/// One of the lab's CSV files.
#[pyfunction]
pub fn read_table(py: Python<'_>, path: PathBuf) -> Result<Table> {
    py.detach(|| parse(open(&path)?, |name| TEXT.contains(&name)))
}

pub fn of_rows(rows: impl IntoIterator<Item = impl serde::Serialize>) -> Result<Table> {
    parse(&*in_memory(rows), |name| ["bot", "hash"].contains(&name))
}

fn parse(csv: impl std::io::Read, is_text: impl Fn(&str) -> bool) -> Result<Table> {
    let fail = |cause| Error::failed(format!("cannot read a table: {cause}"));
    let mut reader = csv::Reader::from_reader(csv);
    let headers = reader.headers().map_err(fail)?.iter();
    let mut columns: Vec<(String, Vec<String>)> = headers.map(|name| (restore(name).into(), Vec::new())).collect();
    for row in reader.records() {
        cancel::check()?;
        columns.iter_mut().zip(&row.map_err(fail)?).for_each(|((_, cells), cell)| cells.push(restore(cell).into()));
    }
    let typed = |(name, cells): (String, _)| {
        let column = if is_text(&name) { Column::Text(cells) } else { Column::typed(cells) };
        (name, column)
    };
    Ok(columns.into_iter().map(typed).collect())
}

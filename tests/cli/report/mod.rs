//! The outputs of a run, and replays.

mod answers;
mod charts;
mod compare;
mod conclusions;
mod faults;
mod files;
mod map_study;
mod names;
mod page;
mod repeat;
mod replay;
mod viewer;

use crate::sandbox::{Ran, Row, Sandbox};

/// Runs `spec` into the folder `out`.
fn run(lab: &Sandbox, spec: &str) -> Ran {
    lab.write("spec.toml", spec).lab("run spec.toml --out out")
}

#[track_caller]
fn figure(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} is no number in {row:?}"))
}

/// The rows that have all these cells.
fn having<'a>(rows: &'a [Row], cells: &[(&str, &str)]) -> Vec<&'a Row> {
    rows.iter().filter(|row| cells.iter().all(|(column, cell)| row[*column] == *cell)).collect()
}

const MATCH: &str = r#"
games = 40
players = ["wall"]
opponents = ["random"]
maps = ["small_room"]
"#;

const DEPTH_SWEEP: &str = r#"
games = 60
players = ["mine"]
opponents = ["wall"]
maps = ["small_room"]
[bots.mine]
kind = "alphabeta"
eval = "voronoi"
[sweep]
"mine.depth" = [1, 3]
"#;

//! `lab grade`, `lab autograder` and `lab league`.

mod appeals;
mod autograder;
mod fairness;
mod grade;
mod league;
mod privacy;

use crate::outside::course_bot;
use crate::sandbox::Sandbox;

const GRADES: &str = "results/a/grades.csv";
const SEED: &str = "918273645546372";
/// Keeps to walls, which beats `random` four times in five.
const GOOD: &str = "row, column = state.player_locs[state.ptm]
step = {'U': (row - 1, column), 'D': (row + 1, column), 'L': (row, column - 1), 'R': (row, column + 1)}
return min(safe, key=lambda move: len(asp.get_safe_actions(state.board, step[move])) or 9)";
/// Walks into a wall.
const WEAK: &str = "return 'U'";

fn submit(lab: &Sandbox, student: &str, decide: &str) {
    lab.write(&format!("submissions/{student}/bots.py"), course_bot("", decide));
}

fn feedback(lab: &Sandbox, student: &str) -> serde_json::Value {
    lab.read(&format!("results/a/feedback/{student}/results.json")).parse().unwrap()
}

/// The cells of `columns`, with spaces between, for each row of `file`.
fn cells<const N: usize>(lab: &Sandbox, file: &str, columns: [&str; N]) -> Vec<String> {
    lab.rows(file).iter().map(|row| columns.map(|column| &*row[column]).join(" ")).collect()
}

//! `lab grade`, `lab autograder` and `lab league`.

mod autograder;
mod grade;
mod league;
mod privacy;

use crate::outside::course_bot;
use crate::sandbox::Sandbox;

/// Keeps to walls, which beats `random` four times in five.
const GOOD: &str = "row, column = state.player_locs[state.ptm]
step = {'U': (row - 1, column), 'D': (row + 1, column), 'L': (row, column - 1), 'R': (row, column + 1)}
return min(safe, key=lambda move: len(asp.get_safe_actions(state.board, step[move])) or 9)";
/// Walks into a wall.
const WEAK: &str = "return 'U'";

fn submit(lab: &Sandbox, student: &str, decide: &str) {
    lab.write(&format!("submissions/{student}/bots.py"), course_bot("", decide));
}

/// The cells of `columns`, with spaces between, for each row of `file`.
fn cells<const N: usize>(lab: &Sandbox, file: &str, columns: [&str; N]) -> Vec<String> {
    lab.rows(file).iter().map(|row| columns.map(|column| &*row[column]).join(" ")).collect()
}

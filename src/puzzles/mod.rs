//! The single-player problems, and their registry.

#[cfg(test)]
mod conformance;
mod reading;
pub mod tetris;
pub mod tsp;

use crate::problem::{Puzzle, WithPuzzle};
use tetris::Tetris;
use tsp::Tsp;

pub const NAMES: &[&str] = &[Tetris::NAME, Tsp::NAME];

/// Calls `job` with the puzzle called `name`, if there is one.
pub fn with_puzzle<J: WithPuzzle>(name: &str, job: J) -> Option<J::Output> {
    match name {
        Tetris::NAME => Some(job.with::<Tetris>()),
        Tsp::NAME => Some(job.with::<Tsp>()),
        _ => None,
    }
}

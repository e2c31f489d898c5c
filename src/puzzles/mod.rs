//! The single-player problems, and their registry.

use crate::puzzle::WithPuzzle;

pub const NAMES: &[&str] = &[];

/// Calls `job` with the puzzle called `name`, if there is one.
pub fn with_puzzle<J: WithPuzzle>(_name: &str, _job: J) -> Option<J::Output> {
    None
}

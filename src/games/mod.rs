//! The two-player games, and their registry.

use crate::game::WithGame;

pub const NAMES: &[&str] = &[];

/// Calls `job` with the game called `name`, if there is one.
pub fn with_game<J: WithGame>(_name: &str, _job: J) -> Option<J::Output> {
    None
}

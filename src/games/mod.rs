//! The two-player games, and their registry.

mod bits;
#[cfg(test)]
mod conformance;
pub mod four;
pub mod lightcycle;
pub mod pursuit;
mod puzzle_text;
pub mod tetris;
pub mod tsp;

use self::lightcycle::{lightbike, tron};
use self::tetris::Tetris;
use self::tsp::Tsp;
use crate::engine::{Game, Puzzle, WithGame, WithPuzzle};

/// Makes each game known by its name, and puts it through the conformance suite.
macro_rules! register {
    ($($module:ident::$game:ident),* $(,)?) => {
        pub const NAMES: &[&str] = &[$($module::$game::NAME),*];

        /// Calls `job` with the game called `name`, if there is one.
        pub fn with_game<J: WithGame>(name: &str, job: J) -> Option<J::Output> {
            match name {
                $($module::$game::NAME => Some(job.with::<$module::$game>()),)*
                _ => None,
            }
        }

        #[cfg(test)]
        mod conforms {
            $(super::conformance::suite!($module::$game);)*
        }
    };
}

register! {
    tron::Tron,
    lightbike::Lightbike,
    four::Four,
    pursuit::Pursuit,
}

pub const PUZZLES: &[&str] = &[Tetris::NAME, Tsp::NAME];

/// Calls `job` with the puzzle called `name`, if there is one.
pub fn with_puzzle<J: WithPuzzle>(name: &str, job: J) -> Option<J::Output> {
    match name {
        Tetris::NAME => Some(job.with::<Tetris>()),
        Tsp::NAME => Some(job.with::<Tsp>()),
        _ => None,
    }
}

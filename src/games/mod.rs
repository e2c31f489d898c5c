//! The two-player games, and their registry.

#[cfg(test)]
mod conformance;
pub mod four;
pub mod lightbike;
pub mod pursuit;
pub mod tron;

use crate::problem::{Game, WithGame};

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

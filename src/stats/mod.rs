//! Intervals, tests and ratings. Nothing here names a game, and the unit is the pair, not the game.

mod difference;
mod groups;
mod laplacian;
mod pairs;
mod race;
mod ratings;
mod sample;
#[cfg(test)]
mod simulations;
mod sprt;
mod trend;

pub use difference::{Scale, corrected, unpaired};
pub use groups::Groups;
pub use pairs::{Pairs, elo};
pub use race::Race;
pub use ratings::{HeadToHead, Rating, ratings};
pub use sample::{Estimate, Sample, small_sample_factor};
pub use sprt::{Hypothesis, Sprt};
pub use trend::{is_varied, ranks, trend};

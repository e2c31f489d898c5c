//! What Tron and lightbike share: maps, positions, bit-parallel kernels, evaluations and bots.

pub mod added;
pub mod arena;
pub mod board;
pub mod bots;
pub mod direction;
pub mod eval;
pub mod field;
pub mod generate;
pub mod kernel;
pub mod map;
pub mod picture;
pub mod ride;
#[cfg(test)]
pub mod samples;

/// [`Game::REVISION`](crate::problem::game::Game::REVISION) of both games, as they share their bots and maps.
pub const REVISION: u32 = 2;

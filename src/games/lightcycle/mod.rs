//! Tron and lightbike, and what they share: maps, positions, bit-parallel kernels, evaluations and bots.

pub mod adapters;
pub mod added;
pub mod board;
pub mod bots;
pub mod direction;
pub mod eval;
pub mod game;
pub mod generate;
pub mod kernel;
pub mod lightbike;
pub mod map;
pub mod picture;
pub mod prepared_map;
#[cfg(test)]
pub mod samples;
pub mod state;
pub mod tron;

pub use board::{Board, CellIndex, Size};
pub use direction::{Direction, Exits, Moves};
pub use game::{GridGame, Proof, Prover, SearchPosition};
pub use kernel::Simd;
pub use map::{Cell, Map, Tile};
pub use prepared_map::PreparedMap;
pub(crate) use state::sized;
pub use state::{AnyGridState, GridState, Status};

/// The [revision](crate::engine::BuiltInGame::REVISION) of both games, as they share their bots and maps.
pub const REVISION: u32 = 2;

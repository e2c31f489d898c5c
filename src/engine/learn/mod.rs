//! Small networks, how they are fitted, and their files. Every sum has a fixed order and no
//! operation is fused, so results are the same to the bit on every machine.

mod adam;
mod file;
mod least_squares;
mod network;
mod packed;

pub use adam::Adam;
pub use file::{decode, encode};
pub use least_squares::LeastSquares;
pub use network::{Activations, Dense, Network};
pub use packed::{Block, LANES, Packed, ReluLayer};

//! What Tron and lightbike share.

pub mod generate;
pub mod map;

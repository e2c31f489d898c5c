//! What every game, puzzle and bot implements. Nothing here names one.

pub mod adapters;
pub mod bot;
pub mod budget;
pub mod game;
pub mod puzzle;
pub mod registry;
pub mod scene;
pub mod trial;

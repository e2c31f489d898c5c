//! Everything that is written for people: tables, charts, pages and pictures of positions.

pub mod canvas;
pub mod chart;
pub mod numbers;
pub mod picture;
pub mod terminal;

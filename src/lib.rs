//! A headless lab for experiments on game bots.
//!
//! [`main`] and [`run`] are the `lab` command. [`tron`] adds bots and evaluations to it.
#![warn(missing_docs)]

mod bench;
mod bridge;
mod budget;
mod bundle;
mod catalog;
mod cli;
mod digest;
mod error;
mod files;
mod game;
mod games;
mod grid;
mod interrupt;
mod learn;
mod mapset;
mod params;
mod puzzle;
mod puzzles;
mod random;
#[cfg(test)]
mod reference;
mod report;
mod run;
mod scene;
mod search;
mod slurm;
mod source;
mod spec;
mod stats;
mod train;
mod tune;

pub use cli::{main, run};
#[doc(inline)]
pub use games::tron::library as tron;

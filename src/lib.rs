//! A headless lab for experiments on game bots.
//!
//! [`main`] and [`run`] are the `lab` command. [`tron`] adds bots and evaluations to it.
#![warn(missing_docs)]

mod adapters;
mod base;
mod bench;
mod bridge;
mod cli;
mod games;
mod grid;
mod learn;
mod mapset;
mod os;
mod problem;
mod puzzles;
mod report;
mod run;
mod search;
mod slurm;
mod spec;
mod stats;
mod tcp;
mod train;
mod tune;

pub use cli::{main, run};
#[doc(inline)]
pub use games::tron::library as tron;

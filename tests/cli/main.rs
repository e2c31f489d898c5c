//! Tests that use `lab` as people do: through its command line and its files. Many lean on Linux;
//! `tests/systems.rs` has those for every system.
#![cfg(target_os = "linux")]

#[path = "../../src/reference_data.rs"]
mod reference_data;
mod sandbox;

mod cluster;
mod course;
mod four;
mod guide;
mod learning;
mod maps;
mod outputs;
mod outside;
mod own_games;
mod pursuit;
mod puzzles;
mod report;
mod review;
mod run;
mod solver;
mod spec;
mod train;
mod tron;
mod tune;

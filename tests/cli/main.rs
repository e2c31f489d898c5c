//! Tests that use `lab` as people do: through its command line and its files. Many lean on Linux;
//! `tests/systems.rs` has those for every system.
#![cfg(target_os = "linux")]

#[path = "../../src/base/reference.rs"]
mod reference;
mod sandbox;

mod bridge;
mod cluster;
mod course;
mod four;
mod guide;
mod learning;
mod maps;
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

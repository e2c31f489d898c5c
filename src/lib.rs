//! A headless lab for experiments on game bots.
//!
//! A [`Lab`] checks a [`Spec`] into an [`Experiment`], runs that, and returns an [`Outcome`]:
//!
//! ```
//! use tron_lab::{Lab, Spec};
//!
//! let lab = Lab::new();
//! let spec = Spec::new("duel").set("players", ["ta2"]).set("opponents", ["wall"]).set("games", 100);
//! let outcome = lab.run(&lab.experiment(spec)?)?;
//! let win_rate = outcome.summary().last().and_then(|all_maps| all_maps.mean).unwrap();
//! assert!(win_rate.low > 0.5, "{}", outcome.findings()[0]);
//! # Ok::<(), tron_lab::Error>(())
//! ```
//!
//! [`tron`] is for writing bots and evaluations in Rust. [`main`] and [`run`] are the `lab` command.
#![warn(missing_docs)]

mod adapters;
mod analysis;
mod base;
mod bench;
mod bridge;
mod cli;
mod course;
mod export;
mod games;
mod grid;
mod lab;
mod learn;
mod mapset;
mod os;
mod positions;
mod problem;
mod puzzles;
#[cfg(feature = "python")]
mod python;
mod report;
mod review;
mod run;
mod search;
mod slurm;
mod spec;
mod stats;
mod tcp;
mod train;
mod tune;

pub use analysis::{
    Comparison, DuelFigures, ExpectationResult, FaultCounts, Standing, Subject, SummaryRow, Verdict, Versus,
};
pub use base::cancel::CancelToken;
pub use base::error::{Error, ErrorKind, Result};
pub use base::event::{Event, Progress};
pub use base::params::Value;
pub use cli::{main, run};
#[doc(inline)]
pub use games::tron::library as tron;
pub use lab::{Lab, Outcome};
pub use spec::{Experiment, Spec};
pub use stats::Estimate;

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
//! The other jobs, such as grading, training and making maps, are methods of [`Lab`] too.
//! [`tron`] is for writing bots and evaluations in Rust. [`main`] and [`run`] are the `lab` command.
#![warn(missing_docs)]

mod bundle;
mod cancel;
mod catalog;
mod cli;
mod digest;
mod engine;
mod error;
mod event;
mod files;
mod games;
mod jobs;
mod lab;
mod numbers;
mod os;
mod outputs;
mod outside;
mod params;
mod paths;
#[cfg(feature = "python")]
mod python;
mod random;
#[cfg(test)]
mod reference_data;
mod report;
mod run;
mod sort;
mod source;
mod spec;
mod stats;
mod store;
mod text;
#[cfg(test)]
mod time_limit;
mod written;

pub use cancel::CancelToken;
pub use cli::{main, run};
pub use engine::{GameResult, Player};
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Progress};
#[doc(inline)]
pub use games::lightcycle::tron::library as tron;
pub use games::own::native::{Chance, TwoPlayerGame};
pub use jobs::maps::{Band, Facts as MapFacts, GeneratedMap, Hunted};
pub use jobs::train::Iteration;
pub use lab::{
    AdviceRow, BalanceOptions, CheckOptions, CompareOptions, GenerateOptions, GradeOptions, GradeRow, Gradebook,
    HuntOptions, Lab, LeagueOptions, MapSetOptions, MergeOptions, Outcome, PositionCounts, ReviewOptions,
    ReviewOutcome, ReviewRow, TestOptions, TestOutcome, TestRow, TrainOptions,
};
pub use params::Value;
pub use report::analysis::{
    Choice, Comparison, Decision, DuelFigures, ExpectationResult, FaultCounts, Standing, Subject, SummaryRow, Verdict,
    Versus,
};
pub use spec::{Experiment, Spec};
pub use stats::Estimate;

use cancel::InterruptDeadline;
use catalog::{Catalog, Kind, Param, ValueType};
use digest::Digest;
use error::Place;
use event::EventSink;
use files::PendingFile;
use outputs::{OutputFile, Outputs, Replaces};
use params::{Params, parse_duration, parse_time};
use random::Rng;
use sort::Sort;
use source::Source;

#[cfg(test)]
ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn limit_the_time() {
        std::mem::forget(time_limit::TimeLimit::on("the unit tests"));
    }
}

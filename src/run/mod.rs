//! From an experiment to a journal of its games.

mod confirmation;
mod journal;
mod merge;
mod plan;
mod pool;
mod prepare;
mod queue;
mod record;
pub mod referee;
mod results;
mod series;
mod shard;
mod sitting;
mod stage;
mod stopping;

pub use self::confirmation::Confirmation;
pub use self::journal::Journal;
pub use self::merge::Shards;
pub use self::plan::*;
pub use self::pool::{Progress, cores, with_threads};
pub use self::prepare::{LAB_VERSION, Prepared};
pub use self::record::{Effort, Record, Trial};
pub use self::results::Results;
use self::series::SeriesKey;
pub use self::series::{Cell, Series};
pub use self::shard::Shard;
pub use self::sitting::{Sitting, Stopwatch};
pub use self::stopping::Reason;

#[cfg(test)]
mod tests;

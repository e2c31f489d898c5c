//! From an experiment to a journal of its games.

mod answers;
pub mod claims;
mod confirmation;
pub mod hash_groups;
mod journal;
mod maps;
mod merge;
mod outside;
mod plan;
mod prepare;
mod queue;
mod race;
mod record;
pub mod referee;
pub mod replay;
mod results;
mod runner;
mod scheduler;
mod series;
mod shard;
mod stopping;
mod timing;

pub use self::answers::Answer;
pub use self::confirmation::Confirmation;
pub use self::journal::Journal;
pub use self::maps::MapSource;
pub use self::merge::Shards;
pub use self::outside::{BotVersion, finish_bots};
pub use self::plan::*;
pub use self::prepare::Prepared;
pub use self::record::{GameRecord, SideCounts, Trial};
pub use self::results::Results;
pub use self::runner::Rules;
use self::series::SeriesKey;
pub use self::series::{Condition, Series};
pub use self::shard::Shard;
pub use self::stopping::StopReason;
pub use self::timing::{RunTiming, Stopwatch};

#[cfg(test)]
mod tests;

//! From an experiment to a journal of its games.

mod answers;
pub mod batch;
pub mod claims;
mod compared;
mod confirmation;
mod driver;
mod duel;
mod entrant;
pub mod grading;
pub mod hash_groups;
mod journal;
pub mod live;
mod maps;
mod merge;
mod outside;
mod plan;
mod planned;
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
pub use self::driver::{add_game, add_puzzle};
pub use self::duel::Duel;
pub use self::entrant::Entrant;
pub use self::journal::Journal;
pub use self::maps::MapSource;
pub use self::merge::Shards;
pub use self::outside::{BotVersion, finish_bots};
pub use self::plan::{LAB_VERSION, Plan};
pub use self::planned::{Origin, PlannedBot, PlannedEntry, PlannedMap, PlannedPoint};
pub use self::prepare::Prepared;
pub use self::record::{GameRecord, SideCounts, Trial};
pub use self::results::Results;
pub use self::scheduler::TimeLimit;
use self::series::SeriesKey;
pub use self::series::{Condition, Series};
pub use self::shard::Shard;
pub use self::stopping::StopReason;
pub use self::timing::{RunTiming, Stopwatch};

#[cfg(test)]
mod tests;
pub use self::compared::{Compared, RUN, side_by_side};

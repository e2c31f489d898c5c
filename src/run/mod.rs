//! From an experiment to a journal of its games.

mod confirmation;
mod journal;
mod plan;
mod record;
mod results;
mod series;
mod shard;
mod sitting;
mod stopping;

pub use self::confirmation::Confirmation;
pub use self::journal::{FORMAT_VERSION, Journal};
pub use self::plan::*;
pub use self::record::{Effort, Record, Trial};
pub use self::results::Results;
use self::series::SeriesKey;
pub use self::series::{Cell, Series};
pub use self::shard::Shard;
pub use self::sitting::Sitting;
pub use self::stopping::{Reason, Stopped};

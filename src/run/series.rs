//! How a plan divides into conditions and series, and the keys that name their games and random streams.

use crate::Digest;

/// The games of one matchup at one sweep point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition {
    pub point: usize,
    pub matchup: usize,
    /// Whether these are the games on fresh seeds that confirm the best point.
    pub confirmation: bool,
}

/// The trials of a condition on one map, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Series {
    pub condition: Condition,
    pub entry: usize,
    /// An index into the entry's maps.
    pub map: usize,
}

/// Stands for everything that shapes the games of a series.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SeriesKey(pub [u8; 16]);

/// The keys of a series' random streams; a trial's number is its stream number.
pub struct StreamKeys {
    /// For a generated map, the start and the opening.
    pub start: Digest,
    pub chance: Digest,
    /// Of the bot and of the opponent, by seat.
    pub bots: [[Digest; 2]; 2],
}

impl Condition {
    pub fn new(point: usize, matchup: usize) -> Self {
        Self { point, matchup, confirmation: false }
    }
}

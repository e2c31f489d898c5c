//! How a plan divides into cells and series, and the keys that name their games and random streams.
//! Keys cover what is played and never a position in a list, so a plan can grow around its games.

use std::ops::Range;
use std::time::Duration;

use super::{Plan, PlannedMap, Setup};
use crate::base::digest::Digest;
use crate::base::params::Params;
use crate::problem::budget::Budget;
use crate::problem::game::Player;

/// Raised whenever the referee or the streams play differently.
const REFEREE_REVISION: u64 = 1;
/// Changes with any edit to the code of the games and their bots.
pub(super) const BUILT_IN_HASH: &str = env!("LAB_BUILT_IN_HASH");

/// The games of one matchup at one sweep point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub point: usize,
    pub matchup: usize,
    /// Whether these are the games on fresh seeds that confirm the best point.
    pub confirmation: bool,
}

/// The trials of a cell on one map, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub cell: Cell,
    pub entry: usize,
    /// An index into the entry's maps.
    pub map: usize,
}

/// Stands for everything that shapes the games of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SeriesKey(pub [u8; 16]);

/// The keys of a series' random streams; a trial's number is its stream number.
pub struct Streams {
    /// For a generated map, the start and the opening.
    pub start: Digest,
    pub chance: Digest,
    /// Of the bot and of the opponent, by seat.
    pub bots: [[Digest; 2]; 2],
}

impl Cell {
    pub fn new(point: usize, matchup: usize) -> Self {
        Self { point, matchup, confirmation: false }
    }
}

impl Setup {
    /// Records the files that it turned out to depend on, which completes its key.
    pub(super) fn identify(&mut self, files: Vec<(String, Digest)>, move_timeout: Duration) {
        let deadline = (self.outside && matches!(self.budget, Budget::Nodes(_))).then_some(move_timeout);
        let code = (!self.outside).then_some(BUILT_IN_HASH);
        let parts = (&self.name, &self.kind, code, self.params.0.canonical(), self.budget, deadline, &files);
        self.key = Digest::of(serde_json::to_vec(&parts).expect("plain data has a JSON form"));
        self.files = files;
    }
}

impl Plan {
    /// In the order of the outputs, without those of confirmations.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + Send + use<> {
        let matchups = self.matchups.len();
        (0..self.points.len()).flat_map(move |point| (0..matchups).map(move |matchup| Cell::new(point, matchup)))
    }

    /// In the order of the outputs.
    pub fn series(&self, cell: Cell) -> impl Iterator<Item = Series> + Send {
        (self.entries.iter().enumerate())
            .flat_map(move |(entry, listed)| (0..listed.maps.len()).map(move |map| Series { cell, entry, map }))
    }

    pub fn map(&self, series: Series) -> &PlannedMap {
        &self.entries[series.entry].maps[series.map]
    }

    /// Indices into [`Self::setups`]: the bot, and the opponent. A solver stands in for its own.
    pub(super) fn sides(&self, cell: Cell) -> [usize; 2] {
        let matchup = self.matchups[cell.matchup];
        [matchup.bot, matchup.opponent.unwrap_or(matchup.bot)].map(|bot| self.points[cell.point].setups[bot])
    }

    /// The number of steps in a cell's *pair order*, in which stopping rules see its trials. Each
    /// step takes one trial from every entry that has any left, and an entry's maps take turns.
    pub fn steps(&self) -> u64 {
        self.entries.iter().map(super::Entry::trials).max().unwrap_or(0)
    }

    /// The trials of `series` that these steps of the pair order take, and that are the shard's.
    pub(super) fn wanted(&self, series: Series, steps: Range<u64>) -> Range<u32> {
        let entry = &self.entries[series.entry];
        let before = |step: u64| {
            step.min(entry.trials()).saturating_sub(series.map as u64).div_ceil(entry.maps.len() as u64) as u32
        };
        let share = self.shard.map_or(0..entry.trials_per_map, |shard| shard.share(self, series));
        before(steps.start).clamp(share.start, share.end)..before(steps.end).clamp(share.start, share.end)
    }

    /// The [`key`](super::Point::key) of a point with these `rules`.
    pub(super) fn point_key(&self, rules: &Params) -> Digest {
        let numbers =
            [REFEREE_REVISION, self.revision.into(), self.seed, self.random_starts.into(), self.opening_plies as u64];
        Digest::of(&self.game).and(numbers.map(u64::to_le_bytes).as_flattened()).and(rules.canonical())
    }

    /// Equal for cells that play the same games, as when a sweep leaves both bots alone.
    pub(super) fn cell_key(&self, cell: Cell) -> Digest {
        let [bot, opponent] = self.sides(cell).map(|setup| self.setups[setup].key);
        self.points[cell.point].key.and([&bot.0[..], &opponent.0, &[cell.confirmation.into()]].concat())
    }

    pub(super) fn series_key(&self, series: Series) -> SeriesKey {
        let Digest(bytes) = self.cell_key(series.cell).and(self.map(series).key);
        SeriesKey(*bytes.first_chunk().expect("a digest is longer than a key"))
    }

    /// It depends on the seed and the map alone, so every matchup and point has the same starts.
    pub(super) fn start_stream(&self, series: Series) -> Digest {
        self.map(series).key.and_number(self.seed).and([u8::from(series.cell.confirmation)])
    }

    /// A bot's stream leaves out its parameters, so that a sweep varies nothing else.
    pub(super) fn streams(&self, series: Series) -> Streams {
        let start = self.start_stream(series);
        let [bot, opponent] = self.sides(series.cell).map(|setup| &self.setups[setup]);
        let of = |setup: &Setup, role: &str| {
            let named = start.and(role).and(&setup.name);
            Player::BOTH.map(|seat| named.and([seat.number()]))
        };
        // With equal streams, the two games of a pair in self-play would be one game.
        let role = if bot.name == opponent.name { "twin" } else { "bot" };
        Streams { start, chance: start.and("chance"), bots: [of(bot, "bot"), of(opponent, role)] }
    }
}

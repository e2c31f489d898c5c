//! How a plan divides into conditions and series, and the keys that name their games and random streams.
//! Keys cover what is played and never a position in a list, so a plan can grow around its games.

use std::ops::Range;
use std::time::Duration;

use super::{Plan, PlannedBot, PlannedMap};
use crate::engine::{Budget, Player, Starts};
use crate::spec::{BotSpec, Experiment};
use crate::{Digest, Params};

/// Raised whenever the referee or the streams play differently.
const REFEREE_REVISION: u64 = 2;
/// Changes with any edit to the code of the games and their bots.
pub(super) const BUILT_IN_HASH: &str = env!("LAB_BUILT_IN_HASH");

/// The games of one matchup at one sweep point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition {
    pub point: usize,
    pub matchup: usize,
    /// Whether these are the games on fresh seeds that confirm the best point.
    pub confirmation: bool,
}

/// The trials of a condition on one map, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub condition: Condition,
    pub entry: usize,
    /// An index into the entry's maps.
    pub map: usize,
}

/// Stands for everything that shapes the games of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

impl PlannedBot {
    /// `files` are those that `spec` turned out to depend on.
    pub(super) fn new(spec: BotSpec, files: Vec<(String, Digest)>, move_timeout: Duration) -> Self {
        let deadline = (spec.outside && matches!(spec.budget, Budget::Nodes(_))).then_some(move_timeout);
        let code = (!spec.outside).then_some(BUILT_IN_HASH);
        let parts = (&spec.name, &spec.kind, code, spec.params.canonical(), spec.budget, deadline, &files);
        let key = Digest::of(serde_json::to_vec(&parts).expect("plain data has a JSON form"));
        Self { spec, files, key, version: None }
    }
}

/// The [`key`](super::PlannedPoint::key) of a point with these `rules`.
pub(super) fn point_key(experiment: &Experiment, rules: &Params) -> Digest {
    let Experiment { problem, seed, starts, opening_plies, .. } = experiment;
    let numbers =
        [REFEREE_REVISION, problem.revision.into(), *seed, (*starts == Starts::Random).into(), *opening_plies as u64];
    Digest::of(problem.name).and(numbers.map(u64::to_le_bytes).as_flattened()).and(rules.canonical())
}

impl PlannedMap {
    /// It depends on the seed and the map alone, so every matchup and point has the same starts.
    pub(super) fn start_key(&self, seed: u64, confirmation: bool) -> Digest {
        self.key.and_number(seed).and([u8::from(confirmation)])
    }
}

impl Plan {
    /// In the order of the outputs, without those of confirmations.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> + Clone + Send + use<> {
        let matchups = self.matchups.len();
        (0..self.points.len()).flat_map(move |point| (0..matchups).map(move |matchup| Condition::new(point, matchup)))
    }

    /// In the order of the outputs.
    pub fn series(&self, condition: Condition) -> impl Iterator<Item = Series> + Send {
        (self.entries.iter().enumerate())
            .flat_map(move |(entry, listed)| (0..listed.maps.len()).map(move |map| Series { condition, entry, map }))
    }

    pub fn map(&self, series: Series) -> &PlannedMap {
        &self.entries[series.entry].maps[series.map]
    }

    /// Indices into [`Self::configured`]: the bot, and the opponent. A solver stands in for its own.
    pub(super) fn sides(&self, condition: Condition) -> [usize; 2] {
        let matchup = self.matchups[condition.matchup];
        [matchup.bot, matchup.opponent.unwrap_or(matchup.bot)].map(|bot| self.points[condition.point].configured[bot])
    }

    /// Whether the bot, and the opponent, count their nodes, which outside bots do not.
    pub fn counts_nodes(&self, condition: Condition) -> [bool; 2] {
        self.sides(condition).map(|side| !self.configured[side].spec.outside)
    }

    /// The number of steps in a condition's *pair order*, in which stopping rules see its trials. Each
    /// step takes one trial from every entry that has any left, and an entry's maps take turns.
    pub fn steps(&self) -> u64 {
        self.entries.iter().map(super::PlannedEntry::trials).max().unwrap_or(0)
    }

    /// The trials of `series` that these steps of the pair order take, and that are the shard's.
    pub(super) fn wanted(&self, series: Series, steps: Range<u64>) -> Range<u32> {
        let entry = &self.entries[series.entry];
        if self.excused.contains(&(self.matchups[series.condition.matchup].bot, series.entry)) {
            return 0..0;
        }
        let before = |step: u64| {
            step.min(entry.trials()).saturating_sub(series.map as u64).div_ceil(entry.maps.len() as u64) as u32
        };
        let share = self.shard.map_or(0..entry.trials_per_map, |shard| shard.share(self, series));
        before(steps.start).clamp(share.start, share.end)..before(steps.end).clamp(share.start, share.end)
    }

    /// Equal for conditions that play the same games, as when a sweep leaves both bots alone.
    pub(super) fn condition_key(&self, condition: Condition) -> Digest {
        let [bot, opponent] = self.sides(condition).map(|side| self.configured[side].key);
        self.points[condition.point].key.and([&bot.0[..], &opponent.0, &[condition.confirmation.into()]].concat())
    }

    pub(super) fn series_key(&self, series: Series) -> SeriesKey {
        let key = self.condition_key(series.condition).and(self.map(series).key);
        let versions = self.sides(series.condition).into_iter().filter_map(|side| self.configured[side].version);
        let Digest(bytes) = versions.fold(key, |key, version| key.and(version.id));
        SeriesKey(*bytes.first_chunk().expect("a digest is longer than a key"))
    }

    /// A bot's stream leaves out its parameters, so that a sweep varies nothing else.
    pub(super) fn stream_keys(&self, series: Series) -> StreamKeys {
        let start = self.map(series).start_key(self.seed, series.condition.confirmation);
        let [bot, opponent] = self.sides(series.condition).map(|side| &self.configured[side].spec);
        let of = |side: &BotSpec, role: &str| {
            let named = start.and(role).and(&side.name);
            Player::BOTH.map(|seat| named.and([seat.number()]))
        };
        // With equal streams, the two games of a pair in self-play would be one game.
        let role = if bot.name == opponent.name { "twin" } else { "bot" };
        StreamKeys { start, chance: start.and("chance"), bots: [of(bot, "bot"), of(opponent, role)] }
    }
}

//! A validated experiment: what is to be played, and what is to be concluded from it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::class::Class;
use super::{BookStart, Expectation, Pairing, Repeat, SearchTrace, SpecFile, StopRule, Tune};
use crate::engine::{Budget, ProblemInfo, Starts};
use crate::{Params, Place, Source, Value};

/// A [`Spec`](crate::Spec) that has been checked, with its maps read: what [`Lab::run`](crate::Lab::run) takes.
/// It comes from [`Lab::experiment`](crate::Lab::experiment), and can be run any number of times.
#[derive(Clone)]
pub struct Experiment {
    /// The spec's file name without its extension; safe as a folder name.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) problem: Arc<ProblemInfo>,
    pub(crate) seed: u64,
    pub(crate) players: Vec<String>,
    /// Empty for a round robin and for a puzzle.
    pub(crate) opponents: Vec<String>,
    pub(crate) pairing: Pairing,
    /// Those of the first point.
    pub(crate) maps: Vec<MapsEntry>,
    /// Where a generator's options are swept, the other lists that points play on. They have the same labels and sizes.
    pub(crate) other_maps: Vec<Vec<MapsEntry>>,
    pub(crate) starts: Starts,
    pub(crate) opening_plies: usize,
    /// Whether a pair swaps who moves first instead of the seats. It is for games that are not stored.
    pub(crate) keeps_seats: bool,
    pub(crate) confidence: f64,
    /// An outside bot's deadline when its budget is not a time.
    pub(crate) move_timeout: Duration,
    /// The swept keys, such as `mine.alpha`, in the order written. The last varies fastest.
    pub(crate) swept: Vec<String>,
    /// Without a sweep, one point with no values.
    pub(crate) points: Vec<SweepPoint>,
    /// The index of the point that the others are compared with.
    pub(crate) baseline: usize,
    /// Whether the best point is replayed on fresh seeds.
    pub(crate) confirm: bool,
    pub(crate) stop: Option<StopRule>,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) tune: Option<Tune>,
    /// The search that this experiment is the final comparison of.
    pub(crate) search: Option<SearchTrace>,
    pub(crate) spec_file: Option<SpecFile>,
    /// The spec with its changes made, unless it is read for a class.
    pub(crate) repeat: Option<Repeat>,
    /// The files that the spec names, which no output may replace.
    pub(crate) inputs: Vec<std::path::PathBuf>,
    pub(crate) class: Class,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// The spec with `--set` applied and every default filled in.
    pub(crate) resolved: serde_json::Value,
}

impl std::fmt::Debug for Experiment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Experiment {}", self.resolved)
    }
}

impl Experiment {
    /// The same with the largest `games` that needs at most so many `trials` of each entry, if there is one.
    pub(crate) fn with_trials(&self, trials: u64) -> Option<Self> {
        let mut fewer = self.clone();
        let dealt =
            |entry: &MapsEntry, trials: u64| trials.next_multiple_of(entry.maps.count() as u64).min(entry.trials);
        let fits = |&tried: &u64| self.maps.iter().all(|entry| dealt(entry, tried) <= trials);
        let most = (1..=trials).rev().find(fits)?;
        let entries = fewer.maps.iter_mut().chain(fewer.other_maps.iter_mut().flatten());
        entries.for_each(|entry| entry.trials = dealt(entry, most));
        fewer.repeat.iter_mut().for_each(|repeat| repeat.set_games(most * self.problem.trial.games));
        fewer.resolved["games"] = (most * self.problem.trial.games).into();
        Some(fewer)
    }

    /// For each maps entry.
    pub(crate) fn entry_starts(&self) -> Vec<Starts> {
        self.maps.iter().map(|entry| entry.starts.unwrap_or(self.starts)).collect()
    }

    /// The names of the players, then of the other opponents.
    pub(crate) fn bot_names(&self) -> Vec<String> {
        self.players.iter().chain(self.opponents.iter().filter(|name| !self.players.contains(name))).cloned().collect()
    }
}

/// One combination of the swept values.
#[derive(Clone, Debug)]
pub struct SweepPoint {
    /// One for each of [`Experiment::swept`].
    pub values: Vec<Value>,
    pub rules: Arc<Params>,
    /// 0 for [`Experiment::maps`], and from 1 on those of [`Experiment::other_maps`].
    pub maps: usize,
    /// Every player and opponent, by name. Points share the bots that the sweep leaves alone.
    pub bots: BTreeMap<String, Arc<BotSpec>>,
}

/// A bot or solver, checked against its kind's declaration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BotSpec {
    pub name: String,
    pub kind: String,
    /// Without `kind` and `budget`.
    pub params: Params,
    pub budget: Budget,
    /// Whether the kind is one of the bridge's.
    pub outside: bool,
    /// Found by a pattern in `players`, or a player of a class: if it cannot start, it is set aside and the run goes on.
    #[serde(skip)]
    pub submitted: bool,
}

impl BotSpec {
    /// The real time that it has for a move, if it plays against a clock.
    pub fn time_limit(&self, move_timeout: Duration) -> Option<Duration> {
        let limit =
            if let Budget::Time(time) = self.budget { Some(time) } else { self.outside.then_some(move_timeout) };
        limit.map(|limit| limit.div_f64(crate::outside::time_scale(&self.params)))
    }
}

/// One item of `maps` or `instances`.
#[derive(Clone, Debug)]
pub struct MapsEntry {
    /// Unique among the entries, and never `all`.
    pub label: String,
    pub maps: Maps,
    /// Pairs of games, or puzzle instances, for each matchup and point: a multiple of the number of maps.
    pub trials: u64,
    /// Where it does not follow the spec's.
    pub starts: Option<Starts>,
    /// Whether students must not see it.
    pub withheld: bool,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Maps {
    /// A named map, a file, or the files of a pattern. Never empty.
    Listed(Vec<MapText>),
    /// A generator's set of `count` maps.
    Set { family: String, options: Params, count: usize, seed: u64 },
    /// A fresh map for every trial.
    Fresh { family: String, options: Params },
}

impl Maps {
    /// Leaves only one, unless they are drawn afresh.
    pub fn keep_first(&mut self) {
        match self {
            Self::Listed(maps) => maps.truncate(1),
            Self::Set { count, .. } => *count = 1,
            Self::Fresh { .. } => {}
        }
    }

    /// How many maps share the trials; a fresh generator counts as one.
    pub fn count(&self) -> usize {
        match self {
            Self::Listed(maps) => maps.len(),
            Self::Set { count, .. } => *count,
            Self::Fresh { .. } => 1,
        }
    }
}

/// A map or instance, read but not yet parsed.
#[derive(Clone, Debug)]
pub struct MapText {
    /// The file's stem, or its path where two files share a stem.
    pub name: String,
    pub source: Source,
    /// Where it lies, unless it is bundled.
    pub file: Option<PathBuf>,
    /// Empty unless the spec asks for the book.
    pub book: Vec<BookStart>,
}

impl MapText {
    pub fn new(name: String, source: Source) -> Self {
        Self { name, source, file: None, book: Vec::new() }
    }
}

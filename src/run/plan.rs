//! The plan: everything that is to be played and concluded, as plain data. The journal stores it,
//! so that outputs can be rebuilt without the spec, its maps or its bots.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Shard;
use crate::base::digest::Digest;
use crate::base::params::{Params, Value};
use crate::problem::budget::Budget;
use crate::problem::game::Starts;
use crate::spec::{Expectation, Stop};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub title: Option<String>,
    pub lab_version: String,
    /// Of the code of the built-in bots.
    pub built_in_hash: String,
    pub game: String,
    pub revision: u32,
    /// Absent for a two-player game.
    pub puzzle: Option<Scoring>,
    /// The names of [`Record::counters`](super::Record::counters).
    pub counters: Vec<String>,
    pub seed: u64,
    pub random_starts: bool,
    pub opening_plies: usize,
    pub move_timeout: Duration,
    pub confidence: f64,
    /// The names of the players, then of the other opponents.
    pub bots: Vec<String>,
    pub round_robin: bool,
    pub matchups: Vec<Matchup>,
    /// Submitted bots that cannot start, each with the reason. They are in no matchup.
    pub set_aside: BTreeMap<String, String>,
    pub entries: Vec<Entry>,
    pub swept: Vec<String>,
    /// Without a sweep, one point with no values.
    pub points: Vec<Point>,
    pub baseline: usize,
    /// The distinct `[rules]` of the points.
    pub rules: Vec<Settings>,
    /// The distinct configured bots of the points.
    pub setups: Vec<Setup>,
    pub confirm: bool,
    pub stop: Option<Stop>,
    pub expectations: Vec<Expectation>,
    pub shard: Option<Shard>,
    /// The resolved spec.
    pub spec: serde_json::Value,
}

/// What a puzzle's score means.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scoring {
    pub score: String,
    pub higher_is_better: bool,
}

/// Indices into [`Plan::bots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matchup {
    pub bot: usize,
    /// A solver has none.
    pub opponent: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    /// One for each of [`Plan::swept`].
    pub values: Vec<Value>,
    /// An index into [`Plan::rules`].
    pub rules: usize,
    /// For each of [`Plan::bots`], an index into [`Plan::setups`].
    pub setups: Vec<usize>,
    /// Covers what shapes its games apart from the bots and maps: game, rules, seed, starts and opening.
    pub key: Digest,
}

/// A configured bot or solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub name: String,
    pub kind: String,
    pub params: Settings,
    pub budget: Budget,
    pub outside: bool,
    /// The models and sources that shape its play.
    pub files: Vec<(String, Digest)>,
    /// Covers all of the above, and a built-in bot's code or an outside bot's deadline.
    pub key: Digest,
}

/// One item of the spec's `maps`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub label: String,
    /// Never empty. A generator that draws a map for every trial is alone in its entry.
    pub maps: Vec<PlannedMap>,
    /// Pairs of games, or puzzle instances, on each of the maps.
    pub trials_per_map: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedMap {
    pub name: String,
    pub origin: Origin,
    /// Stands for the origin, and for how often the same one is listed before.
    pub key: Digest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Canonical text, with its SHA-256.
    Fixed { text: String, hash: Digest },
    /// Drawn anew for every trial, whose [`map`](super::Trial::map) holds the text.
    Fresh { family: String, options: Settings },
}

/// Checked [`Params`] that can be stored. Where each was written is not.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "StoredSettings", into = "StoredSettings")]
pub struct Settings(pub Params);

#[derive(Serialize, Deserialize)]
struct StoredSettings {
    values: BTreeMap<String, Value>,
    base: String,
}

impl From<Settings> for StoredSettings {
    fn from(Settings(params): Settings) -> Self {
        let base = std::path::absolute(params.base.join(".")).unwrap_or_default();
        let values = params.iter().map(|(key, value)| (key.to_owned(), value.clone())).collect();
        Self { values, base: base.to_string_lossy().into_owned() }
    }
}

impl From<StoredSettings> for Settings {
    fn from(stored: StoredSettings) -> Self {
        let mut params = stored.values.into_iter().fold(Params::default(), |all, (key, value)| all.with(&key, value));
        params.base = PathBuf::from(stored.base);
        Self(params)
    }
}

impl Entry {
    pub fn trials(&self) -> u64 {
        self.maps.len() as u64 * u64::from(self.trials_per_map)
    }
}

impl Plan {
    pub fn starts(&self) -> Starts {
        if self.random_starts { Starts::Random } else { Starts::Map }
    }

    /// How `bot`, an index into [`Self::bots`], is configured at `point`.
    pub fn setup(&self, point: usize, bot: usize) -> &Setup {
        &self.setups[self.points[point].setups[bot]]
    }

    /// Two for a game, one for a puzzle.
    pub fn games_per_trial(&self) -> u64 {
        if self.puzzle.is_some() { 1 } else { 2 }
    }

    /// What is counted in messages.
    pub fn unit(&self) -> &'static str {
        if self.puzzle.is_some() { "instances" } else { "games" }
    }

    /// The trials of one point and matchup, unless it stops early.
    pub fn trials_per_cell(&self) -> u64 {
        self.entries.iter().map(Entry::trials).sum()
    }

    /// Equal for two plans exactly when their games and conclusions are, wherever their specs lie.
    pub fn identity(&self) -> Digest {
        let entries: Vec<_> = (self.entries.iter())
            .map(|entry| {
                let maps: Vec<_> = entry.maps.iter().map(|map| (&map.name, map.key)).collect();
                (&entry.label, entry.trials_per_map, maps)
            })
            .collect();
        let setups: Vec<_> = self.setups.iter().map(|setup| setup.key).collect();
        let played = (entries, setups, &self.points, &self.matchups);
        let concluded = (self.confidence, self.baseline, self.confirm, self.stop, &self.expectations, &self.swept);
        Digest::of(serde_json::to_vec(&(played, concluded)).expect("plain data has a JSON form"))
    }
}

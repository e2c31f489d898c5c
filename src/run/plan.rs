//! The plan: everything that is to be played and concluded, as plain data. The journal stores it,
//! so that outputs can be rebuilt without the spec, its maps or its bots.
//!
//! The names of the fields are the journal's format: rename one only with `serde(rename)`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Shard;
use crate::engine::{Budget, Starts, TrialKind};
use crate::spec::{
    BookStart, BotSpec, ChartSettings, Expectation, MapText, Maps, Matchup, SearchTrace, SpecFile, StopRule,
};
use crate::{Digest, Params, Source, Value};

pub const LAB_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub title: Option<String>,
    pub lab_version: String,
    /// Of the code of the built-in bots.
    pub built_in_hash: String,
    pub game: String,
    pub revision: u32,
    #[serde(rename = "puzzle")]
    pub trial: TrialKind,
    /// The names of [`GameRecord::counters`](super::GameRecord::counters).
    pub counters: Vec<String>,
    pub seed: u64,
    pub random_starts: bool,
    pub opening_plies: usize,
    /// See [`Experiment::keeps_seats`](crate::spec::Experiment::keeps_seats).
    #[serde(skip)]
    pub keeps_seats: bool,
    pub move_timeout: Duration,
    pub confidence: f64,
    /// The names of the players, then of the other opponents.
    pub bots: Vec<String>,
    pub round_robin: bool,
    pub matchups: Vec<Matchup>,
    /// Submitted bots that cannot start, each with the reason. They are in no matchup.
    pub set_aside: BTreeMap<String, String>,
    pub entries: Vec<PlannedEntry>,
    pub swept: Vec<String>,
    /// Without a sweep, one point with no values.
    pub points: Vec<PlannedPoint>,
    pub baseline: usize,
    /// The distinct `[rules]` of the points.
    pub rules: Vec<Params>,
    /// The distinct configured bots of the points.
    #[serde(rename = "setups")]
    pub configured: Vec<PlannedBot>,
    pub confirm: bool,
    pub stop: Option<StopRule>,
    pub expectations: Vec<Expectation>,
    /// Under `lab grade`, each bot with the entries that only other bots are graded on. It does not play those.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub excused: BTreeSet<(usize, usize)>,
    pub shard: Option<Shard>,
    /// The resolved spec.
    pub spec: serde_json::Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec_file: Option<SpecFile>,
    /// The search that this run is the final comparison of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchTrace>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedPoint {
    /// One for each of [`Plan::swept`].
    pub values: Vec<Value>,
    /// An index into [`Plan::rules`].
    pub rules: usize,
    /// For each of [`Plan::bots`], an index into [`Plan::configured`].
    #[serde(rename = "setups")]
    pub configured: Vec<usize>,
    /// Covers what shapes its games apart from the bots and maps: game, rules, seed, starts and opening.
    pub key: Digest,
}

/// A configured bot or solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedBot {
    #[serde(flatten)]
    pub spec: BotSpec,
    /// The models and sources that shape its play.
    pub files: Vec<(String, Digest)>,
    /// Covers all of the above, and a built-in bot's code or an outside bot's deadline.
    pub key: Digest,
    /// Of an outside bot, in place of `files`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<super::BotVersion>,
}

/// One item of the spec's `maps`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedEntry {
    pub label: String,
    /// Never empty. A generator that draws a map for every trial is alone in its entry.
    pub maps: Vec<PlannedMap>,
    /// Pairs of games, or puzzle instances, on each of the maps.
    pub trials_per_map: u32,
    /// Whether students must not see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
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
    /// Canonical text, with its SHA-256 and the starts of its book.
    Fixed {
        text: String,
        hash: Digest,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        book: Vec<String>,
    },
    /// Drawn anew for every trial, whose [`map`](super::Trial::map) holds the text.
    Fresh { family: String, options: Params },
}

impl PlannedMap {
    /// Empty unless the run plays a book.
    pub fn book(&self) -> &[String] {
        if let Origin::Fixed { book, .. } = &self.origin { book } else { &[] }
    }
}

impl PlannedEntry {
    pub fn trials(&self) -> u64 {
        self.maps.len() as u64 * u64::from(self.trials_per_map)
    }

    /// Its maps as a spec would give them, to be read again.
    pub(super) fn to_maps(&self) -> Maps {
        let mut listed = Vec::new();
        for PlannedMap { name, origin, .. } in &self.maps {
            match origin {
                Origin::Fixed { text, book, .. } => {
                    let book = book.iter().map(|starts| BookStart { starts: starts.clone(), ..BookStart::default() });
                    listed
                        .push(MapText { book: book.collect(), ..MapText::new(name.clone(), Source::new(name, text)) });
                }
                Origin::Fresh { family, options } => {
                    return Maps::Fresh { family: family.clone(), options: options.clone() };
                }
            }
        }
        Maps::Listed(listed)
    }
}

/// Whether `points` configure `bot` in more than one way.
pub(super) fn is_swept(points: &[PlannedPoint], bot: usize) -> bool {
    points.iter().any(|point| point.configured[bot] != points[0].configured[bot])
}

impl Plan {
    /// The spec's `[charts]`, which have no part in any key or in the plan's identity.
    pub fn written_charts(&self) -> Option<Value> {
        Value::deserialize(self.spec.get("charts")?).ok()
    }

    pub fn charts(&self) -> ChartSettings {
        ChartSettings::stored(self.written_charts().as_ref(), &self.trial)
    }

    pub fn starts(&self) -> Starts {
        match (self.entries[0].maps[0].book(), self.random_starts) {
            ([], true) => Starts::Random,
            ([], false) => Starts::Map,
            _ => Starts::Book(0),
        }
    }

    /// How `bot`, an index into [`Self::bots`], is configured at `point`.
    pub fn bot(&self, point: usize, bot: usize) -> &PlannedBot {
        &self.configured[self.points[point].configured[bot]]
    }

    /// Whether a clock can decide a game, so that games need not repeat.
    pub fn is_timed(&self) -> bool {
        self.configured.iter().any(|bot| bot.spec.outside || matches!(bot.spec.budget, Budget::Time(_)))
    }

    /// The time that `bot` has for a move at `point`, if it plays against a clock.
    pub fn time_limit(&self, point: usize, bot: usize) -> Option<Duration> {
        let spec = &self.bot(point, bot).spec;
        if let Budget::Time(time) = spec.budget { Some(time) } else { spec.outside.then_some(self.move_timeout) }
    }

    /// Whether the sweep changes anything about a matchup.
    pub fn is_swept(&self, matchup: usize) -> bool {
        self.rules.len() > 1 || self.matchups[matchup].sides().any(|bot| is_swept(&self.points, bot))
    }

    /// The trials of one point and matchup, unless it stops early.
    pub fn trials_per_condition(&self) -> u64 {
        self.entries.iter().map(PlannedEntry::trials).sum()
    }

    /// Equal for two plans exactly when their games and conclusions are, wherever their specs lie.
    pub fn identity(&self) -> Digest {
        let entries: Vec<_> = (self.entries.iter())
            .map(|entry| {
                let maps: Vec<_> = entry.maps.iter().map(|map| (&map.name, map.key)).collect();
                (&entry.label, entry.trials_per_map, maps)
            })
            .collect();
        let bots: Vec<_> = self.configured.iter().map(|bot| bot.key).collect();
        let played = (entries, bots, &self.points, &self.matchups);
        let concluded = (self.confidence, self.baseline, self.confirm, self.stop, &self.expectations, &self.swept);
        Digest::of(serde_json::to_vec(&(played, concluded)).expect("plain data has a JSON form"))
    }
}

//! The parts of a [plan](super::Plan), each with the key that stands for it. Keys cover what is played and never a
//! position in a list, so a plan can grow around its games.
//!
//! The names of the fields are the journal's format: rename one only with `serde(rename)`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::{Budget, Starts};
use crate::spec::{BookStart, BotSpec, Experiment, MapText, Maps};
use crate::{Digest, Params, Source, Value};

/// Raised whenever the referee or the streams play differently.
const REFEREE_REVISION: u64 = 2;
/// Part of the key of every built-in bot in every journal, so it must never change.
const BUILT_IN_SALT: &str = "b6fbf6532e6384d9";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedPoint {
    /// One for each of the plan's `swept`.
    pub values: Vec<Value>,
    /// An index into the plan's `rules`.
    pub rules: usize,
    /// 0 for the plan's `entries`, and from 1 on its `other_entries`. Points share their starts only if this is equal.
    #[serde(default)]
    pub maps: usize,
    /// For each of the plan's `bots`, an index into the plan's `configured`.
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
    /// Covers all of the above, and an outside bot's deadline. A built-in bot's code is covered by the game's revision.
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
    /// Only where it plays no book, and differs from the plan's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub random_starts: Option<bool>,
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

    /// It depends on the seed and the map alone, so every matchup and point has the same starts.
    pub(super) fn start_key(&self, seed: u64, confirmation: bool) -> Digest {
        self.key.and_number(seed).and([u8::from(confirmation)])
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

impl PlannedBot {
    /// `files` are those that `spec` turned out to depend on.
    pub fn new(spec: BotSpec, files: Vec<(String, Digest)>, move_timeout: Duration) -> Self {
        let deadline = (spec.outside && matches!(spec.budget, Budget::Nodes(_))).then_some(move_timeout);
        let salt = (!spec.outside).then_some(BUILT_IN_SALT);
        let parts = (&spec.name, &spec.kind, salt, spec.params.canonical(), spec.budget, deadline, &files);
        let key = Digest::of(serde_json::to_vec(&parts).expect("plain data has a JSON form"));
        Self { spec, files, key, version: None }
    }
}

/// The [`key`](PlannedPoint::key) of a point with these `rules`.
pub(super) fn point_key(experiment: &Experiment, rules: &Params) -> Digest {
    let Experiment { problem, seed, starts, opening_plies, .. } = experiment;
    let numbers =
        [REFEREE_REVISION, problem.revision.into(), *seed, (*starts == Starts::Random).into(), *opening_plies as u64];
    Digest::of(problem.name).and(numbers.map(u64::to_le_bytes).as_flattened()).and(rules.canonical())
}

//! A validated experiment: what is to be played, and what is to be concluded from it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Expectation, Stop, Tune};
use crate::base::error::Place;
use crate::base::params::{Params, Value};
use crate::base::source::Source;
use crate::problem::budget::Budget;
use crate::problem::game::Starts;

#[derive(Clone, Debug)]
pub struct Experiment {
    /// The spec's file name without its extension; safe as a folder name.
    pub name: String,
    pub title: Option<String>,
    /// One of `games::NAMES` or `puzzles::NAMES`.
    pub game: &'static str,
    pub is_puzzle: bool,
    pub seed: u64,
    /// As asked for; [`MapsEntry::trials`] is what is played.
    pub games: u64,
    pub players: Vec<String>,
    /// Empty for a round robin and for a puzzle.
    pub opponents: Vec<String>,
    /// Thins a round robin to this many opponents for each player.
    pub opponents_each: Option<usize>,
    pub maps: Vec<MapsEntry>,
    pub starts: Starts,
    pub opening_plies: usize,
    pub confidence: f64,
    /// An outside bot's deadline when its budget is not a time.
    pub move_timeout: Duration,
    /// The swept keys, such as `mine.alpha`, in the order written. The last varies fastest.
    pub swept: Vec<String>,
    /// Without a sweep, one point with no values.
    pub points: Vec<Point>,
    /// The index of the point that the others are compared with.
    pub baseline: usize,
    /// Whether the best point is replayed on fresh seeds.
    pub confirm: bool,
    pub stop: Option<Stop>,
    pub expectations: Vec<Expectation>,
    pub tune: Option<Tune>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The spec with `--set` applied and every default filled in.
    pub resolved: serde_json::Value,
}

/// One combination of the swept values.
#[derive(Clone, Debug)]
pub struct Point {
    /// One for each of [`Experiment::swept`].
    pub values: Vec<Value>,
    pub rules: Arc<Params>,
    /// Every player and opponent, by name. Points share the bots that the sweep leaves alone.
    pub bots: BTreeMap<String, Arc<BotSpec>>,
}

/// A bot or solver, checked against its kind's declaration.
#[derive(Clone, Debug)]
pub struct BotSpec {
    pub name: String,
    pub kind: &'static str,
    /// Without `kind` and `budget`.
    pub params: Params,
    pub budget: Budget,
    /// Whether the kind is one of the bridge's.
    pub outside: bool,
    /// Found by a pattern in `players`: if it cannot start, it is set aside and the run goes on.
    pub submitted: bool,
}

/// One item of `maps` or `instances`.
#[derive(Clone, Debug)]
pub struct MapsEntry {
    /// Unique among the entries, and never `all`.
    pub label: String,
    pub maps: Maps,
    /// Pairs of games, or puzzle instances, for each matchup and point: a multiple of the number of maps.
    pub trials: u64,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Maps {
    /// A named map, a file, or the files of a pattern. Never empty.
    Listed(Vec<MapText>),
    /// A generator's set of `count` maps.
    Set { family: &'static str, options: Params, count: usize, seed: u64 },
    /// A fresh map for every trial.
    Fresh { family: &'static str, options: Params },
}

impl Maps {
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matchup {
    pub bot: String,
    /// A solver has none.
    pub opponent: Option<String>,
}

//! `[[expect]]`: claims that the results must bear out.

use serde::{Deserialize, Serialize};

/// A claim about a win rate or a solver's mean score, judged for each point, bot and opponent.
/// In a round robin it holds for either side of a matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// Never empty: every player, if the spec names none.
    pub bots: Vec<String>,
    /// Empty for every opponent that the bot meets.
    pub opponents: Vec<String>,
    /// Labels of maps entries; empty for all.
    pub maps: Vec<String>,
    pub bound: Bound,
    pub on: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

/// Each map of a pattern or set counts as one map, and so does a fresh generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The pairs of all the maps together.
    Average,
    EveryMap,
    /// More than half of them.
    MostMaps,
}

//! The way that a tuning took. The plan of its final comparison stores it, so that a report can draw it again.

use serde::{Deserialize, Serialize};

use crate::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchTrace {
    pub keys: Vec<String>,
    /// Whether each round drops candidates, rather than moves one.
    pub is_halving: bool,
    pub measurements: Vec<Measurement>,
    /// What it found, for each key.
    pub best: Vec<Value>,
}

/// What one candidate scored in one round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub round: u64,
    pub values: Vec<Value>,
    pub games: u64,
    pub score: f64,
    /// Where the search stood, if this is a nudge from there. At the end of a range that is not between the two nudges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub centre: Option<Vec<Value>>,
}

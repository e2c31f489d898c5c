//! `[stop]`: ending a matchup before all its games are played.

use serde::{Deserialize, Serialize};

/// Applies to each point and matchup, over the pooled pairs of every maps entry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// Decides between a gain of `elo0` and one of `elo1`, with error rates `alpha` and `beta`.
    Sprt { elo0: f64, elo1: f64, alpha: f64, beta: f64 },
    /// Stops once `ci_high - ci_low` is at most this.
    Width(f64),
}

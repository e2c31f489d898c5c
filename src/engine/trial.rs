//! What one trial is: a pair of games that gives a win rate, or one answer that gives a score.
//! Code that serves both games and puzzles reads this description instead of asking which it has.

use serde::{Deserialize, Serialize};

use crate::stats::Scale;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Option<Scoring>", into = "Option<Scoring>")]
pub struct TrialKind {
    /// How many of a spec's `games` make one trial.
    pub games: u64,
    pub scale: Scale,
    /// 1 if a higher mean is better, else −1.
    pub direction: f64,
    /// "win rate", or "mean length".
    pub measure: String,
    pub words: Words,
    scoring: Option<Scoring>,
}

/// What things are called in messages.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    pub game: &'static str,
    pub games: &'static str,
    pub map: &'static str,
    pub bot: &'static str,
    /// What a budget is for.
    pub turn: &'static str,
}

/// What a puzzle's score means. A two-player game has none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scoring {
    pub score: String,
    pub higher_is_better: bool,
    #[serde(default)]
    pub is_count: bool,
    /// The counter whose lower mean decides between equal scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tie_breaker: Option<String>,
}

impl TrialKind {
    /// Whether two bots play each other, rather than one alone.
    pub fn is_pair(&self) -> bool {
        self.scoring.is_none()
    }

    pub fn tie_breaker(&self) -> Option<&str> {
        self.scoring.as_ref()?.tie_breaker.as_deref()
    }
}

impl From<Option<Scoring>> for TrialKind {
    fn from(scoring: Option<Scoring>) -> Self {
        let Some(Scoring { score, higher_is_better, is_count, .. }) = &scoring else {
            let words = Words { game: "game", games: "games", map: "map", bot: "bot", turn: "move" };
            return Self { games: 2, scale: Scale::RATE, direction: 1.0, measure: "win rate".into(), words, scoring };
        };
        let words = Words { game: "instance", games: "instances", map: "instance", bot: "solver", turn: "instance" };
        let direction = if *higher_is_better { 1.0 } else { -1.0 };
        let scale = if *is_count { Scale::COUNT } else { Scale::SCORE };
        Self { games: 1, scale, direction, measure: format!("mean {score}"), words, scoring }
    }
}

impl From<TrialKind> for Option<Scoring> {
    fn from(kind: TrialKind) -> Self {
        kind.scoring
    }
}

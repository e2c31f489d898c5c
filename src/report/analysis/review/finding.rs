//! What the examination of one game found. It depends on the moves alone, not on who made them.
//!
//! The names of the fields are the store's format: rename one only with `serde(rename)`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::games::lightcycle::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub reason: Reason,
    pub proven: bool,
    /// From this ply on, each position in which the loser was to move is proven lost.
    pub lost_from: u32,
    /// The time that the proof ran out of. `None` if more time would change nothing.
    pub ran_out_of: Option<Duration>,
    /// How many of the loser's moves are the one that stands in for a fault.
    pub possible_faults: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Mistake(Mistake),
    /// The loser never had a winning move.
    LostStart,
    /// The barriers of a trap fell badly.
    Chance,
    Unknown,
}

/// The last move that turned a win into a loss.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// The moves made before it.
    pub ply: u32,
    #[serde(with = "Letter")]
    pub played: Direction,
    #[serde(with = "Letter")]
    pub better: Direction,
    /// Whether the players could no longer meet.
    pub separated: bool,
    /// How many more cells the loser would have reached first after the better move.
    pub cells_lost: i32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Direction")]
enum Letter {
    #[serde(rename = "U")]
    Up,
    #[serde(rename = "D")]
    Down,
    #[serde(rename = "L")]
    Left,
    #[serde(rename = "R")]
    Right,
}

impl Finding {
    /// Whether `time` might prove more.
    pub fn is_worth_retrying(&self, time: Duration) -> bool {
        self.ran_out_of.is_some_and(|tried| tried < time)
    }
}

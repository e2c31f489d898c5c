//! What the examination of one game found. It depends on the moves alone, not on who made them.
//!
//! The names of the fields are the store's format: rename one only with `serde(rename)`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::games::lightcycle::Direction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub reason: Reason,
    pub proven: bool,
    /// From this ply on, each position in which the loser was to move is proven lost.
    pub lost_from: u32,
    /// The time that the proof ran out of. `None` if more time would change nothing.
    pub ran_out_of: Option<Duration>,
    /// How many of the loser's moves are the one that stands in for a fault.
    pub possible_faults: u32,
    /// A review of format 1 has none.
    #[serde(default)]
    pub lesson: Option<Lesson>,
}

/// What the loser could have done instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// The last ply at which mirroring would have won.
    pub mirror_ply: Option<u32>,
    /// The smallest change, other than mirroring, that would have avoided the loss.
    pub change: Option<Change>,
    /// The letters of all moves that win in place of the mistake, if each move there is proven.
    pub winning: Option<String>,
    /// The time that was too short for that.
    pub ran_out_of: Option<Duration>,
    /// Move text from the better move to the win. It is empty if none was found.
    pub line: String,
}

/// A change to a bot, from the smallest to the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Not crashing while there is a safe move.
    SafeMoves,
    Mirror,
    /// Taking the longest path once the players are separated.
    Fill,
    Armor,
    Speed,
    /// Scoring by Voronoi territory, with no search.
    Territory,
    /// Searching at least so many plies on that.
    Depth(u8),
    Edges,
    Chambers,
}

impl Change {
    /// A search of up to this depth costs next to nothing.
    pub const SHALLOW: u8 = 3;

    /// As files spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SafeMoves => "safe_moves",
            Self::Mirror => "mirror",
            Self::Fill => "fill",
            Self::Armor => "armor",
            Self::Speed => "speed",
            Self::Territory => "territory",
            Self::Depth(_) => "depth",
            Self::Edges => "edges",
            Self::Chambers => "chambers",
        }
    }

    /// Whether it wins the game outright, or mends what even a shallow search sees.
    pub fn is_basic(self) -> bool {
        self <= Self::Depth(Self::SHALLOW)
    }

    pub fn depth(self) -> Option<u8> {
        if let Self::Depth(plies) = self { Some(plies) } else { None }
    }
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

    /// Whether `time` would add nothing, also to its lesson.
    pub fn is_complete(&self, time: Duration) -> bool {
        let is_settled = |lesson: &Lesson| lesson.ran_out_of.is_none_or(|tried| tried >= time);
        !self.is_worth_retrying(time) && self.lesson.as_ref().is_some_and(is_settled)
    }
}

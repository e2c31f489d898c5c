//! Lightbike over TCP, as UMBC's CMSC 471 plays it: a server, a client and their common words.

mod client;
mod connection;
mod lobby;
mod server;
mod standings;

use std::fmt;

pub use client::Client;
pub use server::{Match, Server};
pub use standings::{Standings, TeamRecord};

use crate::engine::{Game, GameResult, Player};
use crate::games::lightcycle::adapters::board_rows;

/// x is the column and y the row, both from 0.
type Coordinates = [i32; 2];

/// A direction's word, its move and its step. Since north is y + 1, it is down in a map file.
const DIRECTIONS: [(&str, &str, Coordinates); 4] =
    [("NORTH", "D", [0, 1]), ("SOUTH", "U", [0, -1]), ("EAST", "R", [1, 0]), ("WEST", "L", [-1, 0])];

/// How a match ended for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchResult {
    Win,
    Lose,
    Tie,
}

impl MatchResult {
    const ALL: [Self; 3] = [Self::Win, Self::Lose, Self::Tie];

    pub fn of(result: GameResult, player: Player) -> Self {
        match result {
            GameResult::Win(winner) if winner == player => Self::Win,
            GameResult::Win(_) => Self::Lose,
            GameResult::Draw => Self::Tie,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Win => "WIN",
            Self::Lose => "LOSE",
            Self::Tie => "TIE",
        }
    }
}

impl fmt::Display for MatchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// Where the players are in a game that has not ended.
fn heads<G: Game>(state: &G::State) -> [Coordinates; 2] {
    let observation = G::observation(state);
    let rows = board_rows(&observation);
    ['1', '2'].map(|head| {
        let found = rows.iter().zip(0..).find_map(|(row, y)| Some([row.find(head)? as i32, y]));
        found.expect("both players are on the board")
    })
}

fn named_move<G: Game>(state: &G::State, name: &str) -> G::Move {
    G::legal_moves(state).into_iter().find(|&mv| G::move_name(mv) == name).expect("every direction is legal")
}

//! Lightbike over TCP, as UMBC's CMSC 471 plays it: a server, a client and their common words.

mod client;
mod connection;
mod lobby;
mod server;
mod standings;

pub use client::Client;
pub use server::Server;
pub use standings::{Match, Standings, TeamRecord};

use crate::engine::{GameResult, Player};
use crate::games::lightcycle::adapters::tcp::DIRECTIONS;

/// x is the column and y the row, both from 0.
type Coordinates = [i32; 2];

/// How `player` is told the result.
pub fn result_word(result: GameResult, player: Player) -> &'static str {
    match result {
        GameResult::Win(winner) if winner == player => "WIN",
        GameResult::Win(_) => "LOSE",
        GameResult::Draw => "TIE",
    }
}

/// A win, a tie and a loss of a [`Client`], which is always player 1.
pub const RESULTS: [GameResult; 3] = [GameResult::Win(Player::One), GameResult::Draw, GameResult::Win(Player::Two)];

//! Seeded random openings.

use super::board::{Board, Column, columns};
use super::tactics::Tactics;
use crate::Rng;
use crate::engine::search::Position;

/// A random move that leaves the game open: it neither ends it nor lets the next move win.
pub fn random_move(board: &Board, rng: &mut Rng) -> Option<Column> {
    let tactics = Tactics::of(board);
    let open = board.result().is_none() && tactics.winning_moves() == 0 && tactics.room > 1;
    rng.pick(&columns(if open { tactics.sound_moves() } else { 0 })).copied()
}

/// The position after exactly `plies` such moves, which are well short of a full board.
pub fn random_position(plies: u8, rng: &mut Rng) -> Board {
    let mut board = Board::default();
    while board.plies() < plies {
        match random_move(&board, rng) {
            Some(column) => board.play(column),
            None => board = Board::default(),
        }
    }
    board
}

//! Solvers that place each piece by how the well looks right after it, and never look ahead.

use super::Tetris;
use super::features::Weights;
use super::piece::{Move, Piece, Placement};
use super::stack::Stack;
use crate::cancel;
use crate::engine::{Fault, Solver, Turn};

pub enum Greedy {
    Naive,
    Weighted(Weights),
}

impl Greedy {
    fn value(&self, stack: &Stack, placement: &Placement, landing: usize) -> f64 {
        match self {
            // After Ctrl-C the rest of a long sequence is placed in the quickest way.
            Self::Weighted(weights) if !cancel::requested() => weights.value(stack, placement, landing),
            _ => -((landing + placement.orientation.height) as f64),
        }
    }

    /// Plays the first of the best moves.
    fn place(&self, stack: &mut Stack, piece: Piece) -> Move {
        let valued = stack.drops(piece).map(|drop| (self.value(stack, drop.0, drop.1), drop));
        let best = valued.reduce(|best, next| if next.0 > best.0 { next } else { best });
        let (_, (placement, landing)) = best.expect("every piece can land");
        stack.play(placement, landing);
        placement.mv
    }
}

impl Solver<Tetris> for Greedy {
    fn solve(&self, pieces: &Vec<Piece>, turn: &mut Turn<'_>) -> Result<Vec<Move>, Fault> {
        turn.meter.charge(pieces.len() as u64);
        let mut stack = Stack::new();
        Ok(pieces.iter().map(|&piece| self.place(&mut stack, piece)).collect())
    }
}

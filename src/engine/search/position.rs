//! What search needs from a game: positions that make and unmake moves, and their evaluation.

use std::ops::DerefMut;

use crate::Rng;
use crate::engine::{GameResult, Player};

pub type Score = i32;

/// A win on the spot. Later wins score one less per ply; evaluations stay within ±`WIN` / 2.
pub const WIN: Score = 1 << 30;

/// Scores beyond ±`DECIDED` are proven wins and losses.
pub const DECIDED: Score = WIN - 1024;

pub trait Position: Clone {
    /// Plies come in twos that take effect together, and only the position after both is evaluated.
    const SIMULTANEOUS: bool = false;

    type Move: Copy + Eq + std::fmt::Debug;
    /// A fixed-size list, such as an `ArrayVec`.
    type Moves: DerefMut<Target = [Self::Move]>;
    type Undo;

    /// The same player may move several times in a row.
    fn to_move(&self) -> Player;
    fn result(&self) -> Option<GameResult>;
    /// The moves worth trying, the likeliest first. It may leave out moves that lose
    /// on the spot: with none left, the player to move has lost.
    fn moves(&self) -> Self::Moves;
    /// Plays a move without its chance outcome, which search must not know.
    fn make(&mut self, mv: Self::Move) -> Self::Undo;
    fn unmake(&mut self, undo: Self::Undo);
    /// Well mixed in all 64 bits, and equal for equal positions of one game.
    fn hash(&self) -> u64;

    /// Whether chance has a say in what `mv` does.
    fn is_chance(&self, _mv: Self::Move) -> bool {
        false
    }

    /// Plays a move with a chance outcome drawn from the searcher's own stream.
    fn make_sampled(&mut self, mv: Self::Move, _rng: &mut Rng) -> Self::Undo {
        self.make(mv)
    }

    /// Where the rules have no move without its chance outcome, [`Self::make`] draws that too. This is a number for
    /// what chance did in the last move, or 0 if it had no part.
    fn outcome(&self) -> u64 {
        0
    }

    /// The move of a `wall` rollout: one that leaves the most room. `moves` is not empty.
    fn wall_hugging_move(&self, moves: &[Self::Move], rng: &mut Rng) -> Self::Move {
        moves[rng.below(moves.len())]
    }

    /// Names a move across positions for the history heuristic; any number will do.
    fn move_key(&self, mv: Self::Move) -> usize;
}

pub trait Eval<P: Position> {
    /// How good `position`, which has no outcome, is for `player`: always the one who searches.
    fn score(&mut self, position: &P, player: Player) -> Score;

    /// The score at which the chance of winning is about 73%, which turns scores into chances.
    fn scale(&self) -> f32;

    /// Scores the positions after the first few of `moves` at once, if that is quicker than one
    /// by one, and returns how many. Each must equal what [`Self::score`] would give, and none
    /// may have an outcome.
    fn score_children(
        &mut self,
        _position: &P,
        _moves: &[P::Move],
        _player: Player,
        _scores: &mut [Score; 4],
    ) -> usize {
        0
    }
}

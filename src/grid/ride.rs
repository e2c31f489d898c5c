//! How a grid game's rules plug into search.

use std::marker::PhantomData;

use super::arena::Arena;
use super::board::{Size, Spot};
use super::direction::{Direction, Moves};
use super::field::{AnyField, Field};
use crate::base::random::Rng;
use crate::problem::game::{Game, GameResult, Player};
use crate::search::Position;

/// The part of the rules in which Tron and lightbike differ; see [`Position`] for the meanings.
pub trait GridGame: Game<Map = Arena, State = AnyField, Move = Direction> {
    const SIMULTANEOUS: bool;
    /// The bundled model that `learned` uses unless told otherwise.
    const VALUE_MODEL: &'static str = Self::NAME;

    type Undo;

    fn moves<S: Size>(field: &Field<S>) -> Moves;
    fn make<S: Size>(field: &mut Field<S>, direction: Direction) -> Self::Undo;
    fn unmake<S: Size>(field: &mut Field<S>, undo: Self::Undo);
    /// Where the other player stands once the mover has moved, if it is still in the game.
    fn rival<S: Size>(field: &Field<S>) -> Option<Spot>;

    fn is_chance<S: Size>(_field: &Field<S>, _direction: Direction) -> bool {
        false
    }

    fn make_sampled<S: Size>(field: &mut Field<S>, direction: Direction, _rng: &mut Rng) -> Self::Undo {
        Self::make(field, direction)
    }
}

/// A field under the rules of `G`.
pub struct Ride<S: Size, G> {
    pub field: Field<S>,
    rules: PhantomData<G>,
}

impl<S: Size, G> Ride<S, G> {
    #[inline]
    pub fn new(field: &Field<S>) -> Self {
        Self { field: field.clone(), rules: PhantomData }
    }
}

impl<S: Size, G> Clone for Ride<S, G> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(&self.field)
    }
}

impl<S: Size, G: GridGame> Position for Ride<S, G> {
    const SIMULTANEOUS: bool = G::SIMULTANEOUS;

    type Move = Direction;
    type Moves = Moves;
    type Undo = G::Undo;

    #[inline(always)]
    fn to_move(&self) -> Player {
        self.field.status.to_move
    }

    #[inline(always)]
    fn result(&self) -> Option<GameResult> {
        self.field.status.result
    }

    #[inline(always)]
    fn moves(&self) -> Moves {
        G::moves(&self.field)
    }

    #[inline(always)]
    fn make(&mut self, direction: Direction) -> G::Undo {
        G::make(&mut self.field, direction)
    }

    #[inline(always)]
    fn unmake(&mut self, undo: G::Undo) {
        G::unmake(&mut self.field, undo);
    }

    #[inline]
    fn hash(&self) -> u64 {
        self.field.hash()
    }

    fn is_chance(&self, direction: Direction) -> bool {
        G::is_chance(&self.field, direction)
    }

    fn make_sampled(&mut self, direction: Direction, rng: &mut Rng) -> G::Undo {
        G::make_sampled(&mut self.field, direction, rng)
    }

    /// Hugs the walls, but stays out of a dead end.
    fn frugal_move(&self, moves: &[Direction], rng: &mut Rng) -> Direction {
        let first = rng.below(moves.len());
        let openness =
            |&&direction: &&Direction| self.field.exits(self.field.head().step::<S>(direction)).count().wrapping_sub(1);
        *moves[first..].iter().chain(&moves[..first]).min_by_key(openness).unwrap_or(&moves[first])
    }

    #[inline(always)]
    fn move_key(&self, direction: Direction) -> usize {
        let (row, col) = self.field.head().row_and_col::<S>();
        (row * S::SIDE + col) << 3 | (self.to_move() as usize) << 2 | direction as usize
    }
}

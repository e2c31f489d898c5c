//! How a grid game's rules plug into search.

use std::marker::PhantomData;

use super::board::{CellIndex, Size};
use super::direction::{Direction, Moves};
use super::prepared_map::PreparedMap;
use super::state::{AnyGridState, GridState};
use crate::Rng;
use crate::engine::BuiltInGame;
use crate::engine::search::Position;
use crate::engine::{GameResult, Meter, Player};

/// The part of the rules in which Tron and lightbike differ; see [`Position`] for the meanings.
pub trait GridGame: BuiltInGame<Map = PreparedMap, State = AnyGridState, Move = Direction> {
    const SIMULTANEOUS: bool;
    /// The bundled model that `learned` uses unless told otherwise.
    const VALUE_MODEL: &'static str = Self::NAME;
    /// The one that `champion` takes in its place.
    const CHAMPION_MODEL: &'static str;

    type Undo;

    fn moves<S: Size>(grid: &GridState<S>) -> Moves;
    fn make<S: Size>(grid: &mut GridState<S>, direction: Direction) -> Self::Undo;
    fn unmake<S: Size>(grid: &mut GridState<S>, undo: Self::Undo);
    /// Where the other player stands once the mover has moved, if it is still in the game.
    fn opponent_head<S: Size>(grid: &GridState<S>) -> Option<CellIndex>;

    fn is_chance<S: Size>(_grid: &GridState<S>, _direction: Direction) -> bool {
        false
    }

    fn make_sampled<S: Size>(grid: &mut GridState<S>, direction: Direction, _rng: &mut Rng) -> Self::Undo {
        Self::make(grid, direction)
    }

    /// The game's exact solver, if it has one.
    fn prover() -> Option<Box<dyn Prover>> {
        None
    }
}

/// An exact solver, as bots and trainings use it. It remembers its work from call to call.
pub trait Prover: Send + Sync {
    /// It gives up when `meter` runs out, and at once if it expects to need more nodes than `max_nodes`.
    fn prove(&mut self, state: &AnyGridState, max_nodes: u64, meter: &mut Meter) -> Option<Proof>;
}

/// For the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Win(Direction),
    Loss,
}

/// The items of [`Game`] that are the same for every grid game.
macro_rules! shared_items {
    () => {
        type Map = $crate::games::lightcycle::prepared_map::PreparedMap;
        type State = $crate::games::lightcycle::state::AnyGridState;
        type Move = $crate::games::lightcycle::direction::Direction;

        fn write_map(&self, prepared: &Self::Map) -> String {
            prepared.map.text()
        }

        fn map_warning(&self, prepared: &Self::Map, starts: Starts) -> Option<String> {
            prepared.warning(starts)
        }

        fn properties(prepared: &Self::Map, starts: &[String]) -> Vec<($crate::engine::Property, f64)> {
            let starts: Vec<_> = starts.iter().filter_map(|text| prepared.read_starts(text).ok()).collect();
            prepared.map.properties(&starts)
        }

        fn add_to_book(prepared: &mut Self::Map, starts: &str) -> Result<()> {
            prepared.read_starts(starts).map(|starts| prepared.book.push(starts))
        }

        #[inline]
        fn start(&self, prepared: &Self::Map, starts: Starts, rng: &mut Rng, text: &mut StartText) -> Self::State {
            prepared.start(starts, rng, text)
        }

        fn restart(&self, prepared: &Self::Map, text: &StartText, first: Player) -> Result<Self::State> {
            prepared.restart(text, first)
        }

        #[inline]
        fn to_move(state: &Self::State) -> Player {
            state.status().to_move
        }

        #[inline]
        fn result(state: &Self::State) -> Option<GameResult> {
            state.status().result
        }

        fn legal_moves(_state: &Self::State) -> Vec<Self::Move> {
            Self::Move::ALL.into()
        }

        fn move_name(direction: Self::Move) -> String {
            direction.letter().into()
        }

        fn scene(state: &Self::State, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
            $crate::games::lightcycle::picture::scene::<Self>(state, previous, names)
        }
    };
}
pub(crate) use shared_items;

/// A state under the rules of `G`.
pub struct SearchPosition<S: Size, G> {
    pub grid: GridState<S>,
    rules: PhantomData<G>,
}

impl<S: Size, G> SearchPosition<S, G> {
    #[inline]
    pub fn new(grid: &GridState<S>) -> Self {
        Self { grid: grid.clone(), rules: PhantomData }
    }
}

impl<S: Size, G> Clone for SearchPosition<S, G> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(&self.grid)
    }
}

impl<S: Size, G: GridGame> Position for SearchPosition<S, G> {
    const SIMULTANEOUS: bool = G::SIMULTANEOUS;

    type Move = Direction;
    type Moves = Moves;
    type Undo = G::Undo;

    #[inline(always)]
    fn to_move(&self) -> Player {
        self.grid.status.to_move
    }

    #[inline(always)]
    fn result(&self) -> Option<GameResult> {
        self.grid.status.result
    }

    #[inline(always)]
    fn moves(&self) -> Moves {
        G::moves(&self.grid)
    }

    #[inline(always)]
    fn make(&mut self, direction: Direction) -> G::Undo {
        G::make(&mut self.grid, direction)
    }

    #[inline(always)]
    fn unmake(&mut self, undo: G::Undo) {
        G::unmake(&mut self.grid, undo);
    }

    #[inline]
    fn hash(&self) -> u64 {
        self.grid.hash()
    }

    fn is_chance(&self, direction: Direction) -> bool {
        G::is_chance(&self.grid, direction)
    }

    fn make_sampled(&mut self, direction: Direction, rng: &mut Rng) -> G::Undo {
        G::make_sampled(&mut self.grid, direction, rng)
    }

    /// Hugs the walls, but stays out of a dead end.
    fn wall_hugging_move(&self, moves: &[Direction], rng: &mut Rng) -> Direction {
        let first = rng.below(moves.len());
        let openness =
            |&&direction: &&Direction| self.grid.exits(self.grid.head().step::<S>(direction)).count().wrapping_sub(1);
        *moves[first..].iter().chain(&moves[..first]).min_by_key(openness).unwrap_or(&moves[first])
    }

    #[inline(always)]
    fn move_key(&self, direction: Direction) -> usize {
        let (row, col) = self.grid.head().row_and_col::<S>();
        (row * S::SIDE + col) << 3 | (self.to_move() as usize) << 2 | direction as usize
    }
}

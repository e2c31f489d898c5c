//! The course's own bots, and the wrapper for one that a program adds.

use super::{mirror, space_search};
use crate::Rng;
use crate::engine::search::fixed_depth;
use crate::engine::{Bot, Fault, Player, Turn};
use crate::games::lightcycle::added::{BotFn, ChooseFn};
use crate::games::lightcycle::eval::Evaluator;
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, GridState, SearchPosition, Size, sized};

/// What every built-in bot plays when it has no safe move.
pub const CRASH_MOVE: Direction = Direction::Up;

#[derive(Clone)]
pub struct Random;

impl<G: GridGame> Bot<G> for Random {
    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(*turn.rng.pick(&state.exits().moves()).unwrap_or(&CRASH_MOVE))
    }
}

/// The course's wall follower: one random order of moves for hugging a wall, and one for when it cannot.
#[derive(Clone, Default)]
pub struct Wall {
    hugging: DirectionOrder,
    fallback: DirectionOrder,
}

#[derive(Clone, Copy, Default)]
struct DirectionOrder(u32);

impl DirectionOrder {
    fn shuffled(rng: &mut Rng) -> Self {
        /// The sets of exits that hold each direction, as two bits a set.
        const HOLDING: [u32; 4] = [0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];
        let mut order = Direction::ALL;
        rng.shuffle(&mut order);
        let prefer = |choices: u32, &direction: &Direction| {
            let sets = HOLDING[direction as usize];
            choices & !sets | sets & (0x5555_5555 * direction as u32)
        };
        Self(order.iter().rev().fold(CRASH_MOVE as u32, prefer))
    }

    #[inline]
    fn first_of(self, exits: u8) -> Direction {
        Direction::ALL[(self.0 >> (2 * exits) & 3) as usize]
    }
}

impl Wall {
    #[inline(always)]
    fn choose<S: Size>(&self, grid: &GridState<S>) -> Direction {
        let exits = grid.exits(grid.head());
        let hugging = exits.0 & !grid.wide_open(grid.head()).0;
        let (preference, choices) = if hugging != 0 { (self.hugging, hugging) } else { (self.fallback, exits.0) };
        preference.first_of(choices)
    }
}

impl<G: GridGame> Bot<G> for Wall {
    fn begin(&mut self, _state: &AnyGridState, _seat: Player, rng: &mut Rng) {
        *self = Self { hugging: DirectionOrder::shuffled(rng), fallback: DirectionOrder::shuffled(rng) };
    }

    fn choose(&mut self, state: &AnyGridState, _turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, grid => Self::choose(self, grid)))
    }
}

/// A bot in the style of the teaching assistants': a fixed depth, whatever the budget.
#[derive(Clone)]
pub struct TeachingAssistant {
    pub eval: Evaluator,
    pub mirrors: bool,
}

impl TeachingAssistant {
    const PLIES: u8 = 3;

    fn choose<S: Size, G: GridGame>(&mut self, grid: &GridState<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        if self.eval.is_space() && !G::SIMULTANEOUS && space_search::applies(grid) {
            return space_search::choose(self.eval.simd, grid, turn);
        }
        let mirrored = if self.mirrors && !G::SIMULTANEOUS { mirror::find(grid) } else { None };
        mirrored
            .map(|mirror| mirror.direction)
            .or_else(|| fixed_depth(SearchPosition::<S, G>::new(grid), &mut self.eval, Self::PLIES, turn))
    }
}

impl<G: GridGame> Bot<G> for TeachingAssistant {
    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, grid => Self::choose::<_, G>(self, grid, turn)).unwrap_or(CRASH_MOVE))
    }
}

/// A bot added through the library, made anew for each game.
pub struct AddedBot {
    pub make: BotFn,
    pub playing: Option<ChooseFn>,
}

impl<G: GridGame> Bot<G> for AddedBot {
    fn begin(&mut self, _state: &AnyGridState, _seat: Player, _rng: &mut Rng) {
        self.playing = None;
    }

    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        let choose = std::panic::AssertUnwindSafe(|| self.playing.get_or_insert_with(|| (self.make)())(state, turn));
        std::panic::catch_unwind(choose).map_err(|_| Fault::Crash)
    }
}

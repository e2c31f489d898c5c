//! The course's own bots, and the wrapper for one that a program adds.

use std::sync::Mutex;

use super::mirror;
use crate::base::random::Rng;
use crate::grid::added::{BotFn, ChooseFn};
use crate::grid::board::Size;
use crate::grid::direction::Direction;
use crate::grid::eval::Evaluator;
use crate::grid::field::{AnyField, Field, sized};
use crate::grid::ride::{GridGame, Ride};
use crate::problem::bot::{Bot, Fault, Turn};
use crate::problem::game::Player;
use crate::search::fixed_depth;

/// What every built-in bot plays when it has no safe move.
pub const LAST_RESORT: Direction = Direction::Up;

#[derive(Clone)]
pub struct Random;

impl<G: GridGame> Bot<G> for Random {
    fn choose(&mut self, state: &AnyField, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(*turn.rng.pick(&state.exits().moves()).unwrap_or(&LAST_RESORT))
    }
}

/// Each of its two orders is kept as its first choice from every set of exits.
#[derive(Clone, Default)]
pub struct Wall {
    hugging: Preference,
    fallback: Preference,
}

#[derive(Clone, Copy, Default)]
struct Preference(u32);

impl Preference {
    fn shuffled(rng: &mut Rng) -> Self {
        /// The sets of exits that hold each direction, as two bits a set.
        const HOLDING: [u32; 4] = [0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];
        let mut order = Direction::ALL;
        rng.shuffle(&mut order);
        let prefer = |choices: u32, &direction: &Direction| {
            let sets = HOLDING[direction as usize];
            choices & !sets | sets & (0x5555_5555 * direction as u32)
        };
        Self(order.iter().rev().fold(LAST_RESORT as u32, prefer))
    }

    #[inline]
    fn first_of(self, exits: u8) -> Direction {
        Direction::ALL[(self.0 >> (2 * exits) & 3) as usize]
    }
}

impl Wall {
    #[inline]
    fn choose<S: Size>(&self, field: &Field<S>) -> Direction {
        let (head, exits) = (field.head(), field.exits(field.head()));
        let mut hugging = 0;
        for direction in Direction::ALL {
            // An unsafe target may be off the board, so the head stands in for it.
            let target = if exits.contains(direction) { head.step::<S>(direction) } else { head };
            hugging |= u8::from(field.exit_count(target) < 3) << direction as u8;
        }
        hugging &= exits.0;
        let (preference, choices) = if hugging != 0 { (self.hugging, hugging) } else { (self.fallback, exits.0) };
        preference.first_of(choices)
    }
}

impl<G: GridGame> Bot<G> for Wall {
    fn begin(&mut self, _state: &AnyField, _seat: Player, rng: &mut Rng) {
        *self = Self { hugging: Preference::shuffled(rng), fallback: Preference::shuffled(rng) };
    }

    fn choose(&mut self, state: &AnyField, _turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, field => Self::choose(self, field)))
    }
}

/// The teaching assistants' bots: a fixed depth, whatever the budget.
#[derive(Clone)]
pub struct Assistant {
    pub eval: Evaluator,
    pub mirrors: bool,
}

impl Assistant {
    const PLIES: u8 = 3;

    fn choose<S: Size, G: GridGame>(&mut self, field: &Field<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        let mirrored = if self.mirrors && !G::SIMULTANEOUS { mirror::find(field) } else { None };
        mirrored
            .map(|mirror| mirror.direction)
            .or_else(|| fixed_depth(Ride::<S, G>::new(field), &mut self.eval, Self::PLIES, turn))
    }
}

impl<G: GridGame> Bot<G> for Assistant {
    fn choose(&mut self, state: &AnyField, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, field => Self::choose::<_, G>(self, field, turn)).unwrap_or(LAST_RESORT))
    }
}

/// A bot added through the library, made anew for each game.
pub struct Added {
    make: BotFn,
    /// The lock only makes it shareable while it is still empty.
    playing: Mutex<Option<ChooseFn>>,
}

impl Added {
    pub fn new(make: BotFn) -> Self {
        Self { make, playing: Mutex::new(None) }
    }
}

impl Clone for Added {
    fn clone(&self) -> Self {
        Self::new(self.make.clone())
    }
}

impl<G: GridGame> Bot<G> for Added {
    fn begin(&mut self, _state: &AnyField, _seat: Player, _rng: &mut Rng) {
        *self = self.clone();
    }

    fn choose(&mut self, state: &AnyField, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        let playing = self.playing.get_mut().map_err(|_| Fault::Crash)?;
        let choose = std::panic::AssertUnwindSafe(|| playing.get_or_insert_with(|| (self.make)())(state, turn));
        std::panic::catch_unwind(choose).map_err(|_| Fault::Crash)
    }
}

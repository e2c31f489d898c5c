//! Filling space alone: the longest path from the head.
//!
//! It is branch and bound with the tree of chambers as the bound. A dive takes the move that keeps
//! the bound highest, then the one that hugs the walls. A dive that is stuck among the last cells
//! cannot mend an early mistake, so dives restart with fresh tie-breaks and a growing allowance. One
//! that ends within its allowance has tried everything, and the path is then the longest there is.

use arrayvec::ArrayVec;

use super::baseline::LAST_RESORT;
use crate::base::random::Rng;
use crate::grid::board::{Size, Spot};
use crate::grid::direction::Direction;
use crate::grid::field::{AnyField, Field, Square, sized};
use crate::grid::kernel::Simd;
use crate::grid::ride::GridGame;
use crate::problem::bot::{Bot, Fault, Turn};
use crate::problem::game::Player;

/// The first dive's allowance, in nodes for each move of the bound.
const FIRST_ALLOWANCE: u64 = 4;

/// The longest path found so far. It is kept from move to move, so the plan never gets shorter.
#[derive(Clone, Default)]
pub struct Path {
    /// The next move is the last.
    plan: Vec<Direction>,
    proven: bool,
}

/// The untried moves from one cell, each with the most moves that can follow it; the best is last.
type Options = ArrayVec<(i32, Direction), 4>;

impl Path {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// The first move of the longest path found within the budget; `None` with no safe move.
    pub fn next<S: Size>(&mut self, field: &Field<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        self.improve(field, turn);
        self.plan.pop().or_else(|| field.exits(field.head()).moves().first().copied())
    }

    /// Returns the length of the plan, and whether none is longer.
    pub(super) fn improve<S: Size>(&mut self, field: &Field<S>, turn: &mut Turn<'_>) -> (usize, bool) {
        let mut spot = field.head();
        let intact = self.plan.iter().rev().take_while(|&&direction| {
            spot = spot.step::<S>(direction);
            field.square(spot).is_open()
        });
        let lost = self.plan.len() - intact.count();
        self.plan.drain(..lost);
        // A bomb may have opened new ways.
        self.proven &= lost == 0 && field.powerups.is_empty();

        let bound = Simd::best().path_bound(&field.free, field.head());
        let mut allowance = FIRST_ALLOWANCE * bound as u64;
        while !self.proven && !turn.meter.exhausted() {
            self.proven = self.dive(field.clone(), bound, turn.meter.nodes() + allowance, turn);
            allowance += allowance / 4 + 1;
        }
        (self.plan.len(), self.proven)
    }

    /// Searches until the meter reads `stop`; returns whether the plan is now proven longest.
    fn dive<S: Size>(&mut self, mut field: Field<S>, bound: i32, stop: u64, turn: &mut Turn<'_>) -> bool {
        let me = field.status.to_move;
        let mut taken: Vec<(Spot, Direction)> = Vec::new();
        let mut untried: Vec<Options> = Vec::new();
        while self.plan.len() < bound as usize {
            if untried.len() == taken.len() {
                let options = if turn.meter.nodes() < stop { options(&mut field, turn) } else { None };
                if options.as_ref().is_none_or(Options::is_empty) && taken.len() > self.plan.len() {
                    self.plan = taken.iter().rev().map(|&(_, direction)| direction).collect();
                }
                let Some(options) = options else { return false };
                untried.push(options);
            }
            let promising = |&(most, _): &(i32, Direction)| taken.len() + 1 + most as usize > self.plan.len();
            if let Some((_, direction)) = untried[taken.len()].pop().filter(promising) {
                taken.push((field.head(), direction));
                field.advance(me, field.head().step::<S>(direction));
            } else {
                let Some((from, _)) = taken.pop() else { break };
                untried.pop();
                field.retreat(me, from);
            }
        }
        true
    }
}

/// `None` if the budget ends first.
fn options<S: Size>(field: &mut Field<S>, turn: &mut Turn<'_>) -> Option<Options> {
    let mut moves = field.exits(field.head()).moves();
    turn.rng.shuffle(&mut moves);
    let (head, mut options) = (field.head(), Options::new());
    for &direction in moves.iter() {
        let target = turn.meter.spend().then(|| head.step::<S>(direction))?;
        field.set(target, Square::Wall);
        options.push((Simd::best().path_bound(&field.free, target), direction));
        field.set(target, Square::Empty);
    }
    options.sort_by_key(|&(most, direction)| (most, std::cmp::Reverse(field.exit_count(head.step::<S>(direction)))));
    Some(options)
}

impl<G: GridGame> Bot<G> for Path {
    fn begin(&mut self, _state: &AnyField, _seat: Player, _rng: &mut Rng) {
        self.forget();
    }

    fn choose(&mut self, state: &AnyField, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, field => self.next(field, turn)).unwrap_or(LAST_RESORT))
    }
}

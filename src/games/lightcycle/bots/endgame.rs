//! Filling space alone: the longest path from the head.
//!
//! It is branch and bound with the tree of chambers as the bound. A search takes the move that keeps
//! the bound highest, then the one that hugs the walls. A search that is stuck among the last cells
//! cannot mend an early mistake, so searches restart with fresh tie-breaks and a growing allowance. One
//! that ends within its allowance has tried everything, and the path is then the longest there is.

use arrayvec::ArrayVec;

use super::baseline::CRASH_MOVE;
use crate::engine::{Bot, Fault, Player, Turn};
use crate::games::lightcycle::{AnyGridState, CellIndex, Direction, GridGame, GridState, Simd, Size, Tile, sized};
use crate::{Rng, Sort};

/// The first search's allowance, in nodes for each move of the bound.
const FIRST_ALLOWANCE: u64 = 4;

/// The longest path found so far. It is kept from move to move, so the plan never gets shorter.
#[derive(Clone, Default)]
pub struct PathPlanner {
    /// The next move is the last.
    plan: Vec<Direction>,
    proven: bool,
}

/// The untried moves from one cell, each with the most moves that can follow it; the best is last.
type UntriedMoves = ArrayVec<(i32, Direction), 4>;

impl PathPlanner {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// The first move of the longest path found within the budget; `None` with no safe move.
    pub fn next<S: Size>(&mut self, grid: &GridState<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        self.improve(grid, turn);
        self.plan.pop().or_else(|| grid.exits(grid.head()).moves().first().copied())
    }

    /// Returns the length of the plan, and whether none is longer.
    pub fn improve<S: Size>(&mut self, grid: &GridState<S>, turn: &mut Turn<'_>) -> (usize, bool) {
        let mut index = grid.head();
        let intact = self.plan.iter().rev().take_while(|&&direction| {
            index = index.step::<S>(direction);
            grid.tile(index).is_open()
        });
        let lost = self.plan.len() - intact.count();
        self.plan.drain(..lost);
        // A bomb may have opened new ways.
        self.proven &= lost == 0 && grid.powerups.is_empty();

        let bound = Simd::best().path_bound(&grid.free, grid.head());
        let mut allowance = FIRST_ALLOWANCE * bound as u64;
        while !self.proven && !turn.meter.exhausted() {
            self.proven = self.search(grid.clone(), bound, turn.meter.nodes() + allowance, turn);
            allowance += allowance / 4 + 1;
        }
        (self.plan.len(), self.proven)
    }

    /// Searches until the meter reads `stop`; returns whether the plan is now proven longest.
    fn search<S: Size>(&mut self, mut grid: GridState<S>, bound: i32, stop: u64, turn: &mut Turn<'_>) -> bool {
        let me = grid.status.to_move;
        let mut taken: Vec<(CellIndex, Direction)> = Vec::new();
        let mut untried: Vec<UntriedMoves> = Vec::new();
        while self.plan.len() < bound as usize {
            if untried.len() == taken.len() {
                let options = if turn.meter.nodes() < stop { options(&mut grid, turn) } else { None };
                if options.as_ref().is_none_or(UntriedMoves::is_empty) && taken.len() > self.plan.len() {
                    self.plan = taken.iter().rev().map(|&(_, direction)| direction).collect();
                }
                let Some(options) = options else { return false };
                untried.push(options);
            }
            let promising = |&(most, _): &(i32, Direction)| taken.len() + 1 + most as usize > self.plan.len();
            if let Some((_, direction)) = untried[taken.len()].pop().filter(promising) {
                taken.push((grid.head(), direction));
                grid.advance(me, grid.head().step::<S>(direction));
            } else {
                let Some((from, _)) = taken.pop() else { break };
                untried.pop();
                grid.retreat(me, from);
            }
        }
        true
    }
}

/// `None` if the budget ends first.
fn options<S: Size>(grid: &mut GridState<S>, turn: &mut Turn<'_>) -> Option<UntriedMoves> {
    let mut moves = grid.exits(grid.head()).moves();
    turn.rng.shuffle(&mut moves);
    let (head, mut options) = (grid.head(), UntriedMoves::new());
    for &direction in moves.iter() {
        let target = turn.meter.spend().then(|| head.step::<S>(direction))?;
        grid.set(target, Tile::Wall);
        options.push((Simd::best().path_bound(&grid.free, target), direction));
        grid.set(target, Tile::Empty);
    }
    options.order_by_key(|&(most, direction)| (most, std::cmp::Reverse(grid.exit_count(head.step::<S>(direction)))));
    Some(options)
}

impl<G: GridGame> Bot<G> for PathPlanner {
    fn begin(&mut self, _state: &AnyGridState, _seat: Player, _rng: &mut Rng) {
        self.forget();
    }

    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, grid => self.next(grid, turn)).unwrap_or(CRASH_MOVE))
    }
}

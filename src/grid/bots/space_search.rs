//! The search of `ta1` where players take turns and there are no powerups. It makes the moves and counts the nodes of
//! [`fixed_depth`](crate::search::fixed_depth), but plays no move and floods little.
//!
//! A leaf is worth the size of the region that the bot has entered. Taking a cell out of a region makes it one smaller
//! unless that cuts it, which the eight cells around can mostly rule out.

use crate::grid::kernel::Siblings;
use crate::grid::{Board, CellIndex, Direction, Exits, GridState, Simd, Size};
use crate::problem::Turn;

/// The scores of lines in which the bot, or its opponent, has no safe move. All others are cells.
const LOST: i32 = -1;
const WON: i32 = i32::MAX - 1;

/// Whether it can stand in for the general search.
#[inline(always)]
pub fn applies<S: Size>(grid: &GridState<S>) -> bool {
    grid.powerups.is_empty() && grid.status.armor == [false; 2] && grid.status.speed == [0; 2]
}

/// `None` with no safe move.
#[inline(always)]
pub fn choose<S: Size>(simd: Simd, grid: &GridState<S>, turn: &mut Turn<'_>) -> Option<Direction> {
    let mut moves = grid.exits(grid.head()).moves();
    if moves.len() < 2 {
        return moves.first().copied();
    }
    turn.rng.shuffle(&mut moves);
    let opponent = grid.status.heads[grid.status.to_move.other()];
    let replies = grid.exits(opponent);
    let mut search = Search { simd, grid, opponent, replies, region: Board::EMPTY, size: 0, nodes: 0 };
    let mut best = (moves[0], LOST - 1);
    for &direction in moves.iter() {
        let score = search.worst_reply(grid.head().step::<S>(direction), best.1);
        if score > best.1 {
            best = (direction, score);
        }
    }
    turn.meter.charge(search.nodes);
    Some(best.0)
}

struct Search<'a, S: Size> {
    simd: Simd,
    grid: &'a GridState<S>,
    opponent: CellIndex,
    replies: Exits,
    /// The free cells that are joined to the first move being tried, and their number.
    region: Board<S>,
    size: i32,
    nodes: u64,
}

/// Those of `exits` from `cell` that do not lead to `taken`.
#[inline(always)]
fn except<S: Size>(exits: Exits, cell: CellIndex, taken: CellIndex) -> Exits {
    let barred = Direction::ALL.map(|direction| u8::from(cell.step::<S>(direction) == taken) << direction as u8);
    Exits(exits.0 & !(barred[0] | barred[1] | barred[2] | barred[3]))
}

/// Whether two cells share a side or a corner.
#[inline(always)]
fn touch<S: Size>(one: CellIndex, two: CellIndex) -> bool {
    let apart = usize::from(one.0.abs_diff(two.0));
    (apart == 1) | (apart.abs_diff(S::STRIDE) <= 1)
}

impl<S: Size> Search<'_, S> {
    /// The score of moving to `first` if that is above `to_beat`, else anything up to `to_beat`.
    #[inline(always)]
    fn worst_reply(&mut self, first: CellIndex, to_beat: i32) -> i32 {
        self.nodes += 1;
        let (exits, is_cut) = (self.grid.exits(first), self.grid.may_cut(first));
        if !is_cut && !self.region.contains(first) {
            self.size = self.simd.region(&self.grid.free, first, &mut self.region);
        }
        let mut worst = WON;
        for &direction in except::<S>(self.replies, self.opponent, first).moves().iter() {
            let reply = self.opponent.step::<S>(direction);
            let seconds = except::<S>(exits, first, reply).moves();
            let is_inside = self.region.contains(reply);
            let (best, leaves) = if seconds.is_empty() {
                (LOST, 0)
            } else if is_cut || is_inside && self.grid.may_cut(reply) | touch::<S>(first, reply) {
                self.best_by_flooding(first, reply, &seconds, worst)
            } else {
                let space = self.size - 2 - i32::from(is_inside);
                (space, if space >= worst { 1 } else { seconds.len() })
            };
            self.nodes += 1 + leaves as u64;
            worst = worst.min(best);
            if worst <= to_beat {
                break;
            }
        }
        worst
    }

    /// The most space after one of `seconds`, and how many it takes to find that or else `enough`.
    #[inline(always)]
    fn best_by_flooding(&self, first: CellIndex, reply: CellIndex, seconds: &[Direction], enough: i32) -> (i32, usize) {
        let (mut free, mut best, mut tried, mut spaces) = (self.grid.free, LOST, 0, [0; 4]);
        free.toggle(first);
        while tried < seconds.len() {
            let heads = std::array::from_fn(|index| first.step::<S>(seconds[(tried + index).min(seconds.len() - 1)]));
            let siblings = Siblings::new::<S>(heads, seconds.len() - tried, reply);
            let count = self.simd.sibling_spaces(&free, &siblings, &mut spaces);
            for &space in &spaces[..count] {
                (best, tried) = (best.max(space), tried + 1);
                if best >= enough {
                    return (best, tried);
                }
            }
        }
        (best, tried)
    }
}

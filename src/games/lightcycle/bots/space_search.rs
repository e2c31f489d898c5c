//! The search of `ta1` where players take turns and there are no powerups. It makes the moves and counts the nodes of
//! [`fixed_depth`](crate::engine::search::fixed_depth), but plays no move and floods little.
//!
//! A leaf is worth the size of the region that the bot has entered. Taking a cell out of a region makes it one smaller
//! unless that cuts it, which the eight cells around can mostly rule out.

use arrayvec::ArrayVec;

use crate::engine::Turn;
use crate::games::lightcycle::kernel::Siblings;
use crate::games::lightcycle::{Board, CellIndex, Direction, Exits, GridState, Simd, Size};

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
    let mut search = Search { simd, grid, replies: ArrayVec::new(), region: Board::EMPTY, size: 0, nodes: 0 };
    for &direction in grid.exits(opponent).moves().iter() {
        let cell = opponent.step::<S>(direction);
        search.replies.push(Reply { cell, may_cut: grid.surroundings(cell).1, is_inside: false });
    }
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

struct Reply {
    cell: CellIndex,
    may_cut: bool,
    /// Whether it lies in [`Search::region`].
    is_inside: bool,
}

struct Search<'a, S: Size> {
    simd: Simd,
    grid: &'a GridState<S>,
    replies: ArrayVec<Reply, 4>,
    /// The free cells that are joined to the first move being tried, and their number.
    region: Board<S>,
    size: i32,
    nodes: u64,
}

/// Whether two cells are the same, or share a side or a corner.
#[inline(always)]
fn touch<S: Size>(one: CellIndex, two: CellIndex) -> bool {
    let apart = usize::from(one.0.abs_diff(two.0));
    (apart <= 1) | (apart.abs_diff(S::STRIDE) <= 1)
}

impl<S: Size> Search<'_, S> {
    /// The score of moving to `first` if that is above `to_beat`, else anything up to `to_beat`.
    #[inline(always)]
    fn worst_reply(&mut self, first: CellIndex, to_beat: i32) -> i32 {
        self.nodes += 1;
        if !self.region.contains(first) {
            self.size = self.simd.region(&self.grid.free, first, &mut self.region);
            self.replies.iter_mut().for_each(|reply| reply.is_inside = self.region.contains(reply.cell));
        }
        let (exits, may_cut) = self.grid.surroundings(first);
        let (mut worst, mut undisturbed) = (WON, None);
        for reply in &self.replies {
            let spaces = if touch::<S>(first, reply.cell) {
                if reply.cell == first {
                    continue;
                }
                let taken = Direction::ALL.map(|to| u8::from(first.step::<S>(to) == reply.cell) << to as u8);
                self.flood(first, reply.cell, Exits(exits.0 & !taken.iter().sum::<u8>()))
            } else if !(may_cut | reply.is_inside & reply.may_cut) {
                ([self.size - 2 - i32::from(reply.is_inside); 3], exits.count())
            } else if reply.is_inside {
                self.flood(first, reply.cell, exits)
            } else {
                *undisturbed.get_or_insert_with(|| self.flood(first, reply.cell, exits))
            };
            let (best, leaves) = best_leaf(spaces, worst);
            self.nodes += 1 + leaves;
            worst = worst.min(best);
            if worst <= to_beat {
                break;
            }
        }
        worst
    }

    /// The space after each of `exits` from `first`, and their number. The last one fills the array.
    #[inline(never)]
    fn flood(&self, first: CellIndex, reply: CellIndex, exits: Exits) -> ([i32; 3], usize) {
        let (mut free, seconds) = (self.grid.free, exits.moves());
        free.toggle(first);
        let (mut spaces, mut done) = ([LOST; 3], 0);
        while done < seconds.len() {
            let heads = std::array::from_fn(|index| first.step::<S>(seconds[(done + index).min(seconds.len() - 1)]));
            let (siblings, mut found) = (Siblings::new::<S>(heads, seconds.len() - done, reply), [0; 4]);
            let count = self.simd.sibling_spaces(&free, &siblings, &mut found);
            for (index, space) in spaces.iter_mut().enumerate().skip(done) {
                *space = found[(index - done).min(count - 1)];
            }
            done += count;
        }
        (spaces, done)
    }
}

/// The best of `count` leaves, and how many alpha-beta looks at if it stops at one that is `enough`.
#[inline(always)]
fn best_leaf(([one, two, three], count): ([i32; 3], usize), enough: i32) -> (i32, u64) {
    let leaves = 1 + u64::from(one < enough) + u64::from(one.max(two) < enough);
    (if count == 0 { LOST } else { one.max(two).max(three) }, leaves.min(count as u64))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::engine::Budget;
    use crate::engine::search::fixed_depth;
    use crate::games::lightcycle::eval::{Evaluator, Term};
    use crate::games::lightcycle::samples::{noise, start};
    use crate::games::lightcycle::tron::Tron;
    use crate::games::lightcycle::{GridGame, SearchPosition, Tile, sized};

    #[test]
    fn it_makes_the_moves_and_counts_the_nodes_of_alpha_beta() {
        fn check_game<S: Size>(grid: &mut GridState<S>, simd: Simd, rng: &mut Rng) {
            for _ in 0..100 {
                let mut same_rng = rng.clone();
                let (mut turn, mut same) = (Turn::new(Budget::DEFAULT, rng), Turn::new(Budget::DEFAULT, &mut same_rng));
                let found = choose(simd, grid, &mut turn);
                let expected =
                    fixed_depth(SearchPosition::<S, Tron>::new(grid), &mut Evaluator::of(Term::Space), 3, &mut same);
                assert_eq!((found, turn.meter.nodes()), (expected, same.meter.nodes()), "{simd:?}");
                let Some(direction) = found else { break };
                Tron::make(grid, direction);
            }
        }
        let mut rng = Rng::seeded(4);
        for simd in Simd::tested() {
            for side in [(5, 400), (16, 200), (32, 20), (70, 4)].into_iter().flat_map(|(side, count)| vec![side; count])
            {
                let share = 0.3 * rng.unit();
                let mut state = start(noise(&mut rng, side, share, &[Tile::Wall, Tile::Barrier]));
                sized!(&mut state, grid => check_game(grid, simd, &mut rng));
            }
        }
    }
}

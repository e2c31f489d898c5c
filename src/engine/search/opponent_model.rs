//! A model of an opponent who searches to a fixed depth. Minimax assumes the best reply, so in a
//! lost position it only chooses how to lose. But most bots look a few plies ahead, and their moves
//! show how many.

use smallvec::SmallVec;

use super::alphabeta::SearchTables;
use super::deepening::{DepthSearch, INFINITY};
use super::{Eval, Position};
use crate::Rng;
use crate::engine::Meter;

/// The depths at which plain alpha-beta could have made every move of the opponent so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DepthSet(u16);

/// An opponent who searches with `eval` to one of `depths`, and draws among equal moves.
pub struct OpponentModel<'a, E> {
    pub depths: DepthSet,
    pub eval: &'a mut E,
    /// The share of its moves that it is expected to make so; the rest are the best there are.
    pub trust: f32,
}

impl DepthSet {
    pub const DEEPEST: u8 = 15;

    /// From one ply to `plies`.
    pub fn up_to(plies: u8) -> Self {
        Self(((1 << plies) - 1) << 1)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn depths(self) -> impl Iterator<Item = u8> {
        (1..=Self::DEEPEST).filter(move |depth| self.0 >> depth & 1 != 0)
    }
}

impl<E> OpponentModel<'_, E> {
    /// The depths at which `played` is a best move in `position`, and those that `meter` left no
    /// time to check.
    pub fn depths_that_fit<P: Position>(
        self,
        position: &P,
        played: P::Move,
        meter: &mut Meter,
        rng: &mut Rng,
    ) -> DepthSet
    where
        E: Eval<P>,
    {
        let (moves, mut tables, mut left) = (position.moves(), SearchTables::default(), self.depths);
        let Some(index) = moves.iter().position(|&mv| mv == played) else { return DepthSet::default() };
        let mut search = DepthSearch::new(position.clone(), self.eval, meter, rng, &mut tables);
        for depth in self.depths.depths().filter(|_| moves.len() > 1) {
            if search.best_moves(&moves, depth).is_some_and(|best| !best.contains(&index)) {
                left.0 &= !(1 << depth);
            }
        }
        left
    }

    /// Shares [`Self::trust`] among the numbers of `moves` by calls to `add`; `None` if the budget
    /// ends first.
    #[inline(never)]
    pub(super) fn expect<P: Position>(
        &mut self,
        position: &P,
        moves: &[P::Move],
        meter: &mut Meter,
        rng: &mut Rng,
        mut add: impl FnMut(usize, f32),
    ) -> Option<()>
    where
        E: Eval<P>,
    {
        let (mut tables, share) = (SearchTables::default(), self.trust / self.depths.0.count_ones() as f32);
        let mut search = DepthSearch::new(position.clone(), &mut *self.eval, meter, rng, &mut tables);
        for depth in self.depths.depths() {
            let best = search.best_moves(moves, depth)?;
            best.iter().for_each(|&index| add(index, share / best.len() as f32));
        }
        Some(())
    }
}

/// All the moves that plain alpha-beta to `depth` may draw among; `None` if the budget ends first.
pub fn best_moves<P: Position>(
    position: &P,
    eval: &mut impl Eval<P>,
    depth: u8,
    meter: &mut Meter,
) -> Option<Vec<P::Move>> {
    let (moves, rng, tables) = (position.moves(), &mut Rng::seeded(0), &mut SearchTables::default());
    let best = DepthSearch::new(position.clone(), eval, meter, rng, tables).best_moves(&moves, depth)?;
    Some(best.into_iter().map(|index| moves[index]).collect())
}

impl<P: Position, E: Eval<P>> DepthSearch<'_, P, E> {
    /// The numbers of the `moves` that are best at `depth`; `None` if the budget ends first.
    fn best_moves(&mut self, moves: &[P::Move], depth: u8) -> Option<SmallVec<[usize; 4]>> {
        let (mut best, mut found) = (1 - INFINITY, SmallVec::new());
        for (index, &mv) in moves.iter().enumerate() {
            let score = self.try_root_move(mv, depth, best - 1, false);
            if score > best {
                best = score;
                found.clear();
            }
            if score == best {
                found.push(index);
            }
        }
        (!self.meter.exhausted()).then_some(found)
    }
}

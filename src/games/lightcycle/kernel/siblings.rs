//! Flood fill and Voronoi of several sibling positions at once. One wavefront leaves most of a wide
//! register idle, and the leaves of a search come in twos and threes.

use super::dispatch::kernels;
use super::vector::{Plane, Vector, upper_rows};
use super::wave::{flood, planes_from, race};
use crate::games::lightcycle::board::{Bit, Board, CellIndex, Size};

/// Up to four positions that differ only in which of its neighbours one player has moved to.
#[derive(Clone, Copy)]
pub struct Siblings {
    /// The heads' bits, as [`Vector::singles`] takes them.
    indices: u64,
    plane: usize,
    count: usize,
    opponent: Bit,
}

impl Siblings {
    const EACH: u64 = 0x0001_0001_0001_0001;

    /// Only the first `count` of `heads` matter. They are all of one colour.
    #[inline(always)]
    pub fn new<S: Size>(heads: [CellIndex; 4], count: usize, opponent: CellIndex) -> Self {
        // `CellIndex::bit` on all four at once.
        let indices = heads.iter().rev().fold(0, |all, head| all << 16 | u64::from(head.0));
        let (side, cells) = (S::SIDE as u64, indices.wrapping_sub(S::STRIDE as u64 * Self::EACH));
        let (lanes, columns) = (cells >> 2 & ((side / 2 - 1) * side * Self::EACH), cells & ((side - 1) * Self::EACH));
        Self { indices: lanes | columns, plane: heads[0].bit::<S>().plane, count, opponent: opponent.bit::<S>() }
    }

    /// The first sibling's head, and the opponent.
    #[inline(always)]
    fn first_heads(&self) -> [Bit; 2] {
        [Bit { plane: self.plane, index: (self.indices as u16).into() }, self.opponent]
    }

    /// The heads' plane and vector, and the opponent's plane and vector.
    #[inline(always)]
    fn waves<S: Size, V: Vector<S>>(&self) -> (usize, V, usize, V) {
        (self.plane, V::singles(self.indices), self.opponent.plane, V::singles(self.opponent.index as u64 * Self::EACH))
    }
}

/// As [`race`] for three siblings, with both heads among the cells, in half the work: the opponent
/// needs only one wave, which takes the register's fourth board.
///
/// Here no wave blocks another or itself, so after k steps it holds every cell of one colour within
/// k moves. A cell goes to whoever holds it first. Passing through the other's head gains nothing.
#[inline(always)]
fn race_one_opponent<S: Size, V: Vector<S>>(
    free: &Board<S>,
    plane: usize,
    heads: V,
    opponent: V,
    same_colour: bool,
) -> [(V, V); 2] {
    let ((near, far), empty) = (planes_from::<S, V>(free, plane), V::repeat(0));
    let upper = V::repeat(upper_rows(plane)).with_last(V::repeat(upper_rows(plane ^ usize::from(!same_colour))));
    let (lower, siblings) = (V::repeat(u64::MAX).without(upper), V::repeat(u64::MAX).with_last(empty));
    let (mut wave, mut mine, mut covered) = (heads.with_last(opponent), (heads, empty), heads);
    if same_colour {
        let (near, mut theirs) = (near.or(opponent), (opponent, empty));
        loop {
            wave = spread(wave, upper).and(far);
            (mine.1, theirs.1) = (mine.1.or(wave.without(wave.last())), theirs.1.or(wave.last().without(wave)));
            wave = spread(wave, lower).and(near);
            (mine.0, theirs.0) = (mine.0.or(wave.without(wave.last())), theirs.0.or(wave.last().without(wave)));
            let before = std::mem::replace(&mut covered, wave.or(wave.last()));
            if covered.without(before).and(siblings).is_empty() {
                return [mine, theirs];
            }
        }
    }
    let (far, mut theirs, mut opponent_far) = (far.or(opponent), (empty, opponent), opponent);
    let (first, second) = (far.with_last(near), near.with_last(far));
    loop {
        let my_far = spread(wave, upper).and(first);
        let opponent_near = my_far.last();
        (mine.1, theirs.0) = (mine.1.or(my_far.without(opponent_far)), theirs.0.or(opponent_near.without(wave)));
        wave = spread(my_far, lower).and(second);
        opponent_far = wave.last();
        (mine.0, theirs.1) = (mine.0.or(wave.without(opponent_near)), theirs.1.or(opponent_far.without(my_far)));
        let before = std::mem::replace(&mut covered, wave.or(opponent_near));
        if covered.without(before).and(siblings).is_empty() {
            return [mine, theirs];
        }
    }
}

/// [`Vector::neighbours`] for boards on different planes; `upper` marks each one's upper rows.
#[inline(always)]
fn spread<S: Size, V: Vector<S>>(wave: V, upper: V) -> V {
    wave.or(wave.right()).or(wave.left()).or(wave.lane_up().and(upper).or(wave.lane_down().without(upper)))
}

kernels! {
    /// [`Self::space`] of as many siblings as fit a register; returns how many that is. Each head
    /// and the opponent are taken off `free` first.
    #[inline]
    fn sibling_spaces(simd, free: &'a Board<S>, siblings: &'a Siblings, spaces: &'a mut [i32; 4]) -> usize {
        if Many::IN_BANDS {
            [spaces[0]] = simd.spread_in_bands(free, siblings.first_heads(), None);
            return 1;
        }
        let (plane, heads, opponent_plane, opponent) = siblings.waves::<S, Many>();
        let (near, far) = planes_from::<S, Many>(free, plane);
        let near = near.without(heads);
        let (near, far) =
            if opponent_plane == plane { (near.without(opponent), far) } else { (near, far.without(opponent)) };
        let left = flood(heads, plane, (near, far));
        *spaces = near.without(left.0).counts(far.without(left.1));
        siblings.count.min(Many::BOARDS)
    }

    /// The same for [`Self::voronoi`].
    #[inline]
    fn sibling_voronois(simd, free: &'a Board<S>, siblings: &'a Siblings, leads: &'a mut [i32; 4]) -> usize {
        if Many::IN_BANDS {
            let [mine, theirs] = simd.spread_in_bands(free, siblings.first_heads(), None);
            leads[0] = mine - theirs;
            return 1;
        }
        let (plane, heads, opponent_plane, opponent) = siblings.waves::<S, Many>();
        let shared = Many::BOARDS == 4;
        let [mine, theirs] = if shared {
            race_one_opponent(free, plane, heads, opponent, opponent_plane == plane)
        } else {
            race(free, plane, heads, opponent, opponent_plane == plane)
        };
        let (mine, theirs) = (mine.0.counts(mine.1), theirs.0.counts(theirs.1));
        *leads = std::array::from_fn(|board| mine[board] - theirs[board]);
        siblings.count.min(Many::BOARDS - usize::from(shared))
    }
}

//! Flood fill and Voronoi as wavefronts: each step takes every cell at the next distance at once.

use super::dispatch::{Simd, kernels};
use super::region::Region;
use super::vector::{Plane, Vector};
use crate::games::lightcycle::board::{Bit, Board, CellIndex, Size};

/// What one or two waves spread through, with the plane they start on first.
#[inline(always)]
pub(super) fn planes_from<S: Size, V: Vector<S>>(free: &Board<S>, plane: usize) -> (V, V) {
    (V::splat(&free.0[plane]), V::splat(&free.0[plane ^ 1]))
}

/// Spreads `wave`, on `plane`, through `near` (on that plane) and `far`, and returns what it leaves.
#[inline(always)]
pub(super) fn flood<S: Size, V: Vector<S>>(mut wave: V, plane: usize, (mut near, mut far): (V, V)) -> (V, V) {
    loop {
        wave = wave.neighbours(plane).and(far);
        far = far.without(wave);
        wave = wave.neighbours(plane ^ 1).and(near);
        near = near.without(wave);
        if wave.is_empty() {
            return (near, far);
        }
    }
}

/// The cells that each of two waves reaches no later than the other, as (`plane`, other plane).
/// `mine` starts on `plane`; `theirs` does too if `same_colour`, and only then can they tie.
#[inline(always)]
pub(super) fn race<S: Size, V: Vector<S>>(
    free: &Board<S>,
    plane: usize,
    mut mine: V,
    mut theirs: V,
    same_colour: bool,
) -> [(V, V); 2] {
    let (near, far) = planes_from::<S, V>(free, plane);
    let empty = V::repeat(0);
    let (mut my_near, mut my_far) = (empty, empty);
    if same_colour {
        let (mut near, mut far) = (near.without(mine.or(theirs)), far);
        let (mut their_near, mut their_far) = (empty, empty);
        loop {
            (mine, theirs) = (mine.neighbours(plane).and(far), theirs.neighbours(plane).and(far));
            (my_far, their_far, far) = (my_far.or(mine), their_far.or(theirs), far.without(mine.or(theirs)));
            (mine, theirs) = (mine.neighbours(plane ^ 1).and(near), theirs.neighbours(plane ^ 1).and(near));
            (my_near, their_near, near) = (my_near.or(mine), their_near.or(theirs), near.without(mine.or(theirs)));
            if mine.or(theirs).is_empty() {
                return [(my_near, my_far), (their_near, their_far)];
            }
        }
    }
    let (all_near, all_far) = (near.without(mine), far.without(theirs));
    let (mut near, mut far) = (all_near, all_far);
    loop {
        (mine, theirs) = (mine.neighbours(plane).and(far), theirs.neighbours(plane ^ 1).and(near));
        (my_far, far, near) = (my_far.or(mine), far.without(mine), near.without(theirs));
        (mine, theirs) = (mine.neighbours(plane ^ 1).and(near), theirs.neighbours(plane).and(far));
        (my_near, near, far) = (my_near.or(mine), near.without(mine), far.without(theirs));
        if mine.or(theirs).is_empty() {
            return [(my_near, my_far), (all_near.without(near.or(my_near)), all_far.without(far.or(my_far)))];
        }
    }
}

/// The cells that each head reaches no later than the other.
#[inline(always)]
pub(super) fn claims<S: Size, P: Plane<S>>(simd: Simd, free: &Board<S>, [one, two]: [Bit; 2]) -> [Region<S, P>; 2] {
    if P::IN_BANDS {
        let mut boards = [Board::EMPTY; 2];
        simd.spread_in_bands(free, [one, two], Some(&mut boards));
        return [Region::load(&boards[0]), Region::load(&boards[1])];
    }
    let [first, second] = race(free, one.plane, P::single(one.index), P::single(two.index), one.plane == two.plane);
    [Region::from_near_and_far(first, one.plane), Region::from_near_and_far(second, one.plane)]
}

/// What `head` can reach.
#[inline(always)]
pub(super) fn reach<S: Size, P: Plane<S>>(simd: Simd, free: &Board<S>, head: Bit) -> Region<S, P> {
    if P::IN_BANDS {
        let mut boards = [Board::EMPTY];
        simd.spread_in_bands(free, [head; 2], Some(&mut boards));
        return Region::load(&boards[0]);
    }
    let left = flood(P::single(head.index), head.plane, planes_from(free, head.plane));
    Region::load(free).without(Region::from_near_and_far(left, head.plane))
}

kernels! {
    /// The free cells that `head` can reach.
    #[inline]
    fn space(simd, free: &'a Board<S>, head: CellIndex) -> i32 {
        if One::IN_BANDS {
            return simd.spread_in_bands::<S, 1>(free, [head.bit::<S>(); 2], None)[0];
        }
        reach::<S, One>(simd, free, head.bit::<S>()).count()
    }

    /// The number of free cells that are joined to the free `cell`, itself included. They go to `cells`.
    #[inline]
    fn region(simd, free: &'a Board<S>, cell: CellIndex, cells: &'a mut Board<S>) -> i32 {
        let region = reach::<S, One>(simd, free, cell.bit::<S>()).or(Region::single(cell.bit::<S>()));
        *cells = region.store();
        region.count()
    }

    /// The free cells that the first head reaches strictly first, minus those of the second.
    #[inline]
    fn voronoi(simd, free: &'a Board<S>, heads: [CellIndex; 2]) -> i32 {
        let [one, two] = [heads[0].bit::<S>(), heads[1].bit::<S>()];
        if One::IN_BANDS {
            let [mine, theirs] = simd.spread_in_bands(free, [one, two], None);
            return mine - theirs;
        }
        let [mine, theirs] =
            race(free, one.plane, One::single(one.index), One::single(two.index), one.plane == two.plane);
        mine.0.counts(mine.1)[0] - theirs.0.counts(theirs.1)[0]
    }

    /// [`Self::voronoi`] by Manhattan distance, which nothing blocks.
    fn manhattan(simd, free: &'a Board<S>, heads: [CellIndex; 2]) -> i32 {
        let unobstructed = Board([One::repeat(u64::MAX).words(); 2]);
        let [mine, theirs] = claims::<S, One>(simd, &unobstructed, [heads[0].bit::<S>(), heads[1].bit::<S>()]);
        mine.and(Region::load(free)).count() - theirs.and(Region::load(free)).count()
    }

    /// The free cells that each head reaches strictly first.
    fn territories(simd, free: &'a Board<S>, heads: [CellIndex; 2]) -> [Board<S>; 2] {
        let [one, two] = claims::<S, One>(simd, free, [heads[0].bit::<S>(), heads[1].bit::<S>()]);
        [one.without(two).store(), two.without(one).store()]
    }
}

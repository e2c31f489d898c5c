//! A set of cells held in registers, and what its local shape tells.

use std::marker::PhantomData;

use super::vector::Plane;
use crate::games::lightcycle::board::{Bit, Board, Size};

/// Plane 0 and plane 1.
#[derive(Clone, Copy)]
pub(super) struct Region<S, P>(pub P, pub P, PhantomData<S>);

/// The cells of a region that limit how much of it a path can use.
pub(super) struct Bottlenecks<S, P> {
    /// Those whose neighbours do not all join up within their 3×3 square. Only these can cut the
    /// region in two.
    pub narrows: Region<S, P>,
    /// Those with fewer than two neighbours.
    pub dead_ends: Region<S, P>,
}

impl<S: Size, P: Plane<S>> Region<S, P> {
    #[inline(always)]
    pub fn new(even: P, odd: P) -> Self {
        Self(even, odd, PhantomData)
    }

    #[inline(always)]
    pub fn from_near_and_far((near, far): (P, P), near_plane: usize) -> Self {
        if near_plane == 0 { Self::new(near, far) } else { Self::new(far, near) }
    }

    #[inline(always)]
    pub fn empty() -> Self {
        Self::new(P::repeat(0), P::repeat(0))
    }

    #[inline(always)]
    pub fn single(bit: Bit) -> Self {
        let (cell, odd) = (P::single(bit.index), P::repeat((bit.plane as u64).wrapping_neg()));
        Self::new(cell.without(odd), cell.and(odd))
    }

    #[inline(always)]
    pub fn load(board: &Board<S>) -> Self {
        Self::new(P::splat(&board.0[0]), P::splat(&board.0[1]))
    }

    #[inline(always)]
    pub fn store(self) -> Board<S> {
        Board([self.0.words(), self.1.words()])
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self::new(self.0.and(other.0), self.1.and(other.1))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self::new(self.0.or(other.0), self.1.or(other.1))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self::new(self.0.without(other.0), self.1.without(other.1))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.or(self.1).is_empty()
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        self.0.counts(self.1)[0]
    }

    /// The cells of each colour.
    #[inline(always)]
    pub fn colours(self) -> [i32; 2] {
        [self.0.count(), self.1.count()]
    }

    /// Only its first cell; there must be one.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        let (even, odd) = self.0.lowest(self.1);
        Self::new(even, odd)
    }

    #[inline(always)]
    pub fn neighbours(self) -> Self {
        Self::new(self.1.neighbours(1), self.0.neighbours(0))
    }

    /// Pairs of neighbouring cells. Each pair has one cell on plane 0.
    #[inline(always)]
    pub fn edges(self) -> i32 {
        let Self(even, odd, _) = self;
        even.and(odd).counts(even.and(odd.across(1)))[0] + even.and(odd.left()).counts(even.and(odd.right()))[0]
    }

    #[inline(always)]
    pub fn bottlenecks(self) -> Bottlenecks<S, P> {
        let across = Self::new(self.0.and(self.1.across(1)), self.1.and(self.0.across(0)));
        let even = plane_bottlenecks(self.0, self.1, across.0, across.1);
        let odd = plane_bottlenecks(self.1, self.0, across.1, across.0);
        Bottlenecks { narrows: Self::new(even.0, odd.0), dead_ends: Self::new(even.1, odd.1) }
    }
}

/// The narrows and dead ends among `own`. `across` and `other_across` are the cells of each plane
/// whose neighbour in another lane is present.
#[inline(always)]
fn plane_bottlenecks<S: Size, P: Plane<S>>(own: P, other: P, across: P, other_across: P) -> (P, P) {
    let (within, east, west) = (own.and(other), own.and(other.left()), own.and(other.right()));
    // Going round a cell, a group of neighbours ends wherever a corner square is incomplete.
    let ends = [
        within.without(within.left()),
        east.without(across.and(other_across.left())),
        across.without(other_across.right()),
        west.without(within.and(within.right())),
    ];
    (at_least_two(ends), own.without(at_least_two([within, east, across, west])))
}

#[inline(always)]
fn at_least_two<S: Size, P: Plane<S>>([a, b, c, d]: [P; 4]) -> P {
    a.and(b).or(c.and(d)).or(a.or(b).and(c.or(d)))
}

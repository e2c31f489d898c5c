//! Which cells each player reaches first.

use super::cells::{Cells, Vertex, Word};
use super::geometry::{Geometry, Set};

/// Cells of one colour where a player may stand.
#[derive(Clone, Copy)]
pub struct Wave<W> {
    pub cells: W,
    pub colour: usize,
}

impl<W: Word> Wave<W> {
    #[inline(always)]
    pub fn at(head: Vertex) -> Self {
        Self { cells: head.word(), colour: head.colour() }
    }

    #[inline(always)]
    pub fn set(self) -> Cells<W> {
        Cells::from_words(self.colour, self.cells, W::ZERO)
    }
}

/// The cells of `open` that each wave reaches first, if they take turns and `first` starts.
#[inline(always)]
pub fn territories<G: Geometry>(
    geometry: &G,
    open: Set<G>,
    first: Wave<G::Word>,
    second: Wave<G::Word>,
) -> [Set<G>; 2] {
    match (first.colour, second.colour) {
        (0, 0) => race::<G, 0, 0>(geometry, open, first.cells, second.cells),
        (0, _) => race::<G, 0, 1>(geometry, open, first.cells, second.cells),
        (_, 0) => race::<G, 1, 0>(geometry, open, first.cells, second.cells),
        (_, _) => race::<G, 1, 1>(geometry, open, first.cells, second.cells),
    }
}

/// The waves' colours are constants here, and so is the length of every shift.
#[inline(always)]
fn race<G: Geometry, const FIRST: usize, const SECOND: usize>(
    geometry: &G,
    open: Set<G>,
    mut first: G::Word,
    mut second: G::Word,
) -> [Set<G>; 2] {
    let (mut left, mut own) = (open, Set::<G>::EMPTY);
    while first | second != G::Word::ZERO {
        for turn in 0..2 {
            first = geometry.spread(first, FIRST ^ turn) & left.0[FIRST ^ turn ^ 1];
            left.0[FIRST ^ turn ^ 1] ^= first;
            own.0[FIRST ^ turn ^ 1] |= first;
            second = geometry.spread(second, SECOND ^ turn) & left.0[SECOND ^ turn ^ 1];
            left.0[SECOND ^ turn ^ 1] ^= second;
        }
    }
    [own, open - left - own]
}

//! Positions in which no powerup can play a part any more. Whoever has no move loses.

use super::cells::{Cells, Vertex, Word};
use super::chambers::quick_bound;
use super::geometry::Geometry;
use super::paths::{Paths, Region};
use super::table::Key;
use super::voronoi::{Wave, territories};
use super::{sealing, symmetry};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plain<W> {
    /// Only cells that a player can reach, so that games which differ elsewhere share an entry.
    pub open: Cells<W>,
    /// The mover's first.
    pub heads: [Vertex; 2],
}

impl<W: Word> Key for Plain<W> {
    #[inline(always)]
    fn hash(&self) -> u64 {
        self.open.hash(u64::from(self.heads[0].0) << 8 | u64::from(self.heads[1].0))
    }
}

impl<W: Word> Plain<W> {
    #[inline(always)]
    pub fn new<G: Geometry<Word = W>>(geometry: &G, open: Cells<W>, heads: [Vertex; 2]) -> Self {
        Self { open: geometry.flood(open, Cells::single(heads[0]).with(heads[1])) & open, heads }
    }

    #[inline(always)]
    pub fn after<G: Geometry<Word = W>>(&self, geometry: &G, to: Vertex) -> Self {
        Self::new(geometry, self.open.without(to), [self.heads[1], to])
    }

    /// The cells that the mover reaches first, and the opponent's.
    #[inline(always)]
    pub fn territories<G: Geometry<Word = W>>(&self, geometry: &G) -> [Cells<W>; 2] {
        territories(geometry, self.open, Wave::at(self.heads[0]), Wave::at(self.heads[1]))
    }

    /// Whether the mover wins, if that can be proven without trying the moves of both players.
    pub fn shortcut<G: Geometry<Word = W>>(&self, paths: &mut Paths<'_, G>) -> Option<bool> {
        let (geometry, [head, opponent]) = (paths.geometry, self.heads);
        if symmetry::mirror_wins(geometry, self.open, self.heads) {
            return Some(false);
        }
        let [own, other] = self.territories(geometry);
        if !geometry.neighbours(other.with(opponent)).meets(own) {
            return paths.outlasts(Region { cells: own, head }, Region { cells: other, head: opponent });
        }
        let ahead = quick_bound(geometry, own, head) > quick_bound(geometry, other, opponent);
        let heads = if ahead { [head, opponent] } else { [opponent, head] };
        sealing::wins(paths, self.open, heads, ahead)?.then_some(ahead)
    }
}

//! Positions in which no powerup can play a part any more. Whoever has no move loses.

use super::cells::{Cells, Vertex, Word};
use super::geometry::Geometry;
use super::paths::{Paths, Region};
use super::table::Key;
use super::voronoi::{Wave, territories};
use super::{sealing, symmetry};

/// Packed, so that two entries of the table fit a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Plain<W: Word> {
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

    /// The next position with a choice or an end, and whether the same player is to move there.
    #[inline(always)]
    pub fn after<G: Geometry<Word = W>>(self, geometry: &G, mut to: Vertex) -> (Self, bool) {
        let (Self { mut open, mut heads }, mut same_player) = (self, true);
        loop {
            (open, heads, same_player) = (open.without(to), [heads[1], to], !same_player);
            let exits = geometry.exits(open, heads[0]);
            if exits == W::ZERO || exits & (exits - W::ONE) != W::ZERO {
                return (Self::new(geometry, open, heads), same_player);
            }
            to = Vertex::new(exits.lowest(), 1 - heads[0].colour());
        }
    }

    /// The cells that the mover reaches first, and the opponent's.
    #[inline(always)]
    pub fn territories<G: Geometry<Word = W>>(&self, geometry: &G) -> [Cells<W>; 2] {
        territories(geometry, self.open, Wave::at(self.heads[0]), Wave::at(self.heads[1]))
    }

    /// Whether the mover wins, if that can be proven without trying the moves of both players. Only the
    /// `favourite` tries to seal: the mover if true.
    pub fn shortcut<G: Geometry<Word = W>>(&self, paths: &mut Paths<'_, G>, favourite: Option<bool>) -> Option<bool> {
        let (geometry, [head, opponent]) = (paths.geometry, self.heads);
        if symmetry::mirror_wins(geometry, self.open, self.heads) {
            return Some(false);
        }
        let [own, other] = self.territories(geometry);
        if !geometry.neighbours(other.with(opponent)).meets(own) {
            return paths.outlasts(Region { cells: own, head }, Region { cells: other, head: opponent });
        }
        let is_mover = favourite?;
        let heads = if is_mover { [head, opponent] } else { [opponent, head] };
        sealing::wins(paths, self.open, heads, is_mover)?.then_some(is_mover)
    }
}

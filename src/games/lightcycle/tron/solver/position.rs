//! A position of either kind, as the search sees it: one player has a choice of cells.

use super::cells::{Cells, Vertex, Word};
use super::geometry::Geometry;
use super::paths::Paths;
use super::plain::Plain;
use super::powered::Powered;
use super::symmetry;
use super::table::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position<W: Word> {
    Plain(Plain<W>),
    Powered(Powered<W>),
}

impl<W: Word> Position<W> {
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        match self {
            Self::Plain(plain) => plain.hash(),
            Self::Powered(powered) => powered.hash(),
        }
    }

    /// A player with none has lost.
    #[inline(always)]
    pub fn choices<G: Geometry<Word = W>>(&self, geometry: &G) -> Cells<W> {
        match self {
            Self::Plain(plain) => geometry.neighbours(Cells::single(plain.heads[0])) & plain.open,
            Self::Powered(powered) => powered.choices(geometry),
        }
    }

    /// The position after a choice, and whether the same player chooses again there.
    #[inline(always)]
    pub fn after<G: Geometry<Word = W>>(&self, geometry: &G, cell: Vertex) -> (Self, bool) {
        match self {
            Self::Plain(plain) => {
                let (next, same_player) = plain.after(geometry, cell);
                (Self::Plain(next), same_player)
            }
            Self::Powered(powered) => {
                let next = powered.after(geometry, cell);
                (next.simplified(geometry), next.chooser() == powered.chooser())
            }
        }
    }

    /// Whether the player who chooses wins, if one of the two cannot move.
    #[inline(always)]
    pub fn result<G: Geometry<Word = W>>(&self, geometry: &G) -> Option<bool> {
        if self.choices(geometry).is_empty() {
            return Some(false);
        }
        matches!(self, Self::Plain(plain) if geometry.exits(plain.open, plain.heads[1]) == W::ZERO).then_some(true)
    }

    /// Whether symmetry makes two choices equally good.
    #[inline(always)]
    pub fn are_twins<G: Geometry<Word = W>>(&self, geometry: &G, one: Vertex, other: Vertex) -> bool {
        matches!(self, Self::Plain(plain) if symmetry::are_twins(geometry, plain.open, plain.heads, one, other))
    }

    /// Whether the player who chooses wins, if that can be proven without the main search.
    #[inline(always)]
    pub fn shortcut<G: Geometry<Word = W>>(&self, paths: &mut Paths<'_, G>, favourite: Option<bool>) -> Option<bool> {
        match self {
            Self::Plain(plain) => plain.shortcut(paths, favourite),
            Self::Powered(powered) => powered.shortcut(paths),
        }
    }
}

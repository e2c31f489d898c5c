//! The symmetries that a generated map can be asked to have.

use arrayvec::ArrayVec;

use crate::games::lightcycle::map::Symmetry::{self, AntiDiagonal, Diagonal, HalfTurn, LeftRight, QuarterTurn, UpDown};
use crate::games::lightcycle::map::{Cell, Map};

/// Some symmetries and all that they combine to. The first of them swaps the starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymmetryGroup {
    pub name: &'static str,
    symmetries: &'static [Symmetry],
}

impl SymmetryGroup {
    pub const NONE: Self = Self { name: "none", symmetries: &[] };
    pub const ROTATE_180: Self = Self { name: "rotate180", symmetries: &[HalfTurn] };
    pub const FOUR_FOLD: Self = Self { name: "four_fold", symmetries: &[HalfTurn, LeftRight] };
    pub const ROTATE_90: Self = Self { name: "rotate90", symmetries: &[HalfTurn, QuarterTurn] };
    pub const BOTH_DIAGONALS: Self = Self { name: "both_diagonals", symmetries: &[HalfTurn, Diagonal] };
    const EIGHT_FOLD: Self = Self { name: "eight_fold", symmetries: &[HalfTurn, LeftRight, Diagonal] };

    /// The values of the `symmetry` option. Each comes after those it contains.
    pub const OFFERED: [Self; 7] = [
        Self::ROTATE_180,
        Self { name: "left_right", symmetries: &[LeftRight] },
        Self { name: "up_down", symmetries: &[UpDown] },
        Self { name: "diagonal", symmetries: &[Diagonal] },
        Self { name: "anti_diagonal", symmetries: &[AntiDiagonal] },
        Self::FOUR_FOLD,
        Self::ROTATE_90,
    ];

    /// All the symmetry of the tiles of `map`, if they have any.
    pub fn of(map: &Map) -> Option<Self> {
        Self::all_of(map).last()
    }

    /// Each group that the tiles of `map` have, after those that it contains.
    pub fn all_of(map: &Map) -> impl Iterator<Item = Self> {
        let groups = Self::OFFERED.into_iter().chain([Self::BOTH_DIAGONALS, Self::EIGHT_FOLD]);
        groups.filter(|group| group.symmetries.iter().all(|&symmetry| map.keeps(symmetry)))
    }

    /// The one that has `swap` alone.
    pub fn of_swap(swap: Symmetry) -> Self {
        Self::OFFERED.into_iter().find(|group| group.swap() == swap).expect("every swap is offered")
    }

    pub fn fits(self, (width, height): (usize, usize)) -> bool {
        width == height || !self.needs_square()
    }

    pub fn swap(self) -> Symmetry {
        self.symmetries[0]
    }

    /// The most images that a cell can have, itself included.
    pub fn order(self) -> usize {
        1 << self.symmetries.len()
    }

    /// Whether it turns rows into columns.
    pub fn needs_square(self) -> bool {
        self.symmetries.iter().any(|symmetry| !symmetry.fits(1, 2))
    }

    /// `cell` and its images, each once.
    #[inline]
    pub fn orbit(self, cell: Cell, width: usize, height: usize) -> ArrayVec<Cell, 8> {
        let mut orbit = ArrayVec::new();
        orbit.push(cell);
        // In each list above, one pass per symmetry reaches every combination.
        for symmetry in self.symmetries {
            for known in 0..orbit.len() {
                let image = symmetry.image(orbit[known], width, height);
                if !orbit.contains(&image) {
                    orbit.push(image);
                }
            }
        }
        orbit
    }
}

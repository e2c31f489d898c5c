//! Bitboards in four sizes, stored as the two colours of a checkerboard.
//!
//! A wavefront stands on one colour at a time, so storing the colours apart halves its work. Each
//! colour is a *plane* of lanes, and lane k holds that colour's cells of rows 2k and 2k + 1, which
//! interleave exactly:
//!
//! ```text
//! row 0   a B c D      plane 0, lane 0:   a f c h
//! row 1   E f G h      plane 1, lane 0:   E B G D
//! ```
//!
//! So 16×16 cells are two 128-bit planes, and 32×32 two of 512 bits.

use super::direction::Direction;
#[cfg(target_arch = "x86_64")]
use super::kernel::{Plane, Vector, Words, x86};
#[cfg(target_arch = "aarch64")]
use super::kernel::{Plane, Words, neon};
use super::state::{AnyGridState, GridState};
use crate::games::bits::ones;
use crate::games::lightcycle::Tile;

pub trait Size: Copy + Send + Sync + 'static {
    /// The most rows and columns, and the bits in a lane.
    const SIDE: usize;
    /// From one row of [`Self::Tiles`] to the next.
    const STRIDE: usize = 2 * Self::SIDE;
    const EMPTY_PLANE: Self::Plane;
    const ALL_WALLS: Self::Tiles;

    type Plane: Copy + Send + Sync + AsRef<[u64]> + AsMut<[u64]>;
    /// A byte per cell, with walls all round so that no step leaves it.
    type Tiles: Copy + Send + Sync + AsRef<[Tile]> + AsMut<[Tile]>;

    /// The registers for one board, and for as many as fit, under each instruction set.
    #[cfg(target_arch = "x86_64")]
    type OneAvx2: Plane<Self>;
    #[cfg(target_arch = "x86_64")]
    type ManyAvx2: Vector<Self>;
    #[cfg(target_arch = "x86_64")]
    type OneAvx512: Plane<Self>;
    #[cfg(target_arch = "x86_64")]
    type ManyAvx512: Vector<Self>;
    #[cfg(target_arch = "aarch64")]
    type Neon: Plane<Self>;

    fn erase(grid: GridState<Self>) -> AnyGridState;
}

macro_rules! sizes {
    ($($name:ident = $side:literal: Neon = $neon:ty, $($slot:ident = $vector:ty),*;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Size for $name {
            const SIDE: usize = $side;
            const EMPTY_PLANE: Self::Plane = [0; _];
            const ALL_WALLS: Self::Tiles = [Tile::Wall; _];

            type Plane = [u64; $side * $side / 128];
            type Tiles = [Tile; ($side + 2) * 2 * $side];
            $(#[cfg(target_arch = "x86_64")] type $slot = $vector;)*
            #[cfg(target_arch = "aarch64")]
            type Neon = $neon;

            fn erase(grid: GridState<Self>) -> AnyGridState {
                AnyGridState::$name(grid.into())
            }
        }
    )*};
}
sizes! {
    S16 = 16: Neon = neon::OneSmall, OneAvx2 = x86::OneSmall, ManyAvx2 = x86::TwoSmall,
        OneAvx512 = x86::OneSmall, ManyAvx512 = x86::FourSmall;
    S32 = 32: Neon = neon::SplitMedium, OneAvx2 = x86::SplitMedium, ManyAvx2 = x86::SplitMedium,
        OneAvx512 = x86::OneMedium, ManyAvx512 = x86::OneMedium;
    S64 = 64: Neon = Words<Self>, OneAvx2 = x86::SplitLarge, ManyAvx2 = x86::SplitLarge,
        OneAvx512 = x86::SplitLarge, ManyAvx512 = x86::SplitLarge;
    S128 = 128: Neon = Words<Self>, OneAvx2 = Words<Self>, ManyAvx2 = Words<Self>,
        OneAvx512 = Words<Self>, ManyAvx512 = Words<Self>;
}

/// A cell as an index into [`Size::Tiles`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellIndex(pub u16);

/// A cell as a place in a [`Board`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Bit {
    pub plane: usize,
    pub index: usize,
}

impl CellIndex {
    #[inline]
    pub fn new<S: Size>(row: usize, col: usize) -> Self {
        Self(((row + 1) * S::STRIDE + col) as u16)
    }

    #[inline]
    pub fn row_and_col<S: Size>(self) -> (usize, usize) {
        let index = usize::from(self.0).wrapping_sub(S::STRIDE);
        (index / S::STRIDE % S::SIDE, index % S::SIDE)
    }

    #[inline]
    pub fn step<S: Size>(self, direction: Direction) -> Self {
        let steps: &[i16; 4] = &const { [-(S::STRIDE as i16), S::STRIDE as i16, -1, 1] };
        Self(self.0.wrapping_add_signed(steps[direction as usize]))
    }

    #[inline]
    pub fn bit<S: Size>(self) -> Bit {
        let (row, col) = self.row_and_col::<S>();
        Bit { plane: (row ^ col) & 1, index: row / 2 * S::SIDE + col }
    }
}

#[derive(Clone, Copy)]
pub struct Board<S: Size>(pub [S::Plane; 2]);

impl<S: Size> Board<S> {
    pub const EMPTY: Self = Self([S::EMPTY_PLANE; 2]);

    #[inline]
    pub fn toggle(&mut self, cell: CellIndex) {
        let Bit { plane, index } = cell.bit::<S>();
        self.0[plane].as_mut()[index / 64] ^= 1 << (index % 64);
    }

    #[inline]
    pub fn contains(&self, cell: CellIndex) -> bool {
        let Bit { plane, index } = cell.bit::<S>();
        self.0[plane].as_ref()[index / 64] >> (index % 64) & 1 != 0
    }

    /// Plane 0, then plane 1.
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|plane| plane.as_ref()).copied()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn count(&self) -> i32 {
        self.words().map(|word| word.count_ones() as i32).sum()
    }

    /// The cell at bit `index` of [`Self::words`].
    #[inline]
    pub fn cell_at(index: usize) -> CellIndex {
        let plane_bits = S::SIDE * S::SIDE / 2;
        let (plane, lane, col) = (index / plane_bits, index % plane_bits / S::SIDE, index % S::SIDE);
        CellIndex::new::<S>(2 * lane + ((plane ^ col) & 1), col)
    }

    #[inline]
    pub fn indices(&self) -> impl Iterator<Item = CellIndex> {
        self.words().enumerate().flat_map(|(at, word)| ones(word).map(move |bit| Self::cell_at(64 * at + bit)))
    }
}

//! Sets of cells as bits, with a word for each colour of the checkerboard.
//!
//! Every move changes colour. So a wavefront fits one word, and counting the two words apart bounds
//! the length of a path.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr, Sub};

/// The cells of one colour.
pub trait Word:
    Copy
    + Debug
    + Default
    + Eq
    + Send
    + Sync
    + Into<u128>
    + TryFrom<u128>
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
    + Sub<Output = Self>
{
    const BITS: usize;
    const ZERO: Self;
    const ONE: Self;

    fn count(self) -> i32;
    /// The index of the lowest set bit.
    fn lowest(self) -> usize;
    /// A 64-bit digest for hashing.
    fn folded(self) -> u64;

    /// The cells of this word, which have `colour`.
    #[inline(always)]
    fn vertices(mut self, colour: usize) -> impl Iterator<Item = Vertex> {
        std::iter::from_fn(move || {
            (self != Self::ZERO).then(|| {
                let bit = self.lowest();
                self &= self - Self::ONE;
                Vertex::new(bit, colour)
            })
        })
    }
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const BITS: usize = <$word>::BITS as usize;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn folded(self) -> u64 {
                self as u64 ^ ((u128::from(self) >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
            }
        }
    )*};
}
words!(u64, u128);

/// A cell as the solver numbers it: twice its bit, plus its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vertex(pub u8);

impl Vertex {
    #[inline(always)]
    pub fn new(bit: usize, colour: usize) -> Self {
        Self((2 * bit + colour) as u8)
    }

    #[inline(always)]
    pub fn colour(self) -> usize {
        usize::from(self.0 & 1)
    }

    /// Its bit in the word of its colour.
    #[inline(always)]
    pub fn word<W: Word>(self) -> W {
        W::ONE << usize::from(self.0 >> 1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells<W>(pub [W; 2]);

impl<W: Word> Cells<W> {
    pub const EMPTY: Self = Self([W::ZERO; 2]);

    /// The set with `near` as the word of `colour`, and `far` as the other.
    #[inline(always)]
    pub fn from_words(colour: usize, near: W, far: W) -> Self {
        Self(if colour == 0 { [near, far] } else { [far, near] })
    }

    /// The word of `colour`, then the other.
    #[inline(always)]
    pub fn words(self, colour: usize) -> (W, W) {
        if colour == 0 { (self.0[0], self.0[1]) } else { (self.0[1], self.0[0]) }
    }

    #[inline(always)]
    pub fn single(cell: Vertex) -> Self {
        Self::from_words(cell.colour(), cell.word(), W::ZERO)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == W::ZERO
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn contains(self, cell: Vertex) -> bool {
        self.words(cell.colour()).0 & cell.word() != W::ZERO
    }

    #[inline(always)]
    pub fn with(self, cell: Vertex) -> Self {
        self | Self::single(cell)
    }

    #[inline(always)]
    pub fn without(self, cell: Vertex) -> Self {
        self - Self::single(cell)
    }

    /// By colour.
    #[inline(always)]
    pub fn counts(self) -> [i32; 2] {
        [self.0[0].count(), self.0[1].count()]
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        self.0[0].count() + self.0[1].count()
    }

    #[inline(always)]
    pub fn first(self) -> Option<Vertex> {
        let colour = usize::from(self.0[0] == W::ZERO);
        (!self.is_empty()).then(|| Vertex::new(self.words(colour).0.lowest(), colour))
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Vertex> {
        self.0[0].vertices(0).chain(self.0[1].vertices(1))
    }

    /// Mixes the set into `seed`.
    #[inline(always)]
    pub fn hash(self, seed: u64) -> u64 {
        let mix = |hash: u64, word: W| {
            let product = u128::from(hash ^ word.folded()) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        mix(mix(seed.wrapping_mul(0xd6e8_feb8_6659_fd93), self.0[0]), self.0[1])
    }
}

impl<W: Word> FromIterator<Vertex> for Cells<W> {
    fn from_iter<I: IntoIterator<Item = Vertex>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<W: Word> BitAnd for Cells<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl<W: Word> BitOr for Cells<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl<W: Word> Sub for Cells<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }
}

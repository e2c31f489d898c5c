//! Vectors as plain words, for any CPU and for the largest size.

use super::bands::Band;
use super::vector::{Plane, Vector, count_bits, first_bit, upper_rows};
use crate::games::lightcycle::board::Size;

#[derive(Clone, Copy)]
pub struct Words<S: Size>(S::Plane);

impl<S: Size> Words<S> {
    /// The lowest bit of each lane in a word.
    const LANE_STARTS: u64 = if S::SIDE < 64 { u64::MAX / ((1 << S::SIDE) - 1) } else { 1 };
    const LANE_WORDS: usize = S::SIDE.div_ceil(64);

    /// Inlining work on the large sizes gains nothing, and takes the compiler many minutes.
    #[inline(always)]
    fn work<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn apart<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if const { S::SIDE > 16 } { apart(work) } else { work() }
    }

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        Self::work(|| {
            let mut plane = S::EMPTY_PLANE;
            for (at, slot) in plane.as_mut().iter_mut().enumerate() {
                *slot = word(at);
            }
            Self(plane)
        })
    }

    /// Zero beyond either end.
    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        self.0.as_ref().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn right_word(&self, at: usize) -> u64 {
        let carry = if at.is_multiple_of(Self::LANE_WORDS) { 0 } else { self.word(at - 1) >> 63 };
        self.word(at) << 1 & !Self::LANE_STARTS | carry
    }

    #[inline(always)]
    fn left_word(&self, at: usize) -> u64 {
        let carry = if (at + 1).is_multiple_of(Self::LANE_WORDS) { 0 } else { self.word(at + 1) << 63 };
        (self.word(at) & !Self::LANE_STARTS) >> 1 | carry
    }

    #[inline(always)]
    fn down_word(&self, at: usize) -> u64 {
        let before = self.word(at.wrapping_sub(Self::LANE_WORDS));
        if S::SIDE < 64 { self.word(at) << (S::SIDE % 64) | before >> (S::SIDE.wrapping_neg() % 64) } else { before }
    }

    #[inline(always)]
    fn up_word(&self, at: usize) -> u64 {
        let after = self.word(at + Self::LANE_WORDS);
        if S::SIDE < 64 { self.word(at) >> (S::SIDE % 64) | after << (S::SIDE.wrapping_neg() % 64) } else { after }
    }
}

impl<S: Size> Vector<S> for Words<S> {
    const BOARDS: usize = 1;
    const IN_BANDS: bool = S::SIDE > 16;

    #[inline(always)]
    fn splat(plane: &S::Plane) -> Self {
        Self(*plane)
    }

    #[inline(always)]
    fn repeat(word: u64) -> Self {
        Self::from_fn(|_| word)
    }

    #[inline(always)]
    fn singles(indices: u64) -> Self {
        let index = usize::from(indices as u16);
        Self::from_fn(|at| u64::from(at == index / 64) << (index % 64))
    }

    #[inline(always)]
    fn counts(self, other: Self) -> [i32; 4] {
        [self.count() + other.count(), 0, 0, 0]
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        Self::work(|| self.0.as_ref().iter().fold(0, |all, word| all | word) == 0)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::from_fn(|at| self.word(at) & other.word(at))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::from_fn(|at| self.word(at) | other.word(at))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self::from_fn(|at| self.word(at) & !other.word(at))
    }

    #[inline(always)]
    fn right(self) -> Self {
        Self::from_fn(|at| self.right_word(at))
    }

    #[inline(always)]
    fn left(self) -> Self {
        Self::from_fn(|at| self.left_word(at))
    }

    #[inline(always)]
    fn lane_down(self) -> Self {
        Self::from_fn(|at| self.down_word(at))
    }

    #[inline(always)]
    fn lane_up(self) -> Self {
        Self::from_fn(|at| self.up_word(at))
    }

    /// In one pass over the words instead of ten.
    #[inline(always)]
    fn neighbours(self, plane: usize) -> Self {
        let upper_rows = upper_rows(plane);
        let across = |at| self.up_word(at) & upper_rows | self.down_word(at) & !upper_rows;
        Self::from_fn(|at| self.word(at) | self.right_word(at) | self.left_word(at) | across(at))
    }
}

impl<S: Size> Plane<S> for Words<S> {
    #[inline(always)]
    fn words(self) -> S::Plane {
        self.0
    }

    #[inline(always)]
    fn count(self) -> i32 {
        Self::work(|| count_bits(self.0.as_ref()))
    }

    #[inline(always)]
    fn first(self) -> usize {
        Self::work(|| first_bit(self.0.as_ref()))
    }
}

/// The lowest bit of each lane in a word that is a [`Band`].
#[inline(always)]
fn band_lane_starts<S: Size>() -> u64 {
    const { u64::MAX / (u64::MAX >> (64 - S::SIDE / 2)) }
}

impl<S: Size> Band<S> for u64 {
    #[inline(always)]
    fn empty() -> Self {
        0
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == 0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn right(self) -> Self {
        self << 1 & !band_lane_starts::<S>()
    }

    #[inline(always)]
    fn left(self) -> Self {
        (self & !band_lane_starts::<S>()) >> 1
    }

    #[inline(always)]
    fn lane_down(self, above: Self) -> Self {
        self.unbounded_shl(S::SIDE as u32 / 2) | above >> (64 - S::SIDE / 2)
    }

    #[inline(always)]
    fn lane_up(self, below: Self) -> Self {
        self.unbounded_shr(S::SIDE as u32 / 2) | below << (64 - S::SIDE / 2)
    }
}

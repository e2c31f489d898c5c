//! The few operations that kernels need from a register.

use crate::games::lightcycle::board::Size;

/// Writes the methods of a [`Vector`] as one `unsafe` expression each.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! methods {
    ($(fn $name:ident($($args:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($args)*) -> $result {
            // SAFETY: the CPU has the instructions (see the top of the file that uses this), and the
            // transmutes, loads and stores are between registers and integer arrays of one size.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use methods;

/// One plane each of [`Self::BOARDS`] boards, side by side.
pub trait Vector<S: Size>: Copy {
    /// 1, 2 or 4.
    const BOARDS: usize;
    /// Whether a plane is too large for waves to stay in registers, so that they take [`super::bands`].
    const IN_BANDS: bool = false;

    /// The same plane in every board.
    fn splat(plane: &S::Plane) -> Self;
    /// `word` in every 64 bits.
    fn repeat(word: u64) -> Self;
    /// One bit in each board. Their indices take 16 bits each, the first board's lowest.
    fn singles(indices: u64) -> Self;
    /// The bits of both vectors, board by board.
    fn counts(self, other: Self) -> [i32; 4];
    fn is_empty(self) -> bool;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    /// Every bit one column to the right; the last column is lost.
    fn right(self) -> Self;
    fn left(self) -> Self;
    /// Every lane two rows down; the last lane is lost.
    fn lane_down(self) -> Self;
    fn lane_up(self) -> Self;

    /// With four boards: the last one in all four places.
    fn last(self) -> Self {
        unreachable!("it has fewer than four boards")
    }

    /// With four boards: these first three, and the last of `other`.
    fn with_last(self, _other: Self) -> Self {
        unreachable!("it has fewer than four boards")
    }

    /// Each cell's vertical neighbour in the next lane or the one before, for cells of `plane`.
    /// Its other vertical neighbour is the same bit of the other plane.
    #[inline(always)]
    fn across(self, plane: usize) -> Self {
        let upper_rows = Self::repeat(upper_rows(plane));
        self.lane_up().and(upper_rows).or(self.lane_down().without(upper_rows))
    }

    /// The neighbours of these cells of `plane`, which are on the other plane.
    #[inline(always)]
    fn neighbours(self, plane: usize) -> Self {
        self.or(self.right()).or(self.left()).or(self.across(plane))
    }
}

/// A vector of one board.
pub trait Plane<S: Size>: Vector<S> {
    fn words(self) -> S::Plane;

    #[inline(always)]
    fn single(index: usize) -> Self {
        Self::singles(index as u64)
    }

    #[inline(always)]
    fn count(self) -> i32 {
        count_bits(self.words().as_ref())
    }

    /// The lowest bit's index; there must be one.
    #[inline(always)]
    fn first(self) -> usize {
        first_bit(self.words().as_ref())
    }

    /// Of both planes only the lowest bit, which is `other`'s if this one has none. There must be one.
    #[inline(always)]
    fn lowest(self, other: Self) -> (Self, Self) {
        let is_others = Self::repeat(u64::from(self.is_empty()).wrapping_neg());
        let bit = Self::single(self.or(other.and(is_others)).first());
        (bit.without(is_others), bit.and(is_others))
    }
}

/// The bits of a word of `plane` that lie in the upper row of their lane.
#[inline(always)]
pub(super) fn upper_rows(plane: usize) -> u64 {
    0x5555_5555_5555_5555 << plane
}

#[inline(always)]
pub(super) fn count_bits(words: &[u64]) -> i32 {
    words.iter().map(|word| word.count_ones() as i32).sum()
}

#[inline(always)]
pub(super) fn first_bit(words: &[u64]) -> usize {
    let lowest =
        |found, (at, &word): (usize, &u64)| if word == 0 { found } else { 64 * at + word.trailing_zeros() as usize };
    words.iter().enumerate().rev().fold(0, lowest)
}

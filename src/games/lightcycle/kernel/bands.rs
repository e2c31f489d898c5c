//! Waves on boards that do not fit the registers. They spread through memory, a band of rows at a
//! time, and touch only the bands that they have reached and not yet left.
//!
//! Each plane is first split into its even and its odd columns. These are also the two rows of each
//! lane, so a step needs no masks, and takes less than half the operations.

use std::ops::Range;

use super::vector::count_bits;
use crate::games::lightcycle::board::{Bit, Board, Size};

/// A register with every other column of consecutive lanes. Any bytes are a valid one, and zeros an
/// empty one.
pub trait Band<S: Size>: Copy {
    const LANES: usize = 8 * size_of::<Self>() / (S::SIDE / 2);

    fn empty() -> Self;
    fn is_empty(self) -> bool;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    /// Every bit two columns to the right; the last is lost.
    fn right(self) -> Self;
    fn left(self) -> Self;
    /// Every lane two rows down, and the last of `above` in the first place.
    fn lane_down(self, above: Self) -> Self;
    fn lane_up(self, below: Self) -> Self;
}

/// The even columns of a plane, then the odd ones.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Columns<S: Size>(S::Plane);

/// For each step of splitting two words: a distance, and the bits that it exchanges.
const EXCHANGES: [(u32, u64); 6] = [
    (32, 0x0000_0000_ffff_ffff),
    (16, 0x0000_ffff_0000_ffff),
    (8, 0x00ff_00ff_00ff_00ff),
    (4, 0x0f0f_0f0f_0f0f_0f0f),
    (2, 0x3333_3333_3333_3333),
    (1, 0x5555_5555_5555_5555),
];

#[inline(always)]
fn exchange([first, second]: [u64; 2], &(distance, bits): &(u32, u64)) -> [u64; 2] {
    let differ = (first >> distance ^ second) & bits;
    [first ^ differ << distance, second ^ differ]
}

impl<S: Size> Columns<S> {
    const EMPTY: Self = Self(S::EMPTY_PLANE);
    /// The words of either half.
    const HALF: usize = S::SIDE * S::SIDE / 256;

    #[inline(always)]
    fn split(&mut self, plane: &S::Plane) {
        let (even, odd) = self.0.as_mut().split_at_mut(Self::HALF);
        for (at, &pair) in plane.as_ref().as_chunks().0.iter().enumerate() {
            [even[at], odd[at]] = EXCHANGES.iter().fold(pair, exchange);
        }
    }

    #[inline(always)]
    fn join(&self, plane: &mut S::Plane) {
        let (even, odd) = self.0.as_ref().split_at(Self::HALF);
        for (at, pair) in plane.as_mut().as_chunks_mut().0.iter_mut().enumerate() {
            *pair = EXCHANGES.iter().rfold([even[at], odd[at]], exchange);
        }
    }

    /// The word and the bit for the bit `index` of a plane.
    #[inline(always)]
    fn word(&mut self, index: usize) -> (&mut u64, u64) {
        (&mut self.0.as_mut()[index % 2 * Self::HALF + index / 128], 1 << (index / 2 % 64))
    }

    /// The bands of the even columns, and those of the odd ones.
    #[inline(always)]
    fn bands<B: Band<S>>(&mut self) -> [&mut [B]; 2] {
        const { assert!(align_of::<B>() <= align_of::<Self>()) };
        let count = S::SIDE / 2 / B::LANES;
        // SAFETY: that many bands are the plane's bytes, which are aligned, and any bytes are a band.
        let bands = unsafe { std::slice::from_raw_parts_mut(self.0.as_mut().as_mut_ptr().cast(), 2 * count) };
        bands.split_at_mut(count).into()
    }
}

/// One wave, or two that block each other. Pairs are by plane.
struct Waves<S: Size, const WAVES: usize> {
    fronts: [Columns<S>; WAVES],
    claimed: [[Columns<S>; 2]; WAVES],
    unreached: [Columns<S>; 2],
}

impl<S: Size, const WAVES: usize> Waves<S, WAVES> {
    /// Moves the waves, which are on `planes` and stay within `bands`.
    #[inline(always)]
    fn step<B: Band<S>>(&mut self, planes: [usize; 2], bands: Range<usize>) {
        let count = S::SIDE / 2 / B::LANES;
        let mut above = [B::empty(); WAVES];
        for band in bands.start..bands.end.min(count) {
            let mut found = [[B::empty(); 2]; WAVES];
            for wave in 0..WAVES {
                // The columns of the upper rows come first: on plane 0 these are the even ones.
                let (upper, lower) = (planes[wave], planes[wave] ^ 1);
                let front = self.fronts[wave].bands::<B>();
                let (cells, below) = ([front[0][band], front[1][band]], front[upper].get(band + 1));
                let both = cells[0].or(cells[1]);
                let mut next = [both.or(cells[1].right()), both.or(cells[0].left())];
                next[upper] =
                    next[upper].or(cells[upper].lane_up(if let Some(&below) = below { below } else { B::empty() }));
                next[lower] = next[lower].or(cells[lower].lane_down(above[wave]));
                above[wave] = cells[lower];
                let (unreached, claimed) = (self.unreached[lower].bands::<B>(), self.claimed[wave][lower].bands::<B>());
                for half in 0..2 {
                    found[wave][half] = next[half].and(unreached[half][band]);
                    front[half][band] = found[wave][half];
                    claimed[half][band] = claimed[half][band].or(found[wave][half]);
                }
            }
            for wave in 0..WAVES {
                let unreached = self.unreached[planes[wave] ^ 1].bands::<B>();
                for half in 0..2 {
                    unreached[half][band] = unreached[half][band].without(found[wave][half]);
                }
            }
        }
    }

    /// Steps until the waves end. They are on `planes` at the start, or after a step if `is_midway`.
    #[inline(always)]
    fn finish<B: Band<S>>(&mut self, planes: [usize; 2], mut is_midway: bool, mut lanes: Range<usize>, end: usize) {
        while !lanes.is_empty() {
            lanes = lanes.start.saturating_sub(1)..end.min(lanes.end + 1);
            let bands = lanes.start / B::LANES..lanes.end.div_ceil(B::LANES);
            if !std::mem::take(&mut is_midway) {
                self.step::<B>(planes, bands.clone());
            }
            self.step::<B>([planes[0] ^ 1, planes[1] ^ 1], bands);
            while !lanes.is_empty() && are_empty::<S, B, WAVES>(&mut self.fronts, lanes.start) {
                lanes.start = (lanes.start + 1).next_multiple_of(B::LANES);
            }
            while !lanes.is_empty() && are_empty::<S, B, WAVES>(&mut self.fronts, lanes.end - 1) {
                lanes.end = (lanes.end - 1) / B::LANES * B::LANES;
            }
        }
    }
}

/// Whether no plane has a cell in the band of `lane`.
#[inline(always)]
fn are_empty<S: Size, B: Band<S>, const PLANES: usize>(planes: &mut [Columns<S>; PLANES], lane: usize) -> bool {
    let (mut cells, band) = (B::empty(), lane % (S::SIDE / 2) / B::LANES);
    for plane in planes {
        let [even, odd] = plane.bands::<B>();
        cells = cells.or(even[band].or(odd[band]));
    }
    cells.is_empty()
}

/// How many cells each of the first `WAVES` heads reaches no later than the other wave, if there is one. Both heads
/// are taken off `free`. The cells themselves go to `boards`.
#[inline(always)]
pub(super) fn spread<S: Size, B: Band<S>, const WAVES: usize>(
    free: &Board<S>,
    heads: [Bit; 2],
    mut boards: Option<&mut [Board<S>; WAVES]>,
) -> [i32; WAVES] {
    let empty = Columns::<S>::EMPTY;
    let mut waves = Waves { fronts: [empty; WAVES], claimed: [[empty; 2]; WAVES], unreached: [empty; 2] };
    for (columns, plane) in waves.unreached.iter_mut().zip(&free.0) {
        columns.split(plane);
    }
    for head in heads {
        let (word, bit) = waves.unreached[head.plane].word(head.index);
        *word &= !bit;
    }
    // Of two waves on different planes, the one on plane 0 goes first.
    let differ = WAVES == 2 && heads[0].plane != heads[1].plane;
    let swap = usize::from(differ) & heads[0].plane;
    for (wave, front) in waves.fronts.iter_mut().enumerate() {
        let (word, bit) = front.word(heads[wave ^ swap].index);
        *word = bit;
    }

    let [one, two] = [heads[0].index / S::SIDE, heads[WAVES - 1].index / S::SIDE];
    let (lanes, mut end) = (one.min(two)..one.max(two) + 1, S::SIDE / 2);
    while end >= lanes.end + B::LANES && are_empty::<S, B, 2>(&mut waves.unreached, end - 1) {
        end -= B::LANES;
    }
    if WAVES == 2 && differ {
        waves.finish::<B>([0, 1], false, lanes, end);
    } else {
        waves.finish::<B>([0, 0], heads[0].plane == 1, lanes, end);
    }

    let mut counts = [0; WAVES];
    for (wave, claimed) in waves.claimed.iter().enumerate() {
        for (plane, columns) in claimed.iter().enumerate() {
            counts[wave ^ swap] += count_bits(columns.0.as_ref());
            if let Some(boards) = &mut boards {
                columns.join(&mut boards[wave ^ swap].0[plane]);
            }
        }
    }
    counts
}

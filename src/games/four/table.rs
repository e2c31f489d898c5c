//! The solver's transposition table: proven bounds on scores, under keys that cannot collide.

use super::cells::{self, Cells};

/// What is known of a score: it lies in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

/// From the top: 44 bits of the hash, 8 of effort, 6 each of the high and the low bound.
type Entry = u64;

const CHECK_SHIFT: u32 = 20;
const EFFORT_SHIFT: u32 = 12;
const BOUND_BITS: u32 = 6;
const BOUND_MASK: u64 = (1 << BOUND_BITS) - 1;
/// Makes every score positive.
const BIAS: i32 = 32;
const KEY_BITS: u32 = 56;

/// A position's place in the table.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    bucket: usize,
    check: u64,
}

#[derive(Clone)]
pub struct TranspositionTable {
    /// The first entry of a bucket keeps the costliest proof, the second the latest.
    buckets: Vec<[Entry; 2]>,
    index_bits: u32,
}

impl TranspositionTable {
    /// With fewer buckets, index and check would not hold the whole key between them.
    pub const MIN_BITS: u32 = KEY_BITS - (u64::BITS - CHECK_SHIFT);

    /// A table of 2^`index_bits` buckets of 16 bytes.
    pub fn new(index_bits: u32) -> Self {
        assert!(index_bits >= Self::MIN_BITS);
        let buckets = vec![[0; 2]; 1 << index_bits];
        crate::os::memory::prefer_huge_pages(&buckets);
        Self { buckets, index_bits }
    }

    pub fn clear(&mut self) {
        self.buckets.fill([0; 2]);
    }

    /// Also starts loading the bucket. A position and its mirror image share a slot.
    #[inline]
    pub fn slot(&self, key: Cells) -> Slot {
        // Multiplying by an odd number permutes the keys, so nothing is lost.
        let hash = (key.min(cells::mirrored(key)) << (u64::BITS - KEY_BITS)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bucket = (hash >> (u64::BITS - self.index_bits)) as usize;
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is part of x86-64, and a prefetch does not fault whatever the address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(self.buckets.as_ptr().wrapping_add(bucket).cast());
        }
        Slot { bucket, check: hash << Self::MIN_BITS >> CHECK_SHIFT }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Bounds {
        let [costly, latest] = self.buckets[slot.bucket];
        let entry = if costly >> CHECK_SHIFT == slot.check { costly } else { latest };
        let entry = if entry >> CHECK_SHIFT == slot.check { entry } else { 0 };
        // The high bound is stored negated, so that a blank entry says nothing at either end.
        Bounds { low: (entry & BOUND_MASK) as i32 - BIAS, high: BIAS - (entry >> BOUND_BITS & BOUND_MASK) as i32 }
    }

    /// Stores bounds that took `nodes` to prove.
    #[inline]
    pub fn put(&mut self, slot: Slot, bounds: Bounds, nodes: u64) {
        let effort = u64::from((nodes + 1).ilog2());
        let entry = slot.check << CHECK_SHIFT
            | effort << EFFORT_SHIFT
            | ((BIAS - bounds.high) as u64) << BOUND_BITS
            | (BIAS + bounds.low) as u64;
        let [costly, latest] = &mut self.buckets[slot.bucket];
        if *costly >> CHECK_SHIFT == slot.check {
            *costly = entry;
        } else if effort >= u64::from((*costly >> EFFORT_SHIFT) as u8) {
            *latest = std::mem::replace(costly, entry);
        } else {
            *latest = entry;
        }
    }
}

//! Counting different games by their hashes, in bounded memory.

use rayon::prelude::*;

/// The count is exact up to here, which takes some 170 MB.
const EXACT: usize = 1 << 24;

/// Beyond its capacity it keeps the hashes with enough leading zeros, and scales their number up.
/// The count depends on the set of hashes alone, not on their order.
pub struct Distinct {
    hashes: Vec<u64>,
    zeros: u32,
    capacity: usize,
}

impl Default for Distinct {
    fn default() -> Self {
        Self { hashes: Vec::new(), zeros: 0, capacity: EXACT }
    }
}

impl Distinct {
    pub fn extend(&mut self, hashes: &[u64]) {
        self.hashes.extend(hashes.iter().filter(|hash| hash.leading_zeros() >= self.zeros));
        if self.hashes.len() > self.capacity + self.capacity / 4 {
            self.compact();
        }
    }

    pub fn count(mut self) -> u64 {
        self.compact();
        (self.hashes.len() as u64) << self.zeros
    }

    fn compact(&mut self) {
        self.hashes.par_sort_unstable();
        self.hashes.dedup();
        while self.hashes.len() > self.capacity {
            self.zeros += 1;
            self.hashes.truncate(self.hashes.partition_point(|hash| hash.leading_zeros() >= self.zeros));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;

    fn count(hashes: &[u64], batch: usize) -> u64 {
        let mut distinct = Distinct { capacity: 4096, ..Distinct::default() };
        hashes.chunks(batch).for_each(|batch| distinct.extend(batch));
        distinct.count()
    }

    #[test]
    fn the_count_is_exact_within_the_capacity_and_close_in_any_order_beyond() {
        let mut rng = Rng::seeded(1);
        let mut hashes: Vec<u64> = (0..100_000).map(|_| rng.next_u64()).collect();
        assert_eq!(count(&hashes[..4000].repeat(5), 300), 4000);
        let estimate = count(&hashes, 1000);
        assert!((94_000..106_000).contains(&estimate), "{estimate}");
        hashes.reverse();
        assert_eq!(count(&hashes.repeat(2), 77), estimate);
    }
}

//! Counting different games by their hashes, in bounded memory.

/// The count is exact up to here, which takes some 170 MB.
const EXACT: usize = 1 << 24;

/// Beyond its capacity it keeps the hashes with enough leading zeros, and scales their number up.
/// The count depends on the set of hashes alone, not on their order.
pub struct DistinctCounter {
    hashes: Vec<u64>,
    zeros: u32,
    capacity: usize,
}

impl Default for DistinctCounter {
    fn default() -> Self {
        Self { hashes: Vec::new(), zeros: 0, capacity: EXACT }
    }
}

impl DistinctCounter {
    #[inline]
    pub fn add(&mut self, hash: u64) {
        self.hashes.extend((hash.leading_zeros() >= self.zeros).then_some(hash));
        if self.hashes.len() > self.capacity + self.capacity / 4 {
            self.compact();
        }
    }

    pub fn count(mut self) -> u64 {
        self.compact();
        (self.hashes.len() as u64) << self.zeros
    }

    fn compact(&mut self) {
        self.hashes.sort_unstable();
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
    use crate::Rng;

    fn count(hashes: &[u64]) -> u64 {
        let mut distinct = DistinctCounter { capacity: 4096, ..DistinctCounter::default() };
        hashes.iter().for_each(|&hash| distinct.add(hash));
        distinct.count()
    }

    #[test]
    fn the_count_is_exact_within_the_capacity_and_close_in_any_order_beyond() {
        let mut rng = Rng::seeded(1);
        let mut hashes: Vec<u64> = (0..100_000).map(|_| rng.next_u64()).collect();
        assert_eq!(count(&hashes[..4000].repeat(5)), 4000);
        let estimate = count(&hashes);
        assert!((94_000..106_000).contains(&estimate), "{estimate}");
        hashes.reverse();
        assert_eq!(count(&hashes.repeat(2)), estimate);
    }
}

//! Keyed ChaCha8 streams. The samplers are defined here, since those of `rand` may change between
//! its versions and a seed must mean the same games for good.

use rand::{Rng as _, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Digest;

#[derive(Clone)]
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// Stream number `stream` of `key`. It is cheap: nothing is generated before the first draw.
    #[inline]
    pub fn new(key: Digest, stream: u64) -> Self {
        let mut chacha = ChaCha8Rng::from_seed(key.0);
        chacha.set_stream(stream);
        Self(chacha)
    }

    /// Generates the first numbers of a new stream now, so that its copies need not each do so.
    #[inline]
    pub fn primed(&mut self) -> &mut Self {
        self.0.set_word_pos(0);
        self
    }

    pub fn seeded(seed: u64) -> Self {
        Self::new(Digest::of(seed.to_le_bytes()), 0)
    }

    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Exactly uniform in `0..bound`, for a bound from 1 to 2³² − 1.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        debug_assert!(bound > 0 && u32::try_from(bound).is_ok());
        let bound = bound as u32;
        loop {
            let product = u64::from(self.next_u32()) * u64::from(bound);
            let low = product as u32;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Standard normal.
    pub fn normal(&mut self) -> f64 {
        libm::sqrt(-2.0 * libm::log(1.0 - self.unit())) * libm::cos(std::f64::consts::TAU * self.unit())
    }

    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

//! Vectors as NEON registers, which every 64-bit Arm CPU has.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::bands::Band;
use super::vector::{Plane, Vector, methods};
use crate::games::lightcycle::board::{S16, S32, Size};

/// One 16×16 board.
#[derive(Clone, Copy)]
pub struct OneSmall(uint16x8_t);

impl Vector<S16> for OneSmall {
    const BOARDS: usize = 1;

    methods! {
        fn splat(plane: &[u64; 2]) -> Self { Self(transmute::<[u64; 2], uint16x8_t>(*plane)) }
        fn repeat(word: u64) -> Self { Self(vreinterpretq_u16_u64(vdupq_n_u64(word))) }
        fn singles(indices: u64) -> Self {
            // A shift by a negative count goes the other way, which also loses the bit.
            let starts = transmute::<[i16; 8], int16x8_t>([0, 16, 32, 48, 64, 80, 96, 112]);
            Self(vshlq_u16(vdupq_n_u16(1), vsubq_s16(vdupq_n_s16(indices as i16), starts)))
        }
        fn counts(self, other: Self) -> [i32; 4] {
            let bytes = vaddq_u8(vcntq_u8(vreinterpretq_u8_u16(self.0)), vcntq_u8(vreinterpretq_u8_u16(other.0)));
            [vaddlvq_u8(bytes).into(), 0, 0, 0]
        }
        fn is_empty(self) -> bool { is_zero(vreinterpretq_u32_u16(self.0)) }
        fn and(self, other: Self) -> Self { Self(vandq_u16(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(vorrq_u16(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(vbicq_u16(self.0, other.0)) }
        fn right(self) -> Self { Self(vshlq_n_u16::<1>(self.0)) }
        fn left(self) -> Self { Self(vshrq_n_u16::<1>(self.0)) }
        fn lane_down(self) -> Self { Self(vextq_u16::<7>(vdupq_n_u16(0), self.0)) }
        fn lane_up(self) -> Self { Self(vextq_u16::<1>(self.0, vdupq_n_u16(0))) }
    }
}

impl Plane<S16> for OneSmall {
    methods! {
        fn words(self) -> [u64; 2] { transmute::<uint16x8_t, [u64; 2]>(self.0) }
        fn count(self) -> i32 { vaddvq_u8(vcntq_u8(vreinterpretq_u8_u16(self.0))).into() }
    }
}

methods! {
    fn is_zero(register: uint32x4_t) -> bool { vgetq_lane_u64::<0>(vreinterpretq_u64_u32(vpmaxq_u32(register, register))) == 0 }
}

/// One 32×32 board in four registers. Register k holds lanes k, k + 4, k + 8 and k + 12, so that a
/// shift by a lane moves only one of them.
#[derive(Clone, Copy)]
pub struct SplitMedium([uint32x4_t; 4]);

impl SplitMedium {
    #[inline(always)]
    fn from_fn(register: impl Fn(usize) -> uint32x4_t) -> Self {
        Self([register(0), register(1), register(2), register(3)])
    }
}

impl Vector<S32> for SplitMedium {
    const BOARDS: usize = 1;

    #[inline(always)]
    fn counts(self, other: Self) -> [i32; 4] {
        [self.count() + other.count(), 0, 0, 0]
    }

    methods! {
        fn splat(plane: &[u64; 8]) -> Self { transmute::<uint32x4x4_t, Self>(vld4q_u32(plane.as_ptr().cast())) }
        fn repeat(word: u64) -> Self { Self::from_fn(|k| vdupq_n_u32((word >> (k % 2 * 32)) as u32)) }
        fn singles(indices: u64) -> Self {
            let (index, lanes) = (u32::from(indices as u16), transmute::<[u32; 4], uint32x4_t>([0, 4, 8, 12]));
            let is_its_lane = |k: usize| vceqq_u32(vaddq_u32(lanes, vdupq_n_u32(k as u32)), vdupq_n_u32(index / 32));
            Self::from_fn(|k| vandq_u32(is_its_lane(k), vdupq_n_u32(1 << (index % 32))))
        }
        fn is_empty(self) -> bool { is_zero(vorrq_u32(vorrq_u32(self.0[0], self.0[1]), vorrq_u32(self.0[2], self.0[3]))) }
        fn and(self, other: Self) -> Self { Self::from_fn(|k| vandq_u32(self.0[k], other.0[k])) }
        fn or(self, other: Self) -> Self { Self::from_fn(|k| vorrq_u32(self.0[k], other.0[k])) }
        fn without(self, other: Self) -> Self { Self::from_fn(|k| vbicq_u32(self.0[k], other.0[k])) }
        fn right(self) -> Self { Self::from_fn(|k| vshlq_n_u32::<1>(self.0[k])) }
        fn left(self) -> Self { Self::from_fn(|k| vshrq_n_u32::<1>(self.0[k])) }
        fn lane_down(self) -> Self {
            let [a, b, c, d] = self.0;
            Self([vextq_u32::<3>(vdupq_n_u32(0), d), a, b, c])
        }
        fn lane_up(self) -> Self {
            let [a, b, c, d] = self.0;
            Self([b, c, d, vextq_u32::<1>(a, vdupq_n_u32(0))])
        }
    }
}

impl Plane<S32> for SplitMedium {
    methods! {
        fn words(self) -> [u64; 8] {
            let mut words = [0u64; 8];
            vst4q_u32(words.as_mut_ptr().cast(), transmute::<Self, uint32x4x4_t>(self));
            words
        }
        fn count(self) -> i32 {
            let bytes = |k: usize| vcntq_u8(vreinterpretq_u8_u32(self.0[k]));
            vaddlvq_u8(vaddq_u8(vaddq_u8(bytes(0), bytes(1)), vaddq_u8(bytes(2), bytes(3)))).into()
        }
    }
}

/// For the sizes from 64.
impl<S: Size> Band<S> for uint32x4_t {
    #[inline(always)]
    fn is_empty(self) -> bool {
        is_zero(self)
    }

    methods! {
        fn empty() -> Self { vdupq_n_u32(0) }
        fn and(self, other: Self) -> Self { vandq_u32(self, other) }
        fn or(self, other: Self) -> Self { vorrq_u32(self, other) }
        fn without(self, other: Self) -> Self { vbicq_u32(self, other) }
        fn right(self) -> Self {
            if S::SIDE == 64 { vshlq_n_u32::<1>(self) } else { vreinterpretq_u32_u64(vshlq_n_u64::<1>(vreinterpretq_u64_u32(self))) }
        }
        fn left(self) -> Self {
            if S::SIDE == 64 { vshrq_n_u32::<1>(self) } else { vreinterpretq_u32_u64(vshrq_n_u64::<1>(vreinterpretq_u64_u32(self))) }
        }
        fn lane_down(self, above: Self) -> Self { if S::SIDE == 64 { vextq_u32::<3>(above, self) } else { vextq_u32::<2>(above, self) } }
        fn lane_up(self, below: Self) -> Self { if S::SIDE == 64 { vextq_u32::<1>(self, below) } else { vextq_u32::<2>(self, below) } }
    }
}

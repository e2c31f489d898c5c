//! Vectors as x86 registers.
//!
//! The methods use AVX2 or AVX-512 without a check. That is sound because only `dispatch` runs code
//! with these types, and only once it has found those instructions on the CPU.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::bands::Band;
use super::vector::{Plane, Vector, methods};
use crate::games::lightcycle::board::{S16, S32, S64, Size};

/// The set bits of each value from 0 to 15, a byte each.
const NIBBLE_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// One 16×16 board.
#[derive(Clone, Copy)]
pub struct OneSmall(__m128i);

impl Vector<S16> for OneSmall {
    const BOARDS: usize = 1;

    #[inline(always)]
    fn counts(self, other: Self) -> [i32; 4] {
        [self.count() + other.count(), 0, 0, 0]
    }

    methods! {
        fn splat(plane: &[u64; 2]) -> Self { Self(transmute::<[u64; 2], __m128i>(*plane)) }
        fn repeat(word: u64) -> Self { Self(_mm_set1_epi64x(word as i64)) }
        fn singles(indices: u64) -> Self {
            let shifts = _mm_sub_epi64(_mm_set1_epi64x((indices as u16).into()), _mm_set_epi64x(64, 0));
            Self(_mm_sllv_epi64(_mm_set1_epi64x(1), shifts))
        }
        fn is_empty(self) -> bool { _mm_testz_si128(self.0, self.0) != 0 }
        fn and(self, other: Self) -> Self { Self(_mm_and_si128(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm_or_si128(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm_andnot_si128(other.0, self.0)) }
        fn right(self) -> Self { Self(_mm_add_epi16(self.0, self.0)) }
        fn left(self) -> Self { Self(_mm_srli_epi16::<1>(self.0)) }
        fn lane_down(self) -> Self { Self(_mm_bslli_si128::<2>(self.0)) }
        fn lane_up(self) -> Self { Self(_mm_bsrli_si128::<2>(self.0)) }
    }
}

impl Plane<S16> for OneSmall {
    methods! {
        fn words(self) -> [u64; 2] { transmute::<__m128i, [u64; 2]>(self.0) }
        fn lowest(self, other: Self) -> (Self, Self) {
            // x & !(x − 1), with the borrow taken through the words that are zero.
            let (zero, borrow) = (_mm_setzero_si128(), _mm_set1_epi64x(-1));
            let (zeros, other_zeros) = (_mm_cmpeq_epi64(self.0, zero), _mm_cmpeq_epi64(other.0, zero));
            let other_borrow = _mm_and_si128(zeros, _mm_shuffle_epi32::<0x4e>(zeros));
            let less = _mm_add_epi64(self.0, _mm_unpacklo_epi64(borrow, zeros));
            let other_less = _mm_add_epi64(other.0, _mm_and_si128(other_borrow, _mm_unpacklo_epi64(borrow, other_zeros)));
            (self.without(Self(less)), other.without(Self(other_less)))
        }
    }
}

/// Two 16×16 boards.
#[derive(Clone, Copy)]
pub struct TwoSmall(__m256i);

impl TwoSmall {
    methods! {
        fn byte_counts(self) -> __m256i {
            let table = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(NIBBLE_COUNTS));
            let low = _mm256_and_si256(self.0, _mm256_set1_epi8(15));
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), _mm256_set1_epi8(15));
            _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high))
        }
    }
}

impl Vector<S16> for TwoSmall {
    const BOARDS: usize = 2;

    methods! {
        fn splat(plane: &[u64; 2]) -> Self { Self(_mm256_broadcastsi128_si256(OneSmall::splat(plane).0)) }
        fn repeat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn singles(indices: u64) -> Self {
            let each = _mm256_srlv_epi64(_mm256_set1_epi64x(indices as i64), _mm256_setr_epi64x(0, 0, 16, 16));
            let each = _mm256_and_si256(each, _mm256_set1_epi64x(127));
            Self(_mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_xor_si256(each, _mm256_setr_epi64x(0, 64, 0, 64))))
        }
        fn counts(self, other: Self) -> [i32; 4] {
            let words = _mm256_sad_epu8(_mm256_add_epi8(self.byte_counts(), other.byte_counts()), _mm256_setzero_si256());
            let boards = _mm256_add_epi64(words, _mm256_bsrli_epi128::<8>(words));
            let packed = _mm256_permutevar8x32_epi32(boards, _mm256_setr_epi32(0, 4, 1, 1, 1, 1, 1, 1));
            transmute::<__m128i, [i32; 4]>(_mm256_castsi256_si128(packed))
        }
        fn is_empty(self) -> bool { _mm256_testz_si256(self.0, self.0) != 0 }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn right(self) -> Self { Self(_mm256_add_epi16(self.0, self.0)) }
        fn left(self) -> Self { Self(_mm256_srli_epi16::<1>(self.0)) }
        fn lane_down(self) -> Self { Self(_mm256_bslli_epi128::<2>(self.0)) }
        fn lane_up(self) -> Self { Self(_mm256_bsrli_epi128::<2>(self.0)) }
    }
}

/// Four 16×16 boards.
#[derive(Clone, Copy)]
pub struct FourSmall(__m512i);

impl FourSmall {
    methods! {
        fn byte_counts(self) -> __m512i {
            let table = _mm512_broadcast_i32x4(transmute::<[u8; 16], __m128i>(NIBBLE_COUNTS));
            let low = _mm512_and_si512(self.0, _mm512_set1_epi8(15));
            let high = _mm512_and_si512(_mm512_srli_epi16::<4>(self.0), _mm512_set1_epi8(15));
            _mm512_add_epi8(_mm512_shuffle_epi8(table, low), _mm512_shuffle_epi8(table, high))
        }
    }
}

impl Vector<S16> for FourSmall {
    const BOARDS: usize = 4;

    methods! {
        fn splat(plane: &[u64; 2]) -> Self { Self(_mm512_broadcast_i32x4(OneSmall::splat(plane).0)) }
        fn repeat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn singles(indices: u64) -> Self {
            let places = _mm512_setr_epi64(0, 0, 16, 16, 32, 32, 48, 48);
            let each = _mm512_and_si512(_mm512_srlv_epi64(_mm512_set1_epi64(indices as i64), places), _mm512_set1_epi64(127));
            let shifts = _mm512_xor_si512(each, _mm512_setr_epi64(0, 64, 0, 64, 0, 64, 0, 64));
            Self(_mm512_sllv_epi64(_mm512_set1_epi64(1), shifts))
        }
        fn counts(self, other: Self) -> [i32; 4] {
            let words = _mm512_sad_epu8(_mm512_add_epi8(self.byte_counts(), other.byte_counts()), _mm512_setzero_si512());
            let boards = _mm512_add_epi64(words, _mm512_bsrli_epi128::<8>(words));
            let packed = _mm512_permutexvar_epi32(_mm512_set4_epi32(12, 8, 4, 0), boards);
            transmute::<__m128i, [i32; 4]>(_mm512_castsi512_si128(packed))
        }
        fn is_empty(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) == 0 }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn right(self) -> Self { Self(_mm512_add_epi16(self.0, self.0)) }
        fn left(self) -> Self { Self(_mm512_srli_epi16::<1>(self.0)) }
        fn lane_down(self) -> Self { Self(_mm512_bslli_epi128::<2>(self.0)) }
        fn lane_up(self) -> Self { Self(_mm512_bsrli_epi128::<2>(self.0)) }
        fn last(self) -> Self { Self(_mm512_shuffle_i64x2::<0xff>(self.0, self.0)) }
        fn with_last(self, other: Self) -> Self { Self(_mm512_mask_blend_epi64(0xc0, self.0, other.0)) }
    }
}

/// One 32×32 board in two AVX2 registers: the even lanes in the first and the odd ones in the
/// second, so that a shift by a lane moves only one of them.
#[derive(Clone, Copy)]
pub struct SplitMedium(__m256i, __m256i);

impl Vector<S32> for SplitMedium {
    const BOARDS: usize = 1;

    #[inline(always)]
    fn counts(self, other: Self) -> [i32; 4] {
        [self.count() + other.count(), 0, 0, 0]
    }

    methods! {
        fn splat(plane: &[u64; 8]) -> Self {
            let [low, high] = transmute::<[u64; 8], [__m256i; 2]>(*plane);
            let order = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
            let (low, high) = (_mm256_permutevar8x32_epi32(low, order), _mm256_permutevar8x32_epi32(high, order));
            Self(_mm256_permute2x128_si256::<0x20>(low, high), _mm256_permute2x128_si256::<0x31>(low, high))
        }
        fn repeat(word: u64) -> Self { Self(_mm256_set1_epi32(word as i32), _mm256_set1_epi32((word >> 32) as i32)) }
        fn singles(indices: u64) -> Self {
            let even = _mm256_sub_epi32(_mm256_set1_epi32((indices as u16).into()), _mm256_setr_epi32(0, 64, 128, 192, 256, 320, 384, 448));
            let (odd, one) = (_mm256_sub_epi32(even, _mm256_set1_epi32(32)), _mm256_set1_epi32(1));
            Self(_mm256_sllv_epi32(one, even), _mm256_sllv_epi32(one, odd))
        }
        fn is_empty(self) -> bool { TwoSmall(_mm256_or_si256(self.0, self.1)).is_empty() }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0), _mm256_and_si256(self.1, other.1)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0), _mm256_or_si256(self.1, other.1)) }
        fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0), _mm256_andnot_si256(other.1, self.1)) }
        fn right(self) -> Self { Self(_mm256_add_epi32(self.0, self.0), _mm256_add_epi32(self.1, self.1)) }
        fn left(self) -> Self { Self(_mm256_srli_epi32::<1>(self.0), _mm256_srli_epi32::<1>(self.1)) }
        fn lane_down(self) -> Self {
            Self(_mm256_alignr_epi8::<12>(self.1, _mm256_permute2x128_si256::<0x08>(self.1, self.1)), self.0)
        }
        fn lane_up(self) -> Self {
            Self(self.1, _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x81>(self.0, self.0), self.0))
        }
    }
}

impl Plane<S32> for SplitMedium {
    methods! {
        fn words(self) -> [u64; 8] {
            let (low, high) = (_mm256_unpacklo_epi32(self.0, self.1), _mm256_unpackhi_epi32(self.0, self.1));
            let halves = [_mm256_permute2x128_si256::<0x20>(low, high), _mm256_permute2x128_si256::<0x31>(low, high)];
            transmute::<[__m256i; 2], [u64; 8]>(halves)
        }
    }
}

/// One 32×32 board in one AVX-512 register.
#[derive(Clone, Copy)]
pub struct OneMedium(__m512i);

impl Vector<S32> for OneMedium {
    const BOARDS: usize = 1;

    #[inline(always)]
    fn counts(self, other: Self) -> [i32; 4] {
        [FourSmall(self.0).counts(FourSmall(other.0)).iter().sum(), 0, 0, 0]
    }

    methods! {
        fn splat(plane: &[u64; 8]) -> Self { Self(transmute::<[u64; 8], __m512i>(*plane)) }
        fn repeat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn singles(indices: u64) -> Self {
            let shifts = _mm512_sub_epi64(_mm512_set1_epi64((indices as u16).into()), _mm512_setr_epi64(0, 64, 128, 192, 256, 320, 384, 448));
            Self(_mm512_sllv_epi64(_mm512_set1_epi64(1), shifts))
        }
        fn is_empty(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) == 0 }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn right(self) -> Self { Self(_mm512_add_epi32(self.0, self.0)) }
        fn left(self) -> Self { Self(_mm512_srli_epi32::<1>(self.0)) }
        fn lane_down(self) -> Self { Self(_mm512_alignr_epi32::<15>(self.0, _mm512_setzero_si512())) }
        fn lane_up(self) -> Self { Self(_mm512_alignr_epi32::<1>(_mm512_setzero_si512(), self.0)) }
    }
}

impl Plane<S32> for OneMedium {
    methods! {
        fn words(self) -> [u64; 8] { transmute::<__m512i, [u64; 8]>(self.0) }
        fn count(self) -> i32 {
            _mm512_reduce_add_epi64(_mm512_sad_epu8(FourSmall(self.0).byte_counts(), _mm512_setzero_si512())) as i32
        }
    }
}

/// One 64×64 board in eight AVX2 registers. Register k holds lanes k, k + 8, k + 16 and k + 24, so
/// that a shift by a lane moves only one of them.
#[derive(Clone, Copy)]
pub struct SplitLarge([__m256i; 8]);

/// A [`SplitLarge`] with `$register` for each `$k`. A closure would be compiled without AVX2.
macro_rules! registers {
    ($k:ident => $register:expr) => {
        registers!($k => $register; 0 1 2 3 4 5 6 7)
    };
    ($k:ident => $register:expr; $($each:literal)*) => {
        SplitLarge([$({
            let $k: usize = $each;
            $register
        }),*])
    };
}

impl SplitLarge {
    methods! {
        fn transposed(rows: [__m256i; 4]) -> [__m256i; 4] {
            let (even, odd) = (_mm256_unpacklo_epi64(rows[0], rows[1]), _mm256_unpackhi_epi64(rows[0], rows[1]));
            let (later_even, later_odd) = (_mm256_unpacklo_epi64(rows[2], rows[3]), _mm256_unpackhi_epi64(rows[2], rows[3]));
            [
                _mm256_permute2x128_si256::<0x20>(even, later_even),
                _mm256_permute2x128_si256::<0x20>(odd, later_odd),
                _mm256_permute2x128_si256::<0x31>(even, later_even),
                _mm256_permute2x128_si256::<0x31>(odd, later_odd),
            ]
        }
    }
}

impl Vector<S64> for SplitLarge {
    const BOARDS: usize = 1;
    const IN_BANDS: bool = true;

    #[inline(always)]
    fn counts(self, other: Self) -> [i32; 4] {
        [self.count() + other.count(), 0, 0, 0]
    }

    methods! {
        fn splat(plane: &[u64; 32]) -> Self {
            let [a, b, c, d, e, f, g, h] = transmute::<[u64; 32], [__m256i; 8]>(*plane);
            transmute::<[[__m256i; 4]; 2], Self>([Self::transposed([a, c, e, g]), Self::transposed([b, d, f, h])])
        }
        fn repeat(word: u64) -> Self { Self([_mm256_set1_epi64x(word as i64); 8]) }
        fn singles(indices: u64) -> Self {
            let shifts = _mm256_sub_epi64(_mm256_set1_epi64x((indices as u16).into()), _mm256_setr_epi64x(0, 512, 1024, 1536));
            registers!(k => _mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_sub_epi64(shifts, _mm256_set1_epi64x(64 * k as i64))))
        }
        fn is_empty(self) -> bool {
            let [a, b, c, d, e, f, g, h] = self.0;
            let halves = (_mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d)), _mm256_or_si256(_mm256_or_si256(e, f), _mm256_or_si256(g, h)));
            SplitMedium(halves.0, halves.1).is_empty()
        }
        fn and(self, other: Self) -> Self { registers!(k => _mm256_and_si256(self.0[k], other.0[k])) }
        fn or(self, other: Self) -> Self { registers!(k => _mm256_or_si256(self.0[k], other.0[k])) }
        fn without(self, other: Self) -> Self { registers!(k => _mm256_andnot_si256(other.0[k], self.0[k])) }
        fn right(self) -> Self { registers!(k => _mm256_add_epi64(self.0[k], self.0[k])) }
        fn left(self) -> Self { registers!(k => _mm256_srli_epi64::<1>(self.0[k])) }
        fn lane_down(self) -> Self {
            let [a, b, c, d, e, f, g, h] = self.0;
            Self([_mm256_alignr_epi8::<8>(h, _mm256_permute2x128_si256::<0x08>(h, h)), a, b, c, d, e, f, g])
        }
        fn lane_up(self) -> Self {
            let [a, b, c, d, e, f, g, h] = self.0;
            Self([b, c, d, e, f, g, h, _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x81>(a, a), a)])
        }
    }
}

impl Plane<S64> for SplitLarge {
    methods! {
        fn words(self) -> [u64; 32] {
            let [low, high] = transmute::<Self, [[__m256i; 4]; 2]>(self);
            let ([a, c, e, g], [b, d, f, h]) = (Self::transposed(low), Self::transposed(high));
            transmute::<[__m256i; 8], [u64; 32]>([a, b, c, d, e, f, g, h])
        }
        fn count(self) -> i32 {
            let mut bytes = _mm256_setzero_si256();
            for register in self.0 {
                bytes = _mm256_add_epi8(bytes, TwoSmall(register).byte_counts());
            }
            let [a, b, c, d] = transmute::<__m256i, [i64; 4]>(_mm256_sad_epu8(bytes, _mm256_setzero_si256()));
            (a + b + c + d) as i32
        }
    }
}

/// For the sizes from 64.
impl<S: Size> Band<S> for __m256i {
    methods! {
        fn empty() -> Self { _mm256_setzero_si256() }
        fn is_empty(self) -> bool { _mm256_testz_si256(self, self) != 0 }
        fn and(self, other: Self) -> Self { _mm256_and_si256(self, other) }
        fn or(self, other: Self) -> Self { _mm256_or_si256(self, other) }
        fn without(self, other: Self) -> Self { _mm256_andnot_si256(other, self) }
        fn right(self) -> Self { if S::SIDE == 64 { _mm256_add_epi32(self, self) } else { _mm256_add_epi64(self, self) } }
        fn left(self) -> Self { if S::SIDE == 64 { _mm256_srli_epi32::<1>(self) } else { _mm256_srli_epi64::<1>(self) } }
        fn lane_down(self, above: Self) -> Self {
            let before = _mm256_permute2x128_si256::<0x21>(above, self);
            if S::SIDE == 64 { _mm256_alignr_epi8::<12>(self, before) } else { _mm256_alignr_epi8::<8>(self, before) }
        }
        fn lane_up(self, below: Self) -> Self {
            let after = _mm256_permute2x128_si256::<0x21>(self, below);
            if S::SIDE == 64 { _mm256_alignr_epi8::<4>(after, self) } else { _mm256_alignr_epi8::<8>(after, self) }
        }
    }
}

/// For the sizes from 32. It needs only SSE2, which every x86-64 has.
impl<S: Size> Band<S> for __m128i {
    methods! {
        fn empty() -> Self { _mm_setzero_si128() }
        fn is_empty(self) -> bool { _mm_movemask_epi8(_mm_cmpeq_epi8(self, _mm_setzero_si128())) == 0xffff }
        fn and(self, other: Self) -> Self { _mm_and_si128(self, other) }
        fn or(self, other: Self) -> Self { _mm_or_si128(self, other) }
        fn without(self, other: Self) -> Self { _mm_andnot_si128(other, self) }
        fn right(self) -> Self {
            match S::SIDE {
                32 => _mm_add_epi16(self, self),
                64 => _mm_add_epi32(self, self),
                _ => _mm_add_epi64(self, self),
            }
        }
        fn left(self) -> Self {
            match S::SIDE {
                32 => _mm_srli_epi16::<1>(self),
                64 => _mm_srli_epi32::<1>(self),
                _ => _mm_srli_epi64::<1>(self),
            }
        }
        fn lane_down(self, above: Self) -> Self {
            match S::SIDE {
                32 => _mm_or_si128(_mm_bslli_si128::<2>(self), _mm_bsrli_si128::<14>(above)),
                64 => _mm_or_si128(_mm_bslli_si128::<4>(self), _mm_bsrli_si128::<12>(above)),
                _ => _mm_or_si128(_mm_bslli_si128::<8>(self), _mm_bsrli_si128::<8>(above)),
            }
        }
        fn lane_up(self, below: Self) -> Self {
            match S::SIDE {
                32 => _mm_or_si128(_mm_bsrli_si128::<2>(self), _mm_bslli_si128::<14>(below)),
                64 => _mm_or_si128(_mm_bsrli_si128::<4>(self), _mm_bslli_si128::<12>(below)),
                _ => _mm_or_si128(_mm_bsrli_si128::<8>(self), _mm_bslli_si128::<8>(below)),
            }
        }
    }
}

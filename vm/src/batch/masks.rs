//! Between a set of lanes, which has a bit for each, and the masks of vectors.
//!
//! AVX-512 has one form for both. AVX2 has not, and there are shorter ways for it than the portable ones.

use fearless_simd::prelude::*;
use fearless_simd::{i64x8, mask64x8, u16x32, u64x8};

use super::GROUP;
use super::registers::WIDTH;

#[inline(always)]
fn is_avx2<S: Simd>() -> bool {
    <S::u64s as SimdBase<S>>::LEN == 4
}

/// The lanes of two groups.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn to_bits<S: Simd>(simd: S, [[a, b], [c, d]]: [[mask64x8<S>; GROUP / WIDTH]; 2]) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2().filter(|_| is_avx2::<S>()) {
        return pack(avx2, [a.into(), b.into(), c.into(), d.into()]);
    }
    (a.to_bitmask() | b.to_bitmask() << WIDTH | c.to_bitmask() << (2 * WIDTH) | d.to_bitmask() << (3 * WIDTH)) as u32
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pack(_avx2: Avx2, masks: [[i64; WIDTH]; 4]) -> u32 {
        use std::arch::x86_64::*;

        let [a, b, c, d, e, f, g, h]: [__m256i; 8] = bytemuck::cast(masks);
        let words = |a, b, c, d| _mm256_packs_epi32(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
        let bytes = _mm256_packs_epi16(words(a, b, c, d), words(e, f, g, h));
        // Packing keeps to each half of a register, so the first half has the first two lanes of all eight.
        let quarters = _mm256_permute4x64_epi64::<0b11_01_10_00>(bytes);
        let order = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
        _mm256_movemask_epi8(_mm256_shuffle_epi8(quarters, _mm256_set_m128i(order, order))) as u32
    }
);

/// The mask of one of a group's vectors.
#[inline(always)]
pub(super) fn from_bits<S: Simd>(simd: S, group: u16, index: usize) -> mask64x8<S> {
    if !is_avx2::<S>() {
        return mask64x8::from_bitmask(simd, (group >> (index * WIDTH)).into());
    }
    // Each lane's bit becomes its sign. Choosing between floats by that would compile to masked stores, which AMD's are slow at.
    let shifts = u64x8::from_fn(simd, |lane| (GROUP - 1 - index * WIDTH - lane) as u64);
    (u16x32::splat(simd, group).bitcast::<u64x8<S>>() << shifts).bitcast::<i64x8<S>>().simd_lt(0)
}

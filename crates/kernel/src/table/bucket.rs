//! A bucket: the first words of eight keys in one cache line, then the other words of those keys.

use std::hint::select_unpredictable;

pub(super) const SLOTS: usize = 8;

#[inline(always)]
pub(super) fn put(bucket: &mut [u64], slot: usize, key: &[u64]) {
    bucket[slot] = key[0] | 1;
    bucket[SLOTS + slot * (key.len() - 1)..][..key.len() - 1].copy_from_slice(&key[1..]);
}

/// Whether the key was new, and whether it is in this bucket now.
#[inline(always)]
pub(super) fn place(
    bucket: &mut [u64],
    key: &[u64],
    matches: impl Fn(&[u64; SLOTS], u64) -> u32,
) -> (bool, bool) {
    let heads = bucket.first_chunk().expect("a bucket starts with its first words");
    let (mut same, empty) = (matches(heads, key[0] | 1), matches(heads, 0));
    let slot = (same | empty).trailing_zeros() as usize % SLOTS;
    let is_placed = same | empty != 0;
    if key.len() == 1 {
        bucket[slot] = select_unpredictable(is_placed, key[0] | 1, bucket[0]);
        return ((same == 0) & is_placed, is_placed);
    }
    if key.len() == 2 {
        same &=
            matches(bucket[SLOTS..].first_chunk().expect("a second word for each slot"), key[1]);
        let (slot, is_placed) =
            ((same | empty).trailing_zeros() as usize % SLOTS, same | empty != 0);
        bucket[slot] = select_unpredictable(is_placed, key[0] | 1, bucket[0]);
        bucket[SLOTS + slot] = select_unpredictable(is_placed, key[1], bucket[SLOTS]);
        return ((same == 0) & is_placed, is_placed);
    }
    while same != 0 {
        let rest = &bucket[SLOTS + same.trailing_zeros() as usize * (key.len() - 1)..];
        if rest[..key.len() - 1] == key[1..] {
            return (false, true);
        }
        same &= same - 1;
    }
    if empty != 0 {
        put(bucket, empty.trailing_zeros() as usize, key);
    }
    (empty != 0, empty != 0)
}

/// A bit for each of `heads` that equals `head`.
#[inline(always)]
pub(super) fn matches_portable(heads: &[u64; SLOTS], head: u64) -> u32 {
    heads.iter().rev().fold(0, |bits, &other| bits * 2 + u32::from(other == head))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn matches_avx2(heads: &[u64; SLOTS], head: u64) -> u32 {
    use std::arch::x86_64::{
        __m256i, _mm256_castsi256_pd, _mm256_cmpeq_epi64, _mm256_movemask_pd, _mm256_set1_epi64x,
    };
    let [low, high]: [__m256i; 2] = bytemuck::cast(*heads);
    let bits = |half| {
        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(
            half,
            _mm256_set1_epi64x(head as i64),
        )))
    };
    (bits(low) | bits(high) << 4) as u32
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
#[inline]
pub(super) fn matches_avx512(heads: &[u64; SLOTS], head: u64) -> u32 {
    use std::arch::x86_64::{_mm512_cmpeq_epi64_mask, _mm512_loadu_si512, _mm512_set1_epi64};
    // SAFETY: `heads` is 64 bytes, and this load needs no alignment.
    let all = unsafe { _mm512_loadu_si512(heads.as_ptr().cast()) };
    _mm512_cmpeq_epi64_mask(all, _mm512_set1_epi64(head as i64)).into()
}

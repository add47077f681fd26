//! Finds a character in 64 bytes of text at once.

#![allow(unsafe_code)]

/// A bit for each byte that equals `wanted`. Bit 0 is the lowest byte of the first word.
#[inline(always)]
pub fn bytes_equal(words: &[u64; 8], wanted: u8) -> u64 {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m128i, _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set1_epi8};
        let quarters: [__m128i; 4] = bytemuck::cast(*words);
        // SAFETY: these need only SSE2, which every x86-64 processor has.
        let bits = |quarter| unsafe {
            _mm_movemask_epi8(_mm_cmpeq_epi8(quarter, _mm_set1_epi8(wanted as i8)))
        };
        quarters.iter().rev().fold(0, |all, &quarter| all << 16 | bits(quarter) as u64)
    }
    #[cfg(not(target_arch = "x86_64"))]
    portable(words, wanted)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn portable(words: &[u64; 8], wanted: u8) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let bits = |word: u64| {
        let difference = word ^ (ONES * u64::from(wanted));
        // Adding 127 to the low seven bits of a byte carries into its top bit unless they are zero.
        let zero_tops = !(((difference & (ONES * 127)) + ONES * 127) | difference) & (ONES * 128);
        (zero_tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    words.iter().rev().fold(0, |all, &word| all << 8 | bits(word))
}

#[test]
fn both_ways_find_exactly_the_equal_bytes() {
    let bytes: [u8; 64] =
        std::array::from_fn(|at| [0, 1, 35, 36, 127, 128, 163, 255][at * at % 11 % 8]);
    let words = std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]));
    for wanted in 0..=255 {
        let expected =
            bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == wanted));
        assert_eq!((bytes_equal(&words, wanted), portable(&words, wanted)), (expected, expected));
    }
}

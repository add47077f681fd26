//! Rearranges the bits of a word in any way.

#![allow(unsafe_code)]

use tiltwise_core::runtime::Kernel;

/// For each bit of the result, the bit that it is picked from.
pub struct Picks {
    sources: [u8; 32],
    /// The result has only so many bits.
    count: usize,
}

impl Picks {
    /// There are at most 32 sources, each below 32.
    pub fn new(all: impl IntoIterator<Item = u8>) -> Self {
        let mut picks = Picks { sources: [u8::MAX; 32], count: 0 };
        for source in all {
            picks.sources[picks.count] = source;
            picks.count += 1;
        }
        picks
    }
}

#[derive(Clone, Copy)]
pub struct Picker {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    has_avx2: bool,
}

impl Picker {
    pub fn for_kernel(kernel: Kernel) -> Self {
        Picker { has_avx2: kernel != Kernel::Portable && Kernel::Avx2.is_available() }
    }

    #[inline(always)]
    pub fn pick(self, word: u32, picks: &Picks) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            use std::arch::x86_64::*;
            let sources: __m256i = bytemuck::cast(picks.sources);
            // SAFETY: `for_kernel` has found AVX2.
            return unsafe {
                // Each byte gets the byte of the word that holds its bit, and a mask for that bit. A
                // source with its top bit set gets an empty mask.
                let places = _mm256_and_si256(_mm256_srli_epi16::<3>(sources), _mm256_set1_epi8(3));
                let bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(word as i32), places);
                let powers = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
                let bits = _mm256_and_si256(bytes, _mm256_shuffle_epi8(powers, sources));
                !_mm256_movemask_epi8(_mm256_cmpeq_epi8(bits, _mm256_setzero_si256())) as u32
            };
        }
        picks.sources[..picks.count]
            .iter()
            .rev()
            .fold(0, |all, &source| 2 * all + (word.wrapping_shr(source.into()) & 1))
    }
}

#[test]
fn every_kernel_picks_the_bits_that_are_named() {
    for picker in Kernel::available().map(Picker::for_kernel) {
        for word in [0, 1, 0x8000_0000, 0xDEAD_BEEF, u32::MAX] {
            assert_eq!(picker.pick(word, &Picks::new((0..32).rev())), word.reverse_bits());
            assert_eq!(picker.pick(word, &Picks::new(7..20)), word >> 7 & 0x1FFF);
            assert_eq!(picker.pick(word, &Picks::new([])), 0);
        }
    }
}

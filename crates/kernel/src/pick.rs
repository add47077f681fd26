//! Rearranges the bits of a word in any way.

#![allow(unsafe_code)]

use tiltwise_core::runtime::Kernel;

/// For each bit of the result, the bit that it is picked from.
pub struct Picks {
    sources: [u8; 32],
    /// The result has only so many bits.
    count: usize,
    /// Whether the bits stay together in twos, so that they can be picked that way.
    are_pairs: bool,
}

impl Picks {
    /// There are at most 32 sources, each below 32.
    pub fn new(all: impl IntoIterator<Item = u8>) -> Self {
        let mut picks = Picks { sources: [u8::MAX; 32], count: 0, are_pairs: false };
        for source in all {
            picks.sources[picks.count] = source;
            picks.count += 1;
        }
        picks.are_pairs =
            picks.sources[..picks.count].chunks(2).all(|it| it.get(1) == Some(&(it[0] + 1)));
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
        Picker { has_avx2: kernel.has_avx2() }
    }

    /// Picks from each of many words, in place.
    #[inline(always)]
    pub fn pick_all(self, words: &mut [u32], picks: &Picks) {
        const LANES: usize = 16;
        let (whole, rest) = words.as_chunks_mut::<LANES>();
        // A closure would not be inlined, and so not be compiled for the kernel.
        for word in rest {
            *word = self.pick(*word, picks);
        }
        let width = 1 + usize::from(picks.are_pairs);
        for words in whole {
            let mut all = [0; LANES];
            for (at, &source) in picks.sources[..picks.count].iter().enumerate().step_by(width) {
                for lane in 0..LANES {
                    all[lane] |= (words[lane].wrapping_shr(source.into()) & ((1 << width) - 1))
                        .wrapping_shl(at as u32);
                }
                crate::lanes::keep_loop();
            }
            *words = all;
        }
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
        // Whole bytes have a fixed length, so the compiler unrolls them. An unused source picks a zero.
        let (word, bytes) =
            (u64::from(word), &picks.sources.as_chunks::<8>().0[..picks.count.div_ceil(8)]);
        let byte = |sources: &[u8; 8], width: usize| {
            let field =
                |at: usize| (word.wrapping_shr(sources[at].into()) & ((1 << width) - 1)) << at;
            (0..8).step_by(width).map(field).fold(0, |all, field| all | field) as u32
        };
        match picks.are_pairs {
            true => bytes.iter().rev().fold(0, |all, sources| all << 8 | byte(sources, 2)),
            false => bytes.iter().rev().fold(0, |all, sources| all << 8 | byte(sources, 1)),
        }
    }
}

#[test]
fn every_kernel_picks_the_bits_that_are_named() {
    for picker in Kernel::available().map(Picker::for_kernel) {
        for word in [0, 1, 0x8000_0000, 0xDEAD_BEEF, u32::MAX] {
            assert_eq!(picker.pick(word, &Picks::new((0..32).rev())), word.reverse_bits());
            assert_eq!(picker.pick(word, &Picks::new(7..20)), word >> 7 & 0x1FFF);
            assert_eq!(picker.pick(word, &Picks::new([30, 31, 0, 1])), word.rotate_left(2) & 15);
            assert_eq!(picker.pick(word, &Picks::new([])), 0);
            for picks in [Picks::new((3..32).rev()), Picks::new([30, 31, 0, 1])] {
                let mut words = [word; 19];
                picker.pick_all(&mut words, &picks);
                assert_eq!(words, [picker.pick(word, &picks); 19]);
            }
        }
    }
}

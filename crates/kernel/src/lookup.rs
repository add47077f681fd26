//! Sixteen look-ups in one table. Compilers will not use the gather instruction for this by themselves.

#![allow(unsafe_code)]

use super::lanes::Lanes;
use tiltwise_core::runtime::Kernel;

#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    has_avx2: bool,
}

impl Lookup {
    pub(crate) fn for_kernel(kernel: Kernel) -> Self {
        Lookup { has_avx2: kernel.has_avx2() }
    }

    /// An index past the end gives the last entry.
    #[inline(always)]
    pub(crate) fn of(self, table: &[u32], indices: Lanes<u32>) -> Lanes<u32> {
        assert!((1..1 << 31).contains(&table.len()));
        let last = table.len() as u32 - 1;
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            use std::arch::x86_64::{
                __m256i, _mm256_i32gather_epi32, _mm256_min_epu32, _mm256_set1_epi32,
            };
            let [low, high]: [__m256i; 2] = bytemuck::cast(indices.0);
            // SAFETY: `for_kernel` has found AVX2. Each index is clamped to `last`, which is in the
            // table and not negative as an `i32`.
            return Lanes(bytemuck::cast(unsafe {
                let (table, last) = (table.as_ptr().cast(), _mm256_set1_epi32(last as i32));
                [
                    _mm256_i32gather_epi32::<4>(table, _mm256_min_epu32(low, last)),
                    _mm256_i32gather_epi32::<4>(table, _mm256_min_epu32(high, last)),
                ]
            }));
        }
        indices.map(|index| table[index.min(last) as usize])
    }
}

//! Looking up sixteen bytes at once.

#![allow(unsafe_code)]

use tiltwise_core::runtime::Kernel;

pub trait Shuffle: Copy {
    /// The byte of `table` at each index below 16, and 0 for each from 128. No other may occur.
    fn shuffle(self, table: [u8; 16], indices: [u8; 16]) -> [u8; 16];

    /// Runs `work` compiled for this way of shuffling, as [`Kernel::dispatch`] does.
    fn dispatch<T>(self, work: impl FnOnce() -> T) -> T;
}

#[derive(Clone, Copy)]
pub struct PortableShuffle;

impl Shuffle for PortableShuffle {
    #[inline(always)]
    fn shuffle(self, table: [u8; 16], mut indices: [u8; 16]) -> [u8; 16] {
        for index in &mut indices {
            *index = if *index < 128 { table[usize::from(*index & 15)] } else { 0 };
        }
        indices
    }

    #[inline(always)]
    fn dispatch<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct VectorShuffle(());

impl VectorShuffle {
    pub fn new(kernel: Kernel) -> Option<Self> {
        kernel.has_avx2().then_some(VectorShuffle(()))
    }
}

impl Shuffle for VectorShuffle {
    #[inline(always)]
    fn shuffle(self, table: [u8; 16], indices: [u8; 16]) -> [u8; 16] {
        #[cfg(target_arch = "x86_64")]
        {
            use bytemuck::cast;
            // SAFETY: `self` exists only where the processor has AVX2, which includes SSSE3.
            cast(unsafe { std::arch::x86_64::_mm_shuffle_epi8(cast(table), cast(indices)) })
        }
        #[cfg(not(target_arch = "x86_64"))]
        PortableShuffle.shuffle(table, indices)
    }

    #[inline(always)]
    fn dispatch<T>(self, work: impl FnOnce() -> T) -> T {
        Kernel::Avx2.dispatch(work)
    }
}

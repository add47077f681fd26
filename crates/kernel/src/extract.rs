//! The `pext` and `pdep` instructions, where the processor has them and they are fast.

#![allow(unsafe_code)]

use tiltwise_core::runtime::Kernel;

/// Holding one proves that the processor has BMI2.
#[derive(Clone, Copy)]
pub(crate) struct Extractor(Proof);

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
struct Proof;

#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Copy)]
enum Proof {}

#[cfg(target_arch = "x86_64")]
impl Extractor {
    pub(crate) fn for_kernel(kernel: Kernel) -> Option<Self> {
        static IS_FAST: std::sync::LazyLock<bool> = std::sync::LazyLock::new(is_fast);
        (kernel.has_avx2() && *IS_FAST).then_some(Extractor(Proof))
    }

    /// The bits under `mask`, side by side.
    #[inline(always)]
    pub(crate) fn gather(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `for_kernel` has found BMI2, which the AVX2 kernel includes.
        unsafe { std::arch::x86_64::_pext_u64(bits, mask) }
    }

    /// The inverse of [`Extractor::gather`]. Bits for which `mask` has no place are dropped.
    #[inline(always)]
    pub(crate) fn scatter(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: as in `gather`.
        unsafe { std::arch::x86_64::_pdep_u64(bits, mask) }
    }
}

/// Before Zen 3, which is family 25, AMD's designs take some cycles for each bit of the mask.
#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe)]
fn is_fast() -> bool {
    // SAFETY: every x86-64 processor has `cpuid` and these two leaves. Newer Rust knows that.
    let [vendor, model] = [0, 1].map(|leaf| unsafe { std::arch::x86_64::__cpuid(leaf) });
    let family = (model.eax >> 8 & 15) + (model.eax >> 20 & 255);
    vendor.ebx.to_le_bytes() == *b"Genu" || family >= 25
}

#[cfg(not(target_arch = "x86_64"))]
impl Extractor {
    pub(crate) fn for_kernel(_: Kernel) -> Option<Self> {
        None
    }

    pub(crate) fn gather(self, _: u64, _: u64) -> u64 {
        match self.0 {}
    }

    pub(crate) fn scatter(self, _: u64, _: u64) -> u64 {
        match self.0 {}
    }
}

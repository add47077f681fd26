//! The choice of vector code at run time.

#![allow(unsafe_code)]

/// A kind of vector code. Every kernel gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// Runs on any processor.
    Portable,
    /// Needs an x86-64 processor with AVX2 and BMI2.
    Avx2,
    /// Needs AVX-512 F, BW, DQ and VL as well.
    Avx512,
}

impl Kernel {
    /// Whether this processor can run the kernel.
    #[inline]
    pub fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 =
                || has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt");
            let avx512 =
                || has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            match self {
                Kernel::Portable => true,
                Kernel::Avx2 => avx2(),
                Kernel::Avx512 => avx2() && avx512() && has!("fma") && has!("f16c"),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            self == Kernel::Portable
        }
    }

    /// Whether work under this kernel may use the instructions of [`Kernel::Avx2`].
    #[doc(hidden)]
    pub fn has_avx2(self) -> bool {
        self != Kernel::Portable && Kernel::Avx2.is_available()
    }

    /// The kernels that this processor can run, the slowest first.
    #[doc(hidden)]
    pub fn available() -> impl Iterator<Item = Kernel> {
        let all = [Kernel::Portable, Kernel::Avx2, Kernel::Avx512];
        all.into_iter().filter(|kernel| kernel.is_available())
    }

    #[doc(hidden)]
    pub fn best() -> Kernel {
        Kernel::available().last().unwrap_or(Kernel::Portable)
    }

    /// Runs `work` compiled for this kernel, so that its plain loops use the kernel's vectors. That
    /// reaches only inlined code: mark the closure, and all hot code under it, `#[inline(always)]`.
    #[inline(always)]
    #[doc(hidden)]
    pub fn dispatch<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            // SAFETY: `is_available` has checked every feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 if self.is_available() => unsafe { with_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 if self.is_available() => unsafe { with_avx2(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Starts to load `items[index]` into the cache. An index past the end is harmless.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_address(items.as_ptr().wrapping_add(index));
}

#[inline(always)]
pub fn prefetch_address<T>(address: *const T) {
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 processor has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    // SAFETY: a prefetch is a hint that never faults, and every AArch64 processor has it.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

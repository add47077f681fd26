//! Sixteen numbers that are worked on as one, each from a different position.
//!
//! The loops here have a fixed length and no branches, so under [`Kernel::dispatch`] the compiler
//! turns each into a few vector instructions. One source thus serves every kernel.
//!
//! [`Kernel::dispatch`]: tiltwise_core::runtime::Kernel::dispatch

use std::ops::{Add, BitAnd, BitOr, BitOrAssign, BitXor, Not, Shl, Shr, Sub};

use super::successors::Mark;

pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Lanes<T>(pub(crate) [T; LANES]);

impl<T: Copy + Default> Lanes<T> {
    #[inline(always)]
    pub(crate) fn splat(value: T) -> Self {
        Lanes([value; LANES])
    }

    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self::splat(T::default())
    }

    #[inline(always)]
    pub(crate) fn map<U: Copy + Default>(self, change: impl Fn(T) -> U) -> Lanes<U> {
        let mut result = Lanes::zero();
        for lane in 0..LANES {
            result.0[lane] = change(self.0[lane]);
        }
        result
    }

    /// The same numbers, by way of memory. The vectoriser starts from stores, and where there is none
    /// it may take the lanes apart.
    #[inline(always)]
    pub(crate) fn stored(self) -> Self {
        std::hint::black_box(self)
    }

    #[inline(always)]
    pub(crate) fn zip(mut self, other: Self, combine: impl Fn(T, T) -> T) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// Call it in a short loop whose body works on lanes. The compiler would otherwise put the turns of
/// that loop into vectors, and take the lanes apart for it.
#[inline(always)]
pub(crate) fn keep_loop() {
    std::hint::black_box(());
}

macro_rules! operator {
    ($number:ty, $name:ident, $method:ident, $combine:expr) => {
        impl $name for Lanes<$number> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $combine)
            }
        }

        impl $name<$number> for Lanes<$number> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $number) -> Self {
                self.zip(Self::splat(other), $combine)
            }
        }
    };
}

macro_rules! arithmetic {
    ($($number:ty),*) => {$(
        operator!($number, BitAnd, bitand, |a, b| a & b);
        operator!($number, BitOr, bitor, |a, b| a | b);
        operator!($number, BitXor, bitxor, |a, b| a ^ b);
        operator!($number, Add, add, <$number>::wrapping_add);
        operator!($number, Sub, sub, <$number>::wrapping_sub);

        impl Shl<usize> for Lanes<$number> {
            type Output = Self;

            #[inline(always)]
            fn shl(self, bits: usize) -> Self {
                self.map(|value| value.wrapping_shl(bits as u32))
            }
        }

        impl Shr<usize> for Lanes<$number> {
            type Output = Self;

            #[inline(always)]
            fn shr(self, bits: usize) -> Self {
                self.map(|value| value.wrapping_shr(bits as u32))
            }
        }

        impl Not for Lanes<$number> {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self.map(|value| !value)
            }
        }

        impl BitOrAssign for Lanes<$number> {
            #[inline(always)]
            fn bitor_assign(&mut self, other: Self) {
                *self = *self | other;
            }
        }

        impl Lanes<$number> {
            /// The bits of `set` where `self` has a bit, and those of `clear` elsewhere.
            #[inline(always)]
            pub(crate) fn select(self, set: Self, clear: Self) -> Self {
                self & set | !self & clear
            }

            /// All ones in each lane that is not zero.
            #[inline(always)]
            pub(crate) fn nonzero(self) -> Self {
                self.map(|value| <$number>::from(value != 0).wrapping_neg())
            }

            #[inline(always)]
            pub(crate) fn union(self) -> $number {
                let mut all = 0;
                for lane in 0..LANES {
                    all |= self.0[lane];
                }
                all
            }

            #[inline(always)]
            pub(crate) fn any(self) -> bool {
                self.union() != 0
            }
        }
    )*};
}

arithmetic!(u32, u64);

impl Lanes<u32> {
    /// All ones where `self` is less. Both sides must be below 2^31: older vectors compare only signed.
    #[inline(always)]
    pub(crate) fn below(self, other: Self) -> Self {
        self.zip(other, |a, b| u32::from((a as i32) < (b as i32)).wrapping_neg())
    }

    #[inline(always)]
    pub(crate) fn equals(self, value: u32) -> Self {
        !(self ^ value).nonzero()
    }
}

impl Lanes<u64> {
    /// The number of the only bit of each lane. Few vectors can count zeros, but all can convert to a
    /// float, whose exponent tells the same.
    #[inline(always)]
    pub(crate) fn bit_number(self) -> Self {
        self.map(|bit| {
            let half = (bit as u32 | (bit >> 32) as u32) as i32 as f32;
            u64::from((half.to_bits() >> 23).wrapping_sub(127) % 32)
                | u64::from(bit >> 32 != 0) << 5
        })
    }
}

/// The bits that hold any number up to `largest`.
pub(crate) fn bits_for(largest: usize) -> usize {
    (usize::BITS - largest.leading_zeros()) as usize
}

/// A run of 1 to 64 bits in a key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) at: usize,
    pub(crate) bits: usize,
}

impl Field {
    #[inline(always)]
    pub(crate) fn read(self, words: &[Lanes<u64>]) -> Lanes<u64> {
        let (word, shift) = (self.at / 64, self.at % 64);
        let mut value = words[word] >> shift;
        if shift + self.bits > 64 {
            value |= words[word + 1] << (64 - shift);
        }
        value & (u64::MAX >> (64 - self.bits))
    }

    /// Flips the field's bits where `value` has one. That writes `value` into an empty field.
    #[inline(always)]
    pub(crate) fn flip(self, words: &mut [Lanes<u64>], value: Lanes<u64>) {
        let (word, shift) = (self.at / 64, self.at % 64);
        words[word] = words[word] ^ value << shift;
        if shift + self.bits > 64 {
            words[word + 1] = words[word + 1] ^ value >> (64 - shift);
        }
    }
}

/// Spreads up to [`LANES`] keys over the lanes, word by word. Spare lanes repeat the first key.
#[inline(always)]
pub(crate) fn load(keys: &[u64], words: &mut [Lanes<u64>]) {
    match (&mut *words, keys.len()) {
        ([only], LANES) => only.0.copy_from_slice(keys),
        ([low, high], length) if length == 2 * LANES => {
            for lane in 0..LANES {
                (low.0[lane], high.0[lane]) = (keys[2 * lane], keys[2 * lane + 1]);
            }
        }
        _ => load_any(keys, words),
    }
}

fn load_any(keys: &[u64], words: &mut [Lanes<u64>]) {
    let width = words.len();
    for (number, word) in words.iter_mut().enumerate() {
        for (lane, value) in word.0.iter_mut().enumerate() {
            *value = *keys.get(lane * width + number).unwrap_or(&keys[number]);
        }
    }
}

/// The inverse of [`load`].
#[inline(always)]
pub(crate) fn store(words: &[Lanes<u64>], keys: &mut [u64]) {
    match (words, keys.len()) {
        ([only], LANES) => keys.copy_from_slice(&only.0),
        ([low, high], length) if length == 2 * LANES => {
            for lane in 0..LANES {
                (keys[2 * lane], keys[2 * lane + 1]) = (low.0[lane], high.0[lane]);
            }
        }
        _ => store_any(words, keys),
    }
}

fn store_any(words: &[Lanes<u64>], keys: &mut [u64]) {
    for (lane, key) in keys.chunks_exact_mut(words.len()).enumerate() {
        for (value, word) in key.iter_mut().zip(words) {
            *value = word.0[lane];
        }
    }
}

/// Gathers the bits under a fixed mask into the low end of a word, and scatters them back.
///
/// A bit must move down by the number of gaps below it. Stage `s` moves by 2^s the bits whose
/// distance has that binary digit; distances never fall along the word, so no two bits collide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Squeeze {
    movers: [u64; 6],
}

impl Squeeze {
    pub(crate) fn new(mask: u64) -> Self {
        let mut movers = [0; 6];
        for (kept, bit) in (0..64).filter(|bit| mask >> bit & 1 == 1).enumerate() {
            let distance = bit - kept;
            for (stage, movers) in movers.iter_mut().enumerate() {
                *movers |= (distance as u64 >> stage & 1) << (bit - distance % (1 << stage));
            }
        }
        Squeeze { movers }
    }

    #[inline(always)]
    pub(crate) fn gather(&self, mut bits: Lanes<u64>) -> Lanes<u64> {
        for stage in 0..6 {
            let moving = bits & self.movers[stage];
            bits = bits ^ moving | moving >> (1 << stage);
        }
        bits
    }

    #[inline(always)]
    pub(crate) fn scatter(&self, mut bits: Lanes<u64>) -> Lanes<u64> {
        for stage in (0..6).rev() {
            let moving = bits & (self.movers[stage] >> (1 << stage));
            bits = bits ^ moving | moving << (1 << stage);
        }
        bits
    }
}

#[inline(always)]
pub(crate) fn store_marks(marks: Lanes<Mark>, out: &mut [Mark]) {
    match <&mut [Mark; LANES]>::try_from(&mut *out) {
        Ok(full) => *full = marks.0,
        Err(_) => out.copy_from_slice(&marks.0[..out.len()]),
    }
}

//! Arrays that grow without a second copy, and the index from keys to their numbers.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

use tiltwise_core::runtime::{Stop, prefetch};
use tiltwise_kernel::{Pages, UNTOUCHED_IS_FREE};

/// Below this size an array stays on the heap, where it costs no call to the system.
const SMALL_BYTES: usize = 1 << 20;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// The memory that a [`Growing`] of so many bytes takes.
pub(super) fn resident(bytes: usize) -> usize {
    if bytes > SMALL_BYTES { bytes.next_multiple_of(HUGE_PAGE_BYTES) } else { bytes }
}

/// A zeroed array. Once large, it reserves address space for its greatest length, where that is free.
pub(super) struct Growing<T> {
    small: Vec<T>,
    large: Option<Pages<T>>,
    length: usize,
    most: usize,
}

impl<T: Pod> Growing<T> {
    pub(super) fn new(most: usize) -> Self {
        Growing { small: Vec::new(), large: None, length: 0, most }
    }

    pub(super) fn zeroed(length: usize) -> Result<Self, Stop> {
        let mut array = Growing::new(length);
        array.set_length(length).map(|()| array)
    }

    /// Items that a shorter length has cut off must not have been written.
    pub(super) fn set_length(&mut self, length: usize) -> Result<(), Stop> {
        if UNTOUCHED_IS_FREE && self.large.is_none() && length * size_of::<T>() > SMALL_BYTES {
            // The system may refuse that much address space, though a smaller array would do.
            let halved = |&items: &usize| Some(items / 2).filter(|&half| half >= length);
            let mut sizes = std::iter::successors(Some(self.most.max(length)), halved);
            let mut pages =
                sizes.find_map(|items| Pages::zeroed(items).ok()).ok_or(Stop::Memory)?;
            pages[..self.length].copy_from_slice(&std::mem::take(&mut self.small));
            self.large = Some(pages);
        }
        match &self.large {
            Some(pages) if length > pages.len() => return Err(Stop::Memory),
            Some(_) => {}
            None => {
                let more = length.saturating_sub(self.small.len());
                self.small.try_reserve(more).map_err(|_| Stop::Memory)?;
                self.small.resize(length, T::zeroed());
            }
        }
        self.length = length;
        Ok(())
    }
}

impl<T: Pod> Deref for Growing<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.large.as_ref().map_or(&self.small, |pages| &pages[..self.length])
    }
}

impl<T: Pod> DerefMut for Growing<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.large.as_mut().map_or(&mut self.small, |pages| &mut pages[..self.length])
    }
}

#[inline(always)]
pub(super) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

/// The packed positions of a finished search, by number and by key.
pub struct Keys {
    pub(super) words: usize,
    pub(super) keys: Growing<u64>,
    pub(super) index: Index,
}

impl Keys {
    pub fn get(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    pub fn find(&self, key: &[u64]) -> Option<usize> {
        let found = self.index.view().find(hash(key), |number| self.get(number) == key);
        found.ok().map(|number| number as usize)
    }

    pub fn bytes(&self) -> usize {
        resident(size_of_val(&self.keys[..])) + size_of::<u32>() * self.index.slots()
    }
}

/// An open-addressing table of numbers. A slot holds a number plus one, and in the bits that are
/// left, part of its key's hash, which spares nearly all comparisons with other keys.
pub(super) struct Index {
    slots: Growing<u32>,
}

impl Index {
    /// How many slots hold so many keys, at most two thirds full.
    pub(super) fn slots_for(keys: usize) -> usize {
        (keys + keys / 2 + 1).next_power_of_two().max(256)
    }

    pub(super) fn new(slots: usize) -> Result<Self, Stop> {
        Ok(Index { slots: Growing::zeroed(slots)? })
    }

    pub(super) fn slots(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub(super) fn view(&self) -> Slots<&[u32]> {
        Slots::new(&self.slots)
    }

    #[inline(always)]
    pub(super) fn view_mut(&mut self) -> Slots<&mut [u32]> {
        Slots::new(&mut self.slots)
    }
}

/// An [`Index`], borrowed for a hot loop.
pub(super) struct Slots<S> {
    slots: S,
    shift: u32,
    mask: u32,
}

impl<S: Deref<Target = [u32]>> Slots<S> {
    #[inline(always)]
    fn new(slots: S) -> Self {
        Slots { shift: 64 - slots.len().ilog2(), mask: (slots.len() - 1) as u32, slots }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash));
    }

    /// The first number with such a hash that `is_it` accepts, or else the free slot for it.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_it: impl Fn(usize) -> bool) -> Result<u32, usize> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            let number = (slot & self.mask) - 1;
            if (slot ^ hash as u32) & !self.mask == 0 && is_it(number as usize) {
                return Ok(number);
            }
            at = (at + 1) & self.mask as usize;
        }
    }
}

impl Slots<&mut [u32]> {
    #[inline(always)]
    pub(super) fn fill(&mut self, slot: usize, hash: u64, number: usize) {
        self.slots[slot] = hash as u32 & !self.mask | (number as u32 + 1);
    }

    /// Enters keys that are known to be new.
    #[inline(always)]
    pub(super) fn enter(&mut self, keys: &[u64], words: usize, numbers: Range<usize>) {
        const AHEAD: usize = 32;
        for number in numbers {
            if let Some(later) = keys.get((number + AHEAD) * words..(number + AHEAD + 1) * words) {
                self.prefetch(hash(later));
            }
            let hash = hash(&keys[number * words..][..words]);
            if let Err(slot) = self.find(hash, |_| false) {
                self.fill(slot, hash, number);
            }
        }
    }
}

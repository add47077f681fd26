//! Arrays that the operating system maps, on huge pages where it has them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use memmap2::{MmapMut, MmapRaw};

use tiltwise_core::runtime::Stop;

/// An array straight from the system: untouched parts cost no memory, and a drop gives all back.
pub struct Pages<T> {
    map: MmapMut,
    items: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(length: usize) -> Result<Self, Stop> {
        let bytes = length.checked_mul(size_of::<T>()).ok_or(Stop::Memory)?;
        let map = MmapMut::map_anon(bytes).map_err(|_| Stop::Memory)?;
        // Random access to small pages spends most of its time on address translation.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Pages { map, items: PhantomData })
    }

    /// Appends zeros.
    #[allow(unsafe_code)]
    pub fn grow(&mut self, length: usize) -> Result<(), Stop> {
        #[cfg(target_os = "linux")]
        {
            let anywhere = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the danger of `remap` is to map past the end of a file, and this map has none.
            unsafe { self.map.remap(length * size_of::<T>(), anywhere) }.map_err(|_| Stop::Memory)
        }
        #[cfg(not(target_os = "linux"))]
        self.grow_by_copy(length)
    }

    #[cfg(any(test, not(target_os = "linux")))]
    fn grow_by_copy(&mut self, length: usize) -> Result<(), Stop> {
        let mut larger = Pages::zeroed(length)?;
        larger[..self.len()].copy_from_slice(self);
        *self = larger;
        Ok(())
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}

/// [`Pages`] of words that several threads change at once.
pub struct AtomicPages(MmapRaw);

impl AtomicPages {
    pub fn zeroed(length: usize) -> Result<Self, Stop> {
        Ok(AtomicPages(Pages::<u64>::zeroed(length)?.map.into()))
    }
}

impl Deref for AtomicPages {
    type Target = [AtomicU64];

    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the map is writable, aligned to a page and zeroed, and it lives as long as `self`.
        // It is anonymous, and nothing reaches it but these atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / 8) }
    }
}

#[cfg(test)]
mod tests {
    use super::Pages;

    #[test]
    fn both_ways_of_growing_keep_the_items_and_add_zeros() {
        for grow in [Pages::<u64>::grow, Pages::grow_by_copy] {
            let mut pages = Pages::zeroed(3).unwrap();
            pages.copy_from_slice(&[7, 8, 9]);
            grow(&mut pages, 5000).unwrap();
            assert_eq!((&pages[..3], pages.len()), (&[7, 8, 9][..], 5000));
            assert!(pages[3..].iter().all(|&item| item == 0));
        }
    }
}

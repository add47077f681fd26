//! Arrays on the heap, for WebAssembly, which cannot map memory.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;

use tiltwise_core::runtime::Stop;

fn extend<T>(items: &mut Vec<T>, length: usize, zero: impl FnMut() -> T) -> Result<(), Stop> {
    items.try_reserve_exact(length - items.len()).map_err(|_| Stop::Memory)?;
    items.resize_with(length, zero);
    Ok(())
}

pub struct Pages<T>(Vec<T>);

impl<T: Pod> Pages<T> {
    pub fn zeroed(length: usize) -> Result<Self, Stop> {
        let mut pages = Pages(Vec::new());
        pages.grow(length).map(|()| pages)
    }

    /// Appends zeros.
    pub fn grow(&mut self, length: usize) -> Result<(), Stop> {
        extend(&mut self.0, length, T::zeroed)
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

pub struct AtomicPages(Vec<AtomicU64>);

impl AtomicPages {
    pub fn zeroed(length: usize) -> Result<Self, Stop> {
        let mut words = Vec::new();
        extend(&mut words, length, AtomicU64::default).map(|()| AtomicPages(words))
    }
}

impl Deref for AtomicPages {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        &self.0
    }
}

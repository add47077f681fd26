//! The set of seen keys: one block of memory, shared out among shards that each work alone.
//!
//! Keys are stored scrambled. The low bits of a key's first word choose its shard, and the high bits
//! its bucket. A full bucket overflows into the next. The shards' buckets lie in alternating stripes,
//! so the block grows at its end and each shard then spreads its own keys out, with no second copy.

#![allow(unsafe_code)]

mod bucket;
mod lookup;
mod scramble;
mod shard;

use super::Pages;
use bucket::SLOTS;
pub use scramble::{scramble, unscramble};
pub use shard::{Probe, Shard};
use tiltwise_core::runtime::{Kernel, Stop};

const HUGE_PAGE_WORDS: usize = (2 << 20) / 8;

#[derive(Clone, Copy)]
struct Geometry {
    words: usize,
    /// A power of two, and at least 2: a stored first word has its lowest bit set, so that 0 is an
    /// empty slot, and the shard tells what that bit was.
    shards: usize,
    /// A stripe has 2 to this power buckets.
    stripe_bits: u32,
    /// In each shard.
    buckets: usize,
}

impl Geometry {
    fn with_capacity(self, keys: usize) -> Self {
        let buckets = keys.div_ceil(self.shards * SLOTS).max(1);
        Geometry { buckets: buckets.next_multiple_of(1 << self.stripe_bits), ..self }
    }

    /// The buckets of all shards.
    fn lines(self) -> usize {
        self.shards * self.buckets
    }

    fn checked(self) -> Result<Self, Stop> {
        if u32::try_from(self.lines()).is_ok() { Ok(self) } else { Err(Stop::Memory) }
    }

    fn length(self) -> usize {
        let length = self.lines() * SLOTS * self.words;
        // A block of whole huge pages stays aligned to them when it moves.
        if length > HUGE_PAGE_WORDS { length.next_multiple_of(HUGE_PAGE_WORDS) } else { length }
    }
}

enum Block {
    /// Cheaper to get, for the many searches that stay tiny.
    Heap(Vec<u64>),
    Mapped(Pages<u64>),
}

pub struct Table {
    block: Block,
    geometry: Geometry,
    /// For each shard: its keys, and the number of buckets that they are spread over.
    fill: Vec<(usize, usize)>,
    kernel: Kernel,
}

impl Table {
    pub fn new(words: usize, shards: usize, keys: usize, kernel: Kernel) -> Result<Self, Stop> {
        assert!(shards >= 2 && shards.is_power_of_two());
        let stripe_bits = if shards > 2 { (32 / words).max(1).ilog2() } else { 0 };
        let geometry =
            Geometry { words, shards, stripe_bits, buckets: 0 }.with_capacity(keys).checked()?;
        let block = match shards {
            2 => Block::Heap(vec![0; geometry.length()]),
            _ => Block::Mapped(Pages::zeroed(geometry.length())?),
        };
        Ok(Table { block, geometry, fill: vec![(0, geometry.buckets); shards], kernel })
    }

    pub fn words(&self) -> usize {
        self.geometry.words
    }

    pub fn shard_count(&self) -> usize {
        self.geometry.shards
    }

    pub fn len(&self) -> usize {
        self.fill.iter().map(|fill| fill.0).sum()
    }

    pub fn shard_len(&self, shard: usize) -> usize {
        self.fill[shard].0
    }

    /// The keys that the table would hold if every shard had as many as the fullest.
    pub fn load(&self) -> usize {
        self.fill.iter().map(|fill| fill.0).max().unwrap_or(0) * self.geometry.shards
    }

    /// The slots of all shards.
    pub fn capacity(&self) -> usize {
        self.geometry.shards * self.geometry.buckets * SLOTS
    }

    pub fn bytes_for(&self, capacity: usize) -> u64 {
        8 * self.geometry.with_capacity(capacity).length() as u64
    }

    /// Adds buckets. Each shard moves its keys into them when it is next used.
    pub fn grow(&mut self, capacity: usize) -> Result<(), Stop> {
        let geometry = self.geometry.with_capacity(capacity.max(self.capacity())).checked()?;
        match &mut self.block {
            // The allocator may grow a block by copying it, which would hold a large table twice.
            Block::Heap(words) if geometry.length() > HUGE_PAGE_WORDS => {
                let mut pages = Pages::zeroed(geometry.length())?;
                pages[..words.len()].copy_from_slice(words);
                self.block = Block::Mapped(pages);
            }
            Block::Heap(words) => words.resize(geometry.length(), 0),
            Block::Mapped(pages) => pages.grow(geometry.length())?,
        }
        self.geometry = geometry;
        Ok(())
    }

    pub fn shards(&mut self) -> Vec<Shard<'_>> {
        self.parts(self.geometry.shards)
    }

    /// The shards in `count` equal groups of neighbours. `count` is a power of two.
    pub fn parts(&mut self, count: usize) -> Vec<Shard<'_>> {
        let words: &mut [u64] = match &mut self.block {
            Block::Heap(words) => words,
            Block::Mapped(pages) => pages,
        };
        Shard::split(words, self.geometry, &mut self.fill, count, self.kernel)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{Kernel, Probe, Table, scramble, unscramble};

    #[test]
    fn scrambling_can_be_undone() {
        for key in [&[0][..], &[u64::MAX], &[5, 0], &[1, 2, 3]] {
            assert_eq!(unscramble(&[&[scramble(key)], &key[1..]].concat()), key[0]);
        }
    }

    #[test]
    fn it_is_a_set_through_growth_even_when_first_words_collide() {
        for (kernel, words, shards) in
            Kernel::available().flat_map(|k| [(k, 1, 2), (k, 1, 4), (k, 2, 4), (k, 5, 2)])
        {
            let mut rng = ChaCha8Rng::seed_from_u64(1);
            let (mut table, mut probe) =
                (Table::new(words, shards, 1, kernel).unwrap(), Probe::default());
            let mut model = HashSet::new();
            for _ in 0..20 {
                table.grow(table.load() + 300 * shards).unwrap();
                for mut shard in table.parts(2) {
                    let head = |rng: &mut ChaCha8Rng| {
                        scramble(&[rng.random_range(0..2000)]) & !3
                            | (shard.numbers().start + rng.random_range(0..shards / 2)) as u64
                    };
                    let key =
                        |_| {
                            (0..words)
                                .map(|word| {
                                    if word == 0 { head(&mut rng) } else { rng.random_range(0..2) }
                                })
                                .collect()
                        };
                    let keys: Vec<Vec<u64>> = (0..300).map(key).collect();
                    shard.insert(&keys.concat(), &mut probe);
                    assert_eq!(
                        probe.fresh,
                        keys.into_iter().map(|key| model.insert(key)).collect::<Vec<_>>()
                    );
                }
                assert_eq!(table.len(), model.len());
            }
            let drained: Vec<u64> =
                table.shards().iter_mut().flat_map(|shard| shard.drain(100)).flatten().collect();
            assert_eq!(drained.chunks(words).map(<[u64]>::to_vec).collect::<HashSet<_>>(), model);
        }
    }
}

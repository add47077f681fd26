//! Looking keys up without changing the table, from any number of threads.

use super::bucket::SLOTS;
use super::{Block, Geometry, Table, scramble};
use tiltwise_core::runtime::prefetch;

/// How many keys have their buckets prefetched at a time.
const GROUP: usize = 32;

impl Table {
    /// The number of the first of `keys`, which are not scrambled, that the table holds. Every shard
    /// must have been used since the table last grew.
    pub fn first_held(&self, keys: &[u64]) -> Option<usize> {
        assert!(self.fill.iter().all(|fill| fill.1 == self.geometry.buckets));
        self.kernel.dispatch(
            #[inline(always)]
            || match self.geometry.words {
                1 => self.first_held_of_width(keys, 1),
                2 => self.first_held_of_width(keys, 2),
                words => self.first_held_of_width(keys, words),
            },
        )
    }

    #[inline(always)]
    fn first_held_of_width(&self, keys: &[u64], words: usize) -> Option<usize> {
        let block: &[u64] = match &self.block {
            Block::Heap(block) => block,
            Block::Mapped(pages) => pages,
        };
        let Geometry { shards, stripe_bits, buckets, .. } = self.geometry;
        let home = |head: u64| (((head >> 32) * buckets as u64) >> 32) as usize;
        let start = |head: u64, bucket: usize| {
            let stripe = (bucket >> stripe_bits) * shards + (head as usize & (shards - 1));
            (stripe << stripe_bits | bucket & ((1 << stripe_bits) - 1)) * SLOTS * words
        };
        let count = keys.len() / words;
        let mut heads = [0; GROUP];
        for turn in 0..count + GROUP {
            if let Some(number) = turn.checked_sub(GROUP) {
                let (head, rest) = (heads[turn % GROUP], &keys[number * words..][1..words]);
                let mut bucket = home(head);
                for _ in 0..buckets {
                    let (stored, rests) =
                        block[start(head, bucket)..][..SLOTS * words].split_at(SLOTS);
                    let is_same = |slot: usize| {
                        stored[slot] == head | 1
                            && rests[slot * (words - 1)..][..words - 1] == *rest
                    };
                    let may_hold =
                        stored.iter().fold(false, |any, &other| any | (other == head | 1));
                    if may_hold && (0..SLOTS).any(is_same) {
                        return Some(number);
                    }
                    if stored[SLOTS - 1] == 0 {
                        break;
                    }
                    bucket = if bucket + 1 == buckets { 0 } else { bucket + 1 };
                }
            }
            if turn < count {
                let head = scramble(&keys[turn * words..][..words]);
                heads[turn % GROUP] = head;
                prefetch(block, start(head, home(head)));
                // Most keys are absent, and a full bucket sends those on to the next.
                prefetch(block, start(head, home(head)) + SLOTS * words);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::{Probe, Table, scramble};
    use tiltwise_core::runtime::Kernel;

    #[test]
    fn it_finds_exactly_what_was_inserted_even_when_nearly_full() {
        for (words, shards) in [(1, 2), (2, 4), (3, 8)] {
            let key = |number: u64| vec![number; words];
            let mut table = Table::new(words, shards, 1, Kernel::best()).unwrap();
            for thousand in 0..4 {
                table.grow(1200 * (thousand as usize + 1)).unwrap();
                let mut keys: Vec<_> =
                    (0..1000).flat_map(|at| key(2 * (thousand * 1000 + at))).collect();
                keys.chunks_mut(words).for_each(|key| key[0] = scramble(key));
                table.parts(1)[0].insert(&keys, &mut Probe::default());
            }
            let absent: Vec<_> = (0..50).flat_map(|number| key(2 * number + 1)).collect();
            for number in 0..8000 {
                let found = table.first_held(&[&absent[..], &key(number)].concat());
                assert_eq!(found, (number % 2 == 0).then_some(50));
            }
        }
    }
}

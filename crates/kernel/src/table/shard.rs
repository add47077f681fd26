//! Inserting into one part of the table, and spreading its keys after growth.

use std::marker::PhantomData;
use std::ops::Range;

use super::Geometry;
use super::bucket::{self, SLOTS};
use tiltwise_core::runtime::{Kernel, prefetch_address};

/// How many keys ahead a bucket is prefetched.
const LOOKAHEAD: usize = 48;
/// The words that are taken out at a time while keys are spread.
const WINDOW: usize = 1024;

/// Sole access to the buckets of one shard, or of a few neighbouring shards.
pub struct Shard<'a> {
    base: *mut u64,
    geometry: Geometry,
    first: usize,
    fill: &'a mut [(usize, usize)],
    kernel: Kernel,
    block: PhantomData<&'a mut [u64]>,
}

// SAFETY: a `Shard` is a `&mut` to its own stripes, which no other touches.
unsafe impl Send for Shard<'_> {}

/// The place in the block of a bucket of this `Shard`. Only `line` and `after` make one.
#[derive(Clone, Copy)]
struct Line(u32);

/// The memory that inserting needs, kept from one batch to the next.
#[derive(Default)]
pub struct Probe {
    /// For each key of the last batch, whether it was new.
    pub fresh: Vec<bool>,
    /// For each key, the bucket to try.
    lines: Vec<Line>,
    /// The keys that met a full bucket.
    waiting: Vec<u32>,
    /// New keys by shard. Counting them in the table would share cache lines between threads.
    gains: Vec<u32>,
}

impl<'a> Shard<'a> {
    pub(super) fn split(
        block: &'a mut [u64],
        geometry: Geometry,
        fill: &'a mut [(usize, usize)],
        count: usize,
        kernel: Kernel,
    ) -> Vec<Self> {
        assert!(block.len() >= geometry.length() && fill.len() == geometry.shards);
        assert!(count.is_power_of_two() && count <= geometry.shards);
        let (base, size) = (block.as_mut_ptr(), geometry.shards / count);
        let part = |(number, fill)| Shard {
            base,
            geometry,
            first: number * size,
            fill,
            kernel,
            block: PhantomData,
        };
        fill.chunks_mut(size).enumerate().map(part).collect()
    }

    /// The numbers of its shards.
    pub fn numbers(&self) -> Range<usize> {
        self.first..self.first + self.fill.len()
    }

    /// A bucket of the shard that `head` chooses among these. `bucket` is below `geometry.buckets`.
    #[inline(always)]
    fn line(&self, head: u64, bucket: u32) -> Line {
        let Geometry { shards, stripe_bits, .. } = self.geometry;
        let shard = (self.first | head as usize & (self.fill.len() - 1)) as u32;
        let stripe = (bucket >> stripe_bits) * shards as u32 + shard;
        Line(stripe << stripe_bits | bucket & ((1 << stripe_bits) - 1))
    }

    #[inline(always)]
    fn home(&self, head: u64) -> u32 {
        (((head >> 32) * u64::from(self.geometry.buckets as u32)) >> 32) as u32
    }

    /// The next bucket of the same shard, round and round.
    #[inline(always)]
    fn after(&self, line: Line) -> Line {
        let Geometry { shards, stripe_bits, .. } = self.geometry;
        let mut next = line.0 as usize + 1;
        if next & ((1 << stripe_bits) - 1) == 0 {
            next += (shards - 1) << stripe_bits;
        }
        Line(next.checked_sub(self.geometry.lines()).unwrap_or(next) as u32)
    }

    #[inline(always)]
    fn bucket(&mut self, line: Line, words: usize) -> &mut [u64] {
        debug_assert!((line.0 as usize) < self.geometry.lines() && words == self.geometry.words);
        // SAFETY: `split` has checked that the block holds every line, and a `Line` lies in a stripe
        // of these shards. `words` is the geometry's, passed along so that it can be a constant.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.base.add(line.0 as usize * SLOTS * words),
                SLOTS * words,
            )
        }
    }

    #[inline(always)]
    fn prefetch(&self, line: Line, words: usize) {
        self.prefetch_beside(line, 0, words);
    }

    /// One line on is the next bucket, except at the end of a stripe. For a hint that will do.
    #[inline(always)]
    fn prefetch_beside(&self, line: Line, lines_on: usize, words: usize) {
        let first = (line.0 as usize + lines_on) * words;
        for part in 0..words.min(4) {
            prefetch_address(self.base.wrapping_add((first + part) * SLOTS));
        }
    }

    /// Moves the keys in some buckets of one shard to the end of `keys`.
    #[inline(always)]
    fn take_out(&mut self, shard: usize, buckets: Range<usize>, words: usize, keys: &mut Vec<u64>) {
        assert!(buckets.end <= self.geometry.buckets);
        let (mut end, lowest_bit) = (keys.len(), (self.first + shard) as u64 & 1);
        keys.resize(end + buckets.len() * SLOTS * words, 0);
        for bucket in buckets {
            let (heads, rests) =
                self.bucket(self.line(shard as u64, bucket as u32), words).split_at_mut(SLOTS);
            for (slot, head) in heads.iter_mut().enumerate() {
                keys[end] = *head & !1 | lowest_bit;
                for word in 1..words {
                    keys[end + word] = rests[slot * (words - 1) + word - 1];
                }
                end += usize::from(std::mem::take(head) != 0) * words;
            }
        }
        keys.truncate(end);
    }

    /// Takes every key out, scrambled. Each piece is a copy of at most `most_words` of the table,
    /// or of one bucket.
    pub fn drain(&mut self, most_words: usize) -> impl Iterator<Item = Vec<u64>> {
        let Geometry { words, buckets: all, .. } = self.geometry;
        let step = (most_words / (SLOTS * words)).max(1);
        let spread_over = self.fill.iter_mut().map(|fill| std::mem::replace(fill, (0, all)).1);
        let pieces =
            Vec::from_iter(spread_over).into_iter().enumerate().flat_map(move |(shard, end)| {
                (0..end).step_by(step).map(move |start| (shard, start..end.min(start + step)))
            });
        pieces.map(move |(shard, buckets)| {
            let mut keys = Vec::new();
            self.take_out(shard, buckets, words, &mut keys);
            keys
        })
    }

    /// Spreads the keys over the buckets that the table has gained.
    pub fn spread(&mut self) {
        if self.fill[0].1 == self.geometry.buckets {
            return;
        }
        for shard in 0..self.fill.len() {
            match self.geometry.words {
                1 => self.spread_shard(shard, 1),
                2 => self.spread_shard(shard, 2),
                3 => self.spread_shard(shard, 3),
                words => self.spread_shard(shard, words),
            }
        }
    }

    /// Growth moves every home up, so the buckets are redone from the top down, a window at a time.
    /// The few keys whose place is below the window wait for the next one.
    #[inline(always)]
    fn spread_shard(&mut self, shard: usize, words: usize) {
        let buckets = self.geometry.buckets;
        let mut top = std::mem::replace(&mut self.fill[shard].1, buckets);
        let (mut used, mut held) = (vec![0u8; buckets], Vec::new());
        while top > 0 {
            let low = top.saturating_sub(WINDOW.div_ceil(SLOTS * words));
            for ahead in low.saturating_sub(top - low)..low {
                self.prefetch(self.line(shard as u64, ahead as u32), words);
            }
            self.take_out(shard, low..top, words, &mut held);
            let mut kept = 0;
            for at in (0..held.len()).step_by(words) {
                let mut bucket = self.home(held[at]) as usize;
                while usize::from(used[bucket]) == SLOTS {
                    bucket = if bucket + 1 == buckets { 0 } else { bucket + 1 };
                }
                if bucket < low {
                    held.copy_within(at..at + words, kept);
                    kept += words;
                } else {
                    let line = self.line(shard as u64, bucket as u32);
                    bucket::put(
                        self.bucket(line, words),
                        used[bucket].into(),
                        &held[at..][..words],
                    );
                    used[bucket] += 1;
                }
            }
            held.truncate(kept);
            top = low;
        }
    }

    /// Inserts scrambled keys of these shards, for which the caller has grown the table. Of equal keys,
    /// only the first can be fresh.
    pub fn insert(&mut self, keys: &[u64], probe: &mut Probe) {
        self.spread();
        match self.kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 if self.kernel.is_available() => {
                // SAFETY: the processor has AVX-512, as the guard has just checked.
                let scan = |heads: &_, head| unsafe { bucket::matches_avx512(heads, head) };
                Kernel::Avx512.dispatch(
                    #[inline(always)]
                    || self.insert_with(keys, probe, scan),
                );
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 if self.kernel.is_available() => {
                // SAFETY: the processor has AVX2, as the guard has just checked.
                let scan = |heads: &_, head| unsafe { bucket::matches_avx2(heads, head) };
                Kernel::Avx2.dispatch(
                    #[inline(always)]
                    || self.insert_with(keys, probe, scan),
                );
            }
            _ => self.insert_with(keys, probe, bucket::matches_portable),
        }
    }

    #[inline(always)]
    fn insert_with(
        &mut self,
        keys: &[u64],
        probe: &mut Probe,
        matches: impl Fn(&[u64; SLOTS], u64) -> u32,
    ) {
        match self.geometry.words {
            1 => self.insert_of_width(keys, 1, probe, matches),
            2 => self.insert_of_width(keys, 2, probe, matches),
            3 => self.insert_of_width(keys, 3, probe, matches),
            words => self.insert_of_width(keys, words, probe, matches),
        }
    }

    /// Whether a key is new cannot be predicted, so nothing here branches on it. A key that meets a
    /// full bucket waits for the next pass, and its next bucket is on its way by then.
    #[inline(always)]
    fn insert_of_width(
        &mut self,
        keys: &[u64],
        words: usize,
        Probe { fresh, lines, waiting, gains }: &mut Probe,
        matches: impl Fn(&[u64; SLOTS], u64) -> u32,
    ) {
        let count = keys.len() / words;
        lines.resize(count, Line(0));
        for (line, key) in lines.iter_mut().zip(keys.chunks_exact(words)) {
            *line = self.line(key[0], self.home(key[0]));
        }
        fresh.resize(count, false);
        waiting.resize(count, 0);
        let (fresh, lines, waiting) =
            (&mut fresh[..count], &mut lines[..count], &mut waiting[..count]);

        lines.iter().take(LOOKAHEAD).for_each(|&line| self.prefetch(line, words));
        gains.clear();
        gains.resize(self.fill.len(), 0);
        let (gains, last_shard, mut kept) = (&mut gains[..], self.fill.len() - 1, 0);
        for (number, key) in (0..count).zip(keys.chunks_exact(words)) {
            if let Some(&ahead) = lines.get(number + LOOKAHEAD) {
                self.prefetch(ahead, words);
            }
            let is_placed;
            (fresh[number], is_placed) =
                bucket::place(self.bucket(lines[number], words), key, &matches);
            gains[key[0] as usize & last_shard] += u32::from(fresh[number]);
            waiting[kept] = number as u32;
            kept += usize::from(!is_placed);
            self.prefetch_beside(lines[number], usize::from(!is_placed), words);
        }
        for pass in 0.. {
            if kept == 0 {
                break;
            }
            assert!(pass < self.geometry.buckets, "the caller grows the table first");
            for &number in &waiting[..kept] {
                lines[number as usize] = self.after(lines[number as usize]);
                self.prefetch(lines[number as usize], words);
                self.prefetch_beside(lines[number as usize], 1, words);
            }
            for turn in 0..std::mem::take(&mut kept) {
                let number = waiting[turn] as usize;
                let key = &keys[number * words..][..words];
                let is_placed;
                (fresh[number], is_placed) =
                    bucket::place(self.bucket(lines[number], words), key, &matches);
                gains[key[0] as usize & last_shard] += u32::from(fresh[number]);
                waiting[kept] = number as u32;
                kept += usize::from(!is_placed);
            }
        }

        self.fill.iter_mut().zip(gains).for_each(|(fill, gain)| fill.0 += *gain as usize);
    }
}

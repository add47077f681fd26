//! Breadth-first layers, the last of which may be thinned before the next is made.
//!
//! The order of the keys depends on the level and the memory budget alone, never on the threads.

use rayon::prelude::*;

use super::space::{ROUND, Space};
use crate::kernel::{Pages, Probe, Shard, Successors, Table, scramble, unscramble};
use crate::level::Move;
use crate::runtime::Stop;

const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Layers<'a> {
    space: &'a Space<'a>,
    /// Every key that has been in a layer. `None` once the layers can grow no more.
    seen: Option<Table>,
    keys: Pages<u64>,
    /// Where each layer begins in `keys`, and where the last one ends.
    starts: Vec<usize>,
    /// The words of `keys` that have ever been written.
    touched: usize,
    /// The size of the last layer when it was made, over that of the layer that it was made from.
    growth: f64,
    batches: Vec<Batch>,
    inboxes: Vec<Inbox>,
}

/// What one task has made: scrambled keys, shard by shard.
#[derive(Default)]
struct Batch {
    keys: Vec<u64>,
    ends: Vec<usize>,
}

/// The keys for one shard, and then those of them that were new.
#[derive(Default)]
struct Inbox {
    keys: Vec<u64>,
}

/// Appends the neighbours of some keys, or returns a key that ends the search.
pub(super) trait Source: Sync {
    type Scratch: Default;

    fn neighbours(
        &self,
        keys: &[u64],
        scratch: &mut Self::Scratch,
        out: &mut Vec<u64>,
    ) -> Result<Option<Vec<u64>>, Stop>;
}

impl Source for Space<'_> {
    type Scratch = Successors;

    fn neighbours(
        &self,
        keys: &[u64],
        moved: &mut Successors,
        out: &mut Vec<u64>,
    ) -> Result<Option<Vec<u64>>, Stop> {
        Ok(self.successors(keys, moved, out))
    }
}

impl Batch {
    #[inline(always)]
    fn fill(&mut self, keys: &mut [u64], words: usize, shards: usize) {
        self.ends.clear();
        self.ends.resize(shards, 0);
        for key in keys.chunks_exact_mut(words) {
            key[0] = scramble(key);
            self.ends[key[0] as usize & (shards - 1)] += words;
        }
        self.ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        self.keys.resize(keys.len(), 0);
        for key in keys.chunks_exact(words) {
            let end = &mut self.ends[key[0] as usize & (shards - 1)];
            self.keys[*end..][..words].copy_from_slice(key);
            *end += words;
        }
    }

    fn of_shard(&self, shard: usize) -> &[u64] {
        &self.keys[shard.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[shard]]
    }
}

impl Inbox {
    #[inline(always)]
    fn keep_fresh(&mut self, fresh: &[bool], words: usize) {
        let mut end = 0;
        for (start, &is_fresh) in (0..).step_by(words).zip(fresh) {
            self.keys[start] = unscramble(&self.keys[start..][..words]);
            self.keys.copy_within(start..start + words, end);
            end += words * usize::from(is_fresh);
        }
        self.keys.truncate(end);
    }
}

impl<'a> Layers<'a> {
    /// `first` has no key twice. `is_narrow` promises layers too small to share among threads.
    pub(super) fn new(space: &'a Space<'a>, first: &[u64], is_narrow: bool) -> Result<Self, Stop> {
        let mut keys = Pages::zeroed(first.len().max(512))?;
        keys[..first.len()].copy_from_slice(first);
        let shards = if is_narrow { 2 } else { (space.task / 64).clamp(4, 64).next_power_of_two() };
        let mut layers = Layers {
            space,
            seen: None,
            keys,
            starts: vec![0, first.len()],
            touched: first.len(),
            growth: 2.0,
            batches: Vec::new(),
            inboxes: (0..shards).map(|_| Inbox::default()).collect(),
        };
        layers.index()?;
        Ok(layers)
    }

    /// Makes the table anew, of exactly the keys that the layers hold.
    pub(super) fn index(&mut self) -> Result<(), Stop> {
        let (words, shards) = (self.space.words, self.inboxes.len());
        let all = &self.keys[..self.starts[self.starts.len() - 1]];
        self.seen = None;
        let capacity = all.len() / words * 5 / 4 + 64 * shards;
        let mut table = Table::new(words, shards, capacity, self.space.mover.kernel())?;
        let mut probe = Probe::default();
        for keys in all.chunks(self.space.task * words) {
            self.space.deadline.check()?;
            let mut keys = keys.to_vec();
            keys.chunks_exact_mut(words).for_each(|key| key[0] = scramble(key));
            table.parts(1)[0].insert(&keys, &mut probe);
        }
        self.seen = Some(table);
        Ok(())
    }

    /// The number of the last layer.
    pub(super) fn depth(&self) -> usize {
        self.starts.len() - 2
    }

    pub(super) fn layer(&self, depth: usize) -> &[u64] {
        &self.keys[self.starts[depth]..self.starts[depth + 1]]
    }

    pub(super) fn last(&self) -> &[u64] {
        self.layer(self.depth())
    }

    /// The positions of the last layer.
    pub(super) fn width(&self) -> usize {
        self.last().len() / self.space.words
    }

    pub(super) fn positions(&self) -> u64 {
        (self.starts[self.depth() + 1] / self.space.words) as u64
    }

    pub(super) fn seen(&self) -> Option<&Table> {
        self.seen.as_ref()
    }

    /// Frees the table. The layers stay, but cannot grow.
    pub(super) fn close(&mut self) {
        self.seen = None;
    }

    pub(super) fn bytes(&self) -> u64 {
        self.seen.as_ref().map_or(0, |table| table.bytes_for(table.capacity()))
            + self.bytes_of(self.touched)
    }

    /// What so many words of keys take, with the scores that thinning gives them.
    fn bytes_of(&self, words: usize) -> u64 {
        let bytes = 8 * (words + self.starts.capacity());
        (if bytes > HUGE_PAGE { bytes.next_multiple_of(HUGE_PAGE) } else { bytes }) as u64
    }

    /// The keys that the next layer is expected to have.
    fn expected(&self) -> usize {
        (self.width() as f64 * self.growth) as usize
    }

    /// Whether the next layer is expected to fit, with all else, in `room` bytes.
    pub(super) fn has_room(&self, room: u64) -> bool {
        let more = self.expected() * 7 / 8;
        self.seen.as_ref().is_some_and(|table| {
            let end = self.starts[self.depth() + 1] + more * self.space.words;
            let capacity = table.capacity().max((table.len() + more) * 8 / 7);
            table.bytes_for(capacity) + self.bytes_of(end.max(self.touched)) <= room
        })
    }

    /// Keeps the positions of the last layer that `keeps` wants, by their numbers.
    pub(super) fn thin(&mut self, mut keeps: impl FnMut(usize) -> bool) {
        let (words, depth, keys) = (self.space.words, self.depth(), &mut self.keys[..]);
        let mut end = self.starts[depth];
        for (number, start) in (end..self.starts[depth + 1]).step_by(words).enumerate() {
            (0..words).for_each(|word| keys[end + word] = keys[start + word]);
            end += words * usize::from(keeps(number));
        }
        self.starts[depth + 1] = end;
    }

    /// Adds a layer of the new neighbours of the last, of which each key has about `fanout`. If a key
    /// ends the search or a budget runs out, no layer is added and the table is freed.
    pub(super) fn grow(
        &mut self,
        source: &impl Source,
        fanout: usize,
        room: u64,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let mut table = self.seen.take().ok_or(Stop::Memory)?;
        let words = self.space.words;
        let (first, last_end) = (self.starts[self.depth()], self.starts[self.depth() + 1]);
        let task = (self.space.task / fanout.max(1)).max(1) * words;
        let (mut end, final_count) = (last_end, table.len() + self.expected());
        for start in (first..last_end).step_by(ROUND * task) {
            let round = start..last_end.min(start + ROUND * task);
            let tasks = round.len().div_ceil(task);
            if let Some(key) = self.make_batches(source, round, task)? {
                return Ok(Some(key));
            }
            self.make_room(&mut table, tasks, end, final_count, room)?;
            self.insert(&mut table, tasks)?;
            end = self.append(end);
        }
        self.growth = (end - last_end) as f64 / (last_end - first).max(1) as f64;
        self.starts.push(end);
        self.seen = Some(table);
        if self.width() > self.space.task {
            self.batches = Vec::new();
            self.inboxes.fill_with(Inbox::default);
        }
        Ok(None)
    }

    fn make_batches<S: Source>(
        &mut self,
        source: &S,
        round: std::ops::Range<usize>,
        task: usize,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let (space, shards) = (self.space, self.inboxes.len());
        self.batches
            .resize_with(self.batches.len().max(round.len().div_ceil(task)), Batch::default);
        let make = |(scratch, made): &mut (S::Scratch, Vec<u64>),
                    (keys, batch): (&[u64], &mut Batch)| {
            space.deadline.check()?;
            made.clear();
            let ending = source.neighbours(keys, scratch, made)?;
            match space.words {
                1 => batch.fill(made, 1, shards),
                2 => batch.fill(made, 2, shards),
                words => batch.fill(made, words, shards),
            }
            space.charge(
                1000 + (made.len().max(keys.len()) / space.words) as u64 * space.key_work(),
            );
            Ok(ending)
        };
        let tasks = self.keys[round].par_chunks(task).zip(&mut self.batches);
        // Every task runs, so that the work done is the same on any number of threads.
        let endings: Vec<_> = tasks.map_init(Default::default, make).collect();
        endings.into_iter().find_map(Result::transpose).transpose()
    }

    /// Grows the table and the layers, so that they can take every key of the batches.
    fn make_room(
        &mut self,
        table: &mut Table,
        tasks: usize,
        end: usize,
        final_count: usize,
        room: u64,
    ) -> Result<(), Stop> {
        let (words, shards, batches) =
            (self.space.words, self.inboxes.len(), &self.batches[..tasks]);
        let incoming =
            |shard| batches.iter().map(|batch| batch.of_shard(shard).len()).sum::<usize>() / words;
        let fullest =
            (0..shards).map(|shard| table.shard_len(shard) + incoming(shard)).max().unwrap_or(0);
        let end = end + batches.iter().map(|batch| batch.keys.len()).sum::<usize>();
        let needed = fullest * shards;
        let fits = |capacity, end: usize| {
            table.bytes_for(capacity) + self.bytes_of(end.max(self.touched)) <= room
        };
        let mut capacity = table.capacity();
        if needed > capacity / 8 * 7 {
            // Where memory is short, the table and the layers are to fill it at the same moment.
            let affordable =
                (room as usize / (8 * words) + table.len()).saturating_sub(end / words) / 15 * 8;
            capacity =
                (final_count.max(needed) / 2 * 3 + 8).min(affordable / 64 * 63).max(capacity);
            capacity = capacity.max(needed / 15 * 16 + 16);
        }
        if !fits(capacity, end) {
            return Err(Stop::Memory);
        }
        if capacity > table.capacity() {
            table.grow(capacity)?;
        }
        if end > self.keys.len() {
            let length = end + end / 4;
            self.keys.grow(if 8 * length > HUGE_PAGE {
                length.next_multiple_of(HUGE_PAGE / 8)
            } else {
                length
            })?;
        }
        Ok(())
    }

    fn insert(&mut self, table: &mut Table, tasks: usize) -> Result<(), Stop> {
        let (space, batches) = (self.space, &self.batches[..tasks]);
        let insert = |probe: &mut Probe, (mut shard, inbox): (Shard, &mut Inbox)| {
            space.deadline.check()?;
            inbox.keys.clear();
            batches
                .iter()
                .for_each(|batch| inbox.keys.extend_from_slice(batch.of_shard(shard.number())));
            shard.insert(&inbox.keys, probe);
            match space.words {
                1 => inbox.keep_fresh(&probe.fresh, 1),
                2 => inbox.keep_fresh(&probe.fresh, 2),
                words => inbox.keep_fresh(&probe.fresh, words),
            }
            Ok(())
        };
        let shards = table.shards().into_par_iter().zip(&mut self.inboxes);
        shards
            .with_min_len(if tasks > 1 { 1 } else { usize::MAX })
            .try_for_each_init(Probe::default, insert)
    }

    /// Copies the inboxes to `end`, and returns the new end.
    fn append(&mut self, end: usize) -> usize {
        let added: usize = self.inboxes.iter().map(|inbox| inbox.keys.len()).sum();
        let mut rest = &mut self.keys[end..];
        let mut part =
            |inbox: &Inbox| rest.split_off_mut(..inbox.keys.len()).expect("room was made");
        let parts: Vec<_> = self.inboxes.iter().map(&mut part).collect();
        let copies = parts.into_par_iter().zip(&self.inboxes);
        let least = if added > self.space.task { 1 } else { usize::MAX };
        copies.with_min_len(least).for_each(|(part, inbox)| part.copy_from_slice(&inbox.keys));
        self.touched = self.touched.max(end + added);
        end + added
    }

    /// The moves from the first layer to a key that follows from the layer before `depth`.
    pub(super) fn path_to(&self, mut key: Vec<u64>, depth: usize) -> Result<Vec<Move>, Stop> {
        let mut moves = vec![Move::Up; depth];
        for depth in (0..depth).rev() {
            (key, moves[depth]) = self.space.parent(self.layer(depth), &key)?;
        }
        Ok(moves)
    }
}

//! Breadth-first layers, the last of which may be thinned before the next is made.
//!
//! The order of the keys depends on the level and the memory budget alone, never on the threads.

use super::space::{ROUND, Space};
use crate::round::{MOST_SHARDS, Round, ShardedKeys, spread, with_width};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{Pages, Probe, Successors, Table, scramble, unscramble};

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
    shards: usize,
    batches: Vec<ShardedKeys>,
    round: Round,
}

/// Appends the neighbours of some keys, or returns a key that ends the search.
pub(super) trait Source: Sync {
    type Scratch: Default + Send;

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

impl<'a> Layers<'a> {
    /// `first` has no key twice. `is_narrow` promises layers too small to share among threads.
    pub(super) fn new(space: &'a Space<'a>, first: &[u64], is_narrow: bool) -> Result<Self, Stop> {
        let mut keys = Pages::zeroed(first.len().max(512))?;
        keys[..first.len()].copy_from_slice(first);
        let shards = if is_narrow {
            2
        } else {
            (space.job_keys / 64).clamp(4, MOST_SHARDS).next_power_of_two()
        };
        let mut layers = Layers {
            space,
            seen: None,
            keys,
            starts: vec![0, first.len()],
            touched: first.len(),
            growth: 2.0,
            shards,
            batches: Vec::new(),
            round: Round::default(),
        };
        layers.index()?;
        Ok(layers)
    }

    /// Makes the table anew, of exactly the keys that the layers hold.
    pub(super) fn index(&mut self) -> Result<(), Stop> {
        let (words, shards) = (self.space.words, self.shards);
        let all = &self.keys[..self.starts[self.starts.len() - 1]];
        self.seen = None;
        let capacity = all.len() / words * 5 / 4 + 64 * shards;
        let mut table = Table::new(words, shards, capacity, self.space.mover.kernel())?;
        let mut probe = Probe::default();
        for keys in all.chunks(self.space.job_keys * words) {
            self.space.context.check()?;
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

    /// Whether the next layer is expected to fit, with all else, in `budget` bytes.
    pub(super) fn fits_in(&self, budget: u64) -> bool {
        let more = self.expected() * 7 / 8;
        self.seen.as_ref().is_some_and(|table| {
            let end = self.starts[self.depth() + 1] + more * self.space.words;
            let capacity = table.capacity().max((table.len() + more) * 8 / 7);
            table.bytes_for(capacity) + self.bytes_of(end.max(self.touched)) <= budget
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
        budget: u64,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let mut table = self.seen.take().ok_or(Stop::Memory)?;
        let words = self.space.words;
        let (first, last_end) = (self.starts[self.depth()], self.starts[self.depth() + 1]);
        let job = (self.space.job_keys / fanout.max(1)).max(1) * words;
        let (mut end, final_count) = (last_end, table.len() + self.expected());
        for start in (first..last_end).step_by(ROUND * job) {
            let round = start..last_end.min(start + ROUND * job);
            let jobs = round.len().div_ceil(job);
            if let Some(key) = self.make_batches(source, round, job)? {
                return Ok(Some(key));
            }
            self.reserve(&mut table, jobs, end, final_count, budget)?;
            self.round.insert(
                self.space.context,
                &mut table,
                &Vec::from_iter(&self.batches[..jobs]),
            );
            end = self.append(jobs, end);
        }
        self.growth = (end - last_end) as f64 / (last_end - first).max(1) as f64;
        self.starts.push(end);
        self.seen = Some(table);
        if self.width() > self.space.job_keys {
            (self.batches, self.round) = Default::default();
        }
        Ok(None)
    }

    fn make_batches<S: Source>(
        &mut self,
        source: &S,
        round: std::ops::Range<usize>,
        job: usize,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let (space, shards) = (self.space, self.shards);
        self.batches
            .resize_with(self.batches.len().max(round.len().div_ceil(job)), ShardedKeys::default);
        let make = |(scratch, made, sorted): &mut (S::Scratch, Vec<u64>, Vec<u64>),
                    (keys, batch): (&[u64], &mut ShardedKeys)| {
            space.context.check()?;
            made.clear();
            let ending = source.neighbours(keys, scratch, made)?;
            with_width!(space.mover, |words| {
                made.chunks_exact_mut(words).for_each(|key| key[0] = scramble(key));
            });
            batch.fill(space.mover, (made, shards), sorted, |_, _| {});
            space.charge(
                1000 + (made.len().max(keys.len()) / space.words) as u64 * space.mover.key_work(),
            );
            Ok(ending)
        };
        let jobs = self.keys[round].chunks(job).zip(&mut self.batches);
        // Every job runs, so that the work done is the same on any number of threads.
        let endings = space.context.map(jobs, &mut Vec::new(), make);
        endings.into_iter().find_map(Result::transpose).transpose()
    }

    /// Grows the table and the layers, so that they can take every key of the batches.
    fn reserve(
        &mut self,
        table: &mut Table,
        jobs: usize,
        end: usize,
        final_count: usize,
        budget: u64,
    ) -> Result<(), Stop> {
        let (words, shards, batches) = (self.space.words, self.shards, &self.batches[..jobs]);
        let incoming = |shard| {
            batches.iter().map(|batch| batch.numbers(shard..shard + 1).len()).sum::<usize>()
        };
        let fullest =
            (0..shards).map(|shard| table.shard_len(shard) + incoming(shard)).max().unwrap_or(0);
        let end = end + batches.iter().map(|batch| batch.all().len()).sum::<usize>();
        let needed = fullest * shards;
        let fits = |capacity, end: usize| {
            table.bytes_for(capacity) + self.bytes_of(end.max(self.touched)) <= budget
        };
        let mut capacity = table.capacity();
        if needed > capacity / 8 * 7 {
            // Where memory is short, the table and the layers are to fill it at the same moment.
            let affordable =
                (budget as usize / (8 * words) + table.len()).saturating_sub(end / words) / 15 * 8;
            capacity =
                (final_count.max(needed) / 2 * 3 + 8).min(affordable / 64 * 63).max(capacity);
            capacity = capacity.max(needed / 15 * 16 + 16);
        }
        if !fits(capacity, end) {
            return Err(Stop::Memory);
        }
        if capacity > table.capacity() {
            table.grow(capacity)?;
            let threads = if jobs > 1 { usize::MAX } else { 1 };
            spread(&self.space.context.with_threads_at_most(threads), table)?;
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

    /// Copies the new keys of the round's batches to `end`, and returns the new end.
    fn append(&mut self, jobs: usize, mut end: usize) -> usize {
        let (space, round, mut rest) = (self.space, &self.round, &mut self.keys[end..]);
        let mut copies = Vec::with_capacity(jobs);
        for (turn, batch) in self.batches[..jobs].iter().enumerate() {
            let count = |flags: &[bool]| flags.iter().filter(|&&is_fresh| is_fresh).count();
            let length = space.words * round.fresh(turn).map(count).sum::<usize>();
            copies.push((
                turn,
                batch,
                rest.split_off_mut(..length).expect("the layers have grown"),
            ));
            end += length;
        }
        space.context.map(copies, &mut Vec::new(), |(), (turn, batch, out)| {
            with_width!(space.mover, |words| copy_fresh(
                batch.all(),
                round.fresh(turn),
                words,
                out
            ));
        });
        self.touched = self.touched.max(end);
        end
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

/// Fills `out` with the keys that are flagged, unscrambled. No branch depends on a flag.
#[inline(always)]
fn copy_fresh<'a>(
    keys: &[u64],
    flags: impl Iterator<Item = &'a [bool]>,
    words: usize,
    out: &mut [u64],
) {
    let (mut keys, mut end) = (keys.chunks_exact(words), 0);
    for flags in flags {
        for (&is_fresh, key) in flags.iter().zip(&mut keys) {
            let Some(place) = out.get_mut(end..end + words) else { return };
            place.copy_from_slice(key);
            place[0] = unscramble(key);
            end += words * usize::from(is_fresh);
        }
    }
}

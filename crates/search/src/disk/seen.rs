//! The seen keys of one partition, as a few sorted runs on disk.

use super::store::{EXTENT_WORDS, Extent, Store};
use tiltwise_core::runtime::{Context, Stop};

/// The scratch file, with what every reader and writer of it needs.
#[derive(Clone, Copy)]
pub(super) struct Storage<'a> {
    pub(super) store: &'a Store,
    pub(super) context: &'a Context,
    pub(super) words: usize,
}

/// Each run is more than twice as long as the next, so there are few, and a key is seldom rewritten.
#[derive(Default)]
pub(super) struct Seen {
    runs: Vec<Vec<Extent>>,
}

fn length(run: &[Extent]) -> u64 {
    run.iter().map(|extent| u64::from(extent.words)).sum()
}

/// Reads a run from its start, and frees what it has read.
struct Reader {
    extents: std::vec::IntoIter<Extent>,
    keys: Vec<u64>,
    at: usize,
}

impl Reader {
    fn new(run: Vec<Extent>) -> Self {
        Reader { extents: run.into_iter(), keys: Vec::new(), at: 0 }
    }

    /// The next keys. There are none only at the end.
    fn ahead(&mut self, storage: Storage) -> Result<&[u64], Stop> {
        if self.at == self.keys.len()
            && let Some(extent) = self.extents.next()
        {
            self.keys.clear();
            self.at = 0;
            storage.store.read(&extent, storage.words, &mut self.keys)?;
            storage.store.release(&extent);
        }
        Ok(&self.keys[self.at..])
    }
}

impl Seen {
    /// Adds sorted keys, none of which is there yet.
    pub(super) fn add(&mut self, keys: &[u64], storage: Storage) -> Result<(), Stop> {
        let mut run = Vec::new();
        storage.store.append(&mut run, keys, storage.words)?;
        while let Some(longer) = self.runs.pop_if(|longer| length(longer) <= 2 * length(&run)) {
            run = merge(longer, run, storage)?;
        }
        self.runs.extend((!run.is_empty()).then_some(run));
        Ok(())
    }

    /// Removes the seen ones from sorted records, each a key and one more word.
    pub(super) fn remove_from(&self, records: &mut Vec<u64>, storage: Storage) -> Result<(), Stop> {
        let (words, mut keys) = (storage.words, Vec::new());
        for run in &self.runs {
            let (mut at, mut kept) = (0, 0);
            for extent in run {
                if records.get(at).is_none_or(|&first| first > extent.last) {
                    continue;
                }
                storage.context.check()?;
                keys.clear();
                storage.store.read(extent, words, &mut keys)?;
                match words {
                    1 => keep_unseen(records, &keys, 1, &mut at, &mut kept),
                    2 => keep_unseen(records, &keys, 2, &mut at, &mut kept),
                    _ => keep_unseen(records, &keys, words, &mut at, &mut kept),
                }
            }
            records.drain(kept..at);
        }
        Ok(())
    }
}

/// Goes through the records from `at` until they pass the last of `keys`, and moves the unseen ones
/// down to `kept`.
#[inline(always)]
fn keep_unseen(records: &mut [u64], keys: &[u64], words: usize, at: &mut usize, kept: &mut usize) {
    let mut next = 0;
    while *at < records.len() {
        let record = &records[*at..][..words];
        // Mostly there are far more keys than records.
        while keys.get(next + 7 * words).is_some_and(|&first| first < record[0]) {
            next += 8 * words;
        }
        if words == 1 && next + 8 <= keys.len() {
            next += keys[next..next + 8].iter().filter(|&&key| key < record[0]).count();
        }
        while next < keys.len() && keys[next..][..words].iter().lt(record) {
            next += words;
        }
        if next == keys.len() {
            return;
        }
        let is_new = !keys[next..][..words].iter().eq(record);
        (0..=words).for_each(|word| records[*kept + word] = records[*at + word]);
        *kept += usize::from(is_new) * (words + 1);
        *at += words + 1;
    }
}

fn merge(first: Vec<Extent>, second: Vec<Extent>, storage: Storage) -> Result<Vec<Extent>, Stop> {
    let (mut first, mut second) = (Reader::new(first), Reader::new(second));
    let (mut run, mut merged) = (Vec::new(), Vec::new());
    let extent_words = EXTENT_WORDS.next_multiple_of(storage.words);
    loop {
        storage.context.check()?;
        let (a, b) = (first.ahead(storage)?, second.ahead(storage)?);
        let used = match storage.words {
            _ if a.is_empty() || b.is_empty() => {
                merged.extend(a.iter().chain(b));
                (a.len(), b.len())
            }
            1 => interleave(a, b, 1, &mut merged),
            words => interleave(a, b, words, &mut merged),
        };
        (first.at, second.at) = (first.at + used.0, second.at + used.1);
        let ready =
            if used == (0, 0) { merged.len() } else { merged.len() / extent_words * extent_words };
        storage.store.append(&mut run, merged.drain(..ready).as_slice(), storage.words)?;
        if used == (0, 0) {
            return Ok(run);
        }
    }
}

/// Merges until either side ends. Returns the words used of each.
#[inline(always)]
fn interleave(a: &[u64], b: &[u64], words: usize, merged: &mut Vec<u64>) -> (usize, usize) {
    let (mut in_a, mut in_b) = (0, 0);
    while in_a < a.len() && in_b < b.len() {
        let (from_a, from_b) = (&a[in_a..][..words], &b[in_b..][..words]);
        let is_a = if words == 1 { from_a[0] < from_b[0] } else { from_a < from_b };
        merged.extend_from_slice(std::hint::select_unpredictable(is_a, from_a, from_b));
        in_a += usize::from(is_a) * words;
        in_b += usize::from(!is_a) * words;
    }
    (in_a, in_b)
}

//! Two bits for each rank, which any number of threads may set.
//!
//! | bits | the position |
//! |---|---|
//! | `00` | is not reached |
//! | `01`, `10` | waits to be moved, at an even or an odd depth |
//! | `11` | has been moved, or is won |
//!
//! No bit is ever cleared, so the order in which threads set them changes nothing. They meet at the
//! end of each depth, which is why relaxed atomics will do.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::kernel::AtomicPages;
use crate::runtime::{Stop, prefetch};

/// The ranks in a *page*, which is one job. A rank's offset in its page fits a `u16`.
pub(super) const PAGE: u64 = 1 << 16;
const RANKS_PER_WORD: u64 = 32;
const PAGE_WORDS: usize = (PAGE / RANKS_PER_WORD) as usize;
const EVEN_BITS: u64 = u64::MAX / 3;
/// How many ranks ahead a word is prefetched.
const LOOKAHEAD: usize = 32;

pub(super) struct States {
    words: AtomicPages,
    /// By page: whether it has gained a waiting position since the last [`States::waiting_pages`].
    has_gained: Vec<AtomicBool>,
}

fn word_of(rank: u64) -> usize {
    (rank / RANKS_PER_WORD) as usize
}

fn shift_of(rank: u64) -> u64 {
    rank % RANKS_PER_WORD * 2
}

impl States {
    pub(super) fn bytes_for(size: u64) -> u64 {
        size.div_ceil(PAGE).saturating_mul(8 * PAGE_WORDS as u64 + 9)
    }

    /// For the ranks below `size`.
    pub(super) fn new(size: u64) -> Result<Self, Stop> {
        let pages = usize::try_from(size.div_ceil(PAGE)).map_err(|_| Stop::Memory)?;
        let words = AtomicPages::zeroed(pages.checked_mul(PAGE_WORDS).ok_or(Stop::Memory)?)?;
        Ok(States { words, has_gained: (0..pages).map(|_| AtomicBool::new(false)).collect() })
    }

    /// The pages that have a position to move at the depth that begins.
    pub(super) fn waiting_pages(&mut self) -> Vec<usize> {
        let pages = self.has_gained.iter_mut().enumerate();
        pages.filter_map(|(page, flag)| std::mem::take(flag.get_mut()).then_some(page)).collect()
    }

    /// Lists the offsets of a page's positions that wait at `depth`, and marks them as moved.
    #[inline(always)]
    pub(super) fn take(&self, page: usize, depth: usize, offsets: &mut Vec<u16>) {
        offsets.clear();
        let (own, other) = (depth % 2, 1 - depth % 2);
        let waiting_in = |word: &AtomicU64| {
            let bits = word.load(Relaxed);
            bits >> own & !(bits >> other) & EVEN_BITS
        };
        let groups = self.words[page * PAGE_WORDS..][..PAGE_WORDS].as_chunks::<64>().0;
        for (group, words) in groups.iter().enumerate() {
            // Which words have such a position cannot be predicted, so they are found without a branch.
            let mut wanted =
                words.iter().rev().fold(0, |set, word| set << 1 | u64::from(waiting_in(word) != 0));
            while wanted != 0 {
                let number = wanted.trailing_zeros() as usize;
                wanted &= wanted - 1;
                let mut waiting = waiting_in(&words[number]);
                words[number].fetch_or(waiting << other, Relaxed);
                let first = ((group * 64 + number) * RANKS_PER_WORD as usize) as u16;
                while waiting != 0 {
                    offsets.push(first + waiting.trailing_zeros() as u16 / 2);
                    waiting &= waiting - 1;
                }
            }
        }
    }

    /// Lets the positions that are not reached yet wait at `depth`, or with `are_won` ends them
    /// there. Returns how many those were, and leaves `ranks` in disorder.
    #[inline(always)]
    pub(super) fn reach(&self, ranks: &mut [u64], depth: usize, are_won: bool) -> u64 {
        let words = &self.words[..];
        // A read is much cheaper than an atomic write, and most ranks need no more.
        let mut kept = 0;
        for turn in 0..ranks.len() {
            if let Some(&ahead) = ranks.get(turn + LOOKAHEAD) {
                prefetch(words, word_of(ahead));
            }
            let rank = ranks[turn];
            ranks[kept] = rank;
            kept += usize::from(words[word_of(rank)].load(Relaxed) >> shift_of(rank) & 3 == 0);
        }
        let mut count = 0;
        for &rank in &ranks[..kept] {
            let (word, bit) = (&words[word_of(rank)], 1 << (shift_of(rank) + depth as u64 % 2));
            count += u64::from(word.fetch_or(bit, Relaxed) & bit == 0);
            let flag = &self.has_gained[(rank / PAGE) as usize];
            if are_won {
                word.fetch_or(3 << shift_of(rank), Relaxed);
            } else if !flag.load(Relaxed) {
                flag.store(true, Relaxed);
            }
        }
        count
    }
}

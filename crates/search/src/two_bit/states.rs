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

use crate::round::first;
use tiltwise_core::runtime::{Stop, prefetch};
use tiltwise_kernel::{AtomicPages, bits};

/// The ranks in a *page*, which is one job. A rank's offset in its page fits a `u16`.
pub(super) const PAGE: u64 = 1 << 16;
const RANKS_PER_WORD: u64 = 32;
/// The words of a *group*, which is scanned for waiting positions only if its flag is set.
const GROUP_WORDS: usize = 32;
const PAGE_GROUPS: usize = (PAGE / RANKS_PER_WORD) as usize / GROUP_WORDS;
const EVEN_BITS: u64 = u64::MAX / 3;
/// The offsets that are written whether or not so many wait, since a branch on that would be mispredicted.
const AT_ONCE: usize = 6;
/// The ranks that are looked up together.
const LOOKUPS: usize = 64;

pub(super) struct States {
    words: AtomicPages,
    /// For even and odd depths, by group: whether a position waits there.
    flags: [Vec<AtomicBool>; 2],
    /// Whether several threads are at work. One alone needs no atomic writes, which are slow.
    pub(super) is_shared: bool,
}

fn word_of(rank: u64) -> usize {
    (rank / RANKS_PER_WORD) as usize
}

fn shift_of(rank: u64) -> u64 {
    rank % RANKS_PER_WORD * 2
}

/// A bit for each of up to 64 items that is wanted. Which those are cannot be predicted, so this has
/// no branch.
#[inline(always)]
fn set_of<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> u64 {
    items.iter().rev().fold(0, |set, item| set * 2 + u64::from(is_wanted(item)))
}

impl States {
    pub(super) fn bytes_for(size: u64) -> u64 {
        size.div_ceil(PAGE) * (PAGE_GROUPS * (8 * GROUP_WORDS + 2) + 8) as u64
    }

    /// For the ranks below `size`.
    pub(super) fn new(size: u64) -> Result<Self, Stop> {
        usize::try_from(Self::bytes_for(size)).map_err(|_| Stop::Memory)?;
        let groups = size.div_ceil(PAGE) as usize * PAGE_GROUPS;
        let words = AtomicPages::zeroed(groups * GROUP_WORDS)?;
        Ok(States {
            words,
            is_shared: true,
            flags: [(); 2].map(|()| (0..groups).map(|_| false.into()).collect()),
        })
    }

    /// Sets some bits, and returns the word as it was.
    #[inline(always)]
    fn set(&self, word: &AtomicU64, bits: u64) -> u64 {
        if self.is_shared {
            return word.fetch_or(bits, Relaxed);
        }
        let before = word.load(Relaxed);
        word.store(before | bits, Relaxed);
        before
    }

    /// The pages that have a position to move at `depth`.
    pub(super) fn waiting_pages(&mut self, depth: usize) -> Vec<usize> {
        let any =
            |flags: &mut [AtomicBool]| flags.iter_mut().fold(false, |any, it| any | *it.get_mut());
        let pages = self.flags[depth % 2].chunks_exact_mut(PAGE_GROUPS).enumerate();
        pages.filter_map(|(page, flags)| any(flags).then_some(page)).collect()
    }

    /// Lists the offsets of a page's positions that wait at `depth`, and marks them as moved.
    #[inline(always)]
    pub(super) fn take<'a>(
        &self,
        page: usize,
        depth: usize,
        offsets: &'a mut Vec<u16>,
    ) -> &'a [u16] {
        let mut count = 0;
        let (own, other) = (depth % 2, 1 - depth % 2);
        let waiting_in = |word: &AtomicU64| {
            let both = word.load(Relaxed);
            (both & !both.rotate_right(other.wrapping_sub(own) as u32)) & (EVEN_BITS << own)
        };
        let flags = &self.flags[own][page * PAGE_GROUPS..][..PAGE_GROUPS];
        let groups = &self.words.as_chunks::<GROUP_WORDS>().0[page * PAGE_GROUPS..][..PAGE_GROUPS];
        let flagged = set_of(flags, |flag| flag.load(Relaxed));
        for group in bits(flagged) {
            flags[group].store(false, Relaxed);
            (0..GROUP_WORDS).step_by(8).for_each(|line| prefetch(&groups[group], line));
        }
        for group in bits(flagged) {
            let words = &groups[group];
            let offsets = first(offsets, count + GROUP_WORDS * RANKS_PER_WORD as usize + AT_ONCE);
            for number in bits(set_of(words, |word| waiting_in(word) != 0)) {
                let mut waiting = waiting_in(&words[number]);
                self.set(&words[number], waiting >> own << other);
                let first = (group * GROUP_WORDS + number) * RANKS_PER_WORD as usize;
                let end = count + waiting.count_ones() as usize;
                while count < end {
                    for offset in &mut offsets[count..][..AT_ONCE] {
                        *offset = (first + waiting.trailing_zeros() as usize / 2) as u16;
                        waiting &= waiting.wrapping_sub(1);
                    }
                    count += AT_ONCE;
                }
                count = end;
            }
        }
        &offsets[..count]
    }

    /// Lets the positions that are not reached yet wait at `depth`, or with `are_won` ends them
    /// there. Returns how many those were.
    #[inline(always)]
    pub(super) fn reach(&self, ranks: &[u64], depth: usize, are_won: bool) -> u64 {
        let (words, flags, mut count) = (&self.words[..], &self.flags[depth % 2][..], 0);
        for &rank in ranks {
            prefetch(words, word_of(rank));
        }
        for ranks in ranks.chunks(LOOKUPS) {
            // A read is much cheaper than an atomic write, and most ranks need no more.
            let is_new =
                |&rank: &u64| words[word_of(rank)].load(Relaxed) >> shift_of(rank) & 3 == 0;
            for number in bits(set_of(ranks, is_new)) {
                let rank = ranks[number];
                let (word, bit) =
                    (&words[word_of(rank)], 1 << ((2 * rank + depth as u64 % 2) % 64));
                count += u64::from(self.set(word, bit) & bit == 0);
                let flag = &flags[word_of(rank) / GROUP_WORDS];
                if are_won {
                    self.set(word, 3 << shift_of(rank));
                } else if !self.is_shared || !flag.load(Relaxed) {
                    flag.store(true, Relaxed);
                }
            }
        }
        count
    }
}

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

use tiltwise_core::runtime::{Stop, prefetch};
use tiltwise_kernel::AtomicPages;

/// The ranks in a *page*, which is one job. A rank's offset in its page fits a `u16`.
pub(super) const PAGE: u64 = 1 << 16;
const RANKS_PER_WORD: u64 = 32;
/// The words of a *group*, which is scanned for waiting positions only if its flag is set.
const GROUP_WORDS: usize = 32;
const PAGE_GROUPS: usize = (PAGE / RANKS_PER_WORD) as usize / GROUP_WORDS;
const EVEN_BITS: u64 = u64::MAX / 3;
/// The ranks that are looked up together.
const LOOKUPS: usize = 64;

pub(super) struct States {
    words: AtomicPages,
    /// For even and odd depths, by group: whether a position waits there.
    flags: [Vec<AtomicBool>; 2],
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

#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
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
        Ok(States { words, flags: [(); 2].map(|()| (0..groups).map(|_| false.into()).collect()) })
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
    pub(super) fn take(&self, page: usize, depth: usize, offsets: &mut Vec<u16>) {
        offsets.clear();
        let (own, other) = (depth % 2, 1 - depth % 2);
        let waiting_in = |word: &AtomicU64| {
            let bits = word.load(Relaxed);
            (bits & !bits.rotate_right(other.wrapping_sub(own) as u32)) & (EVEN_BITS << own)
        };
        let flags = &self.flags[own][page * PAGE_GROUPS..][..PAGE_GROUPS];
        let groups = &self.words.as_chunks::<GROUP_WORDS>().0[page * PAGE_GROUPS..][..PAGE_GROUPS];
        let flagged = set_of(flags, |flag| flag.load(Relaxed));
        for group in members(flagged) {
            flags[group].store(false, Relaxed);
            (0..GROUP_WORDS).step_by(8).for_each(|line| prefetch(&groups[group], line));
        }
        for group in members(flagged) {
            let words = &groups[group];
            for number in members(set_of(words, |word| waiting_in(word) != 0)) {
                let waiting = waiting_in(&words[number]);
                words[number].fetch_or(waiting >> own << other, Relaxed);
                let first = (group * GROUP_WORDS + number) * RANKS_PER_WORD as usize;
                for bit in members(waiting) {
                    offsets.push((first + bit / 2) as u16);
                }
            }
        }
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
            for number in members(set_of(ranks, is_new)) {
                let rank = ranks[number];
                let (word, bit) =
                    (&words[word_of(rank)], 1 << ((2 * rank + depth as u64 % 2) % 64));
                count += u64::from(word.fetch_or(bit, Relaxed) & bit == 0);
                let flag = &flags[word_of(rank) / GROUP_WORDS];
                if are_won {
                    word.fetch_or(3 << shift_of(rank), Relaxed);
                } else if !flag.load(Relaxed) {
                    flag.store(true, Relaxed);
                }
            }
        }
        count
    }
}

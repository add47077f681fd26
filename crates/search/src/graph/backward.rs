//! Backwards from the wins: which positions lead to one.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Distance, Edges, Graph, is_won};
use tiltwise_core::runtime::{Context, Stop};

/// Once scans have looked at each position so often on average, reversing the edges is cheaper.
const SCAN_BUDGET: usize = 24;
/// The words of a set that one thread scans at a time.
const STRIPE: usize = 256;

/// A set of positions. A number past its end, such as that of a lost game, is not in it.
pub struct PositionSet(Vec<AtomicU64>);

impl PositionSet {
    fn new(length: usize) -> Self {
        PositionSet((0..length.div_ceil(64)).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub fn has(&self, position: u32) -> bool {
        let word = self.0.get(position as usize / 64).map_or(0, |word| word.load(Relaxed));
        word >> (position % 64) & 1 == 1
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
    }

    /// Within these words of the set, adds each position that is won or has a move into the set.
    fn scan(&self, words: Range<usize>, edges: &[Edges], is_deepest_first: bool) {
        let Range { start: first, end } = words;
        for turn in 0..end - first {
            let word = if is_deepest_first { end - 1 - turn } else { first + turn };
            let edges = &edges[64 * word..edges.len().min(64 * word + 64)];
            let mut bits = self.0[word].load(Relaxed);
            let mut missing = !bits & u64::MAX >> (64 - edges.len());
            while missing != 0 {
                let bit = if is_deepest_first { missing.ilog2() } else { missing.trailing_zeros() };
                missing ^= 1 << bit;
                let edges = &edges[bit as usize];
                let joins = edges.iter().fold(is_won(edges), |joins, &next| joins | self.has(next));
                bits |= u64::from(joins) << bit;
                self.0[word].store(bits, Relaxed);
            }
        }
    }
}

impl Graph {
    /// The positions that are won, or from which a win follows.
    ///
    /// A scan adds only such positions, and one that adds nothing proves that none is missing.
    /// That holds in whatever order the threads work. Most graphs need only a few scans, up and
    /// down in turn: each follows a whole run of moves that lead deeper, or that lead back.
    pub fn alive(&self, context: &Context) -> Result<PositionSet, Stop> {
        let mut alive = PositionSet::new(self.len());
        if self.first_win.is_none() {
            return Ok(alive);
        }
        let (words, stripe) = (alive.0.len(), context.threshold(STRIPE));
        let mut stripes = Vec::from_iter((0..words).step_by(stripe));
        let (mut looked_at, mut found, mut is_deepest_first) = (0, 0, false);
        while looked_at < SCAN_BUDGET * self.len() {
            stripes.reverse();
            is_deepest_first = !is_deepest_first;
            let scan = |(): &mut (), &first: &usize| {
                alive.scan(first..words.min(first + stripe), &self.edges, is_deepest_first);
                context.check().err()
            };
            context.find_first(&stripes, scan).map_or(Ok(()), Err)?;
            looked_at += self.len() - found + alive.0.len();
            if std::mem::replace(&mut found, alive.count()) == found {
                return Ok(alive);
            }
        }
        for (position, &distance) in self.distances(context)?.iter().enumerate() {
            *alive.0[position / 64].get_mut() |=
                u64::from(distance != Distance::NO_WIN) << (position % 64);
        }
        Ok(alive)
    }
}

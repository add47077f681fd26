//! Counting and listing the ways to put a kit on some cells.

use std::collections::BTreeMap;

use super::{Entry, PieceSet};
use tiltwise_core::level::{Cell, Piece};

/// The ways to choose `k` of `n`. `None` only if that is over 10³⁰.
pub(super) fn binomial(n: usize, k: usize) -> Option<u128> {
    let Some(rest) = n.checked_sub(k) else { return Some(0) };
    (0..k.min(rest))
        .try_fold(1u128, |ways, i| Some(ways.checked_mul((n - i) as u128)? / (i + 1) as u128))
}

/// The ways to put the kit on so many cells. `None` only if that is over 10³⁰.
pub(super) fn placements(kit: &[Entry], cells: usize) -> Option<u128> {
    let mut by_cells_left = BTreeMap::from([(cells, 1u128)]);
    // Cells are reserved for the later entries, so no part of the sum is greater than the whole.
    let mut reserved: usize = kit.iter().map(|entry| entry.least).sum();
    if reserved > cells {
        return Some(0);
    }
    for entry in kit {
        reserved -= entry.least;
        for (left, ways) in std::mem::take(&mut by_cells_left) {
            for count in (entry.least..=entry.most.min(left - reserved)).step_by(entry.step()) {
                let sum = by_cells_left.entry(left - count).or_default();
                *sum = ways.checked_mul(binomial(left, count)?)?.checked_add(*sum)?;
            }
        }
    }
    by_cells_left.into_values().try_fold(0, u128::checked_add)
}

/// Every list of one count for each entry, with a sum of at most `capacity`.
pub(super) fn compositions(kit: &[Entry], capacity: usize) -> impl Iterator<Item = Vec<usize>> {
    let fits = move |counts: &Vec<usize>| counts.iter().sum::<usize>() <= capacity;
    let first = Vec::from_iter(kit.iter().map(|entry| entry.least));
    std::iter::successors(Some(first).filter(fits), move |counts| {
        let mut counts = counts.clone();
        for (kind, entry) in kit.iter().enumerate().rev() {
            counts[kind] += entry.step();
            if counts[kind] <= entry.most && fits(&counts) {
                return Some(counts);
            }
            counts[kind] = entry.least;
        }
        None
    })
}

/// Goes through the ways to choose some of the numbers below a bound, in lexicographic order.
pub(crate) struct Combinations {
    chosen: Vec<usize>,
    bound: usize,
}

impl Combinations {
    /// The first combination. `count` must not pass `bound`.
    pub(crate) fn new(count: usize, bound: usize) -> Self {
        Combinations { chosen: (0..count).collect(), bound }
    }

    #[inline(always)]
    pub(crate) fn chosen(&self) -> &[usize] {
        &self.chosen
    }

    /// Steps on, and returns the first place that changed. `None` after the last combination.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Option<usize> {
        let slack = self.bound - self.chosen.len();
        let mut place = self.chosen.len().checked_sub(1)?;
        while self.chosen[place] == place + slack {
            place = place.checked_sub(1)?;
        }
        self.chosen[place] += 1;
        for later in place + 1..self.chosen.len() {
            self.chosen[later] = self.chosen[later - 1] + 1;
        }
        Some(place)
    }
}

/// Every way to put the pieces on the cells, each sorted by cell. The pieces must fit.
pub(crate) fn arrangements<'a>(
    piece_set: &PieceSet,
    cells: &'a [Cell],
) -> impl Iterator<Item = Vec<Piece>> + use<'a> {
    let mut colours: Vec<_> =
        piece_set.iter().flat_map(|&(colour, count)| std::iter::repeat_n(colour, count)).collect();
    colours.sort_unstable();
    let mut combinations = Some(Combinations::new(colours.len(), cells.len()));
    std::iter::from_fn(move || {
        let places = combinations.as_ref()?.chosen().iter().zip(&colours);
        let pieces = places.map(|(&place, &colour)| Piece { cell: cells[place], colour }).collect();
        if !permute(&mut colours) && combinations.as_mut()?.advance().is_none() {
            combinations = None;
        }
        Some(pieces)
    })
}

/// Steps to the next order. After the last, it returns false and goes back to the first.
fn permute<T: Ord>(items: &mut [T]) -> bool {
    let tail = (1..items.len()).rfind(|&at| items[at - 1] < items[at]).unwrap_or(0);
    items[tail..].reverse();
    if tail > 0 {
        let larger = tail + items[tail..].partition_point(|item| *item <= items[tail - 1]);
        items.swap(tail - 1, larger);
    }
    tail > 0
}

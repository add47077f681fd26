//! Sorts the tokens of sixteen positions at once, with no branches.

use super::Numbers;
use crate::lanes::bits_for;

/// The pairs of places that are compared, in order.
pub(super) struct SortingNetwork(Vec<(u8, u8)>);

impl SortingNetwork {
    /// Batcher's odd-even merge sort.
    pub(super) fn new(length: usize) -> Self {
        let mut pairs = Vec::new();
        for run in (0..bits_for(length)).map(|power| 1 << power) {
            for gap in (0..bits_for(run)).rev().map(|power| 1 << power) {
                let starts =
                    (gap % run..length).step_by(2 * gap).flat_map(|start| start..start + gap);
                let is_within =
                    |&low: &usize| low + gap < length && low / (2 * run) == (low + gap) / (2 * run);
                pairs.extend(starts.filter(is_within).map(|low| (low as u8, (low + gap) as u8)));
            }
        }
        SortingNetwork(pairs)
    }

    #[inline(always)]
    pub(super) fn sort(&self, tokens: &mut [Numbers]) {
        for &(low, high) in &self.0 {
            let (a, b) = (tokens[usize::from(low)], tokens[usize::from(high)]);
            tokens[usize::from(low)] = a.zip(b, |a, b| (a as i32).min(b as i32) as u32);
            tokens[usize::from(high)] = a.zip(b, |a, b| (a as i32).max(b as i32) as u32);
        }
    }
}

//! What a caller asks of new levels.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use super::split::Split;
use crate::mechanic::{Mechanic, Mechanics};
use crate::template::{KitError, Template};
use tiltwise_core::level::Tile;

/// What [`generate`](super::generate) or [`sample`](super::sample()) is to make. The default is one level of one move or more, from seed 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Request {
    pub(super) lengths: RangeInclusive<usize>,
    pub(super) unique: bool,
    pub(super) count: usize,
    pub(super) seed: u64,
    pub(super) hardest: bool,
    pub(super) tight: bool,
    pub(super) curve: bool,
    pub(super) uses: Mechanics,
    pub(super) split: Option<Split>,
}

impl Default for Request {
    fn default() -> Self {
        Request {
            lengths: 1..=usize::MAX,
            unique: false,
            count: 1,
            seed: 0,
            hardest: false,
            tight: false,
            curve: false,
            uses: Mechanics::NONE,
            split: None,
        }
    }
}

impl Request {
    /// The default request.
    pub fn new() -> Self {
        Self::default()
    }

    /// The lengths that a shortest solution may have.
    pub fn length(mut self, moves: impl RangeBounds<usize>) -> Self {
        let least = match moves.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        self.lengths = match moves.end_bound() {
            Bound::Included(&most) => least..=most,
            Bound::Excluded(&0) => RangeInclusive::new(1, 0),
            Bound::Excluded(&above) => least..=above - 1,
            Bound::Unbounded => least..=usize::MAX,
        };
        self
    }

    /// Whether each level must have only one shortest solution.
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// How many levels to make.
    pub fn count(mut self, count: usize) -> Self {
        self.count = count;
        self
    }

    /// Another seed gives other levels.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Whether to seek the longest levels, until the timeout or a proof that none is longer.
    pub fn hardest(mut self, hardest: bool) -> Self {
        self.hardest = hardest;
        self
    }

    /// Whether each level must have no [idle part](crate::Analysis::idle_parts). The template's own
    /// parts are never removed, so they must matter too.
    pub fn tight(mut self, tight: bool) -> Self {
        self.tight = tight;
        self
    }

    /// Whether to spread the levels evenly over the range of
    /// [difficulty](crate::Analysis::difficulty), the easiest first, with pars that rise too.
    /// The hardest are only sorted.
    pub fn curve(mut self, curve: bool) -> Self {
        self.curve = curve;
        self
    }

    /// The tiles and kinds of piece that must [act](crate::Analysis::uses) in every shortest solution.
    pub fn uses(mut self, mechanics: impl IntoIterator<Item = Mechanic>) -> Self {
        self.uses = mechanics.into_iter().collect();
        self
    }

    /// The split to which the levels of a [`sample`](super::sample()) must belong.
    pub fn split(mut self, split: Option<Split>) -> Self {
        self.split = split;
        self
    }

    /// Looks for a reason why the template can make no such level, without a search.
    ///
    /// # Errors
    ///
    /// If it lacks a mechanic that must act, if each of its levels would have a
    /// [warning](tiltwise_core::level::Level::warnings), or if it has no walls to split by.
    pub fn check(&self, template: &Template) -> Result<(), KitError> {
        let laid = template.symbols().map(|symbol| Mechanics::of_tile(symbol.tile));
        let present = laid.fold(Mechanics::of_level(template.level()), |all, one| all | one);
        let cause = if let Some(missing) = self.uses.without(present).iter().next() {
            format!("`{missing}` cannot act, since neither the template nor the kit has it")
        } else if let Some(warning) = template.certain_warning() {
            format!("every level of this template and kit would get a warning: {warning}")
        } else if self.split.is_some() && template.symbols().all(|it| it.tile != Tile::Wall) {
            "a split goes by the walls, and the kit lays none".to_owned()
        } else {
            return Ok(());
        };
        Err(KitError(cause))
    }
}

//! A set of colour ids.

use crate::list::Numbers;
use tiltwise_core::level::Colour;
use tiltwise_core::model::Goal;

#[derive(Clone, Copy)]
pub(in crate::list) struct Colours(pub(super) u32);

impl Colours {
    pub(super) const MOST: usize = 32;

    pub(super) fn such_that(goal: &Goal, is_in: impl Fn(Colour) -> bool) -> Self {
        Colours(goal.colours.iter().rev().fold(0, |set, &it| set << 1 | u32::from(is_in(it))))
    }

    /// The set of each lane's colour id alone.
    #[inline(always)]
    pub(super) fn bit(colour_id: Numbers) -> Numbers {
        colour_id.map(|id| 1u32.wrapping_shl(id))
    }

    pub(in crate::list) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// All ones where the colour id is in the set.
    #[inline(always)]
    pub(in crate::list) fn has(self, colour_id: Numbers) -> Numbers {
        (Colours::bit(colour_id) & self.0).nonzero()
    }
}

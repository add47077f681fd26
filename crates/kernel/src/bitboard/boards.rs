//! Positions as sets of cells.

use super::MOST_PLANES;
use crate::lanes::Lanes;
use tiltwise_core::level::Colour;
use tiltwise_core::model::Goal;

/// For each colour id, a set of cells.
pub(super) type ByColour = [u64; 1 << MOST_PLANES];

/// Every cell for the colour ids that are in a set. `None` if none is.
pub(super) fn by_colour(goal: &Goal, is_in: impl Fn(Colour) -> bool) -> Option<ByColour> {
    let is_in = |id| goal.colours.get(id).is_some_and(|&colour| is_in(colour));
    let cells: ByColour = std::array::from_fn(|id| if is_in(id) { u64::MAX } else { 0 });
    cells.contains(&u64::MAX).then_some(cells)
}

/// Sixteen positions. Plane `p` holds the pieces whose colour id has bit `p`.
#[derive(Clone, Copy)]
pub(super) struct Boards<const PLANES: usize> {
    pub(super) pieces: Lanes<u64>,
    pub(super) planes: [Lanes<u64>; PLANES],
    pub(super) spent: Lanes<u64>,
}

impl<const PLANES: usize> Boards<PLANES> {
    pub(super) fn empty() -> Self {
        Boards { pieces: Lanes::zero(), planes: [Lanes::zero(); PLANES], spent: Lanes::zero() }
    }

    /// See [`Lanes::stored`].
    #[inline(always)]
    pub(super) fn stored(self) -> Self {
        std::hint::black_box(self)
    }

    #[inline(always)]
    pub(super) fn of_colour(&self, colour_id: usize) -> Lanes<u64> {
        let mut set = self.pieces;
        for plane in 0..PLANES {
            set = set & (self.planes[plane] ^ ((colour_id as u64 >> plane & 1).wrapping_sub(1)));
        }
        set
    }

    /// Puts pieces of one colour id on some empty cells.
    #[inline(always)]
    pub(super) fn add(&mut self, colour_id: usize, cells: Lanes<u64>) {
        self.pieces |= cells;
        for plane in 0..PLANES {
            self.planes[plane] |= cells & (colour_id as u64 >> plane & 1).wrapping_neg();
        }
    }

    /// The pieces that stand on one of the cells listed for their own colour id.
    #[inline(always)]
    pub(super) fn on(&self, cells: &ByColour) -> Lanes<u64> {
        let mut choices = [Lanes::zero(); 1 << MOST_PLANES];
        for colour_id in 0..1 << PLANES {
            choices[colour_id] = Lanes::splat(cells[colour_id]);
        }
        for plane in 0..PLANES {
            for pair in 0..1 << (PLANES - 1 - plane) {
                choices[pair] = self.planes[plane].select(choices[2 * pair + 1], choices[2 * pair]);
            }
        }
        self.pieces & choices[0]
    }
}

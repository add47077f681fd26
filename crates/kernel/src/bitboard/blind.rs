//! Moves that need not look at colours, which take most of the time of packing a key.
//!
//! A key lists the colour ids row by row. Pieces never pass each other, so where none can leave or
//! merge, `L` and `R` keep that list as it is. So does any move, if there is only one colour.
//!
//! ```text
//! .R.B      RB..
//! B#.R  to  B#R.   both list red, blue, blue, red
//! ```

use super::{Bitboard, Boards, MOST_WORDS};
use crate::lanes::{self, LANES, Lanes};
use crate::successors::{Mark, Successors, UNEVENTFUL};
use tiltwise_core::level::Move;
use tiltwise_core::model::{Feature, Features};

/// The moves here are those of a `Heading`.
pub(super) const COVERS: Features = {
    use Feature::*;
    UNEVENTFUL.without(&[OneWay, ShutGate, Door, Swap, Stick, Boxes, Mirror, Reverse, Join])
};

impl Bitboard {
    /// How many of `directions`, from the first, must be made with colours. The rest keep the list.
    pub(super) fn coloured_moves(&self, directions: &[Move]) -> usize {
        let may_reorder = |direction: &Move| {
            !self.is_colour_blind || direction.is_vertical() && self.goal.colour_bits() > 0
        };
        directions.iter().rposition(may_reorder).map_or(0, |last| last + 1)
    }

    /// Makes the moves of `directions` from number `first_turn` on. It gives up, and returns false,
    /// as soon as one would win if the colours were right.
    #[inline(always)]
    pub(super) fn expand_blindly(
        &self,
        keys: &[u64],
        directions: &[Move],
        first_turn: usize,
        out: &mut Successors,
    ) -> bool {
        let words = self.words();
        let (count, mut buffer) = (keys.len() / words, [Lanes::zero(); MOST_WORDS]);
        let key = &mut buffer[..words];
        for first in (0..count).step_by(LANES) {
            let used = LANES.min(count - first);
            lanes::load(&keys[first * words..][..used * words], key);
            let before =
                Boards::<0> { pieces: self.layout.taken_cells(key).stored(), ..Boards::empty() };
            for (turn, &direction) in directions.iter().enumerate().skip(first_turn) {
                let mut moved =
                    self.shift::<0, false, _>(before, &mut { self.headings[direction.index()] });
                moved.boards.pieces = moved.boards.pieces.stored();
                let marks = self.judge_straight(&moved, before.spent, direction).stored();
                if (marks & u64::from(Mark::WON)).any() && self.goal.colour_bits() > 0 {
                    return false;
                }
                let at = turn * count + first;
                self.layout.set_taken_cells(key, moved.boards.pieces);
                lanes::store(key, &mut out.keys[at * words..][..used * words]);
                lanes::store_marks(
                    marks.map(|mark| Mark(mark as u8)),
                    &mut out.marks[at..][..used],
                );
            }
        }
        true
    }
}

//! Boxes. One that is struck sets off later than the pieces ahead of it, and before those behind it
//! arrive. So each tile still meets the pieces in their order, and it ends as an ordinary piece would.
//!
//! Which boxes are struck is found in rounds. In each, those that still wait have no reach, and a
//! piece that halts behind one has struck it. Its way there depends only on the pieces between the two,
//! and none of these passes a box that waits.

use super::{Kinds, Scratch, marked};
use crate::lanes::{Lanes, keep_loop};
use crate::list::{Batch, List, Numbers};
use crate::successors::Mark;
use tiltwise_core::level::{Collision, Move};
use tiltwise_core::model::{Feature, Features};

/// Under `merge`, a box could become one with a box that waits, and is struck only afterwards.
///
/// On a ring, a box may wait on the head, or halt where no other piece would. So a move in which a
/// piece sets off on a ring is left to the plain move.
pub(super) const COVERS: Features =
    super::COVERS.without(&[Feature::Merge]).with(&[Feature::Boxes]);

impl Kinds {
    #[inline(always)]
    pub(super) fn push_boxes(
        &self,
        list: &List,
        batch: &mut Batch,
        Scratch { entries, lists, batch: start, open_doors, .. }: &mut Scratch,
        direction: Move,
    ) -> Numbers {
        // The rank of each box that waits, and all ones for any other piece.
        let [waiting, tried, ..] = lists;
        let (first_ring, gone) =
            (self.first_ring[direction.index()], list.tracks.tracks[direction.index()].gone);
        let mut is_on_ring = Numbers::zero();
        for (waiting, &token) in waiting.iter_mut().zip(&batch.tokens) {
            let (rank, is_box) = (token >> list.colour_bits, self.boxes.has(list.colour_id(token)));
            *waiting = rank | !is_box;
            is_on_ring |=
                !is_box & !rank.below(Lanes::splat(first_ring)) & rank.below(Lanes::splat(gone));
            keep_loop();
        }
        let is_simple = !list.traits.eventful && !list.has_barriers();
        if is_simple {
            // Nothing can then keep a piece from a box within its reach, so one round will do.
            let mut behind = Lanes::splat(gone);
            for (waiting, &reach) in waiting.iter_mut().zip(&*entries).rev() {
                *waiting |= !waiting.below(behind);
                behind = waiting.equals(u32::MAX).select(reach, Lanes::splat(gone));
                keep_loop();
            }
        }
        start.copy_from(batch);
        loop {
            for ((tried, &entry), &rank) in tried.iter_mut().zip(&*entries).zip(&*waiting) {
                *tried = rank.equals(u32::MAX).select(entry, rank);
                keep_loop();
            }
            let marks = self.advance(list, batch, tried, *open_doors, direction);
            let mut has_struck = Numbers::zero();
            for (piece, &bumped) in tried.iter().enumerate().filter(|_| !is_simple) {
                let mut strikes = !bumped.equals(u32::MAX);
                if list.tracks.collision == Collision::Cancel {
                    // Those behind may have cancelled a piece and a box that were not to halt there.
                    strikes = strikes & !has_struck;
                }
                for rank in &mut waiting[..piece] {
                    let is_struck = strikes & (*rank ^ bumped).equals(0);
                    *rank |= is_struck;
                    has_struck |= is_struck;
                    keep_loop();
                }
            }
            if !has_struck.any() {
                let mut moved = Numbers::zero();
                for (&from, &to) in start.tokens.iter().zip(&batch.tokens) {
                    moved |= self.boxes.has(list.colour_id(from)) & (from ^ to);
                    keep_loop();
                }
                return marks | marked(moved, Mark::CROSSING) | marked(is_on_ring, Mark::UNDONE);
            }
            batch.copy_from(start);
        }
    }
}

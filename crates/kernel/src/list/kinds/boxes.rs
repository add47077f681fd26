//! Boxes. One that is struck sets off later than the pieces ahead of it, and before those behind it
//! arrive. So each tile still meets the pieces in their order, and it ends as an ordinary piece would.
//!
//! Which boxes are struck is found in rounds. In each, those that still wait have no reach, and a
//! piece that halts behind one has struck it. Its way there depends only on the pieces between the two,
//! and none of these passes a box that waits.

use super::{Kinds, Scratch, marked};
use crate::lanes::keep_loop;
use crate::list::{Batch, List, Numbers};
use crate::successors::Mark;
use tiltwise_core::level::{Collision, Move};
use tiltwise_core::model::{Feature, Features, Model, rings};

/// Under `merge`, a box could become one with a box that waits, and is struck only afterwards.
const COVERS: Features = super::COVERS.without(&[Feature::Merge]).with(&[Feature::Boxes]);

/// On a ring, a box may wait on the head, or halt where no other piece would.
pub(super) fn covers(model: &Model) -> bool {
    COVERS.covers(model.features)
        && Move::ALL.into_iter().all(|way| rings(model.level, way).next().is_none())
}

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
        for (waiting, &token) in waiting.iter_mut().zip(&batch.tokens) {
            *waiting = token >> list.colour_bits | !self.boxes.has(list.colour_id(token));
            keep_loop();
        }
        start.copy_from(batch);
        loop {
            for ((tried, &entry), &rank) in tried.iter_mut().zip(&*entries).zip(&*waiting) {
                *tried = rank.equals(u32::MAX).select(entry, rank);
                keep_loop();
            }
            let marks = self.advance(list, batch, tried, *open_doors, direction);
            let mut has_struck = Numbers::zero();
            for (piece, &bumped) in tried.iter().enumerate() {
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
                return marks | marked(moved, Mark::CROSSING);
            }
            batch.copy_from(start);
        }
    }
}

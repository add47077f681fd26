//! Pieces that go against the move. Two that *face* each other, with none between them, each lead
//! their queue, so nothing delays them:
//!
//! ```text
//! B....R   to   ..BR..    they meet in the middle, if both get that far
//! B_...R   to   .BR...    or else one halts at its reach, and is in the way of the other
//! ```
//!
//! With their reach cut to that, the pieces of each way are moved as if the others were not there.

use super::{Kinds, Scratch, marked};
use crate::lanes::{Lanes, keep_loop};
use crate::list::{Batch, List, Numbers};
use crate::successors::Mark;
use crate::tracks::{CODE_SHIFT, NUMBER_MASK};
use tiltwise_core::level::{Collision, Move};
use tiltwise_core::model::{Feature, Features, Model};

/// Here no piece changes the reach of another, and one that has halted stays. Without jumps, the ranks
/// of opposite directions are each other's reverse.
const COVERS: Features = {
    use Feature::*;
    (super::COVERS.without(&[Pit, Gate, Door, Merge, Cancel, Wrap, Portal]))
        .with(&[Mirror, Reverse])
};

/// Sliding pieces could swap again and again.
pub(super) fn covers(&Model { features, .. }: &Model) -> bool {
    COVERS.covers(features) && !(features.has(Feature::Swap) && features.has(Feature::Slide))
}

/// Cuts an entry's reach to `floor` in some `lanes`, and tells in which that has shortened it.
#[inline(always)]
fn cut(entry: &mut Numbers, floor: Numbers, lanes: Numbers) -> Numbers {
    let shortens = lanes & (*entry & NUMBER_MASK).below(floor);
    *entry = shortens.select(floor, *entry);
    shortens
}

impl Kinds {
    #[inline(always)]
    pub(super) fn oppose(
        &self,
        list: &List,
        batch: &mut Batch,
        Scratch { entries, lists, batch: back, open_doors, .. }: &mut Scratch,
        direction: Move,
    ) -> Numbers {
        // `back` and its entries are in the ranks of the opposite direction, and in reverse order.
        let [back_entries, is_opposed, lowest, highest] = lists;
        let (count, bits) = (batch.tokens.len(), list.colour_bits);
        let gone = Lanes::splat(list.tracks.gone());
        let flipped = |rank| list.along_row(rank, Move::Right);
        for (piece, &token) in batch.tokens.iter().enumerate() {
            let (rank, colour_id) = (token >> bits, list.colour_id(token));
            back.tokens[count - 1 - piece] = flipped(rank) << bits | colour_id;
            is_opposed[piece] = self.opposed[direction.index()].has(colour_id) & rank.below(gone);
            keep_loop();
        }
        list.reach(&back.tokens, direction.opposite(), back_entries);
        for piece in 0..count {
            lowest[piece] = entries[piece] & NUMBER_MASK;
            highest[piece] = flipped(back_entries[count - 1 - piece] & NUMBER_MASK);
            keep_loop();
        }

        let rank = |piece: usize| batch.tokens[piece] >> bits;
        let goes_along = |piece: usize| !is_opposed[piece] & rank(piece).below(gone);
        let [mut collides, mut crossing] = [Numbers::zero(); 2];
        for (low, high) in (0..count).zip(1..count) {
            let facing = is_opposed[low] & goes_along(high);
            let half = (rank(high) - rank(low) - 1) >> 1;
            let (low_end, high_end) = (rank(low) + half, rank(high) - half);
            let (low_goes_on, high_goes_on) =
                (low_end.below(highest[low]), lowest[high].below(high_end));
            let mut meet = facing & low_goes_on & high_goes_on;
            if list.tracks.collision == Collision::Swap {
                // A piece right behind one of them would enter the same cell as the other.
                let mut swap = ((rank(low) + 1) ^ rank(high)).equals(0);
                if let Some(behind) = low.checked_sub(1) {
                    swap = swap & !(is_opposed[behind] & (highest[behind] ^ rank(low)).equals(0));
                }
                if high + 1 < count {
                    swap =
                        swap & !(goes_along(high + 1) & (lowest[high + 1] ^ rank(high)).equals(0));
                }
                meet = meet & !swap;
            }
            let (own, other) = (&mut entries[high], &mut back_entries[count - 1 - low]);
            let low_stands = facing & !low_goes_on & (*other >> CODE_SHIFT).equals(0);
            let high_stands = facing & !high_goes_on & (*own >> CODE_SHIFT).equals(0);
            collides |= cut(own, meet.select(high_end, highest[low] + 1), meet | low_stands);
            let other_floor = gone - meet.select(low_end + 1, lowest[high]);
            collides |= cut(other, other_floor, meet | high_stands);
            crossing |= goes_along(low) & is_opposed[high] & !highest[low].below(lowest[high]);
            keep_loop();
        }
        // Once those in front have sunk, any two may come to a hole in the same tick.
        for high in 0..if self.slides && self.has_holes { count } else { 0 } {
            let (hole, mut all_face_it) = (lowest[high], goes_along(high));
            for low in (0..high).rev() {
                all_face_it = all_face_it & !(is_opposed[low] ^ rank(low).below(hole));
                let apart = (hole ^ highest[low]) | ((rank(low) + rank(high)) ^ (hole + hole));
                let meet = all_face_it & apart.equals(0);
                collides |= cut(&mut entries[high], hole + 1, meet);
                cut(&mut back_entries[count - 1 - low], gone - hole, meet);
                keep_loop();
            }
        }

        for (piece, other) in (0..count).zip((0..count).rev()) {
            let goes_back = is_opposed[piece];
            batch.tokens[piece] = goes_back.select(gone << bits, batch.tokens[piece]);
            entries[piece] = goes_back.select(gone, entries[piece]);
            back.tokens[other] = goes_back.select(back.tokens[other], gone << bits);
            back_entries[other] = goes_back.select(back_entries[other], gone);
            keep_loop();
        }
        let mut marks = self.advance(list, batch, entries, *open_doors, direction);
        std::mem::swap(&mut batch.spent, &mut back.spent);
        marks |= self.advance(list, back, back_entries, *open_doors, direction.opposite());
        std::mem::swap(&mut batch.spent, &mut back.spent);
        for (piece, &moved) in back.tokens.iter().rev().enumerate() {
            let moved = flipped(moved >> bits) << bits | list.colour_id(moved);
            batch.tokens[piece] = is_opposed[piece].select(moved, batch.tokens[piece]);
            keep_loop();
        }
        if list.tracks.collision == Collision::Crash {
            marks |= marked(collides, Mark::LOST);
        }
        marks | marked(crossing, Mark::CROSSING)
    }
}

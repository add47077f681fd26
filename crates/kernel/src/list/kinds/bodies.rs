//! Rigid bodies. All pieces set off together and halt for good, so a piece goes as many steps as the
//! least of these allows: its reach, the piece ahead of it, and each piece that it is bound to. The
//! steps are lowered until all of that holds.

use super::contacts::for_each_pair;
use super::{Kinds, Scratch, marked, union};
use crate::lanes::{Lanes, keep_loop};
use crate::list::{Batch, List, Numbers};
use crate::successors::Mark;
use tiltwise_core::level::Move;
use tiltwise_core::model::{Feature, Features};

/// A level with bodies has no exits or jumps. A door would change a piece's reach.
pub(super) const COVERS: Features = super::COVERS.without(&[Feature::Door]).with(&[Feature::Stick]);

#[inline(always)]
fn least(one: Numbers, other: Numbers) -> Numbers {
    one.below(other).select(one, other)
}

impl Kinds {
    #[inline(always)]
    pub(super) fn move_bodies(
        &self,
        list: &List,
        batch: &mut Batch,
        Scratch { entries, lists, contacts: bonds, open_doors, .. }: &mut Scratch,
        direction: Move,
    ) -> Numbers {
        let ([steps, changed_bonds, ..], table) = (lists, &self.by_rank[direction.index()]);
        let gone = Lanes::splat(list.tracks.gone());
        table.find(list, &batch.tokens, self.sticking, bonds);
        for ((steps, &token), &reach) in steps.iter_mut().zip(&batch.tokens).zip(&*entries) {
            *steps = (token >> list.colour_bits) - reach;
            keep_loop();
        }
        loop {
            let [mut front, mut is_uneven] = [Numbers::zero(); 2];
            for ((steps, &token), end) in steps.iter_mut().zip(&batch.tokens).zip(&mut *entries) {
                let rank = token >> list.colour_bits;
                *steps = least(*steps, rank - front);
                *end = rank - *steps;
                front = rank.below(gone).select(*end + 1, front);
                keep_loop();
            }
            for_each_pair(
                bonds,
                #[inline(always)]
                |one, other, touch| {
                    is_uneven |= touch & (steps[one] ^ steps[other]);
                    let both = least(steps[one], steps[other]);
                    steps[one] = touch.select(both, steps[one]);
                    steps[other] = touch.select(both, steps[other]);
                },
            );
            if !is_uneven.any() {
                break;
            }
        }
        let marks = self.advance(list, batch, entries, *open_doors, direction);
        if !self.slides {
            return marks;
        }
        // A bond may be new, or a thin wall may have come between two pieces.
        table.find(list, &batch.tokens, self.sticking, changed_bonds);
        for (changed, &before) in changed_bonds.iter_mut().zip(&*bonds) {
            *changed = *changed ^ before;
            keep_loop();
        }
        marks | marked(union(changed_bonds), Mark::CROSSING)
    }
}

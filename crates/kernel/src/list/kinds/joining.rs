//! The goal `join`, which holds if touch leads from the first piece of a colour to all the others.

use super::colours::Colours;
use super::contacts::for_each_pair;
use super::{Kinds, Scratch, marked, union};
use crate::lanes::{Lanes, keep_loop};
use crate::list::{Batch, List, Numbers};
use crate::successors::Mark;

impl Kinds {
    /// Takes the win out of `marks` where a colour that must be joined is not.
    #[inline(always)]
    pub(super) fn judge_joins(
        &self,
        list: &List,
        batch: &Batch,
        Scratch { entries: is_apart, contacts, .. }: &mut Scratch,
        marks: Numbers,
    ) -> Numbers {
        if !(marks & u32::from(Mark::WON)).any() {
            return marks;
        }
        let (gone, mut seen) = (Lanes::splat(list.tracks.gone()), Numbers::zero());
        for (is_apart, &token) in is_apart.iter_mut().zip(&batch.tokens) {
            let colour = Colours::bit(list.colour_id(token)) & self.joining.0;
            *is_apart = (seen & colour).nonzero() & (token >> list.colour_bits).below(gone);
            seen |= colour;
            keep_loop();
        }
        self.by_slot.find(list, &batch.tokens, self.joining, contacts);
        loop {
            let mut spreads = Numbers::zero();
            for_each_pair(
                contacts,
                #[inline(always)]
                |one, other, touch| {
                    let links = touch & (is_apart[one] ^ is_apart[other]);
                    (is_apart[one], is_apart[other]) =
                        (is_apart[one] & !links, is_apart[other] & !links);
                    spreads |= links;
                },
            );
            if !spreads.any() {
                return marks & !marked(union(is_apart), Mark::WON);
            }
        }
    }
}

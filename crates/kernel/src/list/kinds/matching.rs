//! Pieces that match.

use super::colours::Colours;
use super::{Kinds, Scratch, marked};
use crate::lanes::{Lanes, keep_loop};
use crate::list::{Batch, List, Numbers};
use crate::successors::Mark;

impl Kinds {
    /// Takes the pieces that match off the board, and corrects the `marks` of their leg.
    #[inline(always)]
    pub(super) fn vanish(
        &self,
        list: &List,
        batch: &mut Batch,
        Scratch { entries, contacts, .. }: &mut Scratch,
        mut marks: Numbers,
    ) -> Numbers {
        let gone = Lanes::splat(list.tracks.gone() << list.colour_bits);
        self.by_slot.find(list, &batch.tokens, self.matching, contacts);
        // The pieces still to come that an earlier one touches.
        let [mut touched, mut matched, mut lost] = [Numbers::zero(); 3];
        for (token, &contacts) in batch.tokens.iter_mut().zip(&*contacts) {
            let goes = (contacts | touched & 1).nonzero();
            lost |= goes & list.colour_id(*token).below(Lanes::splat(list.tracks.goal.kept));
            (touched, matched) = (touched >> 1 | contacts, matched | goes);
            *token = goes.select(gone, *token);
            keep_loop();
        }
        if matched.any() {
            list.network.sort(&mut batch.tokens);
            for (slot, &token) in entries.iter_mut().zip(&batch.tokens) {
                *slot = token >> list.colour_bits;
                keep_loop();
            }
            let event = Mark::EVENT | if self.slides { Mark::AGAIN } else { 0 };
            let judged = list.judge::<true>(batch, entries) | u32::from(event);
            marks = matched.select(judged | marks & u32::from(Mark::LOST | Mark::UNDONE), marks);
        }
        if !self.paired.is_empty() {
            let [mut once, mut twice] = [Numbers::zero(); 2];
            for &token in &batch.tokens {
                let bit = Colours::bit(list.colour_id(token)) & token.below(gone);
                (once, twice) = (once | bit, twice | once & bit);
                keep_loop();
            }
            lost |= once & !twice & self.paired.0;
        }
        marks | marked(lost, Mark::LOST)
    }
}

//! Pieces that match, and the legs that follow.

use super::colours::Colours;
use super::{Kinds, Scratch, marked};
use crate::lanes::{Lanes, keep_loop};
use crate::list::{Batch, List, Numbers};
use crate::successors::{Mark, Successors};
use tiltwise_core::level::Move;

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
        contacts.find(list, &batch.tokens, &self.by_slot, self.matching);
        let [mut matched, mut lost] = [Numbers::zero(); 2];
        entries.copy_from_slice(&batch.tokens);
        for &(touch, one, other) in contacts.pairs() {
            matched |= touch;
            lost |= touch & list.colour_id(entries[one]).below(Lanes::splat(list.tracks.goal.kept));
            for piece in [one, other] {
                batch.tokens[piece] = touch.select(gone, batch.tokens[piece]);
            }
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
            marks = matched.select(judged | marks & u32::from(Mark::LOST), marks);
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

    /// Makes each move again in which pieces have matched, until none do. Few lanes of a vector need
    /// that, so they are gathered into new ones.
    pub(super) fn cascade(&self, list: &List, directions: &[Move], out: &mut Successors) {
        let (words, count) = (list.words(), out.marks.len() / directions.len());
        let (mut waiting, mut keys, mut again) = (Vec::new(), Vec::new(), Successors::default());
        let goes_on = |mark: Mark| mark.0 & (Mark::AGAIN | Mark::LOST) == Mark::AGAIN;
        for (turn, &direction) in directions.iter().enumerate() {
            waiting.extend((turn * count..(turn + 1) * count).filter(|&at| goes_on(out.marks[at])));
            while !waiting.is_empty() {
                keys.clear();
                keys.extend(waiting.iter().flat_map(|at| &out.keys[at * words..][..words]));
                again.keys.resize(keys.len(), 0);
                again.marks.resize(waiting.len(), Mark::default());
                self.legs(list, &keys, &[direction], &mut again);
                for ((&at, key), mark) in
                    waiting.iter().zip(again.keys.chunks(words)).zip(&again.marks)
                {
                    out.keys[at * words..][..words].copy_from_slice(key);
                    out.marks[at] = Mark(mark.0 | Mark::EVENT);
                }
                waiting.retain(|&at| goes_on(out.marks[at]));
            }
        }
    }
}

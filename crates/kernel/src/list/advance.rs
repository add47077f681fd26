//! Moves the ranked pieces one at a time, the furthest along first.

use super::ground::Barrier;
use super::{Batch, List, Numbers, takes};
use crate::lanes::Lanes;
use crate::successors::Mark;
use crate::tracks::{CODE_SHIFT, NUMBER_MASK};
use tiltwise_core::level::{Collision, Move};

/// No rank.
const NOTHING: u32 = u32::MAX;

impl Barrier {
    /// Where `shut` has its bit, halts a piece that would pass it on the way from `rank` to its `end`.
    #[inline(always)]
    fn halt(&self, shut: Numbers, (rank, reach): (Numbers, Numbers), way: [&mut Numbers; 3]) {
        let [end, bumps, exit] = way;
        let (at, before) = (Lanes::splat(self.rank), Lanes::splat(self.rank + 1));
        // A gate halts it even if the piece in front stands on that gate.
        let meets = at.below(rank) & !at.below(reach) & !before.below(*end);
        let halts = meets & (shut & self.bit).nonzero();
        (*end, *bumps, *exit) = (halts.select(before, *end), *bumps & !halts, *exit & !halts);
    }
}

impl List {
    /// Each token's entry of `reach`.
    #[inline(always)]
    pub(super) fn reach(&self, tokens: &[Numbers], direction: Move, entries: &mut [Numbers]) {
        let reach = &self.tracks.tracks[direction.index()].reach;
        for (entry, &token) in entries.iter_mut().zip(tokens) {
            *entry = self.lookup.of(reach, token >> self.colour_bits);
        }
    }

    /// Takes the pieces that stand at `rank` off the board, among those that have moved. Returns the
    /// rank behind the last that is left, and its colour id.
    #[inline(always)]
    fn cancel(&self, moved: &mut [Numbers], rank: Numbers, gone: Numbers) -> (Numbers, Numbers) {
        let [mut front, mut colour_id] = [Numbers::zero(); 2];
        for token in moved {
            let goes = ((*token >> self.colour_bits) ^ rank).equals(0);
            *token = goes.select(gone << self.colour_bits, *token);
            let stays = (*token >> self.colour_bits).below(gone);
            front = stays.select((*token >> self.colour_bits) + 1, front);
            colour_id = stays.select(self.colour_id(*token), colour_id);
            crate::lanes::keep_loop();
        }
        (front, colour_id)
    }

    /// Moves ranked tokens as far as their `entries` of [`List::reach`] allow, and marks losses, events
    /// and the crossings of pieces.
    ///
    /// With `KINDS` the tokens rise in every direction, and each entry becomes the rank of the piece
    /// behind which its own has halted, if any.
    #[inline(always)]
    pub(super) fn advance<const EVENTS: bool, const BARRIERS: bool, const KINDS: bool>(
        &self,
        batch: &mut Batch,
        entries: &mut [Numbers],
        open_doors: Numbers,
        direction: Move,
    ) -> Numbers {
        let (track, way) = (&self.tracks.tracks[direction.index()], &self.ways[direction.index()]);
        let gone = Lanes::splat(track.gone);
        let falls = !KINDS && direction == Move::Right && !self.has_jumps;
        let [mut front, mut front_colour_id, mut lost, mut event, mut crossing] =
            [Numbers::zero(); 5];
        for turn in 0..self.pieces {
            let piece = if falls { self.pieces - 1 - turn } else { turn };
            let (rank, colour_id) =
                (batch.tokens[piece] >> self.colour_bits, self.colour_id(batch.tokens[piece]));
            let reach = entries[piece] & NUMBER_MASK;
            let mut bumps = reach.below(front);
            let mut end = bumps.select(front, reach);
            let mut stays = if EVENTS || KINDS { rank.below(gone) } else { !Numbers::zero() };
            let mut exit = entries[piece] >> CODE_SHIFT & !bumps;
            for barrier in if BARRIERS { &way.barriers[..] } else { &[] } {
                let shut = barrier.spent.map_or(!open_doors, |spent| batch.spent[spent]);
                barrier.halt(shut, (rank, reach), [&mut end, &mut bumps, &mut exit]);
            }
            if KINDS && let Some(kinds) = self.kinds.as_ref().filter(|_| !way.box_walls.is_empty())
            {
                let is_box = kinds.boxes.has(colour_id);
                for wall in &way.box_walls {
                    let shut = wall.spent.map_or(is_box, |spent| is_box & !batch.spent[spent]);
                    wall.halt(shut, (rank, reach), [&mut end, &mut bumps, &mut exit]);
                }
            }
            if EVENTS && self.traits.eventful {
                for spendable in &way.spendables {
                    let (at, bit) = (Lanes::splat(spendable.rank), 1 << (spendable.number % 32));
                    let spent = &mut batch.spent[spendable.number / 32];
                    let enters = at.below(rank) & !at.below(end) & (*spent & bit).equals(0);
                    *spent |= enters & bit;
                    event |= enters;
                    if spendable.code != 0 {
                        end = enters.select(at, end);
                        exit = enters.select(Lanes::splat(spendable.code), exit);
                        bumps = bumps & !enters;
                    }
                }
                for (below, spent) in way.below.iter().zip(&mut batch.spent) {
                    let enters =
                        self.lookup.of(below, rank) & !self.lookup.of(below, end) & !*spent;
                    *spent |= enters;
                    event |= enters.nonzero();
                }
                let mut goes = exit.nonzero();
                lost |= goes
                    & (!takes(exit, colour_id)
                        | colour_id.below(Lanes::splat(self.tracks.goal.kept)));
                if self.tracks.collision == Collision::Merge {
                    goes |= bumps & (colour_id ^ front_colour_id).equals(0);
                }
                if KINDS && self.tracks.collision == Collision::Cancel {
                    let cancels = bumps & (colour_id ^ front_colour_id).equals(0);
                    if cancels.any() {
                        let other = cancels.select(front - 1, Lanes::splat(NOTHING));
                        (front, front_colour_id) =
                            self.cancel(&mut batch.tokens[..piece], other, gone);
                        lost |= cancels & colour_id.below(Lanes::splat(self.tracks.goal.kept));
                        goes |= cancels;
                    }
                }
                event |= goes;
                stays = stays & !goes;
            }
            if self.tracks.collision == Collision::Crash {
                lost |= bumps;
            }
            if BARRIERS && !way.sections.is_empty() {
                crossing |=
                    self.lookup.of(&way.sections, rank) ^ self.lookup.of(&way.sections, end);
            }
            if KINDS {
                entries[piece] = (bumps & stays).select(end - 1, Lanes::splat(NOTHING));
            }
            (front, front_colour_id) =
                (stays.select(end + 1, front), stays.select(colour_id, front_colour_id));
            batch.tokens[piece] =
                stays.select(end << self.colour_bits | colour_id, gone << self.colour_bits);
        }
        lost & u32::from(Mark::LOST)
            | event & u32::from(Mark::EVENT)
            | crossing.nonzero() & u32::from(Mark::CROSSING)
    }
}

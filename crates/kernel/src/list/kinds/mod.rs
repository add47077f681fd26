//! Kinds of piece on a list. A kind that moves in its own way shortens the reach of some pieces, and
//! leaves the rest to [`List::advance`]. Matching comes after that, and then the goal `join`.

mod bodies;
mod boxes;
mod colours;
mod contacts;
mod joining;
mod matching;
mod opposed;

use super::{Batch, List, Numbers};
use crate::lanes::{LANES, keep_loop};
use crate::successors::{Mark, Successors};
use crate::tracks::Tracks;
use colours::Colours;
use contacts::Neighbours;
use tiltwise_core::level::{Condition, Move, PieceKind};
use tiltwise_core::model::{Feature, Features, Model, rings};
use tiltwise_core::runtime::Kernel;

/// Under these, all pieces move as ordinary ones do. One that cancels the piece in front lays bare the
/// piece that halted before that. Pieces that go the same way never swap.
const COVERS: Features = {
    use Feature::*;
    super::COVERS.with(&[Cancel, Swap, Match, Join])
};

pub(super) struct Kinds {
    kernel: Kernel,
    pub(super) boxes: Colours,
    /// By direction, those that go against it.
    opposed: [Colours; 4],
    sticking: Colours,
    matching: Colours,
    joining: Colours,
    /// See [`Model::paired`].
    paired: Colours,
    by_slot: Neighbours,
    /// By direction, if pieces stick.
    by_rank: Vec<Neighbours>,
    /// By direction, the lowest rank on a ring.
    first_ring: [u32; 4],
    slides: bool,
    has_holes: bool,
}

/// What the moves of one call work in. Each list has a number for each piece.
struct Scratch {
    /// As [`List::advance`] takes them.
    entries: Vec<Numbers>,
    lists: [Vec<Numbers>; 4],
    batch: Batch,
    contacts: Vec<Numbers>,
    open_doors: Numbers,
}

impl Kinds {
    pub(super) fn covers(model: &Model) -> bool {
        let has_contacts =
            [Feature::Match, Feature::Stick, Feature::Join].map(|it| model.features.has(it));
        model.goal.colours.len() <= Colours::MOST
            && (contacts::window(model.level) <= u32::BITS as usize
                || !has_contacts.contains(&true))
            && (COVERS.covers(model.features)
                || bodies::COVERS.covers(model.features)
                || boxes::COVERS.covers(model.features)
                || opposed::covers(model))
    }

    pub(super) fn new(model: &Model, tracks: &Tracks, kernel: Kernel) -> Self {
        let (level, goal, rules) = (model.level, &model.goal, model.level.rules());
        let of_kind = |kind| Colours::such_that(goal, |colour| rules.is_kind(colour, kind));
        let opposed = |way| Colours::such_that(goal, |colour| rules.heading(colour, way) != way);
        let first_ring = |way: Move| {
            let ranks = rings(level, way).map(|ring| ring.cells.len() as u32 + 1);
            tracks.tracks[way.index()].gone - ranks.sum::<u32>()
        };
        let paired = model.paired();
        let ranked = Move::ALL.into_iter().filter(|_| model.features.has(Feature::Stick));
        Kinds {
            kernel,
            boxes: of_kind(PieceKind::Box),
            opposed: Move::ALL.map(opposed),
            sticking: of_kind(PieceKind::Stick),
            matching: of_kind(PieceKind::Match),
            joining: Colours::such_that(goal, |colour| rules.wants(Condition::Join(colour))),
            paired: Colours::such_that(goal, |colour| paired.contains(&colour)),
            by_slot: Neighbours::new(level, tracks, None),
            by_rank: ranked.map(|way| Neighbours::new(level, tracks, Some(way))).collect(),
            first_ring: Move::ALL.map(first_ring),
            slides: model.features.has(Feature::Slide),
            has_holes: model.features.has(Feature::Hole)
                || model.features.has(Feature::ColouredHole),
        }
    }

    /// One leg of each move.
    pub(super) fn expand(
        &self,
        list: &List,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        let (mut before, mut words) = list.blank();
        let (mut after, blank) = (before.clone(), || before.tokens.clone());
        let scratch = &mut Scratch {
            entries: blank(),
            lists: std::array::from_fn(|_| blank()),
            batch: before.clone(),
            contacts: blank(),
            open_doors: Numbers::zero(),
        };
        let (width, count) = (words.len(), keys.len() / words.len());
        self.kernel.dispatch(
            #[inline(always)]
            || {
                for (first, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES * width)) {
                    list.read(keys, &mut words, &mut before);
                    scratch.open_doors = list.doors.open(&before, list.lookup, list.colour_bits);
                    for (at, &direction) in (first..).step_by(count).zip(directions) {
                        let marks = self.leg(list, (&before, &mut after), scratch, direction);
                        list.put((&after, marks), &mut words, at..at + keys.len() / width, out);
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn leg(
        &self,
        list: &List,
        (before, after): (&Batch, &mut Batch),
        scratch: &mut Scratch,
        direction: Move,
    ) -> Numbers {
        if !before.spent.is_empty() {
            after.spent.copy_from_slice(&before.spent);
        }
        list.rank(&before.tokens, direction, &mut after.tokens);
        let is_reversed = direction == Move::Right && !list.has_jumps;
        if is_reversed {
            after.tokens.reverse();
        }
        list.reach(&after.tokens, direction, &mut scratch.entries);
        let is_opposed = !self.opposed[direction.index()].is_empty();
        let mut marks = if !self.boxes.is_empty() {
            self.push_boxes(list, after, scratch, direction)
        } else if !self.sticking.is_empty() {
            self.move_bodies(list, after, scratch, direction)
        } else if is_opposed {
            self.oppose(list, after, scratch, direction)
        } else {
            self.advance(list, after, &mut scratch.entries, scratch.open_doors, direction)
        };
        marks |= list.land::<true>(after, &mut scratch.entries, direction);
        if list.reorders(direction) || is_opposed || (marks & u32::from(Mark::EVENT)).any() {
            list.network.sort(&mut after.tokens);
        } else if is_reversed {
            after.tokens.reverse();
        }
        if list.traits.crosses {
            marks |= list.mark_swung_doors(scratch.open_doors, after);
        }
        if !self.matching.is_empty() {
            marks = self.vanish(list, after, scratch, marks);
        }
        if self.joining.is_empty() { marks } else { self.judge_joins(list, after, scratch, marks) }
    }

    /// [`List::advance`], compiled once for all kinds. The tokens rise, but for those that are gone.
    #[inline(never)]
    fn advance(
        &self,
        list: &List,
        batch: &mut Batch,
        entries: &mut [Numbers],
        open_doors: Numbers,
        direction: Move,
    ) -> Numbers {
        self.kernel.dispatch(
            #[inline(always)]
            || match list.traits.eventful || list.has_barriers() {
                true => list.advance::<true, true, true>(batch, entries, open_doors, direction),
                false => list.advance::<false, false, true>(batch, entries, open_doors, direction),
            },
        )
    }
}

/// This mark where a number is not zero.
#[inline(always)]
fn marked(flags: Numbers, mark: u8) -> Numbers {
    flags.nonzero() & u32::from(mark)
}

#[inline(always)]
fn union(numbers: &[Numbers]) -> Numbers {
    let mut all = Numbers::zero();
    for &number in numbers {
        all |= number;
        keep_loop();
    }
    all
}

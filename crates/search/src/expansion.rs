//! Moves a batch of positions, and leaves out the moves and look-ups that cannot find anything new.
//!
//! Both savings hold where pieces slide and there are no stops. *Event*, *crossing* and *loose* are
//! as [`Mark`] defines them. Take `U` and `D`; `L` and `R` are alike.
//!
//! ```text
//!  p    U(p)  D(p)
//!  .     R     .
//!  R     B     .
//!  .     .     R
//!  B     .     B
//! ```
//!
//! **One axis.** If `U` causes no event, every piece is still in its run of cells, in the same order,
//! and has passed nothing that it could use. So from `U(p)`, `U` changes nothing and `D` gives `D(p)`,
//! which was found together with `U(p)`. Only `L` and `R` need trying.
//!
//! A run may lead over an edge or through portals, since `D` follows it back the same way. It cannot
//! be a ring, where each piece leaves or shuts a gate, which is an event. No piece passes a spike. But
//! `D` cannot go back over a one-way tile or a gate, and meets other walls if a door has changed. So
//! `U` must have no crossing either.
//!
//! To match or to cancel is an event. Boxes that stay where they are divide the runs as before. Pieces
//! that go opposite ways meet at a place that depends on where they set off, so no two that `D` would
//! bring together may share a run. Bodies that stay as they are each end as far along as the others
//! allow, wherever they set off. To break one of these conditions is a crossing.
//!
//! **Twins.** If `U(p)` and `D(p)` are both loose, neither is the result of `L` or `R`, which leave
//! their pieces at rest. No event has happened on the way to them, so whatever leads to one of them
//! has its pieces in the same runs and order as `p`, and leads to the other too. They are new
//! together or not at all, so only `U(p)` is looked up and stored. The start is the exception, as
//! no move leads to it: its own successors are therefore all stored. The argument needs that
//! no move without an event has a crossing, and otherwise no position is marked as loose.

use tiltwise_core::level::Move;
use tiltwise_core::model::{Feature, Features};
use tiltwise_kernel::{Mark, Mover, Successors};

const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Step, Stop])
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
        .with(&[Cancel, Swap, Match, Stick, Boxes, Mirror, Reverse, Join])
};

/// The moves that are worth trying from a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MoveSet {
    #[default]
    Open,
    Vertical,
    Horizontal,
}

impl MoveSet {
    pub(crate) const ALL: [MoveSet; 3] = [MoveSet::Open, MoveSet::Vertical, MoveSet::Horizontal];

    pub(crate) fn moves(self) -> &'static [Move] {
        match self {
            MoveSet::Open => &Move::ALL,
            MoveSet::Vertical => &Move::ALL[..2],
            MoveSet::Horizontal => &Move::ALL[2..],
        }
    }

    /// The move that makes the twin of a position with this set.
    pub(crate) fn to_twin(self) -> Move {
        self.moves()[0].across()[1]
    }
}

/// What to do with a successor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag(pub(crate) u8);

impl Tag {
    /// The low two bits are a `MoveSet`, or this.
    const WON: u8 = 3;
    const TWIN: u8 = 4;
    const SKIP: u8 = 8;

    pub(crate) fn of(move_set: MoveSet) -> Self {
        Tag(move_set as u8)
    }

    /// Whether it must be looked up. A loss need not, nor the second of twins.
    pub(crate) fn is_candidate(self) -> bool {
        self.0 & Self::SKIP == 0
    }

    pub(crate) fn is(self, move_set: MoveSet) -> bool {
        self.0 & 3 == move_set as u8
    }

    pub(crate) fn is_won(self) -> bool {
        self.0 & 3 == Self::WON
    }

    pub(crate) fn has_twin(self) -> bool {
        self.0 & Self::TWIN != 0
    }

    #[inline(always)]
    fn after(mark: Mark, settled: MoveSet) -> u8 {
        let is_open = mark.is_event() | mark.is_crossing();
        let move_set = if is_open { MoveSet::Open as u8 } else { settled as u8 };
        move_set | (u8::from(mark.is_won()) * Self::WON) | (u8::from(mark.is_lost()) * Self::SKIP)
    }
}

/// The successors of `count` positions. The twin of number `n` is number `n + count`.
#[derive(Default)]
pub(crate) struct Expansion {
    pub(crate) successors: Successors,
    pub(crate) tags: Vec<Tag>,
}

impl Expansion {
    pub(crate) fn expand(
        &mut self,
        mover: &Mover,
        keys: &[u64],
        move_set: MoveSet,
        is_start: bool,
    ) {
        mover.expand(keys, move_set.moves(), &mut self.successors);
        self.tags.resize(self.successors.marks.len(), Tag::default());
        let (count, prunes) = (keys.len() / mover.words(), COVERS.covers(mover.features()));
        mover.kernel().dispatch(
            #[inline(always)]
            || match mover.words() {
                1 => self.tag(1, count, move_set, prunes, is_start),
                2 => self.tag(2, count, move_set, prunes, is_start),
                words => self.tag(words, count, move_set, prunes, is_start),
            },
        );
    }

    #[inline(always)]
    fn tag(&mut self, words: usize, count: usize, move_set: MoveSet, prunes: bool, is_start: bool) {
        for (axis, moves) in move_set.moves().chunks(2).enumerate() {
            let settled = match (prunes, moves[0].is_vertical()) {
                (false, _) => MoveSet::Open,
                (true, true) => MoveSet::Horizontal,
                (true, false) => MoveSet::Vertical,
            };
            let at = 2 * axis * count;
            let (tags, twin_tags) = self.tags[at..][..2 * count].split_at_mut(count);
            let (marks, twin_marks) = self.successors.marks[at..][..2 * count].split_at(count);
            let keys = &self.successors.keys[at * words..][..2 * count * words];
            let (keys, twin_keys) = keys.split_at(count * words);
            let keys = keys.chunks_exact(words).zip(twin_keys.chunks_exact(words));
            let pairs = tags.iter_mut().zip(twin_tags).zip(marks.iter().zip(twin_marks)).zip(keys);
            for (((tag, twin_tag), (&mark, &twin_mark)), (key, twin_key)) in pairs {
                let differ = key.iter().zip(twin_key).fold(0, |bits, (a, b)| bits | a ^ b) != 0;
                let twins =
                    u8::from(prunes & !is_start & mark.is_loose() & twin_mark.is_loose() & differ);
                *tag = Tag(Tag::after(mark, settled) | (twins * Tag::TWIN));
                *twin_tag = Tag(Tag::after(twin_mark, settled) | (twins * Tag::SKIP));
            }
        }
    }

    /// The number of the first successor that wins.
    pub(crate) fn first_win(&self) -> Option<usize> {
        let marks = &self.successors.marks;
        // A scan with no early exit is vectorised, and nearly always finds nothing.
        let any = marks.iter().fold(false, |any, mark| any | mark.is_won());
        any.then(|| marks.iter().position(|mark| mark.is_won()))?
    }
}

//! What moving a batch of positions gives.

use tiltwise_core::model::{Feature, Features};

/// Where a kernel's keys hold the pieces. The colours' *order* is a bit of each piece's colour id,
/// then the next bit of each, and so on.
#[derive(Clone, Copy)]
pub(crate) enum KeyForm {
    /// The order, and then a bit for each cell.
    Set,
    /// For each piece, this many bits: its colour id, and then its cell.
    Tokens(usize),
}

/// What a move did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Mark(pub(crate) u8);

impl Mark {
    pub(crate) const LOST: u8 = 1;
    pub(crate) const WON: u8 = 2;
    pub(crate) const EVENT: u8 = 4;
    pub(crate) const LOOSE: u8 = 8;
    pub(crate) const CROSSING: u8 = 16;
    /// Pieces have matched, and the move is to be made again. The mover sees to that.
    pub(crate) const AGAIN: u8 = 32;
    /// The kernel has left this move to the plain one. The mover sees to that too.
    pub(crate) const UNDONE: u8 = 64;

    /// The move loses, and its key means nothing.
    pub fn is_lost(self) -> bool {
        self.0 & Self::LOST != 0
    }

    pub fn is_won(self) -> bool {
        self.0 & (Self::LOST | Self::WON) == Self::WON
    }

    /// A piece left or merged, or something was used up. No move undoes that.
    pub fn is_event(self) -> bool {
        self.0 & Self::EVENT != 0
    }

    /// A piece entered or left a one-way tile, or left a gate, or a door opened or shut, or a box
    /// moved, or a body changed, or two pieces went apart that the opposite move would bring together. A kernel may say so
    /// of other moves too.
    pub fn is_crossing(self) -> bool {
        self.0 & Self::CROSSING != 0
    }

    /// The game goes on, no event has happened since the start, and both moves across this one would
    /// change the position. A kernel may miss some such positions, but always the same ones.
    pub fn is_loose(self) -> bool {
        self.0 == Self::LOOSE
    }
}

/// The results of a batch. Of `n` positions, the `i`th under the `d`th direction is number `d * n + i`.
#[derive(Default)]
pub struct Successors {
    pub keys: Vec<u64>,
    pub marks: Vec<Mark>,
}

/// The rules under which no move has an event: no piece can go, and nothing can be used up.
pub(crate) const UNEVENTFUL: Features = {
    use Feature::*;
    (Features::CLASSIC.without(&[OpenEdge, Merge, Hole, ColouredHole, Pit, Pickup]))
        .with(&[Outside, OneWay, ShutGate, Door, Button])
        .with(&[Swap, Stick, Boxes, Mirror, Reverse, Join])
};

/// The rules under which a move has no crossing unless it, or an earlier move, has an event.
const TWO_WAY: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, Spike, Gate, Button, Key, Cancel, Swap, Match, Join])
};

/// Which marks a level's moves can have, so that a kernel can skip the work for the others.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// An event is possible.
    pub(crate) eventful: bool,
    /// Every move leaves its pieces at rest in its direction, and it may have a crossing. Only then
    /// are crossings marked.
    pub(crate) crosses: bool,
    /// Every move leaves its pieces at rest in its direction, and up to the first event none has a
    /// crossing. Only then are loose positions marked.
    pub(crate) settles: bool,
}

impl Traits {
    pub(crate) fn of(features: Features) -> Self {
        let is_two_way = TWO_WAY.covers(features);
        let rests = features.has(Feature::Slide) && !features.has(Feature::Stop);
        Traits {
            eventful: !UNEVENTFUL.covers(features),
            crosses: rests && (!is_two_way || features.has(Feature::Gate)),
            settles: rests && is_two_way,
        }
    }
}

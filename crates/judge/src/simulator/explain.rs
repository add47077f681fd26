//! Which message tells a learner about each known mistake.

use super::mistake::Mistake::*;
use super::mistake::{Fault, Key, Situation};
use crate::variant::Variant;
use tiltwise_contest::Problem;

impl Fault {
    /// The key of the message, and the number that the message names. There is none for a mistake
    /// that only stands for others, and so would be a poor guess.
    pub(crate) fn message(&self, variant: Variant) -> Option<(&'static str, i64)> {
        let is_coins = variant.problem == Problem::TwoCoins;
        let number = match self.mistake {
            Limit(own) => own,
            _ => variant.limit.map(|limit| limit + 1),
        };
        let key = match self.mistake {
            Limit(None) => "guess.no-limit",
            Limit(Some(10)) if variant.limit.is_none() => "guess.needless-limit",
            Limit(_) if variant.limit.is_none() => "guess.gives-up",
            Limit(own) if own < variant.limit => "guess.limit-too-low",
            Limit(_) | LateLimit => "guess.limit-too-high",
            EmptyQueue => "guess.empty-queue",
            Seen(Key::Colourless) => "guess.seen-colourless",
            Seen(Key::WrongStride) => "guess.seen-wrong-stride",
            Seen(Key::Stale { .. }) => "guess.seen-stale",
            Seen(Key::Cell(_) | Key::Apart) => "guess.seen-one-piece",
            Stack | DepthFirst => "guess.depth-first",
            CountsPositions => "guess.counts-positions",
            LossEndsPosition if is_coins => "guess.break-when-both-fall",
            LossEndsPosition => "guess.break-when-blue-drops",
            LossEndsSearch | DoubleLossEndsSearch => "guess.loss-ends-search",
            NeverBack => "guess.never-back",
            NeverAgain => "guess.never-again",
            BothOutWins if is_coins => "guess.both-fall-wins",
            BothOutWins | RedPlugsHole => "guess.both-drop-wins",
            StartIsWall(_) => "guess.start-is-wall",
            MovesFirst(_) | TouchingSticks => "guess.wrong-marble-first",
            Skips(Situation::Still(_)) => "guess.skips-when-one-stays",
            BlueOutGoesOn => "guess.blue-out-goes-on",
            BlueOutWins => "guess.blue-out-wins",
            BlueAvoidsHole => "guess.blue-avoids-hole",
            RollsOverHole(_) => "guess.rolls-over-hole",
            Overlap => "guess.overlap",
            Overtakes(_) => "guess.overtakes",
            StopsWith(_) if is_coins => "guess.wall-holds-both",
            StopsWith(_) => "guess.tilt-ends-early",
            MeetingWins => "guess.meeting-wins",
            PassesWalls(_) => "guess.passes-walls",
            WrapsAround => "guess.negative-index",
            RowWraps { .. } => "guess.row-wraps",
            FallsEarly => "guess.falls-early",
            Skips(_) | ShortRoll => return None,
        };
        Some((key, number.unwrap_or(0) as i64))
    }
}

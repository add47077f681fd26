//! Which message tells a learner about each known mistake.

use super::mistake::Mistake::*;
use super::mistake::{Fault, Key, Mistake, Situation};
use crate::clue::{Clue, clue};
use crate::variant::Variant;
use tiltwise_contest::Problem;

impl Fault {
    /// There are none for a mistake that only stands for others, and so would be a poor guess.
    pub(crate) fn clues(&self, variant: Variant) -> Option<Vec<Clue>> {
        let only = self.only.filter(|_| self.mistake != Skips(Situation::Always));
        let only = only.map(|only| clue!("report.one-direction").towards([only]));
        let limit = self.limit.and_then(|own| Limit(own).clue(variant));
        let first = self.mistake.clue(variant)?.towards(self.only);
        Some([first].into_iter().chain(only).chain(limit).collect())
    }
}

impl Mistake {
    fn clue(self, variant: Variant) -> Option<Clue> {
        let is_coins = variant.problem == Problem::TwoCoins;
        // A search may end so early for many reasons, and a limit is the least likely.
        let is_early = |own: usize| own == 1 || own + 2 < variant.critical_length();
        let number = match self {
            Limit(own) => own.filter(|&own| variant.limit.is_some() || is_early(own)),
            LateLimit => variant.limit.map(|limit| limit + 1),
            _ => None,
        };
        let key = match self {
            Limit(None) => "guess.no-limit",
            Limit(Some(own)) if is_early(own) => "guess.ends-early",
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
            Skips(Situation::Always) => "guess.skips-a-direction",
            Skips(Situation::Leaves(_)) if is_coins => "guess.one-coin-counts",
            ShortRoll(1) => "guess.one-cell",
            BlueOutGoesOn => "guess.blue-out-goes-on",
            BlueOutWins => "guess.blue-out-wins",
            BlueAvoidsHole => "guess.blue-avoids-hole",
            RollsOverHole(_) => "guess.rolls-over-hole",
            // Marbles on one cell never part, so no output tells this from dropping the tilt.
            Overlap => "guess.loses-meeting",
            Overtakes(_) => "guess.overtakes",
            StopsWith(_) if is_coins => "guess.wall-holds-both",
            StopsWith(_) => "guess.tilt-ends-early",
            MeetingWins => "guess.meeting-wins",
            PassesWalls(_) => "guess.passes-walls",
            WrapsAround => "guess.negative-index",
            RowWraps { .. } => "guess.row-wraps",
            FallsEarly => "guess.falls-early",
            Skips(_) | ShortRoll(_) => return None,
        };
        let [number, limit] = [number, variant.limit].map(Option::unwrap_or_default);
        Some(clue!(key, number = number, limit = limit, none = variant.answer(None)))
    }
}

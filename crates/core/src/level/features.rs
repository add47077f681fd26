//! The rules that a level uses, and the rules that a fast path's argument covers.
//!
//! The matches here are exhaustive, so a new tile, kind, edge or condition does not compile until it
//! has a [`Feature`]. No fast path covers that feature until its own `COVERS` says so.

use super::{Collision, Condition, Edge, Motion, PieceKind, Rules, Tile};

macro_rules! features {
    ($($feature:ident: $name:literal,)*) => {
        /// One rule that a level may use.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($feature,)*
            /// In tests, it stands for a rule that no fast path has heard of.
            Unlisted,
        }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$feature,)*];

            /// Its name in a message, such as "this method does not handle pits".
            pub fn name(self) -> &'static str {
                match self {
                    $(Feature::$feature => $name,)*
                    Feature::Unlisted => "an unlisted rule",
                }
            }
        }
    };
}

features! {
    Slide: "sliding",
    Step: "stepping",
    WalledEdge: "walled edges",
    OpenEdge: "edges that pieces fall over",
    Wrap: "wrapping edges",
    Block: "pieces that block each other",
    Merge: "pieces that merge",
    Crash: "pieces that crash",
    Cancel: "pieces that cancel each other",
    Swap: "pieces that swap places",
    Match: "pieces that match",
    Stick: "pieces that stick",
    Boxes: "boxes",
    Mirror: "mirrored pieces",
    Reverse: "reversed pieces",
    Floor: "floor",
    Wall: "walls",
    ThinWall: "thin walls",
    Hole: "holes",
    ColouredHole: "holes for one colour",
    Pit: "pits",
    Stop: "stops",
    Pickup: "pickups",
    Target: "targets",
    Outside: "cells outside the board",
    Portal: "portals",
    OneWay: "one-way tiles",
    Spike: "spikes",
    Gate: "gates",
    ShutGate: "shut gates",
    Door: "doors",
    Button: "buttons",
    Key: "keys",
    Clear: "the goal `clear`",
    Keep: "the goal `keep`",
    Left: "the goal `left`",
    Cover: "the goal `cover`",
    Collect: "the goal `collect`",
    Join: "the goal `join`",
    Never: "the goal `none`",
}

impl Feature {
    pub fn of_tile(tile: Tile) -> Feature {
        match tile {
            Tile::Floor => Feature::Floor,
            Tile::Wall => Feature::Wall,
            Tile::Hole(None) => Feature::Hole,
            Tile::Hole(Some(_)) => Feature::ColouredHole,
            Tile::Pit(_) => Feature::Pit,
            Tile::Stop => Feature::Stop,
            Tile::Pickup => Feature::Pickup,
            Tile::Target(_) => Feature::Target,
            Tile::Outside => Feature::Outside,
            Tile::Portal(_) => Feature::Portal,
            Tile::OneWay(_) => Feature::OneWay,
            Tile::Spike(_) => Feature::Spike,
            Tile::Gate => Feature::Gate,
            Tile::ShutGate => Feature::ShutGate,
            Tile::Door(_) => Feature::Door,
            Tile::Button(_) => Feature::Button,
            Tile::Key(_) => Feature::Key,
        }
    }

    pub fn of_kind(kind: PieceKind) -> Feature {
        match kind {
            PieceKind::Match => Feature::Match,
            PieceKind::Stick => Feature::Stick,
            PieceKind::Box => Feature::Boxes,
            PieceKind::Mirror => Feature::Mirror,
            PieceKind::Reverse => Feature::Reverse,
        }
    }

    fn of_condition(condition: Condition) -> Feature {
        match condition {
            Condition::Clear(_) => Feature::Clear,
            Condition::Keep(_) => Feature::Keep,
            Condition::Left(_) => Feature::Left,
            Condition::Cover => Feature::Cover,
            Condition::Collect => Feature::Collect,
            Condition::Join(_) => Feature::Join,
            Condition::Never => Feature::Never,
        }
    }
}

/// A set of features. Each kernel, bound, shortcut and pruning rule has one named `COVERS` beside
/// its argument, and declines a level that has any other feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u64);

impl Features {
    /// The rules under which each piece keeps to its row or column in a move, never passes another,
    /// and meets ground that only pits and pickups change.
    ///
    /// Do not add to this set: every fast path would then claim the new feature without an argument.
    /// Let each opt in by itself, as `Features::CLASSIC.with(&[Feature::New])`.
    pub const CLASSIC: Features = {
        use Feature::*;
        Features::list(&[Slide, Step, WalledEdge, OpenEdge, Block, Merge, Crash])
            .with(&[Floor, Wall, ThinWall, Hole, ColouredHole, Pit, Stop, Pickup, Target])
            .with(&[Clear, Keep, Left, Cover, Collect, Never])
    };

    pub const fn list(features: &[Feature]) -> Features {
        match features {
            [] => Features(0),
            [first, rest @ ..] => Features(1 << *first as u8 | Features::list(rest).0),
        }
    }

    pub const fn with(self, features: &[Feature]) -> Features {
        Features(self.0 | Features::list(features).0)
    }

    pub const fn without(self, features: &[Feature]) -> Features {
        Features(self.0 & !Features::list(features).0)
    }

    /// What a level uses, its board aside.
    pub(super) fn of_rules(rules: &Rules) -> Features {
        let Rules { motion, edge, collision, goal, limit: _, kinds } = rules;
        let motion = match motion {
            Motion::Slide => Feature::Slide,
            Motion::Step => Feature::Step,
        };
        let edge = match edge {
            Edge::Wall => Feature::WalledEdge,
            Edge::Fall => Feature::OpenEdge,
            Edge::Wrap => Feature::Wrap,
        };
        let collision = match collision {
            Collision::Block => Feature::Block,
            Collision::Merge => Feature::Merge,
            Collision::Crash => Feature::Crash,
            Collision::Cancel => Feature::Cancel,
            Collision::Swap => Feature::Swap,
        };
        Features::list(&[motion, edge, collision])
            .and(goal.iter().copied().map(Feature::of_condition))
            .and(kinds.iter().map(|&(kind, _)| Feature::of_kind(kind)))
    }

    /// These features and some more, such as those of the tiles that a kit may lay.
    pub fn and(self, more: impl IntoIterator<Item = Feature>) -> Features {
        Features(more.into_iter().fold(self.0, |bits, feature| bits | 1 << feature as u8))
    }

    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u8 & 1 == 1
    }

    /// Whether every feature of `used` is among these.
    #[inline]
    pub fn covers(self, used: Features) -> bool {
        used.0 & !self.0 == 0
    }

    /// The first feature of `used` that is not among these, for a refusal that names it.
    pub fn first_uncovered(self, used: Features) -> Option<Feature> {
        Feature::ALL.iter().copied().find(|&feature| used.has(feature) && !self.has(feature))
    }
}

#[cfg(test)]
mod tests {
    use super::{Feature, Features};
    use crate::testing::random;

    #[test]
    fn random_levels_use_every_feature_so_that_property_tests_do() {
        let used: Vec<_> =
            (0..600).map(|seed| random::level(seed, 2..=6, 1..=4).features()).collect();
        for &feature in Feature::ALL {
            let count = used.iter().filter(|features| features.has(feature)).count();
            assert!(count >= 10, "only {count} random levels have {}", feature.name());
        }
    }

    #[test]
    fn the_classic_set_does_not_grow() {
        assert_eq!(Features::CLASSIC.0.count_ones(), 22, "a fast path opts in by itself");
    }
}

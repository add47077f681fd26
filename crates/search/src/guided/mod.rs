//! Search that looks at fewer positions: proved bounds, both ends at once, and beams.
//!
//! Every search here expects a start that has a piece, and is neither won nor lost.

mod backward;
mod beam;
mod bounds;
mod demands;
mod exact;
mod formation;
mod groups;
mod layers;
mod matching;
mod pattern_database;
mod pickup_table;
mod portfolio;
mod projected;
mod pruning;
mod rating;
mod reachability;
mod relaxed;
mod space;
mod target_distances;
#[cfg(test)]
mod tests;
mod undo;
mod wins;

pub(crate) use portfolio::Guided;
pub(crate) use reachability::is_out_of_reach;
pub(crate) use space::Space;
#[cfg(test)]
pub(crate) use tests::levels_with_targets;

use tiltwise_core::model::{Feature, Features};

/// The searches here need only that no piece appears or changes its colour. Each bound has a narrower
/// or equal `COVERS` of its own.
pub(crate) const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};

//! Tools for level designers and games.
//!
//! [`analyze`] says how a level plays, and [`table`] how far each of its positions is from a win.
//! From a [`Template`], [`generate`] makes new levels, and a [`Census`] solves every board.

mod analyze;
mod census;
mod crew;
mod generate;
mod graph;
mod retrograde;
mod table;
mod template;

pub use analyze::{Analysis, IdlePart, PartKind, RandomPlay, analyze, analyze_thoroughly};
pub(crate) use analyze::{Idle, IdleEffort, Node, Part, Step, analyze_with, graph};
#[cfg(feature = "cli")]
pub(crate) use census::Example;
pub use census::{Census, CensusError, Totals};
pub use generate::{GenerateProgress, Generated, Request, generate, generate_with_progress};
pub use table::{Table, table};
#[cfg(feature = "cli")]
pub(crate) use template::parse_range;
pub use template::{KitError, Template};

/// Generated levels for every preset, the shortest first, as the text of a `.tilt` pack.
pub(crate) const GRADED_PACK: &str = include_str!("../../levels/graded.tilt");

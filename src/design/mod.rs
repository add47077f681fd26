//! Tools for level designers and games.
//!
//! [`analyze`] says how a level plays, and [`table`] how far each of its positions is from a win.
//! From a [`Template`], [`generate`] makes new levels, and a [`Census`] solves every board.

mod analyze;
mod census;
mod generate;
mod graph;
mod jobs;
mod retrograde;
mod table;
mod template;
mod variety;

pub use analyze::{Analysis, IdlePart, PartKind, RandomPlay, analyze, analyze_thoroughly};
#[cfg(feature = "workbench")]
pub(crate) use analyze::{IdleEffort, analyze_in};
#[cfg(feature = "cli")]
pub(crate) use census::Example;
pub use census::{Census, CensusError, Totals};
pub use generate::{GenerateProgress, Generated, Request, generate, generate_with_progress};
pub use table::{Table, table};
#[cfg(feature = "cli")]
pub(crate) use template::parse_range;
pub use template::{KitError, Template};
#[cfg(feature = "cli")]
pub(crate) use variety::near_copies;

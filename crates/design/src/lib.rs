//! Analysis, tables of positions, new levels and censuses.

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
pub use analyze::{IdleEffort, analyze_in};
pub use census::{Census, CensusError, CensusRecord, MOST_SHARDS, Totals};
pub use generate::{GenerateProgress, Generated, Request, generate, generate_with_progress};
pub use table::{Table, table};
pub use template::parse_range;
pub use template::{KitError, Template};
pub use variety::{NearCopy, near_copies};

//! Analysis, tables of positions, new levels and censuses.

mod analyze;
mod census;
mod generate;
mod jobs;
mod mechanic;
mod proof;
mod retrograde;
mod table;
mod template;
mod variety;

use tiltwise_search::graph;

pub use analyze::{
    Analysis, Findings, IdleEffort, IdlePart, PartKind, RandomPlay, analyze, analyze_in,
    analyze_thoroughly, findings, findings_in,
};
pub use census::{Census, CensusError, CensusRecord, MOST_SHARDS, Totals};
pub use generate::{
    GenerateProgress, Generated, Request, Sample, Split, generate, generate_in,
    generate_with_progress, sample, sample_in,
};
pub use mechanic::{Mechanic, Mechanics, UnknownMechanic};
pub use table::{Table, table, table_in};
pub use template::{KitError, Template, parse_range};
pub use variety::{NearCopy, near_copies};

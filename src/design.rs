//! Tools for level designers and games.
//!
//! [`analyze`] says how a level plays, and [`table`] how far each of its positions is from a win.
//! From a [`Template`], [`generate`] makes a varied pack, [`sample`] makes random levels by the
//! million, and a [`Census`] solves every board.

pub use tiltwise_design::{
    Analysis, Census, CensusError, CensusRecord, Findings, GenerateProgress, Generated, IdlePart,
    KitError, Mechanic, NearCopy, PartKind, RandomPlay, Request, Sample, Split, Table, Template,
    Totals, UnknownMechanic, analyze, analyze_thoroughly, findings, generate,
    generate_with_progress, near_copies, sample, table,
};

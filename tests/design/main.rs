//! `analyze`, `generate` and `census`, as a user runs them.

mod analyze;
mod census;
#[path = "../common/mod.rs"]
mod common;
mod generate;
mod packs;
mod pieces;

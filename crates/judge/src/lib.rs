//! Finds the smallest board on which an entry for a contest problem is wrong.
//!
//! [`Suite`] makes the tests from a seed, [`judge`] tries an [`Entry`] on them, and a [`Report`]
//! says what it found. Right answers come from the solver alone. The simulator of a learner's
//! program only chooses boards and explains wrong outputs.
//!
//! [`Entry`] is the one way in which a program is run. `process` implements it with compilers and
//! processes. All the rest also builds for WebAssembly, where the practice page implements it.

mod board;
mod case;
mod clue;
mod diagnosis;
mod examiner;
mod hints;
mod judgement;
mod language;
mod limits;
mod messages;
mod pace;
#[cfg(not(target_family = "wasm"))]
pub mod process;
mod reading;
mod report;
mod score;
mod shrink;
mod simulator;
mod source;
mod statement;
mod suite;
#[cfg(test)]
mod tests;
mod trace;
mod variant;

pub use board::Board;
pub use case::{Case, JudgedRun, Run, Termination, Verdict, verdict_key};
pub use clue::Clue;
pub use diagnosis::{Diagnosis, IgnoredInput, clues_of_crash, place_of_error};
pub use examiner::{Entry, Stage};
pub use hints::{Sign, find as find_sign, for_compiler as hint_for_compiler};
pub use judgement::{Finding, Judgement, Plan, judge};
pub use language::{ENDINGS, Language};
pub use limits::Limits;
pub use messages::{Locale, MESSAGES};
pub use report::{Block, JudgeResult, Report, Section, excerpt};
pub use score::Score;
pub use source::has_main;
pub use statement::Statement;
pub use suite::{SAMPLE, Suite};
pub use trace::{Trace, parse_order};
pub use variant::Variant;

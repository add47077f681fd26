//! The result of each question, as one type that the command, Python and the page all write as JSON.
//! The manual describes the fields.

mod analysis;
mod solve;

use std::fmt::Display;

use serde::Serialize;
use tiltwise_core::level::{Move, Verdict};
use tiltwise_search::{Count, Unfinished};

pub use analysis::AnalysisResult;
pub use solve::{GatherResult, SolveResult, UNCONNECTED_HINT};

/// A result with the name and the warnings of its level.
#[derive(Serialize)]
pub struct Named<'a, T> {
    pub level: &'a str,
    #[serde(flatten)]
    pub result: T,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub warnings: &'a [String],
}

/// The field `status`, and the fields that go with it.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Answer<T = ()> {
    Complete(T),
    Solved {
        length: usize,
        moves: String,
        optimal: bool,
        lower_bound: usize,
    },
    Unsolvable {
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    Unknown {
        #[serde(skip_serializing_if = "Option::is_none")]
        lower_bound: Option<usize>,
        reason: String,
    },
    Invalid {
        error: String,
    },
}

impl Answer {
    /// For work that a budget ended, and that proves no bound.
    pub fn unknown(reason: impl Display) -> Self {
        Answer::Unknown { lower_bound: None, reason: reason.to_string() }
    }
}

impl<T> From<Unfinished> for Answer<T> {
    fn from(end: Unfinished) -> Self {
        Answer::Unknown { lower_bound: Some(end.lower_bound()), reason: end.to_string() }
    }
}

#[derive(Serialize)]
pub struct CountResult {
    #[serde(flatten)]
    answer: Answer<Size>,
    /// If the count is unfinished, only the depths that it finished.
    by_depth: Vec<u64>,
}

#[derive(Serialize)]
struct Size {
    positions: u64,
    depth: usize,
}

impl CountResult {
    pub fn new(counted: Result<Count, (Unfinished, Vec<u64>)>) -> Self {
        match counted {
            Ok(count) => {
                let size = Size { positions: count.positions(), depth: count.depth() };
                CountResult { answer: Answer::Complete(size), by_depth: count.by_depth().to_vec() }
            }
            Err((unfinished, by_depth)) => CountResult { answer: unfinished.into(), by_depth },
        }
    }
}

#[derive(Serialize)]
pub struct VerifyResult {
    wins: bool,
    length: usize,
    reason: String,
}

impl VerifyResult {
    pub fn new(verdict: &Verdict, moves: &[Move]) -> Self {
        VerifyResult { wins: verdict.wins(), length: moves.len(), reason: verdict.to_string() }
    }
}

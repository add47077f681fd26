//! The results of `solve` and `gather`.

use serde::Serialize;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::Options;
use tiltwise_gather::{Gathering, Obstacle, Request};
use tiltwise_search::Outcome;

use crate::Answer;

pub const UNCONNECTED_HINT: &str = "`--largest` keeps only the largest connected part. In a picture or \
    a matrix, white or 1 is free: `--invert` swaps that.";

#[derive(Serialize)]
pub struct SolveResult {
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub par: Option<usize>,
}

impl SolveResult {
    pub fn new(level: &Level, outcome: &Outcome) -> Self {
        let answer = match outcome {
            Outcome::Solved(solution) => Answer::Solved {
                length: solution.moves().len(),
                moves: solution.to_string(),
                optimal: solution.is_optimal(),
                lower_bound: solution.lower_bound(),
            },
            Outcome::Unsolvable => Answer::Unsolvable { reason: None },
            Outcome::Unknown(unfinished) => (*unfinished).into(),
        };
        SolveResult { answer, limit: level.limit(), par: level.par() }
    }
}

#[derive(Serialize)]
pub struct GatherResult {
    #[serde(flatten)]
    plan: SolveResult,
    particles: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<[(usize, usize); 2]>,
}

impl GatherResult {
    pub fn new(swarm: &Level, found: &Gathering, request: &Request, options: &Options) -> Self {
        let (mut plan, obstacle) = (SolveResult::new(swarm, found.outcome()), found.obstacle());
        match (&mut plan.answer, found.outcome()) {
            (Answer::Unknown { reason, .. }, Outcome::Unknown(unfinished)) => {
                *reason = request.describe_stop(unfinished.cause(), options);
            }
            (Answer::Unsolvable { reason }, _) => *reason = obstacle.map(Obstacle::to_string),
            _ => {}
        }
        let hint = obstacle.is_some_and(Obstacle::is_unconnected).then_some(UNCONNECTED_HINT);
        let (particles, cells) = (swarm.pieces().len(), obstacle.and_then(Obstacle::cells));
        GatherResult { plan, particles, hint, cells }
    }
}

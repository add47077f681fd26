//! Runs a search, and gives its result as the command's `--json` would.

use std::time::Duration;

use tiltwise::format::ReadOptions;
use tiltwise::gather::{Request, RequestError};
use tiltwise::{Level, Move, Options, Outcome, Unfinished};
use tiltwise_core::runtime::{self, Context};
use tiltwise_design::IdleEffort;
use tiltwise_results::{
    AnalysisResult, Answer, CountResult, GatherResult, Named, SolveResult, VerifyResult,
};

const FIRST_TRY_MEMORY: u64 = 2 << 20;
const FIRST_TRY_TIME: Duration = Duration::from_millis(5);
/// With a smaller budget, the real search might have less memory than a first try, and find other moves.
const LEAST_BUDGET: u64 = 16 * FIRST_TRY_MEMORY;

/// The same options, which refuse a level that the memory now free cannot hold.
pub fn within_free_memory(mut options: ReadOptions) -> ReadOptions {
    runtime::measure_again();
    options.memory = Some(Options::new().allowance());
    options
}

/// On this thread, and for a few milliseconds at most. If the result is not "unknown", it is the one
/// that the whole budget gives. `None` if that budget is too small for a first try.
pub fn first_try(options: &Options) -> Option<Context> {
    let is_ample = options.memory.is_none_or(|bytes| bytes >= LEAST_BUDGET);
    is_ample.then(|| Context::first_try(options, FIRST_TRY_MEMORY, FIRST_TRY_TIME))
}

/// A result whose `level` Python has yet to fill in.
pub struct Json {
    pub text: String,
    pub is_unknown: bool,
}

fn json(result: impl serde::Serialize, warnings: &[String], is_unknown: bool) -> Json {
    let text = serde_json::to_string(&Named { level: "", result, warnings });
    Json { text: text.expect("results have text keys"), is_unknown }
}

pub fn solve(level: &Level, is_quick: bool, context: &Context) -> Json {
    let solve = if is_quick { tiltwise_search::solve_quick_in } else { tiltwise_search::solve_in };
    let outcome = solve(level, context);
    json(
        SolveResult::new(level, &outcome),
        &level.warnings(),
        matches!(outcome, Outcome::Unknown(_)),
    )
}

pub fn count(level: &Level, context: &Context) -> Json {
    let counted = tiltwise_search::count_in(level, context);
    let is_unknown = counted.is_err();
    json(CountResult::new(counted), &level.warnings(), is_unknown)
}

pub fn analyze(level: &Level, is_thorough: bool, context: &Context) -> Json {
    let effort = if is_thorough { IdleEffort::Thorough } else { IdleEffort::Bounded };
    let analysis = tiltwise_design::analyze_in(level, effort, context);
    answer(level, analysis.map(|analysis| AnalysisResult::new(&analysis, usize::MAX)))
}

/// For a level that is a swarm already.
pub fn gather(swarm: &Level, request: &Request, context: &Context) -> Result<Json, RequestError> {
    let found = tiltwise_gather::gather_in(swarm, request, context)?;
    let result = GatherResult::new(swarm, &found, request, context.options());
    Ok(json(result, found.warnings(), matches!(found.outcome(), Outcome::Unknown(_))))
}

/// With a request, the level is a swarm and the moves are its plan.
pub fn verify(
    level: &Level,
    moves: &[Move],
    request: Option<&Request>,
    context: &Context,
) -> Result<Json, RequestError> {
    let verdict = match request {
        Some(request) => tiltwise_gather::verify_plan(level, request, moves, context)?,
        None => level.verify_while(moves, || context.check()),
    };
    let result = verdict.map(|verdict| VerifyResult::new(&verdict, moves));
    Ok(answer(level, result.map_err(|cause| Unfinished { cause, lower_bound: 0 })))
}

fn answer(level: &Level, result: Result<impl serde::Serialize, Unfinished>) -> Json {
    let is_unknown = result.is_err();
    json(result.map_or_else(Answer::from, Answer::Complete), &level.warnings(), is_unknown)
}

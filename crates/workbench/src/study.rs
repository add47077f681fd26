//! What the page shows beside a level: its par, its dead ends, its idle parts and its graph.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::advice;
use super::job::{CallError, Job, describe_stop, json_line};
use tiltwise_core::level::{Level, Move};
use tiltwise_design::{self as design, Analysis, IdleEffort, Table};
use tiltwise_results::{AnalysisResult, SolveResult};
use tiltwise_search::{self as search, Outcome, Solution, Unfinished};

const MOST_NODES: usize = 400;
/// The depths of a deeper level are summed in groups.
const MOST_BARS: usize = 400;
const MOST_IDLE_PARTS: usize = 5000;
/// A pack's levels are rated one after another, so a hard one must not hold up the rest.
const RATING_TIME: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub(crate) struct Request {
    text: String,
}

/// What is known of a level so far.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Study {
    par: Option<SolveResult>,
    count: Option<u64>,
    /// Its `by_depth` is summed in groups of `depths_per_bar`.
    analysis: Option<AnalysisResult>,
    depths_per_bar: usize,
    nodes: Option<Vec<Value>>,
    unfinished: Option<String>,
}

pub(crate) fn study(request: Request, job: &Job) -> Result<Study, CallError> {
    // The analysis ignores the limit. The page compares the par with it.
    let level = job.level(&request.text)?.with_limit(None);
    let unfinished = |end: Unfinished, known| Study {
        unfinished: Some(describe_stop(end.cause(), job.locale)),
        ..known
    };
    let mut known = Study::default();
    if !advice::is_swarm(&level) {
        // The par and the count take far less time and memory, so they are found and sent first.
        let outcome = search::solve_in(&level, &job.context);
        known.par = Some(SolveResult::new(&level, &outcome));
        if let Outcome::Unknown(stopped) = outcome {
            return Ok(unfinished(stopped, known));
        }
        (job.notify)(json_line(&known));
        match search::count_in(&level, &job.context) {
            Ok(count) => known.count = Some(count.positions()),
            Err((stopped, _)) => return Ok(unfinished(stopped, known)),
        }
        (job.notify)(json_line(&known));
    }
    let analysis = match design::analyze_in(&level, IdleEffort::Bounded, &job.context) {
        Ok(analysis) => analysis,
        Err(stopped) => return Ok(unfinished(stopped, known)),
    };
    let mut result = AnalysisResult::new(&analysis, MOST_IDLE_PARTS);
    known.depths_per_bar = result.by_depth.len().div_ceil(MOST_BARS);
    result.by_depth =
        result.by_depth.chunks(known.depths_per_bar).map(|bar| bar.iter().sum()).collect();
    let is_small = analysis.positions() <= MOST_NODES as u64;
    let table = is_small.then(|| design::table_in(&level, &job.context).ok()).flatten();
    known.nodes = table.map(|table| (0..table.rows()).map(|row| node(&table, row)).collect());
    Ok(Study { par: Some(par(&level, &analysis)), analysis: Some(result), ..known })
}

/// What a pack's list shows of a level: its par, its difficulty and its limit, or that it has a
/// fault. What takes longer than [`RATING_TIME`] is left out.
pub(crate) fn rate(request: Request, job: &Job) -> Result<Value, CallError> {
    let Ok(level) = job.level(&request.text) else { return Ok(json!({ "isFaulty": true })) };
    let mut rating = json!({ "par": null, "limit": level.limit() });
    if advice::is_swarm(&level) {
        return Ok(rating);
    }
    let level = level.with_limit(None);
    let context = job.context.with_timeout_at_most(RATING_TIME).silent();
    rating["par"] = json!(SolveResult::new(&level, &search::solve_in(&level, &context)));
    if let Ok(analysis) = design::analyze_in(&level, IdleEffort::Bounded, &context) {
        rating["par"] = json!(par(&level, &analysis));
        rating["difficulty"] = analysis.difficulty().into();
    }
    Ok(rating)
}

fn par(level: &Level, analysis: &Analysis) -> SolveResult {
    let solved = |moves: &[Move]| Outcome::Solved(Solution::shortest(moves.to_vec()));
    SolveResult::new(level, &analysis.solution().map_or(Outcome::Unsolvable, solved))
}

fn node(table: &Table, row: usize) -> Value {
    let to_win = Some(table.distances()[row]).filter(|&moves| moves != Table::NONE);
    let step = |next: u32| match next {
        _ if to_win == Some(0) || next as usize == row => json!("stays"),
        Table::NONE => json!("loses"),
        _ => json!(next),
    };
    json!({ "depth": table.depth(row), "toWin": to_win, "next": table.successors()[row].map(step) })
}

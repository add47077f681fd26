//! What the page shows beside a level: its par, its dead ends, its idle parts and its graph.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::advice;
use super::job::{CallError, Job, describe_stop, json_line};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop, first_try};
use tiltwise_design::{self as design, Analysis, IdleEffort, Table};
use tiltwise_results::{AnalysisResult, SolveResult};
use tiltwise_search::{self as search, Outcome};

const MOST_NODES: usize = 400;
/// The depths of a deeper level are summed in groups.
const MOST_BARS: usize = 400;
const MOST_IDLE_PARTS: usize = 5000;
/// A pack's levels are rated one after another, so a hard one must not hold up the rest.
const RATING_TIME: Duration = Duration::from_secs(3);
/// Few swarms have so few positions that any budget is enough, so each gets only a glance.
const SWARM_MEMORY: u64 = 16 << 20;
const SWARM_TIME: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
pub(crate) struct Request {
    text: String,
}

/// What is known of a level so far.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Study {
    par: Option<SolveResult>,
    /// The number of shortest solutions, as nearly as the page can hold it.
    solutions: Option<f64>,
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
    if !advice::is_swarm(&level) {
        return Ok(study_within(&level, job, &job.context));
    }
    let options = job.context.options();
    let memory = options.memory_budget().min(SWARM_MEMORY);
    let glance = first_try(options, memory, SWARM_TIME, |small| study_within(&level, job, small));
    let unfinished = Some(describe_stop(Stop::Timeout, job.locale));
    Ok(glance.unwrap_or(Study { unfinished, ..Study::default() }))
}

fn study_within(level: &Level, job: &Job, context: &Context) -> Study {
    let with_par = |par: &_| Study { par: Some(SolveResult::new(level, par)), ..Study::default() };
    let on_par = |par: &Outcome| (job.notify)(json_line(&with_par(par)));
    let found = design::findings_in(level, IdleEffort::Bounded, context, &on_par);
    let solutions = found.shortest_solutions_decimal().and_then(|digits| digits.parse().ok());
    let mut study = Study {
        solutions: solutions.map(|count: f64| count.min(f64::MAX)),
        count: found.positions(),
        unfinished: found.stop().map(|stop| describe_stop(stop, job.locale)),
        ..with_par(found.par())
    };
    if let Some(analysis) = found.analysis() {
        let mut result = AnalysisResult::new(&found, MOST_IDLE_PARTS);
        study.depths_per_bar = result.by_depth.len().div_ceil(MOST_BARS);
        result.by_depth =
            result.by_depth.chunks(study.depths_per_bar).map(|bar| bar.iter().sum()).collect();
        study.analysis = Some(result);
        let is_small = analysis.positions() <= MOST_NODES as u64;
        let table = is_small.then(|| design::table_in(level, context).ok()).flatten();
        study.nodes = table.map(|table| (0..table.rows()).map(|row| node(&table, row)).collect());
    } else if study.count.is_none()
        && found.stop() == Some(Stop::Memory)
        && !matches!(found.par(), Outcome::Unknown(_))
    {
        // The page has no other way to count, which takes far less memory than the graph does.
        study.count = search::count_in(level, context).ok().map(|count| count.positions());
    }
    study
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
    let found = design::findings_in(&level, IdleEffort::Skipped, &context, &|_| {});
    rating["par"] = json!(SolveResult::new(&level, found.par()));
    rating["difficulty"] = found.analysis().and_then(Analysis::difficulty).into();
    Ok(rating)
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

//! What the page shows beside a level: its par, its dead ends, its idle parts and its graph.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::advice;
use super::job::{CallError, Job, json_line};
use crate::design::{self, Analysis, IdleEffort, IdlePart, PartKind, Table};
use crate::level::{Move, letters};
use crate::runtime::{Context, Stop};
use crate::search::{self, Outcome, Solution};

const MOST_NODES: usize = 400;
/// The depths of a deeper level are summed in groups.
const MOST_BARS: usize = 400;
const MOST_IDLE_PARTS: usize = 5000;
/// A pack's levels are rated one after another, so a hard one must not hold up the rest.
const RATING_TIME: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub(super) struct Request {
    text: String,
}

pub(super) fn study(request: Request, job: &Job) -> Result<Value, CallError> {
    // The analysis ignores the limit. The page compares the par with it.
    let level = job.level(&request.text)?.with_limit(None);
    let unfinished = |cause: Stop, mut known: Value| {
        known["unfinished"] = cause.to_string().into();
        known
    };
    let mut known = json!({ "par": null });
    if !job.context.is_first_try() {
        // The par and the count take far less time and memory, so they are found and sent first.
        let outcome = search::solve_in(&level, &job.context);
        known["par"] = par(&outcome);
        if let Outcome::Unknown(stopped) = outcome {
            return Ok(unfinished(stopped.cause(), known));
        }
        (job.notify)(json_line(&known));
        match search::count_in(&level, &job.context) {
            Ok(count) => known["count"] = count.positions().into(),
            Err((stopped, _)) => return Ok(unfinished(stopped.cause(), known)),
        }
        (job.notify)(json_line(&known));
    }
    match design::analyze_in(&level, IdleEffort::Bounded, &job.context) {
        Ok(analysis) => {
            let is_small = analysis.positions() <= MOST_NODES as u64;
            let table = is_small.then(|| design::table(&level, job.context.options()).ok());
            Ok(report(&analysis, table.flatten()))
        }
        // A second try is no use for a swarm: no budget is enough to visit all its positions.
        Err(stopped) if !job.context.is_first_try() || advice::is_swarm(&level) => {
            Ok(unfinished(stopped.cause(), known))
        }
        Err(_) => Err(CallError::NeedsFullBudget),
    }
}

/// What a pack's list shows of a level: its par, its difficulty and its limit, or that it has a
/// fault. What takes longer than [`RATING_TIME`] is left out.
pub(super) fn rate(request: Request, job: &Job) -> Result<Value, CallError> {
    let Ok(level) = job.level(&request.text) else { return Ok(json!({ "isFaulty": true })) };
    let mut rating = json!({ "par": null, "limit": level.limit() });
    if advice::is_swarm(&level) {
        return Ok(rating);
    }
    let level = level.with_limit(None);
    let mut context = job.context.clone();
    if !context.is_first_try() {
        context = Context::new(&context.options().clone().timeout_at_most(RATING_TIME)).silent();
        rating["par"] = par(&search::solve_in(&level, &context));
    }
    match design::analyze_in(&level, IdleEffort::Bounded, &context) {
        Ok(analysis) => {
            rating["par"] = proved_par(analysis.solution());
            rating["difficulty"] = analysis.difficulty().into();
        }
        Err(_) if context.is_first_try() => return Err(CallError::NeedsFullBudget),
        Err(_) => {}
    }
    Ok(rating)
}

fn par(outcome: &Outcome) -> Value {
    match outcome {
        Outcome::Unknown(stopped) => {
            json!({ "status": "unknown", "atLeast": stopped.lower_bound() })
        }
        _ => proved_par(outcome.solution().map(Solution::moves)),
    }
}

fn proved_par(shortest: Option<&[Move]>) -> Value {
    match shortest {
        Some(moves) => json!({ "status": "solved", "moves": letters(moves) }),
        None => json!({ "status": "unsolvable" }),
    }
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

/// The chance of a random win. A sample shows neither that it is impossible nor that it is certain.
fn luck(analysis: &Analysis) -> f64 {
    match (analysis.random_win_chance(), analysis.random_play().games()) {
        (chance, Some(_)) => chance.clamp(f64::MIN_POSITIVE, 1f64.next_down()),
        (chance, None) => chance,
    }
}

fn report(analysis: &Analysis, table: Option<Table>) -> Value {
    let part = |part: IdlePart| match (part.kind(), part.side()) {
        (PartKind::Piece, _) => json!({ "kind": "piece", "cell": part.cell() }),
        (PartKind::Tile(_), _) => json!({ "kind": "tile", "cell": part.cell() }),
        (PartKind::Wall | PartKind::ThinWall, None) => {
            json!({ "kind": "wall", "cell": part.cell() })
        }
        (PartKind::Wall | PartKind::ThinWall, Some(side)) => {
            json!({ "kind": "wall", "cell": part.cell(), "side": side.index() })
        }
    };
    let (idle, depths_per_bar) =
        (analysis.idle_parts(), analysis.by_depth().len().div_ceil(MOST_BARS));
    let bars = analysis.by_depth().chunks(depths_per_bar).map(|counts| counts.iter().sum::<u64>());
    json!({
        "par": proved_par(analysis.solution()),
        "analysis": {
            "solutions": analysis.shortest_solutions_decimal(),
            "positions": analysis.positions(),
            "depth": analysis.depth(),
            "bars": Value::from_iter(bars),
            "depthsPerBar": depths_per_bar,
            "dead": analysis.dead_positions(),
            "deadEnd": analysis.first_dead_end().map(letters),
            "difficulty": analysis.difficulty(),
            "luck": luck(analysis),
            "untested": analysis.idle_untested() + idle.len().saturating_sub(MOST_IDLE_PARTS),
            "idle": Value::from_iter(idle.take(MOST_IDLE_PARTS).map(part)),
            "nodes": table.map(|table| Value::from_iter((0..table.rows()).map(|row| node(&table, row)))),
        },
    })
}

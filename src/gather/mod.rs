//! Short plans that bring a swarm of particles together.
//!
//! A shortest plan is NP-hard to find, so [`gather`] improves its plan for as long as it may, and
//! proves what it can.
//!
//! ```
//! use tiltwise::gather::{Request, gather, swarm};
//!
//! let maze: tiltwise::Level = "rules: gather\n....\n.##.\n..#.\n".parse()?;
//! let found = gather(&maze, &Request::new().effort(100), &tiltwise::Options::new())?;
//! let plan = found.outcome().solution().expect("the maze is connected");
//! assert!(plan.is_optimal());
//! assert!(swarm(&maze).verify(plan.moves()).wins());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anneal;
mod astar;
mod attempt;
mod beam;
mod bound;
mod greedy;
mod heuristic;
mod instance;
mod links;
mod maze;
mod obstacle;
mod pair_table;
mod particles;
mod planner;
mod population;
mod prover;
mod request;
mod spot_set;
#[cfg(test)]
mod tests;
mod verify;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use crate::format::swarm;
pub use obstacle::Obstacle;
pub use request::{Request, RequestError};
pub(crate) use verify::verify_plan;

use crate::level::{Level, Move};
use crate::model::{Feature, Features};
use crate::runtime::{Context, Instant, Options, Stop};
use crate::search::{Outcome, Solution, Unfinished};
use instance::{Instance, Objective};
use maze::Maze;
use obstacle::{Cause, FirstPlan};
use planner::Settings;
use request::Fault;

/// Under these, particles merge and never block, and the maze never changes: keys and buttons do
/// nothing without doors. A particle could leave only by an endless slide, which [`plan`] refuses.
/// So each move is a fixed map from cell to cell, and a swarm is just a set of cells. Every planner,
/// bound and proof here rests on that alone, unless it asks [`Maze::is_plain`].
const COVERS: Features = {
    use Feature::*;
    maze::PLAIN_GRID.with(&[Wrap, Portal, OneWay, ShutGate])
};
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// The least working memory, so that a small maze is answered even under a tiny budget.
const LEAST_BYTES: u64 = 1 << 20;

/// The answer of [`gather`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Gathering {
    outcome: Outcome,
    obstacle: Option<Obstacle>,
}

impl Gathering {
    /// The best plan with its lower bound, or proof that there is none. It is unknown if a budget
    /// ends before there is a plan within the level's limit; spent effort counts as a timeout.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Why the outcome is [`Outcome::Unsolvable`], if it is.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    fn solved(moves: Vec<Move>, lower_bound: usize) -> Self {
        Gathering { outcome: Outcome::Solved(Solution { moves, lower_bound }), obstacle: None }
    }

    fn unsolvable(cause: Cause) -> Self {
        Gathering { outcome: Outcome::Unsolvable, obstacle: Some(Obstacle(cause)) }
    }

    fn unknown(cause: Stop, lower_bound: usize) -> Self {
        Gathering { outcome: Outcome::Unknown(Unfinished { cause, lower_bound }), obstacle: None }
    }
}

/// Plans moves that gather the particles of [`swarm(level)`](swarm).
///
/// It returns the best plan so far once that is proved shortest, the request's effort is spent, the
/// timeout passes or the search is cancelled. With neither effort nor timeout, the timeout is 10
/// seconds. Unless the clock or the caller ends it, the plan is the same on every run.
///
/// # Errors
///
/// If the maze has no free cell, the cell to gather at is not a free one, or the swarm has a rule
/// that the planner does not handle: spikes, gates, doors, or a slide that would never end.
pub fn gather(
    level: &Level,
    request: &Request,
    options: &Options,
) -> Result<Gathering, RequestError> {
    gather_in(level, request, &Context::new(options))
}

pub(crate) fn gather_in(
    level: &Level,
    request: &Request,
    context: &Context,
) -> Result<Gathering, RequestError> {
    let mut context = context.with_memory(context.memory().max(LEAST_BYTES));
    if request.effort.is_none() {
        context = context.with_default_timeout(DEFAULT_TIMEOUT);
    }
    let (started, level) = (Instant::now(), swarm(level));
    check_features(Features::of(&level))?;
    let centre = request.centre(&level)?;
    let gathering = plan(&level, centre, request, &context)?;
    // If the replay has too little time, as after the greedy plan of a large swarm, the plan is
    // returned unchecked.
    let checking = context.for_checking(started.elapsed());
    if let Some(plan) = gathering.outcome.solution()
        && let Ok(verdict) = verify_plan(&level, request, plan.moves(), checking.options())?
    {
        assert!(verdict.wins(), "a bug: the plan fails by the plain rules: {verdict}");
    }
    Ok(gathering)
}

fn check_features(used: Features) -> Result<(), Fault> {
    COVERS.first_uncovered(used).map_or(Ok(()), |feature| Err(Fault::Unsupported(feature.name())))
}

fn plan(
    level: &Level,
    centre: Option<(usize, usize)>,
    request: &Request,
    context: &Context,
) -> Result<Gathering, Fault> {
    let Ok((maze, context)) = Maze::new(level, context) else {
        let is_won = centre.is_none() && level.pieces().len() == 1;
        let unknown = Gathering::unknown(Stop::Memory, usize::from(centre.is_none()));
        return Ok(if is_won { Gathering::solved(Vec::new(), 0) } else { unknown });
    };
    let centre = centre.map(|place| maze.spot(place));
    let objective = centre.map_or(Objective::Together, |centre| {
        Objective::Within(maze.around(centre, request.radius))
    });
    let start: Vec<_> =
        level.pieces().iter().map(|piece| maze.spot(level.row_column(piece.cell))).collect();
    if objective.holds(&start) {
        request.observer.iter().for_each(|observer| observer(&Solution::shortest(Vec::new())));
        return Ok(Gathering::solved(Vec::new(), 0));
    }
    if let Some((spot, direction)) = maze.endless_slide(level, &start) {
        let (row, column) = maze.place(spot);
        return Err(Fault::EndlessSlide { row, column, direction });
    }
    let instance =
        Instance { maze: &maze, start: &start, objective: &objective, context: &context };
    Ok(match obstacle::first_plan(instance, centre) {
        Ok(FirstPlan::Found(first)) => improve(instance, Some(first), level.limit(), request),
        Ok(FirstPlan::Undecided) => improve(instance, None, level.limit(), request),
        Ok(FirstPlan::Impossible(cause)) => Gathering::unsolvable(cause),
        Err(stop) => Gathering::unknown(stop, 1),
    })
}

fn improve(
    instance: Instance,
    first: Option<Vec<Move>>,
    limit: Option<usize>,
    request: &Request,
) -> Gathering {
    let to_beat = limit.map_or(usize::MAX, |limit| limit.saturating_add(1));
    let reported = Mutex::new(to_beat);
    let report = |moves: &[Move]| {
        let Some(observer) = &request.observer else { return };
        let mut shortest = reported.lock().unwrap_or_else(PoisonError::into_inner);
        if moves.len() < *shortest {
            *shortest = moves.len();
            observer(&Solution { moves: moves.to_vec(), lower_bound: 1 });
        }
    };
    first.iter().for_each(|moves| report(moves));
    // Attempts share half of the memory. The other half is for the proofs.
    let affordable = instance.memory()
        / 2
        / planner::attempt_bytes(instance, first.as_ref().map_or(0, Vec::len));
    let attempts = if affordable == 0 { 0 } else { request.effort.unwrap_or(usize::MAX) };
    let context = &instance.context.with_threads_at_most(affordable.min(planner::MOST_JOBS));
    let instance = Instance { context, ..instance };
    let settings = Settings { instance, attempts, seed: request.seed, to_beat, report: &report };
    let planned = planner::plan(settings, first);
    match planned.best.filter(|best| best.len() < to_beat) {
        Some(best) => Gathering::solved(best, planned.bound),
        None if planned.bound >= to_beat => {
            Gathering::unsolvable(limit.map_or(Cause::Exhausted, Cause::Limit))
        }
        None => {
            let spent = if affordable == 0 { Stop::Memory } else { Stop::Timeout };
            Gathering::unknown(context.check().err().unwrap_or(spent), planned.bound)
        }
    }
}

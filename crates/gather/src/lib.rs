//! Planners for swarms.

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

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use obstacle::Obstacle;
pub use request::{Request, RequestError};
pub use verify::verify_plan;

use instance::{Instance, Objective};
use maze::Maze;
use obstacle::{Cause, FirstPlan};
use planner::Settings;
use request::Fault;
use tiltwise_core::format::{swarm, unlike_a_swarm};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::{Context, Options, Stop};
use tiltwise_search::{Outcome, Solution, Unfinished};

/// Under these, particles merge and never block. While none leaves the board, the maze never changes:
/// no pit fills, and pickups, keys and buttons do nothing without their goal or doors. So each move
/// is a fixed map from cell to cell or to [`Maze::lost`], and a swarm is just a set of cells. Every
/// planner, bound and proof here rests on that alone, unless it asks [`Maze::is_plain`].
const COVERS: Features = {
    use Feature::*;
    maze::PLAIN_GRID.with(&[Wrap, Portal, OneWay, ShutGate]).with(&[
        OpenEdge,
        Hole,
        ColouredHole,
        Pit,
        Spike,
    ])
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
    warnings: Vec<String>,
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

    /// The [warnings](Level::warnings) of the swarm that was planned for.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn new(outcome: Outcome) -> Self {
        Gathering { outcome, obstacle: None, warnings: Vec::new() }
    }

    fn solved(moves: Vec<Move>, lower_bound: usize) -> Self {
        Gathering::new(Outcome::Solved(Solution { moves, lower_bound }))
    }

    fn unsolvable(cause: Cause) -> Self {
        Gathering { obstacle: Some(Obstacle(cause)), ..Gathering::new(Outcome::Unsolvable) }
    }

    fn unknown(cause: Stop, lower_bound: usize) -> Self {
        Gathering::new(Outcome::Unknown(Unfinished { cause, lower_bound }))
    }
}

/// Plans moves that gather a swarm, which has a particle on every free cell if it has no pieces.
///
/// No particle leaves the board in a plan, even where the level's goal would allow that. "Shortest",
/// the lower bound and "unsolvable" speak of such plans.
///
/// It returns the best plan so far once that is proved shortest, the request's effort is spent, the
/// timeout passes or the search is cancelled. With neither effort nor timeout, the timeout is 10
/// seconds. Unless the clock or the caller ends it, the plan is the same on every run.
///
/// The plan is then replayed by the plain rules, which the timeout does not cut short.
///
/// # Errors
///
/// If the level's collisions, colours or goal are not a swarm's: [`swarm`] makes one of any level.
/// Also if the maze has no free cell, has gates or doors, or the cell to gather at is not free.
pub fn gather(
    level: &Level,
    request: &Request,
    options: &Options,
) -> Result<Gathering, RequestError> {
    gather_in(level, request, &Context::new(options))
}

pub fn gather_in(
    level: &Level,
    request: &Request,
    context: &Context,
) -> Result<Gathering, RequestError> {
    let mut context = context.with_memory(context.memory().max(LEAST_BYTES));
    if request.effort.is_none() {
        context = context.with_default_timeout(DEFAULT_TIMEOUT);
    }
    check_is_swarm(level)?;
    let is_empty = level.pieces().is_empty();
    let level = &*if is_empty { Cow::Owned(swarm(level)) } else { Cow::Borrowed(level) };
    if let Some(feature) = COVERS.first_uncovered(level.features()) {
        return Err(Fault::Unsupported(feature.name()).into());
    }
    let centre = request.centre(level)?;
    // A plan improves with the time and the memory that it gets.
    let mut gathering = match context.require_whole_budget() {
        Ok(()) => plan(level, centre, request, &context),
        Err(stop) => Gathering::unknown(stop, 0),
    };
    if let Some(plan) = gathering.outcome.solution() {
        match verify_plan(level, request, plan.moves(), &context.for_checking())? {
            Ok(verdict) => assert!(verdict.wins(), "a bug: the plan fails the rules: {verdict}"),
            Err(stop) => gathering = Gathering::unknown(stop, plan.lower_bound()),
        }
    }
    Ok(Gathering { warnings: level.warnings(), ..gathering })
}

/// Fails as [`gather`] does for a level that is no swarm.
pub fn check_is_swarm(level: &Level) -> Result<(), RequestError> {
    match unlike_a_swarm(level.draft()) {
        parts if parts.is_empty() => Ok(()),
        parts => Err(Fault::NoSwarm(parts.join(", ")).into()),
    }
}

fn plan(
    level: &Level,
    centre: Option<(usize, usize)>,
    request: &Request,
    context: &Context,
) -> Gathering {
    let Ok((maze, context)) = Maze::new(level, context) else {
        let is_won = centre.is_none() && level.pieces().len() == 1;
        let unknown = Gathering::unknown(Stop::Memory, usize::from(centre.is_none()));
        return if is_won { Gathering::solved(Vec::new(), 0) } else { unknown };
    };
    let centre = centre.map(|place| maze.grid.spot(place));
    let objective = centre.map_or(Objective::Together, |centre| {
        Objective::Within(maze.around(centre, request.radius))
    });
    let start: Vec<_> =
        level.pieces().iter().map(|piece| maze.grid.spot(level.row_column(piece.cell))).collect();
    let instance =
        Instance { maze: &maze, start: &start, objective: &objective, context: &context };
    if instance.is_gathered(&start) {
        request.observer.iter().for_each(|observer| observer(&Solution::shortest(Vec::new())));
        return Gathering::solved(Vec::new(), 0);
    }
    match obstacle::first_plan(instance, centre) {
        Ok(FirstPlan::Found(first)) => improve(instance, Some(first), level.limit(), request),
        Ok(FirstPlan::Undecided) => improve(instance, None, level.limit(), request),
        Ok(FirstPlan::Impossible(cause)) => Gathering::unsolvable(cause),
        Err(stop) => Gathering::unknown(stop, 1),
    }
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
    let (best, bound) = planner::plan(settings, first);
    match best.filter(|best| best.len() < to_beat) {
        Some(best) => Gathering::solved(best, bound),
        None if bound >= to_beat => {
            Gathering::unsolvable(limit.map_or(Cause::Exhausted, Cause::Limit))
        }
        None => {
            let spent = if affordable == 0 { Stop::Memory } else { Stop::Timeout };
            Gathering::unknown(context.check().err().unwrap_or(spent), bound)
        }
    }
}

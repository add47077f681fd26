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
mod attempt;
mod beam;
mod bits;
mod bound;
mod compass;
mod exact;
mod maze;
mod obstacle;
mod pair_table;
mod pairs;
mod particles;
mod planner;
mod population;
mod prover;
mod request;
mod task;
#[cfg(test)]
mod tests;
mod verify;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use crate::format::swarm;
pub use obstacle::Obstacle;
pub use request::{Request, RequestError};
pub(crate) use verify::verify_plan;

use crate::level::{Level, Move, Tile};
use crate::runtime::{Options, Stop};
use crate::search::{Outcome, Solution, Unfinished};
use maze::Maze;
use obstacle::{Cause, Survey};
use planner::Order;
use request::Fault;
use task::{Goal, Task};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// So much may be used whatever the budget, which the process alone would otherwise fill.
const FREE_BYTES: usize = 1 << 20;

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
/// If the maze has no free cell, or the cell to gather at is not a free one.
pub fn gather(
    level: &Level,
    request: &Request,
    options: &Options,
) -> Result<Gathering, RequestError> {
    let mut options = options.clone();
    options.timeout = options.timeout.or(request.effort.is_none().then_some(DEFAULT_TIMEOUT));
    let (deadline, level) = (options.deadline(), swarm(level));
    let centre = centre(&level, request)?;
    let budget = usize::try_from(options.working_memory()).unwrap_or(usize::MAX).max(FREE_BYTES);
    let Some((maze, memory)) = Maze::within(&level, options.chosen_kernel(), budget) else {
        let is_won = centre.is_none() && level.pieces().len() == 1;
        let unknown = Gathering::unknown(Stop::Memory, usize::from(centre.is_none()));
        return Ok(if is_won { Gathering::solved(Vec::new(), 0) } else { unknown });
    };
    let centre = centre.map(|place| maze.spot(place));
    let goal =
        centre.map_or(Goal::Together, |centre| Goal::Within(maze.around(centre, request.radius)));
    let start: Vec<_> =
        level.pieces().iter().map(|piece| maze.spot(level.row_column(piece.cell))).collect();
    if goal.holds(&start) {
        request.observer.iter().for_each(|observer| observer(&Solution::shortest(Vec::new())));
        return Ok(Gathering::solved(Vec::new(), 0));
    }
    let task = Task { maze: &maze, start: &start, goal: &goal, deadline: &deadline, memory };
    Ok(match obstacle::survey(task, centre) {
        Ok(Survey::Plan(first)) => improve(task, Some(first), level.limit(), request, options),
        Ok(Survey::Undecided) => improve(task, None, level.limit(), request, options),
        Ok(Survey::Impossible(cause)) => Gathering::unsolvable(cause),
        Err(stop) => Gathering::unknown(stop, 1),
    })
}

/// The cell to gather at: the request's, or else the level's target.
fn centre(level: &Level, request: &Request) -> Result<Option<(usize, usize)>, Fault> {
    if level.pieces().is_empty() {
        return Err(Fault::NoFreeCell);
    }
    let target = level.tiles().find(|(_, tile)| matches!(tile, Tile::Target(_)));
    let (last_row, last_column) = (level.height() - 1, level.width() - 1);
    match request.at.or(target.map(|(cell, _)| level.row_column(cell))) {
        None if request.radius > 0 => Err(Fault::RadiusWithoutCell),
        Some((row, column)) if row > last_row || column > last_column => {
            Err(Fault::OffGrid { row, column, last_row, last_column })
        }
        Some((row, column)) if level.tile(level.cell(row, column)) == Tile::Wall => {
            Err(Fault::NotFree { row, column })
        }
        centre => Ok(centre),
    }
}

fn improve(
    task: Task,
    first: Option<Vec<Move>>,
    limit: Option<usize>,
    request: &Request,
    options: Options,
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
    // The other half of the memory is for the proofs.
    let room = task.memory / 2 / planner::attempt_bytes(task, first.as_ref().map_or(0, Vec::len));
    let attempts = if room == 0 { 0 } else { request.effort.unwrap_or(usize::MAX) };
    let threads = options.thread_count().min(room).min(planner::MOST_JOBS);
    let order = Order { task, attempts, seed: request.seed, to_beat, report: &report };
    let planned = planner::plan(order, first, &options.threads(threads).pool());
    match planned.best.filter(|best| best.len() < to_beat) {
        Some(best) => Gathering::solved(best, planned.bound),
        None if planned.bound >= to_beat => {
            Gathering::unsolvable(limit.map_or(Cause::Exhausted, Cause::Limit))
        }
        None => {
            let spent = if room == 0 { Stop::Memory } else { Stop::Timeout };
            Gathering::unknown(task.deadline.check().err().unwrap_or(spent), planned.bound)
        }
    }
}

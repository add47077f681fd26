//! Solving and counting, and the choice of engine.

mod breadth_first;
mod dense;
mod disk;
mod expansion;
pub mod graph;
mod guided;
mod known;
mod log;
mod memory;
mod outcome;
mod projection;
mod round;
mod strategy;
mod sweep;
mod task;
#[cfg(test)]
mod tests;
mod textbook;
mod two_bit;

pub use log::{Engine, Turn};
pub use outcome::{Count, Outcome, Solution, Unfinished};
pub use textbook::{Successor, Textbook};

use std::time::Duration;

use task::{Aim, Task};
use tiltwise_core::level::{Level, Position, Status};
use tiltwise_core::runtime::{Context, Options, Stop};

const QUICK_TIMEOUT: Duration = Duration::from_secs(10);

/// What counts as an answer when a budget runs out. The search is the same for both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accept {
    /// Only what is proved, as in [`solve`].
    Proof,
    /// The best solution so far too, as in [`solve_quick`].
    Best,
}

/// A shortest solution, or proof that there is none within the level's limit.
///
/// Each tilt is one move. Of several shortest solutions it is not promised which is returned, but
/// with one release and one memory budget it is the same on every run, thread count and kernel.
/// Every solution is replayed by the plain rules before it is returned.
///
/// ```
/// use tiltwise::{Level, Options};
///
/// let level: Level = "rules: marble-escape\n#####\n#..B#\n#.#.#\n#RO.#\n#####".parse()?;
/// let outcome = tiltwise::solve(&level, &Options::new());
/// assert_eq!(outcome.solution().unwrap().to_string(), "R");
/// # Ok::<(), tiltwise::ReadError>(())
/// ```
pub fn solve(level: &Level, options: &Options) -> Outcome {
    solve_in(level, &Context::new(options))
}

pub fn solve_in(level: &Level, context: &Context) -> Outcome {
    solve_as(level, context, Accept::Proof, None)
}

/// Like [`solve`], from any position of the level. A lost position is unsolvable. The level's limit
/// counts from that position; [`Level::after`] takes the moves already made off it.
///
/// # Panics
///
/// May panic if `position` belongs to another level.
pub fn solve_from(level: &Level, position: &Position, options: &Options) -> Outcome {
    level.starting_at(position).map_or(Outcome::Unsolvable, |rest| solve(&rest, options))
}

/// The shortest solution that is found in time, for a level beyond [`solve`].
///
/// It searches as [`solve`] does, but the timeout is 10 seconds by default, and when a budget runs
/// out it returns the best solution so far. [`Solution::is_optimal`] tells whether that is proved
/// shortest, and only then is it the same on every run. With no solution by then, the outcome is
/// [`Outcome::Unknown`].
///
/// ```
/// let level: tiltwise::Level = "motion: step\ngoal: cover\nRB..\n.#..\n..br".parse()?;
/// let outcome = tiltwise::solve_quick(&level, &tiltwise::Options::new());
/// assert!(level.verify(outcome.solution().unwrap().moves()).wins());
/// # Ok::<(), tiltwise::ReadError>(())
/// ```
pub fn solve_quick(level: &Level, options: &Options) -> Outcome {
    solve_quick_in(level, &Context::new(options))
}

pub fn solve_quick_in(level: &Level, context: &Context) -> Outcome {
    solve_as(level, context, Accept::Best, None)
}

/// Either way of solving. It can also list the turns that the engines took.
pub fn solve_as(
    level: &Level,
    context: &Context,
    accept: Accept,
    turns: Option<&mut Vec<Turn>>,
) -> Outcome {
    let quick = (accept == Accept::Best).then(|| context.with_default_timeout(QUICK_TIMEOUT));
    let task = Task::new(level, quick.as_ref().unwrap_or(context), Aim::Solve);
    let task = if turns.is_some() { task.logged() } else { task };
    let outcome = answer(&task, accept, strategy::solve);
    if let Some(turns) = turns {
        *turns = task.into_turns();
    }
    outcome
}

fn answer(task: &Task, accept: Accept, search: fn(&Task) -> Result<(), Stop>) -> Outcome {
    let Task { level, known, .. } = task;
    let stop = match level.status(&level.start()) {
        Status::Won => return Outcome::Solved(Solution::shortest(Vec::new())),
        Status::Lost => return Outcome::Unsolvable,
        Status::Playing => search(task).err().filter(|_| !known.is_settled()),
    };
    assert!(stop.is_some() || known.is_settled(), "a bug: the search has ended with no answer");
    let (lower_bound, best) = (known.lower_bound(), known.take_best());
    match (best.filter(|_| stop.is_none() || accept == Accept::Best), stop) {
        (Some(moves), _) => {
            level.confirm(&moves);
            Outcome::Solved(Solution { moves, lower_bound })
        }
        (None, Some(cause)) => Outcome::Unknown(Unfinished { cause, lower_bound }),
        (None, None) => Outcome::Unsolvable,
    }
}

/// Visits every reachable position. The level's limit plays no part.
///
/// ```
/// let level: tiltwise::Level = "goal: none\nR..\n...".parse()?;
/// let count = tiltwise::count(&level, &tiltwise::Options::new()).unwrap();
/// assert_eq!(count.by_depth(), [1, 2, 1]);
/// # Ok::<(), tiltwise::ReadError>(())
/// ```
///
/// # Errors
///
/// When a budget runs out, or the search is cancelled.
pub fn count(level: &Level, options: &Options) -> Result<Count, Unfinished> {
    count_in(level, &Context::new(options)).map_err(|(unfinished, _)| unfinished)
}

/// Like [`count`]. If it ends early, it also gives the positions at each depth that it finished.
pub fn count_in(level: &Level, context: &Context) -> Result<Count, (Unfinished, Vec<u64>)> {
    if level.status(&level.start()) != Status::Playing {
        return Ok(Count { by_depth: vec![1] });
    }
    let task = Task::new(level, context, Aim::Count);
    match (strategy::count(&task), task.into_counts()) {
        (Ok(()), by_depth) => Ok(Count { by_depth }),
        (Err(cause), by_depth) => {
            Err((Unfinished { cause, lower_bound: by_depth.len() - 1 }, by_depth))
        }
    }
}

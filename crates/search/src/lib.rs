//! Solving and counting, and the choice of engine.

mod breadth_first;
mod dense;
mod disk;
mod expansion;
mod guided;
mod memory;
mod outcome;
mod plain_graph;
mod round;
mod strategy;
mod sweep;
mod task;
#[cfg(test)]
mod tests;
mod textbook;
mod two_bit;

pub use outcome::{Count, Outcome, Solution, Unfinished};
pub use textbook::{Successor, Textbook};

use std::time::Duration;

use task::{Aim, Ending, Task};
use tiltwise_core::level::{Level, Position, Status};
use tiltwise_core::runtime::{Context, Options};
use tiltwise_kernel::Mover;

const QUICK_TIMEOUT: Duration = Duration::from_secs(10);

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
    answer(&Task::new(level, context, Aim::Solve), strategy::solve)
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
/// It improves on its solution until that is proved shortest, or until the timeout, which here is 10
/// seconds by default. [`Solution::is_optimal`] tells which, and only a proved solution is the same
/// on every run. With no solution by then, the outcome is [`Outcome::Unknown`].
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
    let context = context.with_default_timeout(QUICK_TIMEOUT);
    answer(&Task::new(level, &context, Aim::Solve), strategy::quick)
}

fn answer(task: &Task, search: fn(&Task, &Mover) -> Result<Outcome, Unfinished>) -> Outcome {
    let explore = || match strategy::explore_if_small(task)? {
        Some(ending) => Ok(ending.into_outcome()),
        None => search(task, &strategy::mover_for(task)?),
    };
    let outcome = match task.level.status(&task.level.start()) {
        Status::Won => Outcome::Solved(Solution::shortest(Vec::new())),
        Status::Lost => Outcome::Unsolvable,
        Status::Playing => explore().unwrap_or_else(Outcome::Unknown),
    };
    outcome.solution().inspect(|solution| task.level.confirm(solution.moves()));
    outcome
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
    let ending = strategy::explore(&task);
    ending.map(Ending::into_count).map_err(|end| (end, task.into_finished_depths()))
}

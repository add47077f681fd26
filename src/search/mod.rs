//! Solving and counting, and the choice of engine.

mod dense;
mod disk;
mod expansion;
mod guided;
mod memory;
mod outcome;
#[cfg(test)]
pub(crate) mod reference;
mod relay;
mod task;
#[cfg(test)]
mod tests;

pub use outcome::{Count, Outcome, Solution, Unfinished};

use std::time::Duration;

use crate::kernel::{Mover, Tracks};
use crate::level::{Level, Status};
use crate::runtime::Options;
use memory::{Halt, Search};
use task::{Aim, Ending, Task};

/// On a larger board, making tables can take longer than the whole search.
const MOST_CELLS_FOR_TABLES_AT_ONCE: usize = 1 << 14;
const QUICK_TIMEOUT: Duration = Duration::from_secs(10);

/// A shortest solution, or proof that there is none within the level's limit.
///
/// Each tilt is one move. Of several shortest solutions it is not promised which is returned, but
/// with one release and one memory budget it is the same on every run, thread count and kernel.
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
    answer(&Task::new(level, options, Aim::Solve), relay::solve)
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
    let options = options.clone().timeout(options.timeout.unwrap_or(QUICK_TIMEOUT));
    answer(&Task::new(level, &options, Aim::Solve), relay::quick)
}

fn answer(task: &Task, search: fn(&Task, &Mover) -> Result<Outcome, Unfinished>) -> Outcome {
    let explore = || match explore_if_small(task)? {
        Some(ending) => Ok(ending.into_outcome()),
        None => search(task, &mover_for(task)?),
    };
    match task.level.status(&task.level.start()) {
        Status::Won => Outcome::Solved(Solution::shortest(Vec::new())),
        Status::Lost => Outcome::Unsolvable,
        Status::Playing => explore().unwrap_or_else(Outcome::Unknown),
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
    count_or_part(level, options).map_err(|(unfinished, _)| unfinished)
}

/// Like [`count`]. If it ends early, it also gives the positions at each depth that it finished.
pub(crate) fn count_or_part(
    level: &Level,
    options: &Options,
) -> Result<Count, (Unfinished, Vec<u64>)> {
    if level.status(&level.start()) != Status::Playing {
        return Ok(Count { by_depth: vec![1] });
    }
    let task = Task::new(level, options, Aim::Count);
    explore(&task).map(Ending::into_count).map_err(|end| (end, task.into_finished_depths()))
}

fn explore(task: &Task) -> Result<Ending, Unfinished> {
    if let Some(ending) = explore_if_small(task)? {
        return Ok(ending);
    }
    let mover = mover_for(task)?;
    finish(task, &mover, Search::new(task, &mover)?)
}

/// The engines that start fastest. `None` if the level is too large for them.
fn explore_if_small(task: &Task) -> Result<Option<Ending>, Unfinished> {
    let cells = task.level.width() * task.level.height();
    if cells > MOST_CELLS_FOR_TABLES_AT_ONCE {
        let mover = Mover::without_tables(task.level, task.options.chosen_kernel());
        // This many take about as long as the tables would.
        let most_positions = 4 * cells / mover.slowness();
        if let Halt::Ended(ending) = Search::new(task, &mover)?.run(most_positions as u64)? {
            return Ok(Some(ending));
        }
    }
    dense::search(task)
}

fn mover_for<'a>(task: &Task<'a>) -> Result<Mover<'a>, Unfinished> {
    let affords_tables =
        task.affords(2 * Tracks::bytes(task.level)).map_err(|cause| task.unfinished(cause, 0))?;
    let make = if affords_tables { Mover::new } else { Mover::without_tables };
    Ok(make(task.level, task.options.chosen_kernel()))
}

/// Runs a search to its end, from disk if need be.
fn finish(task: &Task, mover: &Mover, mut search: Search) -> Result<Ending, Unfinished> {
    match search.run(u64::MAX)? {
        Halt::Ended(ending) => Ok(ending),
        Halt::Paused | Halt::Full => disk::resume(task, mover, search.into_remains()),
    }
}

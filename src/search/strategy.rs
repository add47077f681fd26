//! Which engine searches, and when one hands over to another.
//!
//! The engines that start fastest come first. Then comes breadth-first search, which is the fastest
//! for each position, in memory and then on disk. When solving, each time that it has grown eightfold
//! guided search gets a short trial, and takes over only if it has shown that it gets further.

use super::breadth_first::Search;
use super::dense;
use super::guided::{self, Reached, Trial};
use super::memory::Halt;
use super::outcome::{Outcome, Unfinished};
use super::task::{Ending, Task};
use crate::kernel::{Mover, Tracks};
use crate::runtime::Stop;

/// On a larger board, making tables can take longer than the whole search.
const MOST_CELLS_FOR_TABLES_AT_ONCE: usize = 1 << 14;
/// After how many positions of a bitboard the goal's reachability is checked, guided search is first
/// tried, and the search for a quick solution starts. Slower engines get there with fewer.
const BEFORE_REACHABILITY: usize = 1 << 12;
const BEFORE_TRIAL: usize = 1 << 19;
const BEFORE_QUICK: usize = 1 << 16;
const GROWTH_BETWEEN_TRIALS: u64 = 8;
/// A trial's memory: the least, and the bytes for each position of breadth-first search.
const TRIAL_MEMORY: (u64, u64) = (8 << 20, 2);

/// Breadth-first search to its end.
pub(super) fn explore(task: &Task) -> Result<Ending, Unfinished> {
    if let Some(ending) = explore_if_small(task)? {
        return Ok(ending);
    }
    let mover = mover_for(task)?;
    Search::new(task, &mover)?.finish()
}

/// The engines that start fastest. `None` if the level is too large for them.
pub(super) fn explore_if_small(task: &Task) -> Result<Option<Ending>, Unfinished> {
    let cells = task.level.width() * task.level.height();
    if cells > task.context.threshold(MOST_CELLS_FOR_TABLES_AT_ONCE) {
        let mover = Mover::plain(&task.model, task.context.kernel());
        // This many take about as long as the tables would.
        let most_positions = 4 * cells / mover.slowness();
        if let Halt::Ended(ending) = Search::new(task, &mover)?.run(most_positions as u64)? {
            return Ok(Some(ending));
        }
    }
    dense::search(task)
}

pub(super) fn mover_for<'a>(task: &Task<'a>) -> Result<Mover<'a>, Unfinished> {
    let affords_tables = task.context.affords(2 * Tracks::bytes(task.level));
    let affords_tables = affords_tables.map_err(|cause| task.unfinished(cause, 0))?;
    let make = if affords_tables { Mover::fastest } else { Mover::plain };
    Ok(make(&task.model, task.context.kernel()))
}

/// How the first stretch of breadth-first search ended.
enum Opening<'a> {
    Answered(Outcome),
    Paused(Box<Search<'a>>),
}

/// Searches breadth-first up to about `positions`, or until a small part of the memory is used.
fn open<'a>(task: &'a Task, mover: &'a Mover, positions: usize) -> Result<Opening<'a>, Unfinished> {
    let (slowness, cells) = (mover.slowness(), task.level.width() * task.level.height());
    let (mut search, first) =
        (Search::new(task, mover)?, task.context.threshold(BEFORE_REACHABILITY));
    if let Halt::Ended(ending) =
        search.run((first.max(cells) / slowness).min(first).max(2) as u64)?
    {
        return Ok(Opening::Answered(ending.into_outcome()));
    }
    if guided::is_out_of_reach(&task.model, task.context)
        .map_err(|cause| task.unfinished(cause, search.depth()))?
    {
        return Ok(Opening::Answered(Outcome::Unsolvable));
    }
    if !guided::COVERS.covers(task.model.features) {
        return close(search, 0).map(Opening::Answered);
    }
    let fitting = task.context.memory() / (64 * mover.words() as u64);
    match search.run(((task.context.threshold(positions) / slowness) as u64).min(fitting))? {
        Halt::Ended(ending) => Ok(Opening::Answered(ending.into_outcome())),
        // What guided search does depends on its memory, so a first try ends here.
        _ if task.context.is_first_try() => Err(task.unfinished(Stop::Memory, search.depth())),
        _ => Ok(Opening::Paused(Box::new(search))),
    }
}

/// Breadth-first search to the end, where `lower_bound` is already proved.
fn close(search: Search, lower_bound: usize) -> Result<Outcome, Unfinished> {
    search.finish().map(Ending::into_outcome).map_err(|end| raised(end, lower_bound))
}

fn raised(unfinished: Unfinished, lower_bound: usize) -> Unfinished {
    Unfinished { lower_bound: lower_bound.max(unfinished.lower_bound), ..unfinished }
}

pub(super) fn solve(task: &Task, mover: &Mover) -> Result<Outcome, Unfinished> {
    let mut search = match open(task, mover, BEFORE_TRIAL)? {
        Opening::Answered(outcome) => return Ok(outcome),
        Opening::Paused(search) => *search,
    };
    let mut proved = 0;
    loop {
        let reached = Reached { lower_bound: search.depth() + 1, positions: search.effort() };
        let wanted = TRIAL_MEMORY.0.max(TRIAL_MEMORY.1 * reached.positions) + mover.bytes();
        let spare = task.context.memory().saturating_sub(search.bytes() - mover.bytes());
        match guided::try_out(task, mover, reached, wanted.min(spare)) {
            Trial::Answered(outcome) => return Ok(outcome),
            Trial::Futile(lower_bound) => proved = proved.max(lower_bound),
            Trial::Promising => {
                drop(search);
                return guided::solve(
                    task,
                    mover,
                    proved.max(reached.lower_bound),
                    task.context.memory(),
                )
                .or_else(|proved| take_back(task, mover, proved));
            }
        }
        match search
            .run(GROWTH_BETWEEN_TRIALS * search.positions())
            .map_err(|end| raised(end, proved))?
        {
            Halt::Ended(ending) => return Ok(ending.into_outcome()),
            Halt::Paused => {}
            Halt::Full => return close(search, proved),
        }
    }
}

/// Guided search has run out of memory. Breadth-first search needs less, and can go on from disk.
fn take_back(task: &Task, mover: &Mover, proved: usize) -> Result<Outcome, Unfinished> {
    close(Search::new(task, mover).map_err(|end| raised(end, proved))?, proved)
}

pub(super) fn quick(task: &Task, mover: &Mover) -> Result<Outcome, Unfinished> {
    let lower_bound = match open(task, mover, BEFORE_QUICK)? {
        Opening::Answered(outcome) => return Ok(outcome),
        Opening::Paused(search) => search.depth() + 1,
    };
    match guided::quick(task, mover, lower_bound, task.context.memory()) {
        Outcome::Unknown(Unfinished { cause: Stop::Memory, lower_bound }) => {
            take_back(task, mover, lower_bound)
        }
        outcome => Ok(outcome),
    }
}

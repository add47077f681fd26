//! When plain search hands a level to guided search, and when it takes the level back.
//!
//! Plain search is the faster for each position, so it starts. Each time that it has grown eightfold,
//! guided search gets a short trial, and takes over only if it has shown that it gets further.

use super::guided::{self, Plain, Trial};
use super::memory::{Halt, Search};
use super::task::Task;
use super::{Outcome, Unfinished, finish};
use crate::kernel::Mover;
use crate::runtime::Stop;

/// In positions of a bitboard: when the goal's reach is checked, and when guided search is first
/// tried, or starts to look for a quick solution.
const BEFORE_REACH: u64 = 1 << 12;
const BEFORE_TRIAL: u64 = 1 << 19;
const BEFORE_QUICK: u64 = 1 << 16;
const GROWTH_BETWEEN_TRIALS: u64 = 8;
/// A trial's memory: the least, and the bytes for each position of plain search.
const TRIAL_MEMORY: (u64, u64) = (8 << 20, 2);

/// How the first stretch of plain search ended.
enum Opening<'a> {
    Answered(Outcome),
    Paused(Box<Search<'a>>),
}

/// Searches plainly up to about `positions`, or a small part of the memory if that comes first.
fn open<'a>(task: &'a Task, mover: &'a Mover, positions: u64) -> Result<Opening<'a>, Unfinished> {
    let (slowness, cells) =
        (mover.slowness() as u64, (task.level.width() * task.level.height()) as u64);
    let mut search = Search::new(task, mover)?;
    if let Halt::Ended(ending) =
        search.run((BEFORE_REACH.max(cells) / slowness).clamp(2, BEFORE_REACH))?
    {
        return Ok(Opening::Answered(ending.into_outcome()));
    }
    if guided::is_out_of_reach(task.level, &task.deadline)
        .map_err(|cause| task.unfinished(cause, search.depth()))?
    {
        return Ok(Opening::Answered(Outcome::Unsolvable));
    }
    let fitting = task.memory() / (64 * mover.words() as u64);
    match search.run((positions / slowness).min(fitting))? {
        Halt::Ended(ending) => Ok(Opening::Answered(ending.into_outcome())),
        // What guided search does depends on its memory, so a trial of the whole call ends here.
        _ if task.options.trial => Err(task.unfinished(Stop::Memory, search.depth())),
        _ => Ok(Opening::Paused(Box::new(search))),
    }
}

/// Plain search to the end, where `lower_bound` is already proved.
fn close(
    task: &Task,
    mover: &Mover,
    search: Search,
    lower_bound: usize,
) -> Result<Outcome, Unfinished> {
    finish(task, mover, search)
        .map(|ending| ending.into_outcome())
        .map_err(|end| raised(end, lower_bound))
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
        let plain = Plain { lower_bound: search.depth() + 1, positions: search.positions() };
        let wanted = TRIAL_MEMORY.0.max(TRIAL_MEMORY.1 * plain.positions) + mover.bytes();
        let spare = task.memory().saturating_sub(search.bytes() - mover.bytes());
        match guided::try_out(task, mover, plain, wanted.min(spare)) {
            Trial::Answered(outcome) => return Ok(outcome),
            Trial::Futile(lower_bound) => proved = proved.max(lower_bound),
            Trial::Promising => {
                drop(search);
                return guided::solve(task, mover, proved.max(plain.lower_bound), task.memory())
                    .or_else(|proved| take_back(task, mover, proved));
            }
        }
        match search
            .run(GROWTH_BETWEEN_TRIALS * plain.positions)
            .map_err(|end| raised(end, proved))?
        {
            Halt::Ended(ending) => return Ok(ending.into_outcome()),
            Halt::Paused => {}
            Halt::Full => return close(task, mover, search, proved),
        }
    }
}

/// Guided search has run out of memory. Plain search needs less, and can go on from disk.
fn take_back(task: &Task, mover: &Mover, proved: usize) -> Result<Outcome, Unfinished> {
    close(task, mover, Search::new(task, mover).map_err(|end| raised(end, proved))?, proved)
}

pub(super) fn quick(task: &Task, mover: &Mover) -> Result<Outcome, Unfinished> {
    let lower_bound = match open(task, mover, BEFORE_QUICK)? {
        Opening::Answered(outcome) => return Ok(outcome),
        Opening::Paused(search) => search.depth() + 1,
    };
    match guided::quick(task, mover, lower_bound, task.memory()) {
        Outcome::Unknown(Unfinished { cause: Stop::Memory, lower_bound }) => {
            take_back(task, mover, lower_bound)
        }
        outcome => Ok(outcome),
    }
}

//! Which engine searches, and when one hands over to another.
//!
//! The engines that start fastest come first. Then comes breadth-first search, which is the fastest
//! for each position, in memory and then on disk. When solving, each time that it has grown manyfold
//! guided search gets a trial, and takes over only if it has shown that it gets further.
//! Before that, a level with pickups and few placings of its pieces takes turns with sweeping.

use super::breadth_first::Search;
use super::dense;
use super::guided::{self, Reached, Trial};
use super::memory::Halt;
use super::outcome::{Outcome, Unfinished};
use super::sweep::{self, Known, Setup, Sweep};
use super::task::{Ending, Task};
use tiltwise_core::runtime::{Progress, Stop};
use tiltwise_kernel::Mover;

/// On a larger board, making tables can take longer than the whole search.
const MOST_CELLS_FOR_TABLES_AT_ONCE: usize = 1 << 14;
/// After how many positions of a bitboard the goal's reachability is checked, guided search is first
/// tried, and the search for a quick solution starts. Slower engines get there with fewer.
const BEFORE_REACHABILITY: usize = 1 << 12;
const BEFORE_TRIAL: usize = 1 << 19;
const BEFORE_QUICK: usize = 1 << 16;
const BEFORE_SWEEP: usize = 1 << 14;
/// Up to this many positions in a layer, on average, a search may count as narrow.
const WIDEST_NARROW_LAYER: usize = 1 << 11;
/// The work of one turn of sweeping, once it runs alone.
const SWEEP_TURN: u64 = 1 << 22;
const GROWTH_AFTER_TRIAL: u64 = 8;
/// A search that still grows fast at this size is unlikely to end. The bounds may yet prune it, but only
/// once a beam has found a nearly shortest solution. So its trials are longer, and come sooner.
const BEFORE_LONG_TRIAL: usize = 1 << 25;
const LONG_TRIAL_SCALE: u64 = 6;
const GROWTH_AFTER_LONG_TRIAL: u64 = 2;
/// A trial's memory: the least, and the bytes for each position of breadth-first search.
const TRIAL_MEMORY: (u64, u64) = (8 << 20, 2);

/// Breadth-first search to its end.
pub(crate) fn explore(task: &Task) -> Result<Ending, Unfinished> {
    if let Some(ending) = explore_if_small(task)? {
        return Ok(ending);
    }
    let mover = mover_for(task)?;
    Search::new(task, &mover)?.finish()
}

/// The engines that start fastest. `None` if the level is too large for them.
pub(crate) fn explore_if_small(task: &Task) -> Result<Option<Ending>, Unfinished> {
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

pub(crate) fn mover_for<'a>(task: &Task<'a>) -> Result<Mover<'a>, Unfinished> {
    Mover::affordable(&task.model, task.context).map_err(|cause| task.unfinished(cause, 0))
}

/// How the first stretch of breadth-first search ended.
enum Opening<'a> {
    Answered(Outcome),
    Paused(Box<Search<'a>>),
}

/// How many positions take no more than a small part of the memory.
fn fitting(task: &Task, mover: &Mover) -> u64 {
    task.context.memory() / (64 * mover.words() as u64)
}

/// Whether the layers are small and grow no faster than the depth, as in a maze. Breadth-first search
/// then costs no more than the first few beams would, and guided search could only slow it down.
fn is_narrow(task: &Task, search: &Search) -> bool {
    let widest = task.context.threshold(WIDEST_NARROW_LAYER).min(4 * search.depth());
    search.positions() <= widest as u64 * search.depth() as u64
}

/// Searches breadth-first up to about `positions`, or until a small part of the memory is used, and
/// beyond both while the search is narrow.
fn open<'a>(
    task: &'a Task,
    mover: &'a Mover,
    positions: usize,
    known: &mut Known,
) -> Result<Opening<'a>, Unfinished> {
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
    let mut search = match race(task, mover, search, known)? {
        Opening::Paused(search) => *search,
        answered => return Ok(answered),
    };
    if !guided::COVERS.covers(task.model.features) {
        return close(search, 0).map(Opening::Answered);
    }
    let positions = (task.context.threshold(positions) / slowness) as u64;
    let mut halt = search.run(positions.min(fitting(task, mover)))?;
    while matches!(halt, Halt::Paused) && is_narrow(task, &search) {
        halt = search.run(search.positions() + search.positions() / 4 + 1)?;
    }
    match halt {
        Halt::Ended(ending) => Ok(Opening::Answered(ending.into_outcome())),
        _ => {
            // What guided search does depends on its memory.
            let stopped = |cause| task.unfinished(cause, search.depth());
            task.context.require_whole_budget().map_err(stopped)?;
            Ok(Opening::Paused(Box::new(search)))
        }
    }
}

/// Breadth-first search and sweeping take ever longer turns, until one has the answer or sweeping
/// gives up. Counts of work decide the turns, so the same one wins on every run.
fn race<'a>(
    task: &'a Task,
    mover: &'a Mover,
    mut search: Search<'a>,
    known: &mut Known,
) -> Result<Opening<'a>, Unfinished> {
    let (context, slowness) = (task.context, mover.slowness() as u64);
    let mut positions = context.threshold(BEFORE_SWEEP) as u64 / slowness;
    if !sweep::applies(&task.model) {
        return Ok(Opening::Paused(Box::new(search)));
    }
    if let Halt::Ended(ending) = search.run(positions.min(fitting(task, mover)))? {
        return Ok(Opening::Answered(ending.into_outcome()));
    }
    known.lower_bound = search.depth() + 1;
    // `Known::improve` adds the bound.
    let stopped = |cause| task.unfinished(cause, 0);
    let mut sweep = match Sweep::set_up(task, known).map_err(stopped)? {
        Setup::Declined => return Ok(Opening::Paused(Box::new(search))),
        Setup::Unsolvable => return Ok(Opening::Answered(Outcome::Unsolvable)),
        Setup::Ready(sweep) => sweep,
    };
    while sweep.is_of_use() && positions <= fitting(task, mover) {
        match search.run(positions)? {
            Halt::Ended(ending) => return Ok(Opening::Answered(ending.into_outcome())),
            Halt::Paused => {
                sweep.known.lower_bound = sweep.known.lower_bound.max(search.depth() + 1)
            }
            Halt::Full => break,
        }
        let share = sweep.share(search.positions() * slowness);
        if let Some(outcome) = sweep.run(share).map_err(stopped)? {
            return Ok(Opening::Answered(outcome));
        }
        positions = search.positions() + search.positions() / 2 + 1;
    }
    // From here on the memory decides which engine answers.
    context.require_whole_budget().map_err(stopped)?;
    if !sweep.can_prove() || sweep.has_few_positions() {
        return Ok(Opening::Paused(Box::new(search)));
    }
    let positions = search.positions();
    drop(search);
    while sweep.can_prove() {
        if let Some(outcome) = sweep.run(sweep.work() + SWEEP_TURN).map_err(stopped)? {
            return Ok(Opening::Answered(outcome));
        }
        let depth = sweep.known.lower_bound - 1;
        context.report(Progress { depth, positions, memory: sweep.bytes(), disk: 0 });
    }
    Ok(Opening::Paused(Box::new(Search::new(task, mover)?)))
}

/// Breadth-first search to the end, where `lower_bound` is already proved.
fn close(search: Search, lower_bound: usize) -> Result<Outcome, Unfinished> {
    search.finish().map(Ending::into_outcome).map_err(|end| raised(end, lower_bound))
}

fn raised(unfinished: Unfinished, lower_bound: usize) -> Unfinished {
    Unfinished { lower_bound: lower_bound.max(unfinished.lower_bound), ..unfinished }
}

pub(crate) fn solve(task: &Task, mover: &Mover) -> Result<Outcome, Unfinished> {
    let mut known = Known::for_proof();
    let outcome = prove(task, mover, &mut known);
    Ok(known.improve(outcome.unwrap_or_else(Outcome::Unknown)))
}

fn prove(task: &Task, mover: &Mover, known: &mut Known) -> Result<Outcome, Unfinished> {
    let mut search = match open(task, mover, BEFORE_TRIAL, known)? {
        Opening::Answered(outcome) => return Ok(outcome),
        Opening::Paused(search) => *search,
    };
    let before_long = (task.context.threshold(BEFORE_LONG_TRIAL) / mover.slowness()) as u64;
    let mut proved = 0;
    loop {
        let is_long = search.effort() >= before_long && search.is_growing_fast();
        let (scale, growth) = if is_long {
            (LONG_TRIAL_SCALE, GROWTH_AFTER_LONG_TRIAL)
        } else {
            (1, GROWTH_AFTER_TRIAL)
        };
        let reached =
            Reached { lower_bound: search.depth() + 1, positions: scale * search.effort() };
        let wanted = TRIAL_MEMORY.0.max(TRIAL_MEMORY.1 * reached.positions) + mover.bytes();
        let spare = task.context.memory().saturating_sub(search.bytes() - mover.bytes());
        match guided::try_out(task, mover, reached, wanted.min(spare)) {
            Trial::Answered(outcome) => return Ok(outcome),
            Trial::Futile(lower_bound) => proved = proved.max(lower_bound),
            Trial::Promising(best) => {
                drop(search);
                let lower_bound = proved.max(reached.lower_bound);
                return guided::solve(task, mover, lower_bound, task.context.memory(), best)
                    .or_else(|proved| take_back(task, mover, proved));
            }
        }
        match search.run(growth * search.positions()).map_err(|end| raised(end, proved))? {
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

pub(crate) fn quick(task: &Task, mover: &Mover) -> Result<Outcome, Unfinished> {
    let mut known = Known::for_any_solution();
    let outcome = find(task, mover, &mut known);
    Ok(known.improve(outcome.unwrap_or_else(Outcome::Unknown)))
}

fn find(task: &Task, mover: &Mover, known: &mut Known) -> Result<Outcome, Unfinished> {
    let lower_bound = match open(task, mover, BEFORE_QUICK, known)? {
        Opening::Answered(outcome) => return Ok(outcome),
        Opening::Paused(search) => known.lower_bound.max(search.depth() + 1),
    };
    match guided::quick(task, mover, lower_bound, task.context.memory()) {
        Outcome::Unknown(Unfinished { cause: Stop::Memory, lower_bound }) => {
            take_back(task, mover, lower_bound)
        }
        outcome => Ok(outcome),
    }
}

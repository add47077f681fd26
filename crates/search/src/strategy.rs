//! Which engine searches when.
//!
//! All engines read and improve one lower bound and one best solution, which the task knows. Solving
//! goes through [`STAGES`] until those two meet. Counts of work decide every turn, never the clock, so
//! the moves are the same on every run.

use super::breadth_first::Search;
use super::dense;
use super::guided::{self, Guided, Space};
use super::log::Engine;
use super::memory::Halt;
use super::sweep::{self, Sweep};
use super::task::Task;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Mover;

type Stage = fn(&mut Engines) -> Result<(), Stop>;

/// They follow [`search_if_small`]. Each may leave the level to the next, and the last never does.
const STAGES: [Stage; 8] = [
    first_depths,
    reachability,
    sweeping,
    while_cheap,
    guided_in_turns,
    fill_memory,
    guided_alone,
    to_the_end,
];

/// On a larger board, making tables can take longer than the whole search.
const MOST_CELLS_FOR_TABLES_AT_ONCE: usize = 1 << 14;
/// After how many positions of a bitboard each stage begins. Slower kernels get there with fewer.
const BEFORE_REACHABILITY: usize = 1 << 12;
const BEFORE_SWEEP: usize = 1 << 14;
const BEFORE_GUIDED: usize = 1 << 17;
/// Up to this many positions in a layer, on average, a search may count as narrow.
const WIDEST_NARROW_LAYER: usize = 1 << 11;
/// The work of one turn of sweeping, once it runs alone.
const SWEEP_TURN: u64 = 1 << 22;
/// Two-bit search ends within seconds if it has no more ranks than this.
const FEW_RANKS: usize = 1 << 30;
/// About a second's work. The nearer a search comes to it, the likelier it is never to end.
const LONG_WORK: usize = 1 << 30;

/// The engines that outlast a stage.
struct Engines<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    search: Search<'a>,
    /// Kept if it can find walks, but prove nothing.
    sweep: Option<Sweep<'a>>,
    /// False once guided search has declined the level, or has filled the whole memory.
    may_guide: bool,
}

/// Searches until the task's bounds meet. The start must be neither won nor lost.
pub(crate) fn solve(task: &Task) -> Result<(), Stop> {
    task.known.raise(1);
    if search_if_small(task)? {
        return Ok(());
    }
    let mover = &Mover::affordable(&task.model, task.context)?;
    let may_guide = guided::COVERS.covers(task.model.features);
    let engines =
        &mut Engines { task, mover, search: Search::new(task, mover), sweep: None, may_guide };
    STAGES.iter().take_while(|_| !task.known.is_settled()).try_for_each(|stage| stage(engines))
}

/// Breadth-first search to its end.
pub(crate) fn count(task: &Task) -> Result<(), Stop> {
    if search_if_small(task)? {
        return Ok(());
    }
    Search::new(task, &Mover::affordable(&task.model, task.context)?).finish()
}

/// Tries the engines that start fastest, and tells whether one has searched to the end.
fn search_if_small(task: &Task) -> Result<bool, Stop> {
    let cells = task.level.width() * task.level.height();
    if cells > task.context.threshold(MOST_CELLS_FOR_TABLES_AT_ONCE) {
        let mover = Mover::plain(&task.model, task.context.kernel());
        if Search::new(task, &mover).run(before_tables(task, &mover))? == Halt::Ended {
            return Ok(true);
        }
    }
    dense::search(task)
}

/// How many positions the plain move makes in a fraction of the time that a huge board's tables take.
/// The more walls there are, the shorter its slides.
fn before_tables(task: &Task, plain: &Mover) -> u64 {
    let (level, cells) = (task.level, task.level.width() * task.level.height());
    let walls = level.tiles().filter(|(_, tile)| !tile.is_ground()).count();
    let slide =
        if task.is_sliding() { cells / (walls + level.width().min(level.height())) } else { 1 };
    (cells / (plain.words() + level.pieces().len() * (8 + slide / 4)).max(1)) as u64
}

impl Engines<'_> {
    /// The positions that take as long as `usual` do on a bitboard.
    fn positions_like(&self, usual: usize) -> u64 {
        (self.task.context.threshold(usual) / self.mover.slowness()) as u64
    }

    /// How many positions take no more than a small part of the memory.
    fn fitting(&self) -> u64 {
        self.task.context.memory() / (64 * self.mover.words() as u64)
    }

    fn is_settled(&self) -> bool {
        self.task.known.is_settled()
    }
}

/// Breadth-first search for about as long as [`reachability`] takes. Most levels end here.
fn first_depths(Engines { task, mover, search, .. }: &mut Engines) -> Result<(), Stop> {
    let (most, cells) =
        (task.context.threshold(BEFORE_REACHABILITY), task.level.width() * task.level.height());
    search.run((most.max(cells) / mover.slowness()).min(most).max(2) as u64).map(drop)
}

fn reachability(&mut Engines { task, .. }: &mut Engines) -> Result<(), Stop> {
    task.turn(Engine::Reachability, || {
        if guided::is_out_of_reach(&task.model, task.context)? {
            task.known.settle();
        }
        Ok(())
    })
}

/// Where the pieces can stand in few ways and must take many pickups, sweeping and breadth-first
/// search take ever longer turns.
fn sweeping(engines: &mut Engines) -> Result<(), Stop> {
    let (task, mut positions) = (engines.task, engines.positions_like(BEFORE_SWEEP));
    if !sweep::applies(&task.model)
        || engines.search.run(positions.min(engines.fitting()))? == Halt::Ended
    {
        return Ok(());
    }
    let Some(mut sweep) = Sweep::new(task)? else { return Ok(()) };
    while sweep.can_prove()
        && positions <= engines.fitting()
        && engines.search.run(positions)? == Halt::Paused
    {
        sweep.run(sweep.share(engines.search.positions() * engines.mover.slowness() as u64))?;
        if engines.is_settled() {
            return Ok(());
        }
        positions = engines.search.positions() * 3 / 2 + 1;
    }
    if sweep.can_prove() && !engines.is_settled() {
        // From here on the memory decides which engine answers.
        task.context.require_whole_budget()?;
        if sweep.has_few_positions() {
            return Ok(());
        }
        engines.search.release();
        while sweep.can_prove() && !engines.is_settled() {
            sweep.run(sweep.work() + SWEEP_TURN)?;
        }
    }
    task.hold(sweep.bytes());
    engines.sweep = Some(sweep);
    Ok(())
}

/// Breadth-first search while it costs no more than the first tables and beams would. That lasts for
/// as long as the layers grow no faster than the depth, as in a maze.
fn while_cheap(engines: &mut Engines) -> Result<(), Stop> {
    let widest = engines.task.context.threshold(WIDEST_NARROW_LAYER);
    let is_narrow =
        |it: &Search| it.positions() <= widest.min(4 * it.depth()) as u64 * it.depth() as u64;
    let mut positions = engines.positions_like(BEFORE_GUIDED).min(engines.fitting());
    while engines.search.run(positions)? == Halt::Paused && is_narrow(&engines.search) {
        positions = engines.search.positions() * 5 / 4 + 1;
    }
    Ok(())
}

/// Guided search and breadth-first search take turns, and the one that gets further has most of the
/// time. It lasts until one of them needs the other's memory.
fn guided_in_turns(engines: &mut Engines) -> Result<(), Stop> {
    take_turns(engines, 0)
}

fn fill_memory(engines: &mut Engines) -> Result<(), Stop> {
    if engines.may_guide { engines.search.run(u64::MAX).map(drop) } else { Ok(()) }
}

/// The disk is slow. So first guided search gets the whole memory, and as much work as has filled it.
fn guided_alone(engines: &mut Engines) -> Result<(), Stop> {
    if !engines.may_guide {
        return Ok(());
    }
    let has_disk = engines.task.context.options().disk != Some(0);
    let work = if has_disk { engines.search.work() } else { u64::MAX };
    engines.search.release();
    take_turns(engines, work)
}

fn to_the_end(engines: &mut Engines) -> Result<(), Stop> {
    engines.sweep = None;
    engines.task.hold(0);
    engines.search.finish()
}

/// The work that guided search may do while breadth-first search gets further. Slides reach few
/// positions, and bounds say little of them, so there it starts with less.
fn share_of_guided(task: &Task, search: &Search) -> u64 {
    let threshold = |usual| task.context.threshold(usual) as u64;
    let parts = match (search.work(), search.most_positions()) {
        _ if !task.is_sliding() => 2,
        (_, Some(most)) if most <= threshold(FEW_RANKS) => 64,
        (work, _) => (threshold(LONG_WORK) / work.max(1)).clamp(2, 32),
    };
    search.work() / parts
}

/// Guided search may do `least_work` in any case. Breadth-first search takes part unless it is released.
fn take_turns(engines: &mut Engines, least_work: u64) -> Result<(), Stop> {
    let Engines { task, mover, search, sweep, may_guide } = engines;
    if !*may_guide {
        return Ok(());
    }
    // What guided search does depends on its memory.
    task.context.require_whole_budget()?;
    let (known, kept) = (&task.known, sweep.as_ref().map_or(0, Sweep::bytes));
    let memory = task.context.memory().saturating_sub(kept);
    let space = Space::new(task, mover, memory);
    let (mut guided, mut work) = (Guided::new(&space), 0);
    let mut turns = || {
        while !known.is_settled() {
            let forecast = search.forecast(known.lower_bound());
            let is_ahead = known.lower_bound() > search.depth() + 1 && forecast > guided.work();
            let leads = is_ahead || guided.goes_backward() || work < least_work;
            if leads {
                if 4 * guided.bytes() + search.bytes() > memory || search.bytes() > memory / 2 {
                    search.release();
                }
                work = work.max(search.work() / 2) * 5 / 4 + 1;
                if guided.run(work, memory - search.bytes())? == Halt::Full {
                    *may_guide = false;
                    break;
                }
            } else if search.bytes() == 0 || search.bytes() > memory / 3 {
                break;
            } else {
                work = work.max(share_of_guided(task, search));
                guided.run(work, memory / 8)?;
            }
            if let Some(sweep) = sweep {
                sweep.run(sweep.share((work + search.work()) / 32))?;
            }
            // Behind guided search, it goes on only in case the forecast is wrong.
            let is_due = !leads || 8 * search.work() < work && forecast / 16 < work;
            task.hold(kept + guided.bytes());
            if is_due
                && search.bytes() > 0
                && !known.is_settled()
                && search.run(search.positions() * 9 / 8 + 1)? == Halt::Full
            {
                if !leads {
                    break;
                }
                search.release();
            }
            task.hold(kept);
        }
        Ok(())
    };
    let result = turns();
    task.hold(kept);
    result
}

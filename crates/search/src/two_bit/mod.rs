//! Breadth-first search with two bits for each position, where the level has a [`Ranking`].
//!
//! It needs no keys, no hashing and no list of the positions that wait. Only solving keeps each depth
//! as a list, of two bytes a position, in which it finds the way back from the win.

mod choice;
mod coloured_shapes;
mod colourings;
mod moved;
mod ranking;
mod shapes;
mod states;
#[cfg(test)]
mod tests;

pub(crate) use choice::Choice;

use std::ops::ControlFlow;

use super::log::Engine;
use super::memory::Halt;
use super::task::{Aim, Task};
use moved::Moved;
use ranking::Ranking;
use states::{PAGE, States};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::{Context, Progress, Stop};

/// The positions that are moved at once.
const BATCH: usize = 256;
/// With fewer positions at a depth, waking other threads costs more than it gains.
const FEWEST_SHARED: usize = 1 << 12;
/// About what a thread holds, and the share of the budget that is set aside for all threads.
const WORKER_BYTES: u64 = 1 << 19;
const WORKER_SHARE: u64 = 16;
/// What a [`Page`] takes beside its offsets.
const PAGE_BYTES: u64 = 64;
const POSITIONS_BETWEEN_REPORTS: u64 = 1 << 18;

/// The positions of one depth in one page.
struct Page {
    number: usize,
    offsets: Box<[u16]>,
}

#[derive(Default)]
struct Worker {
    offsets: Vec<u16>,
    ranks: Vec<u64>,
    moved: Moved,
}

/// What moving one page has found.
struct Found {
    /// Kept when solving.
    page: Option<Page>,
    new_positions: u64,
    /// When solving, the first won position.
    win: Option<u64>,
}

pub(crate) struct Search<'a> {
    task: &'a Task<'a>,
    ranking: Ranking<'a>,
    states: States,
    batch: usize,
    /// Ends with the depth that is moved next.
    by_depth: Vec<u64>,
    positions: u64,
    /// When solving, the depths that have been moved.
    layers: Vec<Vec<Page>>,
    layer_bytes: u64,
    reported: u64,
    workers: Vec<Worker>,
}

/// Whether a search that holds so many bytes leaves room for its threads.
fn affords(task: &Task, bytes: u64) -> Result<bool, Stop> {
    task.affords(bytes.saturating_add((bytes / (WORKER_SHARE - 1)).max(WORKER_BYTES)))
}

impl<'a> Search<'a> {
    /// The start must not be won.
    pub(crate) fn new(
        task: &'a Task<'a>,
        ranking: Ranking<'a>,
        batch: usize,
    ) -> Result<Self, Stop> {
        let states = States::new(ranking.size())?;
        states.reach(&[ranking.start()], 0, false);
        Ok(Search {
            task,
            ranking,
            states,
            batch: batch.min(BATCH),
            by_depth: vec![1],
            positions: 1,
            layers: Vec::new(),
            layer_bytes: 0,
            reported: 0,
            workers: Vec::new(),
        })
    }

    /// The depth of the positions that are moved next.
    fn depth(&self) -> usize {
        self.by_depth.len() - 1
    }

    /// The positions at each depth, up to the one that is moved next.
    pub(crate) fn by_depth(&self) -> &[u64] {
        &self.by_depth
    }

    /// The search can have no more positions than this.
    pub(crate) fn ranks(&self) -> u64 {
        self.ranking.size()
    }

    pub(crate) fn bytes(&self) -> u64 {
        States::bytes_for(self.ranking.size()) + self.ranking.bytes() + self.layer_bytes
    }

    /// Like the `run` of `memory`, but a search that is full cannot go on.
    pub(crate) fn run(&mut self, most_positions: u64) -> Result<Halt, Stop> {
        let (task, fixed_bytes) = (self.task, self.bytes() - self.layer_bytes);
        let most_threads = task.context.memory() / WORKER_SHARE / WORKER_BYTES;
        let mut run = || loop {
            let width = self.by_depth[self.depth()];
            if !task.goes_on(self.depth(), width) {
                return Ok(Halt::Ended);
            }
            if self.positions >= most_positions {
                return Ok(Halt::Paused);
            }
            let pages = self.states.waiting_pages(self.by_depth.len() - 1);
            if task.aim == Aim::Solve {
                self.layer_bytes += 2 * width + PAGE_BYTES * (pages.len() as u64 + 1);
                if !affords(task, fixed_bytes + self.layer_bytes)? {
                    return Ok(Halt::Full);
                }
            }
            let is_shared = width >= task.context.threshold(FEWEST_SHARED) as u64;
            let threads = if is_shared { most_threads as usize } else { 1 };
            let context = task.context.with_threads_at_most(threads);
            self.states.is_shared = context.threads() > 1;
            let memory = fixed_bytes + self.layer_bytes;
            if let Some(win) = self.finish_depth(&context, pages, memory)? {
                task.known.offer_shortest(self.path_to(win)?);
                return Ok(Halt::Ended);
            }
        };
        task.context.on_pool(&mut run)
    }

    /// Moves every waiting position, or when solving, stops at the first win.
    fn finish_depth(
        &mut self,
        context: &Context,
        pages: Vec<usize>,
        memory: u64,
    ) -> Result<Option<u64>, Stop> {
        let (mut workers, depth) = (std::mem::take(&mut self.workers), self.depth());
        let (mut layer, mut positions, mut ending) = (Vec::new(), self.positions, Ok(None));
        let mut reported = self.reported;
        let expand = |worker: &mut Worker, page| {
            context.kernel().dispatch(
                #[inline(always)]
                || self.expand(page, worker),
            )
        };
        context.in_order(pages, &mut workers, expand, |found: Result<Found, Stop>| {
            ending = found.map(|found| {
                layer.extend(found.page);
                positions += found.new_positions;
                found.win
            });
            if positions >= reported + POSITIONS_BETWEEN_REPORTS {
                reported = positions;
                self.task.report(Progress { depth: depth + 1, positions, memory, disk: 0 });
            }
            if ending == Ok(None) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (self.workers, self.reported) = (workers, reported);
        if self.task.aim == Aim::Solve {
            self.layers.push(layer);
        }
        if ending == Ok(None) {
            self.by_depth.push(positions - std::mem::replace(&mut self.positions, positions));
        }
        ending
    }

    #[inline(always)]
    fn expand(&self, number: usize, worker: &mut Worker) -> Result<Found, Stop> {
        let (Worker { offsets, ranks, moved }, depth) = (worker, self.depth());
        let (is_solving, mut new_positions, mut win) = (self.task.aim == Aim::Solve, 0, None);
        self.task.context.check()?;
        let offsets = self.states.take(number, depth, offsets);
        self.task.note_expanded(Engine::TwoBit, offsets.len());
        for offsets in offsets.chunks(self.batch) {
            self.ranking.expand(ranks_in(number, offsets, ranks), None, moved);
            if is_solving && let Some(&first) = moved.won.first() {
                win = Some(first);
                break;
            }
            new_positions += self.states.reach(&moved.playing, depth + 1, false);
            new_positions += self.states.reach(&moved.won, depth + 1, true);
        }
        let page = is_solving.then(|| Page { number, offsets: offsets.into() });
        Ok(Found { page, new_positions, win })
    }

    /// The moves to a position that follows from the last layer.
    fn path_to(&self, mut rank: u64) -> Result<Vec<Move>, Stop> {
        let mut moves = vec![Move::Up; self.layers.len()];
        for (layer, direction) in self.layers.iter().zip(&mut moves).rev() {
            let ranks_of = |page: &Page| page.number as u64 * PAGE..(page.number as u64 + 1) * PAGE;
            let mut pages =
                Vec::from_iter(layer.iter().filter(|it| self.ranking.may_lead(ranks_of(it), rank)));
            // A step changes a placing's rank by little.
            pages.sort_by_key(|page| ranks_of(page).start.abs_diff(rank));
            let look = |worker: &mut Worker, page| self.parent_in(page, rank, worker).transpose();
            let parent = self.task.context.find_first(pages, look);
            (rank, *direction) = parent.expect("each position has a parent in the layer before")?;
        }
        Ok(moves)
    }

    /// The first position of a page from which a move leads to `child`, and that move.
    fn parent_in(
        &self,
        page: &Page,
        child: u64,
        Worker { ranks, moved, .. }: &mut Worker,
    ) -> Result<Option<(u64, Move)>, Stop> {
        self.task.context.check()?;
        let mut leads_there = |offsets: &[u16], direction: Option<Move>| {
            self.ranking.expand(ranks_in(page.number, offsets, ranks), direction, moved);
            moved.playing.contains(&child) || moved.won.contains(&child)
        };
        let batch = page.offsets.chunks(self.batch).find(|batch| leads_there(batch, None));
        let mut moves = batch.into_iter().flatten().flat_map(|&at| Move::ALL.map(|way| (at, way)));
        let found = moves.find(|&(offset, way)| leads_there(&[offset], Some(way)));
        Ok(found.map(|(offset, way)| (page.number as u64 * PAGE + u64::from(offset), way)))
    }
}

#[inline(always)]
fn ranks_in<'a>(page: usize, offsets: &[u16], ranks: &'a mut Vec<u64>) -> &'a [u64] {
    ranks.clear();
    ranks.extend(offsets.iter().map(|&offset| page as u64 * PAGE + u64::from(offset)));
    ranks
}

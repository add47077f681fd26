//! Breadth-first search in memory, on packed positions.

mod block;
mod growth;
mod layer;

use super::expansion::MoveSet;
use super::log::Engine;
use super::round::{MOST_SHARDS, Round};
use super::task::{Aim, Task};
use block::{Block, Scratch};
pub(crate) use layer::{Chunk, Layer, Link, Parents};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::{Progress, Stop};
use tiltwise_kernel::{Mover, Probe, Table, scramble};

const BLOCKS_PER_THREAD: usize = 16;
/// With fewer blocks than this, waking other threads costs more than it gains.
const FEWEST_SHARED_BLOCKS: usize = 4;
/// About what a block holds for each word of a batch.
const BLOCK_BYTES_PER_WORD: u64 = 256;
const POSITIONS_BETWEEN_REPORTS: u64 = 1 << 14;

/// Why [`Search::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The task has its answer.
    Ended,
    /// It has as many positions as were asked for, and can be run again.
    Paused,
    /// Memory has run out. The search is whole, and can go on from disk.
    Full,
}

pub(crate) struct Search<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    batch: usize,
    table: Table,
    /// What is left to be moved at this depth, and what has been found at the next.
    current: Layer,
    next: Layer,
    parents: Parents,
    /// Ends with the count so far of the next depth.
    by_depth: Vec<u64>,
    positions: u64,
    reported: u64,
    /// The most that the layers and the parents have taken.
    most_listed: u64,
    /// The memory that its caller holds for a later engine.
    pub(crate) set_aside: u64,
    /// Whether the positions of this depth are shared among threads.
    is_shared: bool,
    blocks: Vec<Block>,
    round: Round,
    probe: Probe,
    /// One for each thread.
    scratch: Vec<Scratch>,
}

/// The parts of a search that has run out of memory.
pub(crate) struct Handover {
    pub(crate) table: Table,
    pub(crate) current: Layer,
    pub(crate) next: Layer,
    pub(crate) parents: Parents,
    pub(crate) by_depth: Vec<u64>,
    /// The memory that dropping the table does not free for certain.
    pub(crate) held_bytes: u64,
}

impl<'a> Search<'a> {
    /// The start must not be won.
    pub(crate) fn new(task: &'a Task<'a>, mover: &'a Mover<'a>) -> Result<Self, Stop> {
        let words = mover.words();
        let mut table = Table::new(words, 2, 256 / words, mover.kernel())?;
        let (keys, mut probe) = (mover.pack(&task.level.start()), Probe::default());
        table.parts(1)[0].insert(&[&[scramble(&keys)], &keys[1..]].concat(), &mut probe);
        let mut current = Layer::default();
        current.push(MoveSet::Open, Chunk { keys, link: Link::default() });
        Ok(Search {
            task,
            mover,
            batch: task.batch_size(mover),
            table,
            current,
            next: Layer::default(),
            parents: Parents::default(),
            by_depth: vec![1, 0],
            positions: 1,
            reported: 0,
            most_listed: 0,
            set_aside: 0,
            is_shared: false,
            blocks: Vec::new(),
            round: Round::default(),
            probe,
            scratch: vec![Scratch::default()],
        })
    }

    /// The depth of the positions that are being moved.
    pub(crate) fn depth(&self) -> usize {
        self.by_depth.len() - 2
    }

    pub(crate) fn positions(&self) -> u64 {
        self.positions
    }

    /// The positions at each depth, up to the one that is being moved.
    pub(crate) fn by_depth(&self) -> &[u64] {
        &self.by_depth[..=self.depth()]
    }

    pub(crate) fn width(&self) -> u64 {
        self.by_depth[self.depth()]
    }

    fn listed(&self) -> u64 {
        self.current.bytes() + self.next.bytes() + self.parents.bytes()
    }

    /// A block takes chunks until it has a batch, and no chunk has more than a batch.
    fn most_successors_of_a_block(&self) -> usize {
        4 * (2 * self.batch - 1)
    }

    /// Searches until it has an answer, or pauses after a whole depth once it has `most_positions`.
    pub(crate) fn run(&mut self, most_positions: u64) -> Result<Halt, Stop> {
        loop {
            if !self.task.goes_on(self.depth(), self.current.successor_words() as u64) {
                return Ok(Halt::Ended);
            }
            if self.positions >= most_positions {
                return Ok(Halt::Paused);
            }
            let blocks = self.current.successor_words() / (4 * self.batch * self.mover.words());
            self.is_shared = blocks >= FEWEST_SHARED_BLOCKS && self.task.context.threads() > 1;
            let task = self.task;
            let halt = if self.is_shared {
                task.context.on_pool(|| self.finish_depth())
            } else {
                self.finish_depth()
            };
            if let Some(halt) = halt? {
                return Ok(halt);
            }
            std::mem::swap(&mut self.current, &mut self.next);
            self.by_depth.push(0);
        }
    }

    fn finish_depth(&mut self) -> Result<Option<Halt>, Stop> {
        while !self.current.is_empty() {
            let Some(mut capacity) = self.reserve()? else { return Ok(Some(Halt::Full)) };
            while let count @ 1.. = self.fill_blocks(&mut capacity) {
                self.task.context.check()?;
                if let Some(moves) = self.run_round(count) {
                    self.task.known.offer_shortest(moves);
                    return Ok(Some(Halt::Ended));
                }
                self.report();
            }
            self.most_listed = self.most_listed.max(self.listed());
        }
        Ok(None)
    }

    /// Fills the blocks of a round, as far as their successors are sure to fit. Returns how many.
    fn fill_blocks(&mut self, capacity: &mut usize) -> usize {
        let words = self.mover.words();
        let most = if self.is_shared && self.table.shard_count() == MOST_SHARDS {
            let affordable = self.task.context.memory()
                / growth::ROUND_SHARE
                / (BLOCK_BYTES_PER_WORD * (self.batch * words) as u64);
            // Blocks that are slow to move take long enough one at a time.
            let each = (BLOCKS_PER_THREAD * 32 / self.mover.slowness()).clamp(1, BLOCKS_PER_THREAD);
            (each * self.task.context.threads()).min(affordable as usize).max(1)
        } else {
            1
        };
        for count in 0..most {
            let waiting = self.current.successor_words() / words;
            if waiting == 0 || *capacity < waiting.min(self.most_successors_of_a_block()) {
                return count;
            }
            if count == self.blocks.len() {
                self.blocks.push(Block::default());
            }
            let block = &mut self.blocks[count];
            block.batch = self.batch;
            block.move_set = self
                .current
                .take(self.batch * words, &mut block.chunks)
                .expect("a chunk is waiting");
            block.number = (self.task.aim == Aim::Solve)
                .then(|| self.parents.record(block.move_set, &mut block.chunks));
            *capacity -= waiting - self.current.successor_words() / words;
        }
        most
    }

    /// When solving, it returns the moves of the first win.
    fn run_round(&mut self, count: usize) -> Option<Vec<Move>> {
        let (is_start, mover, context) = (self.depth() == 0, self.mover, self.task.context);
        let blocks = &mut self.blocks[..count];
        if let [block] = blocks {
            // One block needs no sorting by shard.
            let keys = block.expand(mover, is_start, &mut self.scratch[0]);
            if block.win.is_none() {
                self.table.parts(1)[0].insert(keys, &mut self.probe);
                block.collect(mover, &self.probe.fresh, &mut self.scratch[0]);
            }
        } else {
            #[cfg(test)]
            self.task.shared_rounds.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            context.map(blocks.iter_mut(), &mut self.scratch, |scratch, block| {
                block.expand(mover, is_start, scratch);
                block.sort(mover, scratch);
            });
            if blocks.iter().all(|block| block.win.is_none()) {
                let batches = Vec::from_iter(blocks.iter().map(|block| &block.sharded));
                self.round.insert(context, &mut self.table, &batches);
                context.map(
                    blocks.iter_mut().enumerate(),
                    &mut self.scratch,
                    |scratch, (turn, block)| {
                        block.collect_sorted(mover, self.round.fresh(turn), scratch);
                    },
                );
            }
        }
        self.task.note_expanded(Engine::Table, blocks.iter().map(|block| block.count).sum());
        if let Some((block, number)) = blocks.iter().find_map(|block| block.number.zip(block.win)) {
            return Some(self.parents.path(block, number));
        }
        for block in blocks {
            block.found.drain(..).for_each(|(move_set, chunk)| self.next.push(move_set, chunk));
            *self.by_depth.last_mut().expect("it ends with the next depth") += block.found_count;
            self.positions += block.found_count;
        }
        None
    }

    fn report(&mut self) {
        if (self.positions - self.reported) * self.mover.slowness() as u64
            >= POSITIONS_BETWEEN_REPORTS
        {
            self.reported = self.positions;
            let (depth, positions) = (self.depth() + 1, self.positions);
            self.task.report(Progress { depth, positions, memory: self.bytes(), disk: 0 });
        }
    }

    pub(crate) fn into_handover(self) -> Handover {
        let held_bytes = self.bytes_beside_table();
        let Search { table, current, next, parents, by_depth, .. } = self;
        Handover { table, current, next, parents, by_depth, held_bytes }
    }
}

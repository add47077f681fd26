//! Breadth-first search that numbers the positions and keeps every edge.
//!
//! A block of the queue is first moved and looked up on all threads, while the index is read-only.
//! One thread then enters what was not found, in order, so the numbers never depend on the threads.

use std::borrow::Cow;

use super::store::{Growing, Index, Keys, hash, resident};
use super::{Edges, Graph, LOST, OVER, is_won};
use crate::outcome::Unfinished;
use tiltwise_core::level::{Level, Move, Position, Status};
use tiltwise_core::model::Model;
use tiltwise_core::runtime::{Context, Progress, Stop, prefetch};
use tiltwise_kernel::{Mover, Successors};

/// The index has up to twice as many slots, and a slot has 32 bits.
const MOST_POSITIONS: usize = 1 << 31;
/// In words of keys: the size of one call to the mover, of one job, and of one parallel round.
const BATCH: usize = 128;
const JOB: usize = 1024;
const BLOCK: usize = 32 * JOB;

/// Calls a method with the number of words, as a constant where it is small.
macro_rules! by_words {
    ($words:expr, $receiver:ident.$method:ident($($argument:expr),*)) => {
        match $words {
            1 => $receiver.$method(1, $($argument),*),
            2 => $receiver.$method(2, $($argument),*),
            words => $receiver.$method(words, $($argument),*),
        }
    };
}

pub struct Explorer<'a> {
    level: &'a Level,
    context: Cow<'a, Context>,
    pub(crate) mover: Mover<'a>,
    keys: Growing<u64>,
    index: Index,
    /// The edges of the last layer mean nothing until [`Explorer::advance`] has returned false,
    /// except that they tell its won positions.
    pub graph: Graph,
    /// The won positions, if the game goes on from them.
    wins: Option<Vec<u32>>,
    scratch: Vec<Scratch>,
}

/// The moves that led to positions which are not in the index.
#[derive(Default)]
struct Unseen {
    keys: Vec<u64>,
    arrivals: Vec<Arrival>,
}

#[derive(Clone, Copy)]
struct Arrival {
    hash: u64,
    /// `4 * position + move`, or none for a start.
    edge: Option<usize>,
    wins: bool,
}

#[derive(Default)]
struct Scratch {
    successors: Successors,
    /// Edges of the batch that lead elsewhere, with their keys' hashes.
    lookups: Vec<(usize, u64)>,
}

/// What the threads share while they look up moves.
struct Lookup<'a> {
    mover: &'a Mover<'a>,
    keys: &'a [u64],
    index: &'a Index,
}

impl<'a> Explorer<'a> {
    /// Visits every position that follows from the level's start, and reports its progress.
    pub fn complete(level: &'a Level, context: &'a Context) -> Result<Self, Unfinished> {
        let mut lower_bound = 0;
        let mut explore = || {
            let mut explorer = Explorer::new(level, [level.start()], context)?;
            while explorer.advance()? {
                lower_bound = explorer.graph.lower_bound();
                context.report(explorer.progress());
            }
            Ok(explorer)
        };
        explore().map_err(|cause| Unfinished { cause, lower_bound })
    }

    /// The starts must differ, and have no piece that the level's own start lacks.
    pub fn new(
        level: &'a Level,
        starts: impl IntoIterator<Item = Position>,
        context: &'a Context,
    ) -> Result<Self, Stop> {
        Explorer::with_wins(level, starts, Cow::Borrowed(context), None)
    }

    /// From the level's start, as if no win ended the game. It lists the won positions instead.
    pub(crate) fn past_wins(level: &'a Level, context: Context) -> Result<Self, Stop> {
        Explorer::with_wins(level, [level.start()], Cow::Owned(context), Some(Vec::new()))
    }

    fn with_wins(
        level: &'a Level,
        starts: impl IntoIterator<Item = Position>,
        context: Cow<'a, Context>,
        wins: Option<Vec<u32>>,
    ) -> Result<Self, Stop> {
        let mover = Mover::affordable(&Model::new(level), &context)?;
        let words = mover.words();
        let most = (context.memory() / (8 * words + size_of::<Edges>()) as u64) as usize;
        let graph =
            Graph { edges: Growing::new(most), layers: vec![0], first_win: None, expanded: 0 };
        let (keys, index) = (Growing::new(most * words), Index::new(Index::slots_for(0))?);
        let mut explorer =
            Explorer { level, context, mover, keys, index, graph, wins, scratch: Vec::new() };
        let mut unseen = Unseen::default();
        for start in starts {
            let (key, wins) = (explorer.mover.pack(&start), level.status(&start) == Status::Won);
            unseen.arrivals.push(Arrival { hash: hash(&key), edge: None, wins });
            unseen.keys.extend(key);
            if unseen.keys.len() >= explorer.context.threshold(BLOCK) {
                explorer.enter(&[std::mem::take(&mut unseen)])?;
            }
        }
        explorer.enter(&[unseen])?;
        explorer.graph.layers.push(explorer.graph.len());
        Ok(explorer)
    }

    /// Frees the keys and the index.
    pub fn into_graph(self) -> Graph {
        self.graph
    }

    pub fn into_parts(self) -> (Graph, Keys) {
        (self.graph, Keys { words: self.mover.words(), keys: self.keys, index: self.index })
    }

    pub fn position(&self, number: usize) -> Position {
        let words = self.mover.words();
        self.mover.unpack(&self.keys[number * words..][..words])
    }

    /// After [`Explorer::past_wins`], the won positions so far, in order.
    pub(crate) fn wins(&self) -> &[u32] {
        self.wins.as_deref().unwrap_or_default()
    }

    pub(crate) fn keys(&self, numbers: std::ops::Range<usize>) -> &[u64] {
        &self.keys[numbers.start * self.mover.words()..numbers.end * self.mover.words()]
    }

    /// The number of each key, or [`LOST`] if it has none.
    pub(crate) fn find_all(&self, keys: &[u64], numbers: &mut Vec<u32>) {
        by_words!(self.mover.words(), self.find_each(keys, numbers))
    }

    /// Takes three passes, so that each finds in the cache what the last has asked for.
    #[inline(always)]
    fn find_each(&self, words: usize, keys: &[u64], numbers: &mut Vec<u32>) {
        let (index, known, keys) = (self.index.view(), &*self.keys, keys.chunks_exact(words));
        keys.clone().for_each(|key| index.prefetch(hash(key)));
        numbers.clear();
        numbers.extend(keys.clone().map(|key| index.find(hash(key), |_| true).unwrap_or(LOST)));
        numbers.iter().for_each(|&number| prefetch(known, (number as usize).wrapping_mul(words)));
        for (number, key) in numbers.iter_mut().zip(keys).filter(|it| *it.0 != LOST) {
            let is_it = |number: usize| known[number * words..][..words] == *key;
            if !is_it(*number as usize) {
                *number = index.find(hash(key), is_it).unwrap_or(LOST);
            }
        }
    }

    /// The memory that it holds.
    pub(crate) fn held_bytes(&self) -> u64 {
        let wins = self.wins.as_ref().map_or(0, |wins| 4 * wins.capacity());
        (self.bytes(self.graph.len(), self.index.slots()) + wins) as u64
    }

    /// Makes every move from the last layer. False if none led to a new position.
    pub fn advance(&mut self) -> Result<bool, Stop> {
        let (layer, words) = (self.graph.layer(self.graph.depth()), self.mover.words());
        // With long keys the plain move does the work, and its time goes by the board's size.
        let cells = self.level.width() * self.level.height();
        let job = (self.context.threshold(JOB) / words).min((1 << 24) / cells).max(1);
        let block = job * (self.context.memory() >> 21).clamp(1, (BLOCK / JOB) as u64) as usize;
        for first in layer.clone().step_by(block) {
            let lookup = Lookup { mover: &self.mover, keys: &self.keys, index: &self.index };
            let edges = &mut self.graph.edges[first..layer.end.min(first + block)];
            let jobs = (first..).step_by(job).zip(edges.chunks_mut(job));
            let unseen = self.context.map(jobs, &mut self.scratch, |scratch, (first, edges)| {
                by_words!(words, lookup.job(first, edges, scratch))
            });
            self.enter(&unseen)?;
        }
        self.graph.expanded = layer.end;
        let grew = self.graph.len() > layer.end;
        if grew {
            self.graph.layers.push(self.graph.len());
        }
        Ok(grew)
    }

    /// The time that the moves from one position take, where that on a bitboard is 1. The plain move
    /// also goes through all that is used up, which fills most of a long key.
    pub fn work_per_position(&self) -> u64 {
        let is_plain = self.mover.engine_name() == "plain";
        (self.mover.slowness() + if is_plain { 64 * self.mover.words() } else { 0 }) as u64
    }

    pub fn progress(&self) -> Progress {
        let (depth, positions) = (self.graph.depth(), self.graph.len() as u64);
        Progress { depth, positions, memory: self.held_bytes(), disk: 0 }
    }

    fn bytes(&self, positions: usize, slots: usize) -> usize {
        resident(positions * 8 * self.mover.words())
            + resident(positions * size_of::<Edges>())
            + size_of::<u32>() * slots
            + size_of_val(&self.graph.layers[..])
            + self.mover.bytes() as usize
    }

    fn enter(&mut self, unseen: &[Unseen]) -> Result<(), Stop> {
        self.context.check()?;
        let (words, mut length) = (self.mover.words(), self.graph.len());
        let capacity = length + unseen.iter().map(|unseen| unseen.arrivals.len()).sum::<usize>();
        if capacity >= MOST_POSITIONS {
            return Err(Stop::Memory);
        }
        let slots = Index::slots_for(capacity).max(self.index.slots());
        self.context.require((self.bytes(capacity, slots)) as u64)?;
        if slots > self.index.slots() {
            // The new index takes up memory only as it is filled, when the old one is gone.
            self.index = Index::new(slots)?;
            for first in (0..length).step_by(1 << 20) {
                self.context.check()?;
                by_words!(words, self.index_again(first..length.min(first + (1 << 20))));
            }
        }
        self.keys.set_length(capacity * words)?;
        self.graph.edges.set_length(capacity)?;
        for unseen in unseen {
            length = by_words!(words, self.enter_each(unseen, length));
        }
        self.keys.set_length(length * words)?;
        self.graph.edges.set_length(length)
    }

    #[inline(always)]
    fn index_again(&mut self, words: usize, numbers: std::ops::Range<usize>) {
        self.index.view_mut().enter(&self.keys, words, numbers);
    }

    /// Numbers the new positions from `length` on, and returns the next free number.
    #[inline(always)]
    fn enter_each(&mut self, words: usize, unseen: &Unseen, mut length: usize) -> usize {
        const AHEAD: usize = 24;
        let (keys, edges) = (&mut *self.keys, &mut *self.graph.edges);
        let mut index = self.index.view_mut();
        for (at, key) in unseen.keys.chunks_exact(words).enumerate() {
            if let Some(later) = unseen.arrivals.get(at + AHEAD) {
                index.prefetch(later.hash);
            }
            let Arrival { hash, edge, wins } = unseen.arrivals[at];
            let found = index.find(hash, |number| keys[number * words..][..words] == *key);
            let number = found.unwrap_or_else(|slot| {
                index.fill(slot, hash, length);
                keys[length * words..][..words].copy_from_slice(key);
                if wins {
                    match &mut self.wins {
                        Some(listed) => listed.push(length as u32),
                        None => edges[length] = [OVER; 4],
                    }
                    self.graph.first_win.get_or_insert(length);
                }
                length += 1;
                length as u32 - 1
            });
            if let Some(edge) = edge {
                edges.as_flattened_mut()[edge] = number;
            }
        }
        length
    }
}

impl Lookup<'_> {
    /// Fills in the edges of the positions from `first` on, as far as their ends have numbers.
    #[inline(always)]
    fn job(
        &self,
        words: usize,
        first: usize,
        edges: &mut [Edges],
        scratch: &mut Scratch,
    ) -> Unseen {
        let mut unseen = Unseen {
            keys: Vec::with_capacity(2 * edges.len() * words),
            arrivals: Vec::with_capacity(2 * edges.len()),
        };
        let batch = (BATCH / words).max(1);
        for (first, edges) in (first..).step_by(batch).zip(edges.chunks_mut(batch)) {
            self.make_moves(words, first, edges, scratch);
            self.look_up(words, first, edges, scratch, &mut unseen);
        }
        unseen
    }

    /// Settles the moves that lose or change nothing, and lists the others.
    #[inline(always)]
    fn make_moves(&self, words: usize, first: usize, edges: &mut [Edges], scratch: &mut Scratch) {
        let (count, index) = (edges.len(), self.index.view());
        let keys = &self.keys[first * words..][..count * words];
        self.mover.expand(keys, &Move::ALL, &mut scratch.successors);
        let Successors { keys: after, marks } = &scratch.successors;
        scratch.lookups.resize(4 * count, (0, 0));
        let mut listed = 0;
        for (number, (key, edges)) in keys.chunks_exact(words).zip(edges).enumerate() {
            if is_won(edges) {
                continue;
            }
            for (direction, edge) in edges.iter_mut().enumerate() {
                let at = direction * count + number;
                let (after, loses) = (&after[at * words..][..words], marks[at].is_lost());
                *edge = if loses { LOST } else { (first + number) as u32 };
                scratch.lookups[listed] = (4 * number + direction, hash(after));
                listed += usize::from(!loses & (after != key));
            }
        }
        scratch.lookups.truncate(listed);
        scratch.lookups.iter().for_each(|&(_, hash)| index.prefetch(hash));
    }

    /// Takes two passes, so that the keys to compare with are in the cache by the second.
    #[inline(always)]
    fn look_up(
        &self,
        words: usize,
        first: usize,
        edges: &mut [Edges],
        scratch: &Scratch,
        unseen: &mut Unseen,
    ) {
        let (count, index) = (edges.len(), self.index.view());
        let edges = edges.as_flattened_mut();
        for &(edge, hash) in &scratch.lookups {
            edges[edge] = index.find(hash, |_| true).unwrap_or(LOST);
            if edges[edge] != LOST {
                prefetch(self.keys, edges[edge] as usize * words);
            }
        }
        for &(edge, hash) in &scratch.lookups {
            let at = edge % 4 * count + edge / 4;
            let key = &scratch.successors.keys[at * words..][..words];
            let is_it = |number: usize| self.keys[number * words..][..words] == *key;
            if edges[edge] != LOST {
                if is_it(edges[edge] as usize) {
                    continue;
                }
                if let Ok(number) = index.find(hash, is_it) {
                    edges[edge] = number;
                    continue;
                }
            }
            let wins = scratch.successors.marks[at].is_won();
            unseen.keys.extend_from_slice(key);
            unseen.arrivals.push(Arrival { hash, edge: Some(4 * first + edge), wins });
        }
    }
}

//! For each node of a projection without pickups, and each *set* of some chosen pickups: the fewest
//! moves that take that set and end on a won node.
//!
//! A node has a bit for each set, so one step back from the wins handles 64 sets in a word. If a move
//! takes the pickups `t` and leads to a node that can finish a set `s` without them, then its own node
//! can finish `s` with any part of `t` added, in one move more.

use super::pattern_database::DEAD;
use crate::graph::{Explorer, Graph, LOST};
use crate::projection::{self, Replayed};
use tiltwise_core::level::{Level, Move, Tile};
use tiltwise_core::runtime::{Context, Stop, prefetch};
use tiltwise_kernel::{Pages, PieceColumns, bits};

/// The sets of this many pickups fill a word. It is the size of the first table.
const WORD_SIZE: usize = 6;
const LARGEST_SIZE: usize = 16;
/// Tables choose among this many pickups.
const MOST_CANDIDATES: usize = 32;
/// By pickup of a word: the sets that lack it.
const LACKING: [u64; WORD_SIZE] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];
/// The words that one job works on.
const JOB_WORDS: usize = 1 << 12;

#[derive(Clone, Copy)]
struct Pickup {
    /// Among the cells that can be used up.
    number: usize,
    cell: (usize, usize),
    /// How many tables have chosen it.
    uses: usize,
}

pub(super) struct Pickups {
    candidates: Vec<Pickup>,
    /// By node and move, a bit for each candidate that it takes.
    taken: Vec<[u32; 4]>,
    /// How many steps back from the wins the next table is expected to take.
    steps: u64,
}

pub(super) struct PickupTable {
    /// The numbers of the chosen pickups among the cells that can be used up.
    chosen: Vec<usize>,
    /// By node and set: one more than the distance, or 0 for `beyond`.
    stored: Pages<u8>,
    beyond: u16,
}

/// The places of `count` pickups that lie far apart, since those make the longest tour. The ones that
/// earlier tables had count for less.
fn far_apart(pickups: &[Pickup], count: usize) -> Vec<usize> {
    let mean = |of: fn(&Pickup) -> usize| pickups.iter().map(of).sum::<usize>() / pickups.len();
    let gap = |it: &Pickup, (row, column): (usize, usize)| {
        it.cell.0.abs_diff(row) + it.cell.1.abs_diff(column)
    };
    let middle = (mean(|it| it.cell.0), mean(|it| it.cell.1));
    let (mut chosen, mut gaps) =
        (Vec::new(), Vec::from_iter(pickups.iter().map(|it| 2 * gap(it, middle) + 1)));
    for _ in 0..count.min(pickups.len()) {
        let score =
            |&at: &usize| gaps[at] * (gap(&pickups[at], middle) + 2) * 60 / (3 + pickups[at].uses);
        let next =
            (0..pickups.len()).filter(|&at| gaps[at] > 0).max_by_key(score).expect("one is left");
        gaps.iter_mut()
            .zip(pickups)
            .for_each(|(least, it)| *least = gap(it, pickups[next].cell).min(*least));
        chosen.push(next);
    }
    chosen
}

impl Pickups {
    /// `level` is that of the graph, with its pickups. `None` if no move takes one of them.
    pub(super) fn new(
        explorer: &Explorer,
        level: &Level,
        context: &Context,
    ) -> Result<Option<Self>, Stop> {
        let spendable = level.cells_where(Tile::can_be_spent);
        let pickups =
            spendable.iter().enumerate().filter(|(_, cell)| level.tile(**cell) == Tile::Pickup);
        let all = Vec::from_iter(pickups.map(|(number, &cell)| Pickup {
            number,
            cell: level.row_column(cell),
            uses: 0,
        }));
        let candidates =
            Vec::from_iter(far_apart(&all, MOST_CANDIDATES).into_iter().map(|at| all[at]));
        let mut bit_of = vec![0u32; spendable.len()];
        candidates.iter().enumerate().for_each(|(bit, it)| bit_of[it.number] = 1 << bit);
        let read = |Replayed { before, after, .. }: &Replayed| {
            let mut seen = vec![false; spendable.len()];
            let mut taken = |at| {
                after
                    .spent_numbers(at)
                    .inspect(|&it| seen[it] = true)
                    .map(|it| bit_of[it])
                    .sum::<u32>()
            };
            (
                Vec::from_iter(
                    (0..before.len())
                        .map(|at| [0, 1, 2, 3].map(|way| taken(way * before.len() + at))),
                ),
                seen,
            )
        };
        let (mut taken, mut is_taken) =
            (Vec::with_capacity(explorer.graph.len()), vec![false; spendable.len()]);
        projection::replay(explorer, level, &Move::ALL, context, read, |(batch, seen)| {
            taken.extend(batch);
            is_taken.iter_mut().zip(seen).for_each(|(is_taken, is_seen)| *is_taken |= is_seen);
            Ok(())
        })?;
        Ok(all.iter().all(|it| is_taken[it.number]).then_some(Pickups {
            candidates,
            taken,
            steps: explorer.graph.depth() as u64,
        }))
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.taken[..]) as u64
    }

    /// The size, the work and the bytes of the table that follows one of `size` pickups, if any does.
    pub(super) fn next_table(&self, size: usize, graph: &Graph) -> Option<(usize, u64, u64)> {
        let next = (size + 1).max(WORD_SIZE);
        let (nodes, words) = (graph.len() as u64, 1 << (next - WORD_SIZE));
        let cost = (
            nodes * (40 + 48 * words + self.steps * (2 + 3 * words)),
            nodes * (10 + (64 + 24) * words),
        );
        (size < self.candidates.len().min(LARGEST_SIZE)).then_some((next, cost.0, cost.1))
    }

    /// It holds for the solutions of fewer than `upper_bound` moves.
    pub(super) fn table(
        &mut self,
        size: usize,
        explorer: &Explorer,
        upper_bound: usize,
        context: &Context,
    ) -> Result<PickupTable, Stop> {
        let places = far_apart(&self.candidates, size);
        places.iter().for_each(|&at| self.candidates[at].uses += 1);
        let of_chosen =
            |all: u32| places.iter().rev().fold(0, |set, at| set << 1 | (all >> at & 1) as u16);
        let taken = Vec::from_iter(
            self.taken.iter().map(|edges| edges.map(|it| if it == 0 { 0 } else { of_chosen(it) })),
        );
        let (graph, words) = (&explorer.graph, 1 << (size - WORD_SIZE));
        let mut stored = Pages::zeroed(graph.len() * words * 64)?;
        let [mut finished, mut last, mut next] = [(); 3].map(|()| vec![0u64; graph.len() * words]);
        for first in explorer.wins().iter().map(|&node| node as usize * words) {
            (finished[first], last[first], stored[first * 64]) = (1, 1, 1);
        }
        let (job, mut beyond) = ((JOB_WORDS / words).max(1), u16::from(u8::MAX));
        for distance in 1..u8::MAX {
            // No position is reached sooner than its node. So the deeper ones cannot win in time.
            let deepest = upper_bound.checked_sub(usize::from(distance) + 1);
            let nodes = deepest.map_or(0, |depth| graph.layer(depth.min(graph.depth())).end);
            let rows =
                finished[..nodes * words].chunks_mut(job * words).zip(next.chunks_mut(job * words));
            let jobs = (0..).step_by(job).zip(rows.zip(stored.chunks_mut(job * words * 64)));
            let step = Step { graph, taken: &taken, last: &last, mark: distance + 1 };
            self.steps = self.steps.max(distance.into());
            let grown = context.try_map(
                jobs,
                &mut Vec::new(),
                |(), (first, ((finished, next), stored))| {
                    context.check()?;
                    Ok(context.kernel().dispatch(
                        #[inline(always)]
                        || match words {
                            1 => step.back(1, first, finished, next, stored),
                            2 => step.back(2, first, finished, next, stored),
                            _ => step.back(words, first, finished, next, stored),
                        },
                    ))
                },
            )?;
            if !grown.contains(&true) {
                beyond = DEAD;
                break;
            }
            std::mem::swap(&mut last, &mut next);
        }
        Ok(PickupTable {
            chosen: places.iter().map(|&at| self.candidates[at].number).collect(),
            stored,
            beyond,
        })
    }
}

/// One step back from the wins.
struct Step<'a> {
    graph: &'a Graph,
    /// By node and move, the chosen pickups that it takes.
    taken: &'a [[u16; 4]],
    /// By node, the sets that the step before has finished.
    last: &'a [u64],
    mark: u8,
}

impl Step<'_> {
    /// Finds the sets that the nodes from `first` on finish at this distance, and tells whether any do.
    #[inline(always)]
    fn back(
        &self,
        words: usize,
        first: usize,
        finished: &mut [u64],
        next: &mut [u64],
        stored: &mut [u8],
    ) -> bool {
        let moves = self.graph.edges()[first..].iter().zip(&self.taken[first..]);
        let rows = finished.chunks_exact_mut(words).zip(next.chunks_exact_mut(words));
        let mut any = 0;
        for (((finished, next), stored), (edges, taken)) in
            rows.zip(stored.chunks_exact_mut(64 * words)).zip(moves)
        {
            next.fill(0);
            for (&to, &taken) in edges.iter().zip(taken).filter(|(to, _)| **to != LOST) {
                let (row, across) =
                    (&self.last[to as usize * words..][..words], usize::from(taken) >> WORD_SIZE);
                for (word, next) in next.iter_mut().enumerate() {
                    let mut sets = row[word & !across];
                    for pickup in bits(u64::from(taken) % (1 << WORD_SIZE)) {
                        sets &= LACKING[pickup];
                        sets |= sets << (1 << pickup);
                    }
                    *next |= sets;
                }
            }
            for ((finished, next), stored) in
                finished.iter_mut().zip(next).zip(stored.as_chunks_mut::<64>().0)
            {
                *next &= !*finished;
                *finished |= *next;
                any |= *next;
                if *next != 0 {
                    for (set, stored) in stored.iter_mut().enumerate() {
                        *stored = if *next >> set & 1 == 1 { self.mark } else { *stored };
                    }
                }
            }
        }
        any != 0
    }
}

impl PickupTable {
    /// How many pickups it has room for.
    pub(super) fn size(&self) -> usize {
        self.chosen.len().max(WORD_SIZE)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.stored.len() as u64
    }

    /// The distance of each position, whose nodes are given.
    pub(super) fn look_up(&self, columns: &PieceColumns, nodes: &[u32], distances: &mut Vec<u16>) {
        let (stored, size) = (&self.stored[..], self.size());
        distances.clear();
        distances.resize(nodes.len(), 0);
        let sets = distances;
        for (bit, &number) in self.chosen.iter().enumerate() {
            for (set, spent) in sets.iter_mut().zip(columns.spent_column(number)) {
                *set |= u16::from(!spent) << bit;
            }
        }
        let index = |node: u32, set: u16| (node as usize) << size | usize::from(set);
        nodes.iter().zip(&*sets).for_each(|(&node, &set)| prefetch(stored, index(node, set)));
        for (&node, set) in nodes.iter().zip(sets) {
            *set = u16::from(stored[index(node, *set)]).checked_sub(1).unwrap_or(self.beyond);
        }
    }
}

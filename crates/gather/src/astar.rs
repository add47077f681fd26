//! A* over whole swarms, run in slices of bounded work. It finds a shortest plan for a small maze,
//! and raises the lower bound of a larger one.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::instance::Instance;
use super::pair_table::{NEVER, PairTable};
use super::spot_set::Spot;
use tiltwise_core::level::Move;

/// What looking a swarm up costs, in look-ups of a pair.
const WORK_PER_SWARM: usize = 200;
const WORK_PER_PARTICLE: usize = 4;

/// The shortest known way to a swarm.
#[derive(Clone, Copy)]
struct Node {
    /// Where its sorted spots end in `AStar::spots`. They start where those of the last node end.
    end: u32,
    parent: u32,
    depth: u32,
    /// A bound on the moves that it still needs.
    estimate: u16,
    last_move: Move,
}

/// How a slice ended.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum SliceEnd {
    Shortest(Vec<Move>),
    /// No plan is shorter than the one to beat, or, if there is none to beat, no plan exists.
    NoneShorter,
    Paused,
    OutOfMemory,
}

pub(crate) struct AStar {
    table: Option<PairTable>,
    nodes: Vec<Node>,
    spots: Vec<Spot>,
    /// Nodes by the hash of their spots, or by the next free number where two hashes collide.
    known: FxHashMap<u64, u32>,
    /// The open nodes by depth plus estimate. One move lowers the estimate by one at most, so a
    /// node never has a lower sum than its parent.
    open: Vec<Vec<u32>>,
    /// No plan is shorter.
    pub(crate) bound: usize,
}

impl AStar {
    pub(crate) fn new(instance: Instance, table: Option<PairTable>) -> Self {
        let (nodes, spots, known, open) = Default::default();
        let mut astar = AStar { table, nodes, spots, known, open, bound: 0 };
        let mut start = instance.start.to_vec();
        start.sort_unstable();
        astar.reach(&start, 0, 0, Move::Up, usize::MAX);
        astar.bound = astar.open.len().saturating_sub(1);
        astar
    }

    /// Looks for a plan of fewer than `to_beat` moves, which must not grow from call to call.
    pub(crate) fn search(
        &mut self,
        instance: Instance,
        to_beat: usize,
        mut work: usize,
    ) -> SliceEnd {
        let mut after = Vec::new();
        for turn in 0usize.. {
            if self.bound >= to_beat.min(self.open.len()) {
                return SliceEnd::NoneShorter;
            }
            if work == 0 || (turn % 256 == 0 && instance.context.check().is_err()) {
                break;
            }
            if self.bytes() > instance.memory() {
                return SliceEnd::OutOfMemory;
            }
            let Some(index) = self.open[self.bound].pop() else {
                self.bound += 1;
                continue;
            };
            let node = self.nodes[index as usize];
            if node.depth as usize + usize::from(node.estimate) != self.bound {
                continue;
            }
            if instance.is_gathered(self.spots_of(index)) {
                return SliceEnd::Shortest(self.moves_to(index));
            }
            for direction in Move::ALL {
                if !instance.maze.is_safe(self.spots_of(index), direction) {
                    continue;
                }
                after.clear();
                after.extend(
                    self.spots_of(index).iter().map(|&spot| instance.maze.next(spot, direction)),
                );
                after.sort_unstable();
                after.dedup();
                self.reach(&after, index, node.depth + 1, direction, to_beat);
                let each = if self.table.is_some() { after.len() / 2 } else { WORK_PER_PARTICLE };
                work = work.saturating_sub(WORK_PER_SWARM + after.len() * each);
            }
        }
        SliceEnd::Paused
    }

    /// Three times what is in use, since a table that doubles holds its old self for a moment.
    fn bytes(&self) -> usize {
        let per_node = size_of::<Node>() + size_of::<(u64, u32)>() + size_of::<u32>();
        3 * (self.nodes.len() * per_node + size_of_val(&self.spots[..]))
    }

    fn spots_of(&self, index: u32) -> &[Spot] {
        let start = index.checked_sub(1).map_or(0, |last| self.nodes[last as usize].end);
        &self.spots[start as usize..self.nodes[index as usize].end as usize]
    }

    fn reach(&mut self, spots: &[Spot], parent: u32, depth: u32, last_move: Move, to_beat: usize) {
        let estimate = self.table.as_ref().map_or(0, |table| table.worst(spots));
        let sum = depth as usize + usize::from(estimate);
        if estimate == NEVER || sum >= to_beat {
            return;
        }
        let mut key = FxBuildHasher.hash_one(spots);
        let index = loop {
            match self.known.get(&key) {
                Some(&index) if self.spots_of(index) != spots => key = key.wrapping_add(1),
                Some(&index) if self.nodes[index as usize].depth <= depth => return,
                Some(&index) => {
                    let node = &mut self.nodes[index as usize];
                    *node = Node { parent, depth, last_move, ..*node };
                    break index;
                }
                None => {
                    let index = self.nodes.len() as u32;
                    self.spots.extend(spots);
                    let end = self.spots.len() as u32;
                    self.nodes.push(Node { end, parent, depth, estimate, last_move });
                    self.known.insert(key, index);
                    break index;
                }
            }
        };
        if self.open.len() <= sum {
            self.open.resize(sum + 1, Vec::new());
        }
        self.open[sum].push(index);
    }

    fn moves_to(&self, index: u32) -> Vec<Move> {
        let mut node = self.nodes[index as usize];
        let mut moves = vec![Move::Up; node.depth as usize];
        for slot in moves.iter_mut().rev() {
            (*slot, node) = (node.last_move, self.nodes[node.parent as usize]);
        }
        moves
    }
}

//! Raises the lower bound in stages: by counting directions, by the worst pair, and by A*.

use super::astar::{AStar, SliceEnd};
use super::bound;
use super::instance::Instance;
use super::pair_table::PairTable;
use tiltwise_core::level::Move;

/// The most memory for the table of pairs, and as much again for the A* search.
const MOST_BYTES: usize = 384 << 20;
/// One attempt takes about as long as this many entries of the table of pairs.
const PAIRS_PER_ATTEMPT: usize = 100_000;
/// Larger swarms are beyond the A* search, unless there is no other way to a plan.
const MOST_PARTICLES: usize = 200;
/// In larger mazes the worst pair costs too much for a bound that is rarely the better one.
const MOST_CELLS: usize = 2500;
/// The work of the first slice of A* search, which is enough for a tiny maze, and of the others.
const FIRST_SLICE: usize = 40_000_000;
const SLICE: usize = 20_000_000;

#[derive(Default)]
enum Stage {
    #[default]
    Directions,
    /// Hazards may leave a large swarm so few moves that all its positions are soon visited. Its
    /// pairs would only slow that down.
    Exhaust(AStar),
    Pairs,
    Search(AStar),
    Done,
}

#[derive(Default)]
pub(crate) struct Prover {
    stage: Stage,
    /// No plan is shorter. It is `usize::MAX` if there is none.
    pub(crate) bound: usize,
    /// A shortest plan, if one was found.
    pub(crate) plan: Option<Vec<Move>>,
    /// The count of attempts at which the search gets its next slice.
    due: usize,
}

impl Prover {
    /// Whether the next job is worth its time, after so many attempts at a shorter plan.
    pub(crate) fn is_due(&self, instance: Instance, attempts: usize) -> bool {
        match self.stage {
            Stage::Directions => true,
            Stage::Pairs if !has_table(instance) => true,
            Stage::Pairs => instance.maze.spots.len().pow(2) / PAIRS_PER_ATTEMPT <= attempts,
            Stage::Exhaust(_) | Stage::Search(_) => self.due <= attempts,
            Stage::Done => false,
        }
    }

    /// `to_beat` is the length of the best plan, or `usize::MAX`.
    pub(crate) fn work(&mut self, instance: Instance, to_beat: usize, attempts: usize) {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Directions => {
                if instance.maze.table_len() * bound::BYTES_PER_SPOT <= instance.memory() / 2 {
                    self.bound = bound::lower_bound(instance);
                }
                let is_large = instance.start.len() > MOST_PARTICLES;
                match instance.maze.has_hazards && is_large {
                    true => Stage::Exhaust(AStar::new(instance, None)),
                    false => Stage::Pairs,
                }
            }
            Stage::Exhaust(astar) if to_beat == usize::MAX => {
                let paused = self.search(astar, instance, to_beat, attempts, FIRST_SLICE);
                paused.map_or(Stage::Pairs, Stage::Exhaust)
            }
            Stage::Exhaust(_) => Stage::Pairs,
            Stage::Pairs => {
                let searches = instance.start.len() <= MOST_PARTICLES || to_beat == usize::MAX;
                let table = (has_table(instance)
                    && (searches || instance.maze.spots.len() <= MOST_CELLS))
                    .then(|| PairTable::new(instance))
                    .flatten();
                let work = if searches { FIRST_SLICE } else { 0 };
                let paused =
                    self.search(AStar::new(instance, table), instance, to_beat, attempts, work);
                paused.filter(|_| searches).map_or(Stage::Done, Stage::Search)
            }
            Stage::Search(astar) => self
                .search(astar, instance, to_beat, attempts, SLICE)
                .map_or(Stage::Done, Stage::Search),
            Stage::Done => Stage::Done,
        };
    }

    /// Gives the search back if it can go on.
    fn search(
        &mut self,
        mut astar: AStar,
        instance: Instance,
        to_beat: usize,
        attempts: usize,
        work: usize,
    ) -> Option<AStar> {
        let context = &instance.context.with_memory(share(instance) as u64);
        let end = astar.search(Instance { context, ..instance }, to_beat, work);
        self.bound = self.bound.max(astar.bound.min(to_beat));
        match end {
            SliceEnd::Shortest(moves) => self.plan = Some(moves),
            SliceEnd::NoneShorter => self.bound = to_beat,
            SliceEnd::OutOfMemory => {}
            SliceEnd::Paused => {
                // The further the bound is from the plan, the less hope there is of a proof.
                let gap = if to_beat == usize::MAX { 0 } else { to_beat - self.bound };
                self.due = attempts + 1 + gap.min(64);
                return Some(astar);
            }
        }
        None
    }
}

fn share(instance: Instance) -> usize {
    MOST_BYTES.min(instance.memory() / 4)
}

fn has_table(instance: Instance) -> bool {
    PairTable::bytes(instance.maze.spots.len()) <= share(instance)
}

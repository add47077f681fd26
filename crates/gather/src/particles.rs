//! The particles of a swarm as they move: a bit set while they are dense, and then a list.

use super::maze::Maze;
use super::spot_set::{Spot, SpotSet};
use tiltwise_core::level::Move;

#[derive(Clone)]
pub(crate) struct Particles<'a> {
    maze: &'a Maze,
    pub(crate) count: usize,
    /// The particles while they are dense. Otherwise empty, as scratch space.
    set: SpotSet,
    /// The particles once they are few.
    list: Vec<Spot>,
    spare: [SpotSet; 2],
}

impl<'a> Particles<'a> {
    /// `spots` has no repeats.
    pub(crate) fn new(maze: &'a Maze, spots: &[Spot]) -> Self {
        let is_dense = spots.len() > maze.dense_threshold();
        let (set, list) = if is_dense { (spots, &[][..]) } else { (&[][..], spots) };
        let spare = [maze.set_of(&[]), maze.set_of(&[])];
        Particles { maze, count: spots.len(), set: maze.set_of(set), list: list.to_vec(), spare }
    }

    /// Becomes a copy of `other`, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        if self.is_dense() || other.is_dense() {
            self.set.copy_from(&other.set);
        }
        self.list.clone_from(&other.list);
        self.count = other.count;
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.list.is_empty()
    }

    pub(crate) fn to_vec(&self) -> Vec<Spot> {
        if self.is_dense() { self.set.to_vec() } else { self.list.clone() }
    }

    pub(crate) fn advance(&mut self, moves: &[Move]) {
        let maze = self.maze;
        for &direction in moves {
            if self.is_dense() {
                maze.image(&self.set, direction, &mut self.spare[0]);
                std::mem::swap(&mut self.set, &mut self.spare[0]);
                self.count = maze.kernel.dispatch(
                    #[inline(always)]
                    || self.set.count(),
                );
                if self.count <= maze.dense_threshold() {
                    self.list = self.set.to_vec();
                    self.set.clear();
                }
            } else {
                self.list.iter_mut().for_each(|spot| *spot = maze.next(*spot, direction));
                self.set.dedup(&mut self.list);
                self.count = self.list.len();
            }
        }
    }

    /// Makes a move unless it would take a particle off the board, and says whether it did.
    pub(crate) fn advance_if_safe(&mut self, direction: Move) -> bool {
        let maze = self.maze;
        let is_safe = match self.is_dense() && maze.has_hazards {
            true => !self.set_after(&[direction]).contains(maze.lost),
            false => maze.is_safe(&self.list, direction),
        };
        if is_safe {
            self.advance(&[direction]);
        }
        is_safe
    }

    /// Whether `moves` would take every particle into `safe`.
    #[inline]
    pub(crate) fn would_enter(&mut self, moves: &[Move], safe: &SpotSet) -> bool {
        if self.is_dense() {
            return self.set_after(moves).is_subset(safe);
        }
        self.all_end(moves, |spot| safe.contains(spot))
    }

    /// Whether `moves` would leave a single particle, on the board.
    pub(crate) fn would_merge(&mut self, moves: &[Move]) -> bool {
        let lost = self.maze.lost;
        if self.is_dense() {
            let after = self.set_after(moves);
            return after.count() == 1 && after.to_vec() != [lost];
        }
        let end = self.maze.follow(self.list[0], moves);
        end != lost && self.all_end(moves, |spot| spot == end)
    }

    fn set_after(&mut self, moves: &[Move]) -> &SpotSet {
        let Some((&first, rest)) = moves.split_first() else { return &self.set };
        let [now, next] = &mut self.spare;
        self.maze.image(&self.set, first, now);
        for &direction in rest {
            self.maze.image(now, direction, next);
            std::mem::swap(now, next);
        }
        now
    }

    #[inline(always)]
    fn all_end(&mut self, moves: &[Move], is_good: impl Fn(Spot) -> bool) -> bool {
        // Side by side, the look-ups of several particles overlap.
        const LANES: usize = 4;
        let (maze, last) = (self.maze, self.list.len() - 1);
        for first in (0..=last).step_by(LANES) {
            let mut spots: [Spot; LANES] =
                std::array::from_fn(|lane| self.list[(first + lane).min(last)]);
            for &direction in moves {
                spots = spots.map(|spot| maze.next(spot, direction));
            }
            if let Some(lane) = spots.iter().position(|&spot| !is_good(spot)) {
                // A particle that fails one test tends to fail the next, so it goes to the front.
                self.list[..=first + lane].rotate_right(1);
                return false;
            }
        }
        true
    }
}

//! What a plan must do.

use super::bits::Bits;
use super::maze::{Maze, Spot};
use super::particles::Particles;
use crate::level::Move;
use crate::runtime::Deadline;

pub(super) type Random = rand::rngs::Xoshiro256PlusPlus;

pub(super) enum Goal {
    /// All in one cell, wherever that is.
    Together,
    Within(Bits),
}

/// A whole gathering, or one stretch of it.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) maze: &'a Maze,
    /// At least one spot, and no repeats.
    pub(super) start: &'a [Spot],
    pub(super) goal: &'a Goal,
    pub(super) deadline: &'a Deadline,
    /// The bytes that one thread may use.
    pub(super) memory: usize,
}

impl Goal {
    pub(super) fn holds(&self, spots: &[Spot]) -> bool {
        match self {
            Goal::Together => spots.iter().all(|&spot| spot == spots[0]),
            Goal::Within(region) => spots.iter().all(|&spot| region.contains(spot)),
        }
    }

    pub(super) fn holds_after(&self, particles: &mut Particles, moves: &[Move]) -> bool {
        match self {
            Goal::Together => particles.would_merge(moves),
            Goal::Within(region) => particles.would_enter(moves, region),
        }
    }
}

impl<'a> Task<'a> {
    pub(super) fn particles(&self) -> Particles<'a> {
        Particles::new(self.maze, self.start)
    }

    /// Where the particles stand after `moves`.
    pub(super) fn after(&self, moves: &[Move]) -> Vec<Spot> {
        let mut particles = self.particles();
        particles.advance(moves);
        particles.to_vec()
    }

    /// Ends a valid plan at the first move that meets the goal.
    pub(super) fn trim(&self, plan: &mut Vec<Move>) {
        let mut particles = self.particles();
        let mut played = 0;
        while !self.goal.holds_after(&mut particles, &[]) {
            particles.advance(&plan[played..=played]);
            played += 1;
        }
        plan.truncate(played);
    }

    /// The spots on which the particles may stand at the end of a valid plan.
    pub(super) fn last_safe(&self, plan: &[Move]) -> Bits {
        match self.goal {
            Goal::Together => self.maze.set_of(&[self.maze.follow(self.start[0], plan)]),
            Goal::Within(region) => region.clone(),
        }
    }

    /// The spots from which `moves` lead into `safe`.
    pub(super) fn safe_before(&self, moves: &[Move], mut safe: Bits) -> Bits {
        let mut spare = safe.clone();
        for &direction in moves.iter().rev() {
            self.maze.preimage(&safe, direction, &mut spare);
            std::mem::swap(&mut safe, &mut spare);
        }
        safe
    }
}

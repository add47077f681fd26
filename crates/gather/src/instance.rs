//! The problem that a plan solves: a maze, the particles in it, and where they must end.

use super::maze::Maze;
use super::particles::Particles;
use super::spot_set::{Spot, SpotSet};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Context;

pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Where the particles must end.
pub(crate) enum Objective {
    /// All in one cell, wherever that is.
    Together,
    Within(SpotSet),
}

/// The whole problem, or the part of it that one stretch of a plan solves.
#[derive(Clone, Copy)]
pub(crate) struct Instance<'a> {
    pub(crate) maze: &'a Maze,
    /// At least one spot, and no repeats.
    pub(crate) start: &'a [Spot],
    pub(crate) objective: &'a Objective,
    pub(crate) context: &'a Context,
}

impl Objective {
    pub(crate) fn holds_after(&self, particles: &mut Particles, moves: &[Move]) -> bool {
        match self {
            Objective::Together => particles.would_merge(moves),
            Objective::Within(region) => particles.would_enter(moves, region),
        }
    }
}

impl<'a> Instance<'a> {
    pub(crate) fn memory(&self) -> usize {
        usize::try_from(self.context.memory()).unwrap_or(usize::MAX)
    }

    pub(crate) fn is_gathered(&self, spots: &[Spot]) -> bool {
        match self.objective {
            Objective::Together => {
                spots.iter().all(|&spot| spot == spots[0]) && spots[0] != self.maze.lost
            }
            Objective::Within(region) => spots.iter().all(|&spot| region.contains(spot)),
        }
    }

    /// `moves` without each one that would then take a particle off the board.
    pub(crate) fn safe_part(&self, mut moves: Vec<Move>) -> Vec<Move> {
        if self.maze.has_hazards {
            let mut particles = self.particles();
            moves.retain(|&direction| particles.advance_if_safe(direction));
        }
        moves
    }

    pub(crate) fn particles(&self) -> Particles<'a> {
        Particles::new(self.maze, self.start)
    }

    /// Where the particles stand after `moves`.
    pub(crate) fn after(&self, moves: &[Move]) -> Vec<Spot> {
        let mut particles = self.particles();
        particles.advance(moves);
        particles.to_vec()
    }

    /// Ends a valid plan at the first move that meets the goal.
    pub(crate) fn trim(&self, plan: &mut Vec<Move>) {
        let mut particles = self.particles();
        let mut played = 0;
        while !self.objective.holds_after(&mut particles, &[]) {
            particles.advance(&plan[played..=played]);
            played += 1;
        }
        plan.truncate(played);
    }

    /// The spots on which the particles may stand at the end of a valid plan.
    pub(crate) fn last_safe(&self, plan: &[Move]) -> SpotSet {
        match self.objective {
            Objective::Together => self.maze.set_of(&[self.maze.follow(self.start[0], plan)]),
            Objective::Within(region) => region.clone(),
        }
    }

    /// The spots from which `moves` lead into `safe`.
    pub(crate) fn safe_before(&self, moves: &[Move], mut safe: SpotSet) -> SpotSet {
        let mut spare = safe.clone();
        for &direction in moves.iter().rev() {
            self.maze.preimage(&safe, direction, &mut spare);
            std::mem::swap(&mut safe, &mut spare);
        }
        safe
    }
}

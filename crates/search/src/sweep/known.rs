//! What sweeping has found out, which outlasts it.

use crate::outcome::{Outcome, Solution, Unfinished};
use tiltwise_core::level::Move;

pub(crate) struct Known {
    /// Whether a solution is of no use until it is proved shortest.
    pub(super) needs_proof: bool,
    /// No solution has fewer moves.
    pub(crate) lower_bound: usize,
    /// The shortest solution so far.
    pub(super) best: Option<Vec<Move>>,
}

impl Known {
    pub(crate) fn for_proof() -> Self {
        Known { needs_proof: true, lower_bound: 0, best: None }
    }

    pub(crate) fn for_any_solution() -> Self {
        Known { needs_proof: false, ..Known::for_proof() }
    }

    /// Adds what is known to an outcome that is not final.
    pub(crate) fn improve(self, outcome: Outcome) -> Outcome {
        let best = self.best.filter(|_| !self.needs_proof);
        match outcome {
            Outcome::Solved(Solution { moves, lower_bound }) => Outcome::Solved(Solution {
                moves: best.filter(|best| best.len() < moves.len()).unwrap_or(moves),
                lower_bound: lower_bound.max(self.lower_bound),
            }),
            Outcome::Unsolvable => Outcome::Unsolvable,
            Outcome::Unknown(Unfinished { cause, lower_bound }) => {
                let lower_bound = lower_bound.max(self.lower_bound);
                let solved = |moves| Outcome::Solved(Solution { moves, lower_bound });
                best.map_or(Outcome::Unknown(Unfinished { cause, lower_bound }), solved)
            }
        }
    }
}

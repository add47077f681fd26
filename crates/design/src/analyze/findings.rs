//! As much of an analysis as its budgets allowed.

use num_bigint::BigUint;

use super::analysis::Analysis;
use crate::mechanic::{Mechanic, Mechanics};
use tiltwise_core::runtime::Stop;
use tiltwise_search::{Outcome, Unfinished};

/// What [`findings`](crate::findings) finished. The level's limit plays no part in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub(super) par: Outcome,
    pub(super) uses: Mechanics,
    pub(super) by_depth: Vec<u64>,
    /// Whether `by_depth` has every depth.
    pub(super) is_counted: bool,
    pub(super) shortest_solutions: Option<BigUint>,
    pub(super) analysis: Option<Analysis>,
    pub(super) stop: Option<Stop>,
}

impl Findings {
    /// The budget that ran out, or `None` if all is finished.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// A shortest solution, proof that there is none, or else the bound that is proved.
    pub fn par(&self) -> &Outcome {
        &self.par
    }

    /// The tiles and kinds of piece that act in that solution, if there is one.
    pub fn uses(&self) -> impl Iterator<Item = Mechanic> {
        self.uses.iter()
    }

    /// How many strings of moves are shortest solutions, in decimal digits, if that is known.
    pub fn shortest_solutions_decimal(&self) -> Option<String> {
        self.shortest_solutions.as_ref().map(BigUint::to_string)
    }

    /// Whether there is exactly one shortest solution, if that is known.
    pub fn is_unique(&self) -> Option<bool> {
        self.shortest_solutions.as_ref().map(|count| *count == 1u8.into())
    }

    /// The number of positions at each depth that was finished, from 0.
    pub fn by_depth(&self) -> &[u64] {
        &self.by_depth
    }

    /// The reachable positions, if all were visited.
    pub fn positions(&self) -> Option<u64> {
        self.is_counted.then(|| self.by_depth.iter().sum())
    }

    /// The analysis, if no more than the test for idle parts was cut short. The parts that it did not
    /// come to are [untested](Analysis::idle_untested).
    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    /// The budget that ran out, with the bound that is proved.
    #[doc(hidden)]
    pub fn unfinished(&self) -> Option<Unfinished> {
        let lower_bound = match &self.par {
            Outcome::Solved(solution) => solution.lower_bound(),
            Outcome::Unsolvable => self.by_depth.len(),
            Outcome::Unknown(unfinished) => unfinished.lower_bound(),
        };
        self.stop.map(|cause| Unfinished { cause, lower_bound })
    }

    pub(super) fn into_result(self) -> Result<Analysis, Unfinished> {
        self.unfinished().map_or_else(|| Ok(self.analysis.expect("nothing stopped it")), Err)
    }
}

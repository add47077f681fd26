//! Search that looks at fewer positions: proved bounds, both ends at once, and beams.
//!
//! Every search here expects a start that has a piece, and is neither won nor lost.

mod backward;
mod beam;
mod bounds;
mod demands;
mod exact;
mod formation;
mod groups;
mod layers;
mod matching;
mod pattern_database;
mod portfolio;
mod rating;
mod reachability;
mod relaxed;
mod space;
mod target_distances;
#[cfg(test)]
mod tests;

pub(crate) use reachability::is_out_of_reach;
#[cfg(test)]
pub(crate) use tests::levels_with_targets;

use super::outcome::{Outcome, Solution, Unfinished};
use super::task::{Method, Task};
use portfolio::{Portfolio, Shares};
use space::Space;
use tiltwise_core::level::Move;
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Mover;

/// The searches here need only that no piece appears or changes its colour. Each bound has a narrower
/// or equal `COVERS` of its own.
pub(crate) const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// About the work of breadth-first search for one position, in keys made and looked up.
const BREADTH_FIRST_KEYS: u64 = 2;
/// The work that beams and tables each get before the exact search has done any.
const HEAD_START: u64 = 10_000_000;

/// How far breadth-first search has come.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    /// No solution has fewer moves.
    pub(crate) lower_bound: usize,
    /// The trial's work is in proportion to these.
    pub(crate) positions: u64,
}

/// What a short trial of guided search has shown.
pub(crate) enum Trial {
    Answered(Outcome),
    /// It gets further than breadth-first search does with the same work. With its best solution.
    Promising(Option<Vec<Move>>),
    /// It does not, so far. No solution has fewer moves than this.
    Futile(usize),
}

/// Tries guided search within `memory` bytes, for a fraction of what breadth-first search has spent.
pub(crate) fn try_out(task: &Task, mover: &Mover, reached: Reached, memory: u64) -> Trial {
    let space = Space::new(task, mover, memory);
    let their_work = reached.positions.saturating_mul(BREADTH_FIRST_KEYS * space.key_work());
    let shares = Shares { beams: 0, tables: 0, memory: 16, head_start: their_work / 20 };
    task.context.on_pool(|| {
        let Ok(mut portfolio) = Portfolio::new(&space, memory, shares, reached.lower_bound) else {
            return Trial::Futile(reached.lower_bound);
        };
        while !portfolio.is_over() {
            if portfolio.exact().perimeter().is_some()
                || portfolio.exact().depth() + 1 >= reached.lower_bound
            {
                return Trial::Promising(portfolio.into_best());
            }
            let allowance =
                their_work / if portfolio.may_drop_before(reached.lower_bound) { 4 } else { 64 };
            if portfolio.is_exacts_turn()
                && (portfolio.is_stuck() || portfolio.exact_work() > allowance)
            {
                return Trial::Futile(portfolio.lower_bound());
            }
            match portfolio.advance() {
                Ok(()) => {}
                Err(Stop::Memory) => return Trial::Futile(portfolio.lower_bound()),
                Err(cause) => return Trial::Answered(unknown(cause, portfolio.lower_bound())),
            }
        }
        Trial::Answered(conclusion(portfolio))
    })
}

/// Exact search, from a proved bound and any known solution. When memory runs out, `Err` hands the
/// level back with the bound that is proved.
pub(crate) fn solve(
    task: &Task,
    mover: &Mover,
    lower_bound: usize,
    memory: u64,
    best: Option<Vec<Move>>,
) -> Result<Outcome, usize> {
    task.note_leader(Method::Guided);
    let space = Space::new(task, mover, memory);
    let shares = Shares { beams: 4, tables: 8, memory: 15, head_start: HEAD_START };
    task.context.on_pool(|| {
        let mut portfolio =
            Portfolio::new(&space, memory, shares, lower_bound).map_err(|_| lower_bound)?;
        portfolio.start_from(best);
        while !portfolio.is_over() {
            match if portfolio.is_stuck() { Err(Stop::Memory) } else { portfolio.advance() } {
                Ok(()) => {}
                Err(Stop::Memory) => return Err(portfolio.lower_bound()),
                Err(cause) => return Ok(unknown(cause, portfolio.lower_bound())),
            }
        }
        Ok(conclusion(portfolio))
    })
}

/// The best solution that is found before a proof, the timeout, or the end of all that
/// memory allows.
pub(crate) fn quick(task: &Task, mover: &Mover, lower_bound: usize, memory: u64) -> Outcome {
    let space = Space::new(task, mover, memory);
    let shares = Shares { beams: 24, tables: 16, memory: 8, head_start: 2 * HEAD_START };
    task.context.on_pool(|| {
        let mut portfolio = match Portfolio::new(&space, memory, shares, lower_bound) {
            Ok(portfolio) => portfolio,
            Err(cause) => return unknown(cause, lower_bound),
        };
        while !portfolio.is_over() {
            if let Err(cause) = portfolio.advance() {
                let lower_bound = portfolio.lower_bound();
                let solved = |moves| Outcome::Solved(Solution { moves, lower_bound });
                return portfolio.into_best().map_or(unknown(cause, lower_bound), solved);
            }
        }
        conclusion(portfolio)
    })
}

fn unknown(cause: Stop, lower_bound: usize) -> Outcome {
    Outcome::Unknown(Unfinished { cause, lower_bound })
}

fn conclusion(portfolio: Portfolio) -> Outcome {
    portfolio
        .into_best()
        .map_or(Outcome::Unsolvable, |moves| Outcome::Solved(Solution::shortest(moves)))
}

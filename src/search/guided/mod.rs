//! Search that looks at fewer positions: proved bounds, both ends at once, and beams.
//!
//! Every search here expects a start that has a piece, and is neither won nor lost.

mod backward;
mod beam;
mod bounds;
mod demands;
mod distances;
mod errands;
mod exact;
mod groups;
mod hunt;
mod layers;
mod matching;
mod rating;
mod reach;
mod relaxed;
mod space;
#[cfg(test)]
mod tests;

pub(super) use reach::is_out_of_reach;

use super::task::Task;
use super::{Outcome, Solution, Unfinished};
use crate::kernel::Mover;
use crate::runtime::Stop;
use hunt::{Hunt, Shares};
use space::Space;

/// About the work of plain search for one position, in keys made and looked up.
const PLAIN_KEYS: u64 = 2;
/// The work that beams and tables each get before the exact search has done any.
const HEAD_START: u64 = 10_000_000;

/// How far plain search has come.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    /// No solution has fewer moves.
    pub(super) lower_bound: usize,
    pub(super) positions: u64,
}

/// What a short trial of guided search has shown.
pub(super) enum Trial {
    Answered(Outcome),
    /// It gets further than plain search does with the same work.
    Promising,
    /// It does not, so far. No solution has fewer moves than this.
    Futile(usize),
}

/// Tries guided search within `memory` bytes, for a fraction of what plain search has spent.
pub(super) fn try_out(task: &Task, mover: &Mover, plain: Plain, memory: u64) -> Trial {
    let space = Space::new(mover, &task.deadline, memory);
    let plain_work = plain.positions.saturating_mul(PLAIN_KEYS * space.key_work());
    let shares = Shares { beams: 0, tables: 0, memory: 16, head_start: plain_work / 20 };
    task.pool().install(|| {
        let Ok(mut hunt) = Hunt::new(&space, task.options, memory, shares, plain.lower_bound)
        else {
            return Trial::Futile(plain.lower_bound);
        };
        while !hunt.is_over() {
            if hunt.exact().perimeter().is_some() || hunt.exact().depth() + 1 >= plain.lower_bound {
                return Trial::Promising;
            }
            let allowance =
                plain_work / if hunt.may_drop_before(plain.lower_bound) { 4 } else { 64 };
            if hunt.is_exacts_turn() && (hunt.is_stuck() || hunt.exact_work() > allowance) {
                return Trial::Futile(hunt.floor());
            }
            match hunt.advance() {
                Ok(()) => {}
                Err(Stop::Memory) => return Trial::Futile(hunt.floor()),
                Err(cause) => return Trial::Answered(unknown(cause, hunt.floor())),
            }
        }
        Trial::Answered(conclusion(hunt))
    })
}

/// Exact search. When memory runs out, `Err` hands the level back with the bound that is proved.
pub(super) fn solve(
    task: &Task,
    mover: &Mover,
    lower_bound: usize,
    memory: u64,
) -> Result<Outcome, usize> {
    let space = Space::new(mover, &task.deadline, memory);
    let shares = Shares { beams: 4, tables: 8, memory: 15, head_start: HEAD_START };
    task.pool().install(|| {
        let mut hunt = Hunt::new(&space, task.options, memory, shares, lower_bound)
            .map_err(|_| lower_bound)?;
        while !hunt.is_over() {
            match if hunt.is_stuck() { Err(Stop::Memory) } else { hunt.advance() } {
                Ok(()) => {}
                Err(Stop::Memory) => return Err(hunt.floor()),
                Err(cause) => return Ok(unknown(cause, hunt.floor())),
            }
        }
        Ok(conclusion(hunt))
    })
}

/// The best solution that is found before a proof, the end of the watch, or the end of all that
/// memory allows.
pub(super) fn quick(task: &Task, mover: &Mover, lower_bound: usize, memory: u64) -> Outcome {
    let space = Space::new(mover, &task.deadline, memory);
    let shares = Shares { beams: 24, tables: 16, memory: 8, head_start: 2 * HEAD_START };
    task.pool().install(|| {
        let mut hunt = match Hunt::new(&space, task.options, memory, shares, lower_bound) {
            Ok(hunt) => hunt,
            Err(cause) => return unknown(cause, lower_bound),
        };
        while !hunt.is_over() {
            if let Err(cause) = hunt.advance() {
                let lower_bound = hunt.floor();
                let solved = |moves| Outcome::Solved(Solution { moves, lower_bound });
                return hunt.into_best().map_or(unknown(cause, lower_bound), solved);
            }
        }
        conclusion(hunt)
    })
}

fn unknown(cause: Stop, lower_bound: usize) -> Outcome {
    Outcome::Unknown(Unfinished { cause, lower_bound })
}

fn conclusion(hunt: Hunt) -> Outcome {
    hunt.into_best().map_or(Outcome::Unsolvable, |moves| Outcome::Solved(Solution::shortest(moves)))
}

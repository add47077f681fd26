//! Simulates a learner's program, with one known mistake at a time.

mod explain;
mod mistake;
mod moves;
mod search;

pub(super) use mistake::{Fault, catalogue};

use super::board::{Board, Game};
use crate::contest::Problem;
use mistake::Mistake;
use search::{Found, Searcher};

/// What a program answers. For 15644 it is the first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Number(i64),
    /// A crash, or no number.
    Broken,
}

/// What a correct search finds when it looks somewhat past the problem's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Baseline {
    pub(super) length: Option<usize>,
    pub(super) positions: usize,
}

/// Coins can reach 160,000 positions, so their baseline ends at this depth.
const COIN_HORIZON: usize = 12;

pub(super) struct Simulator {
    problem: Problem,
    searcher: Searcher,
}

impl Simulator {
    pub(super) fn new(problem: Problem) -> Simulator {
        Simulator { problem, searcher: Searcher::new() }
    }

    pub(super) fn baseline(&mut self, board: &Board) -> Baseline {
        let horizon = (board.game() == Game::Coins).then_some(COIN_HORIZON);
        self.baseline_to(board, horizon)
    }

    fn baseline_to(&mut self, board: &Board, horizon: Option<usize>) -> Baseline {
        let length = self.searcher.search(board, horizon, None).length();
        Baseline { length, positions: self.searcher.positions() }
    }

    /// What a correct search finds within the problem's limit.
    pub(super) fn baseline_to_limit(&mut self, board: &Board) -> Baseline {
        self.baseline_to(board, self.problem.limit())
    }

    /// The fewest presses after which a coin falls, alone or not.
    pub(super) fn first_fall(&mut self, board: &Board) -> Option<usize> {
        let either = Fault::basic(Mistake::BothOutWins);
        self.searcher.search(board, Some(COIN_HORIZON), Some(&either)).length()
    }

    /// The reply of a correct program, where the shortest solution has this length.
    fn right_reply(&self, length: Option<usize>) -> Reply {
        let allowed = |&length: &usize| self.problem.limit().is_none_or(|limit| length <= limit);
        self.print(length.filter(allowed).map_or(Found::Nothing, Found::Win))
    }

    pub(super) fn reply(&mut self, board: &Board, fault: &Fault) -> Reply {
        let found = self.searcher.search(board, self.problem.limit(), Some(fault));
        self.print(found)
    }

    /// Whether a program with this fault is wrong on the board.
    pub(super) fn exposes(&mut self, board: &Board, fault: &Fault) -> bool {
        let length = self.baseline(board).length;
        self.exposes_at(board, length, fault)
    }

    /// The same, for a board whose baseline length is known.
    pub(super) fn exposes_at(
        &mut self,
        board: &Board,
        length: Option<usize>,
        fault: &Fault,
    ) -> bool {
        let right = self.right_reply(length);
        let is_harmless = right == self.right_reply(None) && fault.mistake.only_overlooks();
        !is_harmless && self.reply(board, fault) != right
    }

    fn print(&self, found: Found) -> Reply {
        match (self.problem, found) {
            (_, Found::Crash) => Reply::Broken,
            (Problem::MarbleEscape1, found) => Reply::Number((found != Found::Nothing).into()),
            (_, Found::Win(length)) => Reply::Number(length as i64),
            (_, Found::Nothing) => Reply::Number(-1),
        }
    }
}

//! Simulates a learner's program, with one known mistake at a time.

mod explain;
mod mistake;
mod moves;
mod search;

pub(crate) use mistake::{Fault, catalogue};

use super::board::{Board, Game};
use super::variant::Variant;
use mistake::Mistake;
use search::{Found, Searcher};
use tiltwise_contest::Problem;

/// What a program answers. For 15644 it is the first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Number(i64),
    /// A crash, or no number.
    Broken,
}

/// What a correct search finds when it looks somewhat past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Baseline {
    pub(crate) length: Option<usize>,
    pub(crate) positions: usize,
}

/// Coins can reach 160,000 positions, so a search of theirs ends this far past the length that
/// matters.
const COIN_MARGIN: usize = 2;

pub(crate) struct Simulator {
    variant: Variant,
    searcher: Searcher,
}

impl Simulator {
    pub(crate) fn new(variant: Variant) -> Simulator {
        Simulator { variant, searcher: Searcher::new() }
    }

    pub(crate) fn baseline(&mut self, board: &Board) -> Baseline {
        self.baseline_past(board, self.variant.limit)
    }

    /// What a correct search finds when it looks somewhat past this length.
    pub(crate) fn baseline_past(&mut self, board: &Board, length: Option<usize>) -> Baseline {
        let horizon = length.filter(|_| board.game() == Game::Coins).map(|it| it + COIN_MARGIN);
        let length = self.searcher.search(board, horizon, None).length();
        Baseline { length, positions: self.searcher.expanded }
    }

    /// How many positions a correct program puts in its queue.
    pub(crate) fn queued(&mut self, board: &Board) -> usize {
        self.searcher.search(board, self.variant.limit, None);
        self.searcher.queued
    }

    /// The fewest presses after which a coin falls, alone or not.
    pub(crate) fn first_fall(&mut self, board: &Board) -> Option<usize> {
        let either = Fault::basic(Mistake::BothOutWins);
        self.searcher.search(board, self.variant.limit, Some(&either)).length()
    }

    /// The reply of a correct program, where the shortest solution has this length.
    pub(crate) fn right_reply(&self, length: Option<usize>) -> Reply {
        let allowed = length.filter(|&length| self.variant.allows(length));
        self.print(allowed.map_or(Found::Nothing, Found::Win))
    }

    pub(crate) fn reply(&mut self, board: &Board, fault: &Fault) -> Reply {
        let found = self.searcher.search(board, self.variant.limit, Some(fault));
        self.print(found)
    }

    /// Whether a program with this fault is wrong on the board.
    pub(crate) fn exposes(&mut self, board: &Board, fault: &Fault) -> bool {
        let length = self.baseline(board).length;
        self.exposes_at(board, length, fault)
    }

    /// The same, for a board whose baseline length is known.
    pub(crate) fn exposes_at(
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
        match (self.variant.problem, found) {
            (_, Found::Crash) => Reply::Broken,
            (Problem::MarbleEscape1, found) => Reply::Number((found != Found::Nothing).into()),
            (_, Found::Win(length)) => Reply::Number(length as i64),
            (_, Found::Nothing) => Reply::Number(-1),
        }
    }
}

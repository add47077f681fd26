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

/// What a program answers. For 15644 it is the first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Number(i64),
    /// A crash.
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
        Reply::Number(self.variant.answer(length))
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

    /// Whether the fault makes a wrong reply that its wrong limit, if it has one, would not.
    pub(crate) fn shows(&mut self, board: &Board, fault: &Fault) -> bool {
        let limit_alone = Fault::basic(Mistake::Limit(fault.limit.unwrap_or(self.variant.limit)));
        self.exposes(board, fault) && self.reply(board, fault) != self.reply(board, &limit_alone)
    }

    /// The same as [`Simulator::exposes`], for a board whose baseline length is known.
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
        // A program's limit may be higher than the problem's.
        let variant = Variant { limit: None, ..self.variant };
        match found {
            Found::Crash => Reply::Broken,
            found => Reply::Number(variant.answer(found.length())),
        }
    }
}

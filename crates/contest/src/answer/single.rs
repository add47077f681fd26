//! One tidy board, for a host that solves a text at a time and may never need its `Level`.

use super::text::BoardText;
use super::{coins, marbles};
use crate::Problem;
use tiltwise_core::level::Move;

/// A board that meets every constraint of Marble Escape or of Two Coins. The reader in `format`
/// makes a level of the same text that has no title, no par and no warnings.
pub struct TidyBoard(Game);

enum Game {
    Marbles(marbles::Board),
    Coins(Box<coins::Board>),
}

impl TidyBoard {
    /// `None` unless the text is one such board, exactly as its problem specifies.
    pub fn read(text: &str) -> Option<Self> {
        let text = BoardText::cut(text.as_bytes()).filter(|board| board.rest.is_empty())?;
        let coins = || coins::Board::read(&text).map(|board| Game::Coins(Box::new(board)));
        marbles::Board::read(&text).map(Game::Marbles).or_else(coins).map(TidyBoard)
    }

    /// The limit of its level.
    pub fn limit(&self) -> Option<usize> {
        match self.0 {
            Game::Marbles(_) => None,
            Game::Coins(_) => Problem::TwoCoins.limit(),
        }
    }

    /// The moves that `solve` finds for its level, or `None` if that is unsolvable.
    pub fn solve(&self) -> Option<Vec<Move>> {
        let (limit, mut moves) = (self.limit().unwrap_or(usize::MAX), Vec::new());
        let is_solved = match &self.0 {
            Game::Marbles(board) => marbles::Solver::new().solve(board, limit, &mut moves),
            Game::Coins(board) => coins::Solver::new().solve(board, limit, &mut moves),
        };
        is_solved.then_some(moves)
    }
}

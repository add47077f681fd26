//! What a search can find.

use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;

/// The answer of [`solve`](crate::solve).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome {
    /// Moves that win.
    Solved(Solution),
    /// Proved: no moves win, within the level's limit if it has one.
    Unsolvable,
    /// A budget ran out first.
    Unknown(Unfinished),
}

impl Outcome {
    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Outcome::Solved(solution) => Some(solution),
            _ => None,
        }
    }
}

/// Moves that win. It displays as their letters, such as `LDRDL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    #[doc(hidden)]
    pub moves: Vec<Move>,
    #[doc(hidden)]
    pub lower_bound: usize,
}

impl Solution {
    #[doc(hidden)]
    pub fn shortest(moves: Vec<Move>) -> Self {
        Solution { lower_bound: moves.len(), moves }
    }

    /// The moves. The last one wins, and there are none if the level is won at the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Whether it is proved that no solution is shorter.
    pub fn is_optimal(&self) -> bool {
        self.lower_bound == self.moves.len()
    }

    /// Proved: no solution has fewer moves than this.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }
}

impl std::fmt::Display for Solution {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.moves.iter().try_for_each(|direction| direction.fmt(formatter))
    }
}

/// What is known when a budget has run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Unfinished {
    #[doc(hidden)]
    pub cause: Stop,
    #[doc(hidden)]
    pub lower_bound: usize,
}

impl Unfinished {
    /// The budget that ran out.
    pub fn cause(&self) -> Stop {
        self.cause
    }

    /// Proved: no solution has fewer moves than this. After [`count`](crate::count): the greatest
    /// depth is at least this.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }
}

/// How many positions a level has at each depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    pub(crate) by_depth: Vec<u64>,
}

impl Count {
    /// The reachable positions, the start and the won ones included.
    pub fn positions(&self) -> u64 {
        self.by_depth.iter().sum()
    }

    /// The greatest depth of a position.
    pub fn depth(&self) -> usize {
        self.by_depth.len() - 1
    }

    /// The number of positions at each depth, from 0.
    pub fn by_depth(&self) -> &[u64] {
        &self.by_depth
    }
}

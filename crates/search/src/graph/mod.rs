//! The graph of the positions that follow from some starts, and what can be read off it.

mod backward;
mod distance;
mod explore;
mod reversed;
mod store;

use std::ops::Range;

pub use backward::PositionSet;
pub use distance::Distance;
pub use explore::Explorer;
use store::Growing;
pub use store::Keys;

use tiltwise_core::level::{Level, Move, Status};

/// Where each of the four moves leads: a position's number, or [`LOST`].
pub type Edges = [u32; 4];

pub const LOST: u32 = u32::MAX;
/// Every edge of a won position.
const OVER: u32 = u32::MAX - 1;

/// Positions are numbered as breadth-first search meets them, trying `U`, `D`, `L`, `R` in turn.
/// A move that changes nothing leads from a position to itself.
pub struct Graph {
    edges: Growing<Edges>,
    /// The first number at each depth, and then the number of positions.
    layers: Vec<usize>,
    /// The won position with the lowest number, and so with the lowest depth.
    pub first_win: Option<usize>,
    /// The positions whose edges are known: all, once the search is over.
    expanded: usize,
}

impl Graph {
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn edges(&self) -> &[Edges] {
        &self.edges
    }

    /// The greatest depth.
    pub fn depth(&self) -> usize {
        self.layers.len() - 2
    }

    #[inline]
    pub fn layer(&self, depth: usize) -> Range<usize> {
        self.layers[depth]..self.layers[depth + 1]
    }

    /// The number of positions at each depth.
    pub fn by_depth(&self) -> Vec<u64> {
        (0..=self.depth()).map(|depth| self.layer(depth).len() as u64).collect()
    }

    pub fn depth_of(&self, position: usize) -> usize {
        self.layers.partition_point(|&first| first <= position) - 1
    }

    /// No solution has fewer moves than this.
    pub fn lower_bound(&self) -> usize {
        self.first_win.map_or(self.depth() + 1, |win| self.depth_of(win))
    }

    /// Ends the game at these positions, as [`Explorer::past_wins`] has not.
    pub(crate) fn mark_wins(&mut self, wins: &[u32]) {
        wins.iter().for_each(|&win| self.edges[win as usize] = [OVER; 4]);
    }

    /// Turns the edges of won positions into [`LOST`]. [`is_won`] no longer finds them.
    pub fn unmark_wins(&mut self) {
        self.edges.iter_mut().filter(|edges| is_won(edges)).for_each(|edges| *edges = [LOST; 4]);
    }

    /// The first shortest solution of the level whose start is position 0. The plain move replays
    /// it, so that a fault in a kernel cannot become a false answer.
    pub fn solution(&self, level: &Level) -> Option<Vec<Move>> {
        let moves = self.path_to(self.first_win?);
        let end = moves.iter().fold(level.start(), |at, &direction| level.play(&at, direction).0);
        assert!(level.status(&end) == Status::Won, "a bug: {moves:?} does not win\n{level}");
        Some(moves)
    }

    /// The first shortest way from a start to `position`, in the order `U`, `D`, `L`, `R`.
    pub fn path_to(&self, mut position: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for depth in (0..self.depth_of(position)).rev() {
            let layer = self.layer(depth);
            let edges = self.edges[layer.clone()].as_flattened();
            let edge = edges.iter().position(|&next| next as usize == position);
            let edge = edge.expect("a position has a parent one layer up");
            moves.push(Move::ALL[edge % 4]);
            position = layer.start + edge / 4;
        }
        moves.reverse();
        moves
    }
}

#[inline]
pub fn is_won(edges: &Edges) -> bool {
    edges[0] == OVER
}

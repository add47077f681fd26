//! Every reachable position of a level, with its successors and its distance to a win.

use std::fmt;

use super::graph::{self, Explorer, Graph, Keys};
use tiltwise_core::level::{Level, Move, Position};
use tiltwise_core::model::Model;
use tiltwise_core::runtime::{Context, Options};
use tiltwise_kernel::Mover;
use tiltwise_search::Unfinished;

self_cell::self_cell!(
    /// Packs positions as the search did. It owns the level, so that a table needs no lifetime.
    struct Packer {
        owner: Level,
        #[covariant]
        dependent: Mover,
    }
);

/// What [`table`] found: a row for each reachable position.
///
/// Row 0 is the start. The others follow in the order of a breadth-first search that tries `U`,
/// `D`, `L`, `R` in turn. A move that loses leads to no row. The level's limit plays no part.
pub struct Table {
    packer: Packer,
    keys: Keys,
    graph: Graph,
    distances: Vec<u32>,
}

/// Visits every position of a level, and finds how far each is from a win. A game can then give a
/// hint, or warn of a dead end, without another search.
///
/// ```
/// use tiltwise::{Level, Move, Options, design::table};
///
/// let level: Level = "rules: marble-escape\nR.#\n#.O".parse()?;
/// let table = table(&level, &Options::new())?;
/// let (position, _) = level.play(&level.start(), Move::Right);
/// assert_eq!(table.distance(&position), Some(2));
/// assert_eq!(table.best_moves(&position), [Move::Down]);
/// assert_eq!((table.row(&position), table.distances()), (Some(1), &[3, 2, 1, 0][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the time or the memory runs out, or the call is cancelled. The table must fit in memory.
pub fn table(level: &Level, options: &Options) -> Result<Table, Unfinished> {
    table_in(level, &Context::new(options))
}

pub fn table_in(level: &Level, context: &Context) -> Result<Table, Unfinished> {
    let (mut graph, keys) = Explorer::complete(level, context)?.into_parts();
    let distances = (context.reserve(keys.bytes() as u64).and_then(|rest| graph.distances(&rest)))
        .map_err(|cause| Unfinished { cause, lower_bound: graph.lower_bound() })?;
    let length = |moves: graph::Distance| moves.length().map_or(Table::NONE, |it| it as u32);
    let distances = distances.into_iter().map(length).collect();
    graph.unmark_wins();
    let packer =
        Packer::try_new(level.clone(), |level| Mover::affordable(&Model::new(level), context))
            .map_err(|cause| Unfinished { cause, lower_bound: graph.lower_bound() })?;
    Ok(Table { packer, keys, graph, distances })
}

impl Table {
    /// No row, or no distance. Read as an `i32`, it is -1, and every other entry keeps its value.
    pub const NONE: u32 = graph::LOST;

    /// The number of rows, which is at least one.
    pub fn rows(&self) -> usize {
        self.distances.len()
    }

    /// For each row, the rows to which `U`, `D`, `L` and `R` lead, or [`Table::NONE`] where the move
    /// loses or the game is already won. A move that changes nothing leads to its own row.
    pub fn successors(&self) -> &[[u32; 4]] {
        self.graph.edges()
    }

    /// For each row, the fewest moves to a win, or [`Table::NONE`] if no moves win.
    pub fn distances(&self) -> &[u32] {
        &self.distances
    }

    /// The fewest moves from the start to a row. `None` if there is no such row.
    pub fn depth(&self, row: usize) -> Option<usize> {
        (row < self.rows()).then(|| self.graph.depth_of(row))
    }

    /// The position of a row. `None` if there is no such row.
    pub fn position(&self, row: usize) -> Option<Position> {
        (row < self.rows()).then(|| self.packer.borrow_dependent().unpack(self.keys.get(row)))
    }

    /// The row of a position. `None` if a move has lost the game, or no moves lead to the position.
    pub fn row(&self, position: &Position) -> Option<usize> {
        let fits = self.packer.borrow_owner().can_hold(position);
        let key = fits.then(|| self.packer.borrow_dependent().pack(position))?;
        // A key does not say that the game is lost, so the positions themselves are compared.
        self.keys.find(&key).filter(|&row| self.position(row).as_ref() == Some(position))
    }

    /// The fewest moves from a position to a win. `None` if no moves win, or it has no row.
    pub fn distance(&self, position: &Position) -> Option<usize> {
        let distance = self.distances[self.row(position)?];
        (distance != Self::NONE).then_some(distance as usize)
    }

    /// The moves with which a shortest win from a position can begin, in the order `U`, `D`, `L`,
    /// `R`. There are none if the game is won, no moves win, or the position has no row.
    pub fn best_moves(&self, position: &Position) -> Vec<Move> {
        let Some(row) = self.row(position) else { return Vec::new() };
        Move::ALL.into_iter().filter(|direction| self.best(row)[direction.index()]).collect()
    }

    /// For `U`, `D`, `L` and `R`, whether a shortest win from a row can begin with it.
    #[doc(hidden)]
    #[inline]
    pub fn best(&self, row: usize) -> [bool; 4] {
        let is_closer =
            |next| next != Self::NONE && self.distances[next as usize] < self.distances[row];
        self.successors()[row].map(is_closer)
    }

    /// About the memory that it holds.
    #[doc(hidden)]
    pub fn bytes(&self) -> u64 {
        const MOVER_BYTES: usize = 2048;
        let rows =
            size_of_val(self.successors()) + size_of_val(self.distances()) + self.keys.bytes();
        (rows + self.packer.borrow_owner().bytes() + MOVER_BYTES) as u64
            + self.packer.borrow_dependent().bytes()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Table").field("rows", &self.rows()).finish_non_exhaustive()
    }
}

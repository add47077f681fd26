//! What to gather, and how hard to try.

use std::fmt;
use std::sync::Arc;

use tiltwise_core::level::{Condition, Level, Tile};
use tiltwise_core::runtime::{Options, Stop};
use tiltwise_search::Solution;

type Observer = Arc<dyn Fn(&Solution) + Send + Sync>;

/// Where to gather, and how hard to try. The default is any one cell, until the timeout.
#[derive(Clone, Default)]
#[must_use]
pub struct Request {
    pub(crate) at: Option<(usize, usize)>,
    pub(crate) radius: usize,
    pub(crate) effort: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) observer: Option<Observer>,
}

impl Request {
    /// Gathers in any one cell.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gathers in this cell. Rows and columns count from 0.
    pub fn at(mut self, row: usize, column: usize) -> Self {
        self.at = Some((row, column));
        self
    }

    /// Stops once every particle could reach the cell to gather at in so many steps, walking round
    /// the walls.
    pub fn radius(mut self, steps: usize) -> Self {
        self.radius = steps;
        self
    }

    /// Stops after so many attempts at a shorter plan. With 0, the plan is the greedy one, which
    /// always merges the closest pair, unless the maze is tiny enough to solve at once.
    pub fn effort(mut self, attempts: usize) -> Self {
        self.effort = Some(attempts);
        self
    }

    /// Another seed makes other attempts. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Calls `observer` with the first plan and with each shorter one, from any thread but one call
    /// at a time. They show progress: only the final plan is replayed, and has the best lower bound.
    pub fn on_plan(mut self, observer: impl Fn(&Solution) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Why there is no plan yet. The planner stops in the same way for spent effort and spent time.
    #[doc(hidden)]
    pub fn describe_stop(&self, cause: Stop, options: &Options) -> String {
        match (cause, self.effort, options.timeout) {
            (Stop::Timeout, Some(_), None) => "the effort ran out".to_owned(),
            (Stop::Timeout, Some(_), Some(_)) => "the time or the effort ran out".to_owned(),
            _ => cause.to_string(),
        }
    }

    /// The cell to gather at: the request's, or else the target that the level's goal covers.
    pub(crate) fn centre(&self, level: &Level) -> Result<Option<(usize, usize)>, Fault> {
        if level.pieces().is_empty() {
            return Err(Fault::NoFreeCell);
        }
        let target = level.tiles().find(|(_, tile)| matches!(tile, Tile::Target(_)));
        let target = target.filter(|_| level.rules().wants(Condition::Cover));
        let (last_row, last_column) = (level.height() - 1, level.width() - 1);
        match self.at.or(target.map(|(cell, _)| level.row_column(cell))) {
            None if self.radius > 0 => Err(Fault::RadiusWithoutCell),
            Some((row, column)) if row > last_row || column > last_column => {
                Err(Fault::OffGrid { row, column, last_row, last_column })
            }
            Some((row, column)) if !level.tile(level.cell(row, column)).is_safe() => {
                Err(Fault::NotFree { row, column })
            }
            centre => Ok(centre),
        }
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Request"))
            .field("at", &self.at)
            .field("radius", &self.radius)
            .field("effort", &self.effort)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

/// Why a [`Request`] makes no sense for a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct RequestError(#[from] pub(crate) Fault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the maze has no free cell")]
    NoFreeCell,
    #[error(
        "cannot gather at {row},{column}: the maze has rows 0 to {last_row} and columns 0 to {last_column}"
    )]
    OffGrid { row: usize, column: usize, last_row: usize, last_column: usize },
    #[error("cannot gather at {row},{column} (row,column from 0): it is not a free cell")]
    NotFree { row: usize, column: usize },
    #[error("a radius needs a cell to gather at")]
    RadiusWithoutCell,
    #[error("gather cannot plan for a maze with {0}; `solve` can search a small one")]
    Unsupported(&'static str),
    #[error(
        "the level is no swarm, by its {0}: with `--rules gather`, its pieces become particles on the same ground"
    )]
    NoSwarm(String),
}

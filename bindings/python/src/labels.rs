//! The true distance and the best action of a position, for both environments.

use pyo3::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tiltwise::design::Table;
use tiltwise::{Move, Options, Outcome, Status};
use tiltwise_core::runtime::Context;
use tiltwise_learn::Levels;

use crate::budget::{Arguments, Budget};
use crate::errors::invalid;
use crate::level::Position;
use crate::observe::View;

/// The tables of levels that are not in play are kept, up to so many and up to half of the memory.
const MOST_IDLE_TABLES: usize = 1 << 14;
/// So many labels that searches have found are kept for each level.
const MOST_SEARCHED: usize = 1 << 16;

/// The distance and the action. Each is -1 if there is none. `None` is unknown.
pub type Label = Option<(i64, i64)>;

/// Where a game is in its level's table. To follow a move there is far quicker than to look a position up.
#[derive(Clone, Copy)]
pub enum Trail {
    Unknown,
    At(usize),
    After(usize, Move),
}

enum Source {
    Table(Box<Table>),
    /// The table did not fit in the budgets, so each position gets a search.
    Searches(FxHashMap<tiltwise::Position, Label>),
}

impl Source {
    fn bytes(&self) -> u64 {
        if let Source::Table(table) = self { table.bytes() } else { 0 }
    }
}

#[pyclass(module = "tiltwise._native")]
pub struct Labels {
    levels: Levels,
    options: Options,
    /// By the index of the level.
    sources: FxHashMap<usize, Source>,
    held: u64,
}

#[pymethods]
impl Labels {
    #[new]
    fn new<'py>(py: Python<'py>, view: &View, budget: Arguments<'py>) -> PyResult<Self> {
        let options = Budget::new(py, budget)?.options.disk(0);
        Ok(Labels { levels: view.levels.clone(), options, sources: FxHashMap::default(), held: 0 })
    }

    /// For a position of the level at `index`, which is the only one in play.
    fn of(&mut self, py: Python, index: usize, position: &Position) -> PyResult<Label> {
        let status = position.level().status(&position.position);
        self.label(py, index, status, &mut Trail::Unknown, || position.position.clone(), &[index])
    }
}

impl Labels {
    pub fn label(
        &mut self,
        py: Python,
        index: usize,
        status: Status,
        trail: &mut Trail,
        position: impl FnOnce() -> tiltwise::Position,
        in_play: &[usize],
    ) -> PyResult<Label> {
        if status != Status::Playing {
            return Ok(Some((if status == Status::Won { 0 } else { -1 }, -1)));
        }
        if !self.sources.contains_key(&index) {
            self.make_table(py, index, in_play)?;
        }
        match self.sources.get_mut(&index).expect("it has been made") {
            Source::Table(table) => {
                let row = match *trail {
                    Trail::At(row) => row,
                    Trail::After(row, direction) => {
                        table.successors()[row][direction.index()] as usize
                    }
                    Trail::Unknown => table
                        .row(&position())
                        .ok_or_else(|| invalid("no game reaches this position"))?,
                };
                *trail = Trail::At(row);
                let action = table.best(row).iter().position(|&is_best| is_best);
                Ok(Some((
                    i64::from(table.distances()[row] as i32),
                    action.map_or(-1, |it| it as i64),
                )))
            }
            Source::Searches(known) => {
                let (position, options) = (position(), &self.options);
                if !known.contains_key(&position) {
                    if known.len() * self.levels.get(index).pieces().len() > MOST_SEARCHED {
                        known.clear();
                    }
                    known.extend(search(
                        Budget::of(py, options.clone()),
                        &self.levels.get(index),
                        &position,
                    )?);
                }
                Ok(known[&position])
            }
        }
    }

    fn make_table(&mut self, py: Python, index: usize, in_play: &[usize]) -> PyResult<()> {
        let (memory, level) = (self.options.memory_budget(), self.levels.get(index));
        if self.held > memory / 2 || self.sources.len() > in_play.len() + MOST_IDLE_TABLES {
            let in_play = FxHashSet::from_iter(in_play);
            self.sources.retain(|index, _| in_play.contains(index));
            self.held = self.sources.values().map(Source::bytes).sum();
        }
        let budget = Budget::of(py, self.options.clone().memory(memory.saturating_sub(self.held)));
        let table = budget
            .try_then_run(move |context: &Context| tiltwise_design::table_in(&level, context))?;
        let source = table
            .map_or_else(|_| Source::Searches(FxHashMap::default()), |it| Source::Table(it.into()));
        self.held += source.bytes();
        self.sources.insert(index, source);
        Ok(())
    }
}

/// The rest of a shortest solution is a shortest one too, so a search labels its whole way.
fn search(
    budget: Budget,
    level: &tiltwise::Level,
    start: &tiltwise::Position,
) -> PyResult<Vec<(tiltwise::Position, Label)>> {
    let rest = level.starting_at(start).expect("the game goes on").with_limit(None);
    let moves = match budget
        .try_then_run(move |context: &Context| tiltwise_search::solve_in(&rest, context))?
    {
        Outcome::Solved(solution) => solution.moves().to_vec(),
        Outcome::Unsolvable => return Ok(vec![(start.clone(), Some((-1, -1)))]),
        Outcome::Unknown(_) => return Ok(vec![(start.clone(), None)]),
    };
    let (mut position, mut labels) = (start.clone(), Vec::new());
    let kept = MOST_SEARCHED / start.pieces.len().max(1) + 1;
    for (left, &direction) in (1..=moves.len()).rev().zip(&moves).take(kept) {
        let after = level.play(&position, direction).0;
        labels.push((
            std::mem::replace(&mut position, after),
            Some((left as i64, direction.index() as i64)),
        ));
    }
    Ok(labels)
}

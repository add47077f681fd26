//! Levels and their positions.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use tiltwise::contest::TidyBoard;
use tiltwise::results::{Call, letters};
use tiltwise::{Move, Status, format};

use crate::budget::{Arguments, Budget};
use crate::errors::{invalid, unreadable};

pub fn moves(text: &str) -> PyResult<Vec<Move>> {
    tiltwise::parse_moves(text).map_err(unreadable)
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Level {
    level: OnceLock<Arc<tiltwise::Level>>,
    /// A contest board and its text. Reading that into `level` takes ten times as long as solving
    /// the board, so it waits until it is needed.
    pub contest: Option<(TidyBoard, Box<str>)>,
    colours: OnceLock<Vec<String>>,
}

impl From<tiltwise::Level> for Level {
    fn from(level: tiltwise::Level) -> Self {
        Level { level: Arc::new(level).into(), contest: None, colours: OnceLock::new() }
    }
}

impl Level {
    pub fn of_contest(text: &str) -> Option<Level> {
        let contest = Some((TidyBoard::read(text)?, text.into()));
        Some(Level { level: OnceLock::new(), contest, colours: OnceLock::new() })
    }

    pub fn level(&self) -> &Arc<tiltwise::Level> {
        self.level.get_or_init(|| {
            let text = &self.contest.as_ref().expect("a level has one form or the other").1;
            Arc::new(text.parse().expect("the reader takes every tidy board"))
        })
    }

    /// Marks each piece in the zeroed cells of a frame, by its colour's place in `colours`, from 1.
    pub fn draw(&self, position: &tiltwise::Position, cells: &mut [u8]) {
        for (row, column, colour) in self.level().pieces_in(position) {
            let before = self.colours().partition_point(|other| other.as_str() < colour);
            cells[row * self.level().width() + column] = before as u8 + 1;
        }
    }
}

#[pymethods]
impl Level {
    fn title(&self) -> Option<&str> {
        if self.contest.is_some() { None } else { self.level().title() }
    }

    fn author(&self) -> Option<&str> {
        self.level().author()
    }

    fn par(&self) -> Option<usize> {
        self.level().par()
    }

    fn limit(&self) -> Option<usize> {
        self.level().limit()
    }

    fn shape(&self) -> (usize, usize) {
        (self.level().height(), self.level().width())
    }

    /// Sorted, so that they do not depend on how the level was written.
    fn colours(&self) -> &Vec<String> {
        self.colours.get_or_init(|| {
            let start = self.level().start();
            let names = self.level().pieces_in(&start).map(|piece| piece.2);
            std::collections::BTreeSet::from_iter(names).into_iter().map(String::from).collect()
        })
    }

    fn warnings(&self) -> Vec<String> {
        if self.contest.is_some() { Vec::new() } else { self.level().warnings() }
    }

    fn tilt(&self) -> String {
        self.level().to_string()
    }

    fn json(&self) -> String {
        format::json_text(self.level()).to_string()
    }

    fn with_limit(&self, limit: Option<usize>) -> Level {
        tiltwise::Level::clone(self.level()).with_limit(limit).into()
    }

    fn swarm(&self, largest: bool) -> Level {
        if largest { format::largest_swarm(self.level()) } else { format::swarm(self.level()) }
            .into()
    }

    fn after(&self, py: Python, text: &str) -> PyResult<Level> {
        let (level, moves) = (self.level().clone(), moves(text)?);
        let work = move |call: &Call| call.after(&level, &moves);
        let rest = Budget::new(py, Arguments::default())?.try_then_run(work, Result::is_ok)?;
        rest.map_err(invalid)?.map(Level::from).map_err(invalid)
    }

    fn start(this: Py<Self>) -> Position {
        Position { position: this.get().level().start(), owner: this }
    }

    /// Moves in any readable form, as U, D, L and R.
    #[staticmethod]
    fn letters(text: &str) -> PyResult<String> {
        Ok(letters(&moves(text)?))
    }
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Position {
    pub owner: Py<Level>,
    pub position: tiltwise::Position,
}

impl Position {
    pub fn level(&self) -> &Arc<tiltwise::Level> {
        self.owner.get().level()
    }
}

#[pymethods]
impl Position {
    fn play(&self, py: Python, direction: usize) -> PyResult<Position> {
        let direction = *Move::ALL.get(direction).ok_or_else(|| invalid("there are four moves"))?;
        let position = self.level().play(&self.position, direction).0;
        Ok(Position { owner: self.owner.clone_ref(py), position })
    }

    fn status(&self) -> &'static str {
        match self.level().status(&self.position) {
            Status::Playing => "playing",
            Status::Won => "won",
            Status::Lost => "lost",
        }
    }

    fn pieces(&self) -> Vec<(usize, usize, &str)> {
        self.level().pieces_in(&self.position).collect()
    }

    fn used_up(&self) -> Vec<(usize, usize)> {
        self.level().used_up_in(&self.position).map(|(row, column, _)| (row, column)).collect()
    }

    fn frame<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        py.import("numpy")?;
        let shape = self.owner.get().shape();
        let mut cells = vec![0; shape.0 * shape.1];
        self.owner.get().draw(&self.position, &mut cells);
        PyArray1::from_vec(py, cells).reshape(shape)
    }

    fn rest(&self) -> PyResult<Level> {
        let lost =
            |loss| invalid(format_args!("the game is lost: {}", self.level().describe_loss(loss)));
        self.level().starting_at(&self.position).map(Level::from).map_err(lost)
    }

    fn text(&self) -> String {
        tiltwise::cli::board_text(self.level(), &self.position)
    }

    fn is_same(&self, other: &Position) -> bool {
        self.position == other.position
    }

    fn digest(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.position)
    }
}

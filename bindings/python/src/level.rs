//! Levels and their positions.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use tiltwise::{Move, Status, format};

use crate::errors::{invalid, unreadable};

pub fn moves(text: &str) -> PyResult<Vec<Move>> {
    tiltwise::parse_moves(text).map_err(unreadable)
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Level {
    pub level: Arc<tiltwise::Level>,
    colours: OnceLock<Vec<String>>,
}

impl From<tiltwise::Level> for Level {
    fn from(level: tiltwise::Level) -> Self {
        Level { level: Arc::new(level), colours: OnceLock::new() }
    }
}

impl Level {
    /// Marks each piece in the zeroed cells of a frame, by its colour's place in `colours`, from 1.
    pub fn draw(&self, position: &tiltwise::Position, cells: &mut [u8]) {
        for (row, column, colour) in self.level.pieces_in(position) {
            let before = self.colours().partition_point(|other| other.as_str() < colour);
            cells[row * self.level.width() + column] = before as u8 + 1;
        }
    }
}

#[pymethods]
impl Level {
    fn title(&self) -> Option<&str> {
        self.level.title()
    }

    fn author(&self) -> Option<&str> {
        self.level.author()
    }

    fn par(&self) -> Option<usize> {
        self.level.par()
    }

    fn limit(&self) -> Option<usize> {
        self.level.limit()
    }

    fn shape(&self) -> (usize, usize) {
        (self.level.height(), self.level.width())
    }

    /// Sorted, so that they do not depend on how the level was written.
    fn colours(&self) -> &Vec<String> {
        self.colours.get_or_init(|| {
            let start = self.level.start();
            let names = self.level.pieces_in(&start).map(|piece| piece.2);
            std::collections::BTreeSet::from_iter(names).into_iter().map(String::from).collect()
        })
    }

    fn warnings(&self) -> Vec<String> {
        self.level.warnings()
    }

    fn tilt(&self) -> String {
        self.level.to_string()
    }

    fn json(&self) -> String {
        format::json_text(&self.level).to_string()
    }

    fn with_limit(&self, limit: Option<usize>) -> Level {
        tiltwise::Level::clone(&self.level).with_limit(limit).into()
    }

    fn swarm(&self, largest: bool) -> Level {
        if largest { format::largest_swarm(&self.level) } else { format::swarm(&self.level) }.into()
    }

    fn after(&self, py: Python, text: &str) -> PyResult<Level> {
        let moves = moves(text)?;
        py.detach(|| self.level.after(&moves)).map(Level::from).map_err(invalid)
    }

    fn start(this: Py<Self>) -> Position {
        Position { position: this.get().level.start(), owner: this }
    }

    /// Moves in any readable form, as U, D, L and R.
    #[staticmethod]
    fn letters(text: &str) -> PyResult<String> {
        Ok(moves(text)?.iter().map(ToString::to_string).collect())
    }
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Position {
    pub owner: Py<Level>,
    pub position: tiltwise::Position,
}

impl Position {
    pub fn level(&self) -> &Arc<tiltwise::Level> {
        &self.owner.get().level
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

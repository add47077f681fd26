//! Levels and their positions.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use tiltwise::{Colour, Move, Status, format};
use tiltwise_contest::TidyBoard;
use tiltwise_core::format::MAX_MOVES;
use tiltwise_core::level::letters;
use tiltwise_core::runtime::Context;
use tiltwise_core::text::{Paint, rows};

use crate::budget::{Arguments, Budget};
use crate::errors::{invalid, unreadable};
use crate::memory::{FOR_COPIES, FOR_OBJECTS, Text, require};
use crate::position::{self, State};

pub fn moves(Text(text): Text) -> PyResult<Vec<Move>> {
    // A number repeats a move, up to the limit of a list.
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    require(8 * (text.len() + numbers.fold(0, usize::saturating_add).min(MAX_MOVES)))?;
    tiltwise::parse_moves(&text).map_err(unreadable)
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Level {
    level: OnceLock<Arc<tiltwise::Level>>,
    /// A contest board and its text. Reading that into `level` takes ten times as long as solving
    /// the board, so it waits until it is needed.
    pub contest: Option<(TidyBoard, Box<str>)>,
    colours: OnceLock<Vec<Colour>>,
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

    /// The level, if there is memory for so many times its size.
    pub fn with_room(&self, sizes: usize) -> PyResult<&Arc<tiltwise::Level>> {
        require(sizes * self.level().bytes()).map(|()| self.level())
    }

    fn frame_colours(&self) -> &[Colour] {
        self.colours.get_or_init(|| tiltwise_learn::frame_colours(self.level()))
    }

    /// Marks each piece in the zeroed cells of a frame, by its colour's place in `colours`, from 1.
    pub fn draw(&self, position: &tiltwise::Position, cells: &mut [u8]) {
        for piece in &position.pieces {
            let before = self.frame_colours().iter().take_while(|&&it| it != piece.colour).count();
            cells[piece.cell.index()] = before as u8 + 1;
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

    fn colours(&self) -> PyResult<Vec<&str>> {
        let level = self.with_room(FOR_COPIES)?;
        Ok(self.frame_colours().iter().map(|&colour| level.colour_name(colour)).collect())
    }

    fn has_pieces(&self) -> bool {
        !self.level().pieces().is_empty()
    }

    fn prompt(&self) -> PyResult<String> {
        Ok(tiltwise_learn::prompt(self.with_room(FOR_COPIES)?))
    }

    fn kinds(&self) -> Vec<(&str, Vec<&str>)> {
        let level = self.level();
        let names = |kind| level.rules().colours_of(kind).map(|it| level.colour_name(it)).collect();
        level.rules().kinds_in_use().map(|kind| (kind.key(), names(kind))).collect()
    }

    fn warnings(&self) -> Vec<String> {
        if self.contest.is_some() { Vec::new() } else { self.level().warnings() }
    }

    fn tilt(&self) -> PyResult<String> {
        Ok(self.with_room(FOR_COPIES)?.to_string())
    }

    fn json(&self) -> PyResult<String> {
        Ok(format::json_text(self.with_room(FOR_OBJECTS)?).to_string())
    }

    fn with_limit(&self, limit: Option<usize>) -> PyResult<Level> {
        Ok(tiltwise::Level::clone(self.with_room(FOR_COPIES)?).with_limit(limit).into())
    }

    /// Unless `takes_ground`, a level that is no swarm is refused.
    fn swarm(&self, largest: bool, takes_ground: bool) -> PyResult<Level> {
        let level = self.with_room(FOR_COPIES)?;
        // An empty maze grows by a particle on every cell, and its largest part is a copy.
        require(32 * level.width() * level.height())?;
        if !takes_ground {
            tiltwise_gather::check_is_swarm(level).map_err(invalid)?;
        }
        Ok(if largest { format::largest_swarm(level) } else { format::swarm(level) }.into())
    }

    fn after(&self, py: Python, text: Text) -> PyResult<Level> {
        let (level, moves) = (self.with_room(FOR_COPIES)?.clone(), moves(text)?);
        let work = move |context: &Context| level.after_while(&moves, || context.check());
        let rest = Budget::new(py, Arguments::default())?.try_then_run(work)?;
        rest.map_err(invalid)?.map(Level::from).map_err(invalid)
    }

    fn start(this: Py<Self>) -> PyResult<Position> {
        Ok(Position { position: this.get().with_room(FOR_COPIES)?.start(), owner: this })
    }

    fn position(this: Py<Self>, state: State) -> PyResult<Position> {
        Ok(Position {
            position: position::of_state(this.get().with_room(FOR_COPIES)?, state)?,
            owner: this,
        })
    }

    /// Moves in any readable form, as U, D, L and R.
    #[staticmethod]
    fn letters(text: Text) -> PyResult<String> {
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

    pub fn with_room(&self, sizes: usize) -> PyResult<&Arc<tiltwise::Level>> {
        self.owner.get().with_room(sizes)
    }
}

#[pymethods]
impl Position {
    fn play(&self, py: Python, direction: usize) -> PyResult<Position> {
        let direction = *Move::ALL.get(direction).ok_or_else(|| invalid("there are four moves"))?;
        let position = self.with_room(FOR_COPIES)?.play(&self.position, direction).0;
        Ok(Position { owner: self.owner.clone_ref(py), position })
    }

    fn status(&self) -> &'static str {
        match self.level().status(&self.position) {
            Status::Playing => "playing",
            Status::Won => "won",
            Status::Lost => "lost",
        }
    }

    fn pieces(&self) -> PyResult<Vec<(usize, usize, &str)>> {
        Ok(self.with_room(FOR_OBJECTS)?.pieces_in(&self.position).collect())
    }

    fn used_up(&self) -> PyResult<Vec<(usize, usize)>> {
        let used_up = self.with_room(2 * FOR_OBJECTS)?.used_up_in(&self.position);
        Ok(used_up.map(|(row, column, _)| (row, column)).collect())
    }

    fn frame<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        py.import("numpy")?;
        self.with_room(FOR_COPIES)?;
        let shape = self.owner.get().shape();
        let mut cells = vec![0; shape.0 * shape.1];
        self.owner.get().draw(&self.position, &mut cells);
        PyArray1::from_vec(py, cells).reshape(shape)
    }

    fn rest(&self) -> PyResult<Level> {
        let lost =
            |loss| invalid(format_args!("the game is lost: {}", self.level().describe_loss(loss)));
        self.with_room(FOR_COPIES)?.starting_at(&self.position).map(Level::from).map_err(lost)
    }

    fn text(&self) -> PyResult<String> {
        Ok(rows(self.with_room(FOR_OBJECTS)?, &self.position, Paint::default()).join("\n"))
    }

    fn state(&self) -> PyResult<State> {
        Ok(position::state(self.with_room(2 * FOR_OBJECTS)?, &self.position))
    }

    /// The other must be of the same object, since equal levels may number their colours differently.
    fn is_same(&self, other: &Position) -> bool {
        self.position == other.position
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.level().pieces_in(&self.position).for_each(|piece| piece.hash(&mut hasher));
        self.position.spent.hash(&mut hasher);
        hasher.finish()
    }
}

//! Marble Game, from the ICPC World Finals of 2007: whole numbers only, many levels to a file.
//!
//! Only the counts in a level tell where it ends, so it is read straight from the stream.

use std::io::Read;

use super::add_wall;
use crate::format::bytes::LineReader;
use crate::format::error::UNRECOGNISED;
use crate::format::lines::{Kind, Line, words};
use crate::format::options::prototype;
use crate::format::{ReadError, ReadOptions};
use crate::level::{Condition, Draft, Piece, Rules, Symbol, Tile};

/// A level with its first line, or a fault after which the next level can still be found.
type Parsed = Result<(usize, Draft), ReadError>;

/// Whether a first line is `N M W`. A matrix starts with 0 or 1, and no game fits on so few cells.
pub(crate) fn starts(line: &Line) -> bool {
    let mut numbers = words(line.text());
    numbers.next().is_some_and(|side| !side.starts_with('0') && side != "1") && numbers.count() >= 2
}

/// A word of the input, which ought to be a number.
#[derive(Clone, Copy)]
struct Number {
    parsed: Option<u32>,
    line: usize,
    column: usize,
}

impl Number {
    fn error(self, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.line, self.column, cause)
    }

    fn value(self) -> Result<usize, ReadError> {
        let cause = || format!("expected a whole number, up to the number limit of {}", u32::MAX);
        self.parsed.map(|value| value as usize).ok_or_else(|| self.error(cause()))
    }

    fn coordinate(self, draft: &Draft) -> Result<usize, ReadError> {
        let (value, last) = (self.value()?, draft.width - 1);
        let cause = || format!("{value} is off the board: rows and columns run from 0 to {last}");
        if value <= last { Ok(value) } else { Err(self.error(cause())) }
    }
}

pub(crate) struct Reader {
    /// The numbers of the current line that are not yet used, last first.
    pending: Vec<Number>,
    options: ReadOptions,
    /// About the heading above the first level.
    warning: Option<String>,
    /// The format was only recognised, and no level has been read in it yet.
    is_presumed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Marble(usize),
    Hole(usize),
    Wall,
}

impl Reader {
    pub(crate) fn new(warning: Option<String>, options: ReadOptions) -> Self {
        Reader { pending: Vec::new(), options, warning, is_presumed: options.format.is_none() }
    }

    /// `None` after `0 0 0`, or at the end of the input. An outer error leaves no way to tell where
    /// the next level starts.
    pub(crate) fn next(
        &mut self,
        source: &mut LineReader<impl Read>,
    ) -> Result<Option<Parsed>, ReadError> {
        let next = self.level(source);
        if !std::mem::take(&mut self.is_presumed) {
            return next;
        }
        let doubt = |error: ReadError| {
            let note = format!("the input starts as the ICPC's do; if it is none, {UNRECOGNISED}");
            if error.is_over_budget() { error } else { error.noting(&note) }
        };
        Ok(next.map_err(doubt)?.map(|parsed| parsed.map_err(doubt)))
    }

    fn level(&mut self, source: &mut LineReader<impl Read>) -> Result<Option<Parsed>, ReadError> {
        source.begin_level();
        let options = self.options;
        let Some(first) = self.number(source)? else { return Ok(None) };
        let mut take = || {
            let cause = "the level that starts here ends before all its numbers are given";
            self.number(source)?.ok_or_else(|| first.error(cause))
        };
        let (side, marbles, walls) = (first.value()?, take()?.value()?, take()?.value()?);
        if (side, marbles, walls) == (0, 0, 0) {
            let extra = self.pending.pop();
            return extra.map_or(Ok(None), |n| Err(n.error("nothing may follow `0 0 0`")));
        }
        let board = options.board(&prototype(Rules::default()), side, side);
        // After a fault the numbers are only counted, to find the next level.
        let mut draft = match board.map_err(|error| error.on_line(first.line)) {
            Ok(_) if marbles == 0 => Err(first.error("the level has no marble")),
            draft => draft,
        };
        let add = |part| {
            let place = [take()?, take()?];
            let other = if part == Part::Wall { [take()?, take()?] } else { place };
            let added = draft.as_mut().map_or(Ok(()), |draft| match part {
                Part::Marble(number) => add_marble_or_hole(draft, number, false, place),
                Part::Hole(number) => add_marble_or_hole(draft, number, true, place),
                Part::Wall => add_inner_wall(draft, place, other),
            });
            if let Err(fault) = added {
                draft = Err(fault);
            }
            Ok(())
        };
        let parts = (1..=marbles).map(Part::Marble).chain((1..=marbles).map(Part::Hole));
        let read = parts.chain((0..walls).map(|_| Part::Wall)).try_for_each(add);
        if let Err(cut_short) = read {
            return Err(draft.err().unwrap_or(cut_short));
        }
        Ok(Some(draft.map(|mut draft| {
            draw_outline(&mut draft);
            draft.doubts.0.extend(self.warning.take());
            (first.line, draft)
        })))
    }

    fn number(&mut self, source: &mut LineReader<impl Read>) -> Result<Option<Number>, ReadError> {
        while self.pending.is_empty() {
            if !source.advance().map_err(|stop| source.error(&stop))? {
                return Ok(None);
            }
            let typed = source.line();
            let line = Line::new(source.number, typed);
            if !matches!(line.kind(), Kind::Blank | Kind::Fence) {
                line.undecodable().map_or(Ok(()), Err)?;
                let room =
                    self.options.check_memory(words(line.text()).count() * size_of::<Number>());
                room.map_err(|error| error.on_line(line.number))?;
                for word in words(line.text()) {
                    let (parsed, column) = (word.parse().ok(), line.normal_column(word));
                    self.pending.push(Number { parsed, line: line.number, column });
                }
                self.pending.reverse();
            }
        }
        Ok(self.pending.pop())
    }
}

fn add_marble_or_hole(
    draft: &mut Draft,
    number: usize,
    is_hole: bool,
    [row, column]: [Number; 2],
) -> Result<(), ReadError> {
    let cell = draft.cell(row.coordinate(draft)?, column.coordinate(draft)?);
    let colour = draft.colour(&format!("marble{number}")).map_err(|error| row.error(error))?;
    let what = if is_hole { "hole" } else { "marble" };
    if let Some(other) = draft.pieces.iter().position(|piece| piece.cell == cell) {
        let cause = format!("{what} {number} is on the cell where marble {} starts", other + 1);
        return Err(row.error(cause));
    }
    if draft.tiles[cell.index()] != Tile::Floor {
        return Err(row.error(format!("hole {number} is on the cell of another hole")));
    }
    let (symbol, characters) = if is_hole {
        draft.tiles[cell.index()] = Tile::Pit(Some(colour));
        (Symbol::tile(Tile::Pit(Some(colour))), "abcdefghi")
    } else {
        draft.pieces.push(Piece { cell, colour });
        draft.rules.goal.push(Condition::Clear(colour));
        (Symbol::piece(colour), "123456789")
    };
    draft.legend.extend(characters.chars().nth(number - 1).map(|character| (character, symbol)));
    Ok(())
}

fn add_inner_wall(
    draft: &mut Draft,
    one: [Number; 2],
    other: [Number; 2],
) -> Result<(), ReadError> {
    let (row, column) = (one[0].coordinate(draft)?, one[1].coordinate(draft)?);
    let (other_row, other_column) = (other[0].coordinate(draft)?, other[1].coordinate(draft)?);
    if row.abs_diff(other_row) + column.abs_diff(other_column) != 1 {
        return Err(one[0].error("a wall must lie between two neighbouring cells"));
    }
    add_wall(draft, row + other_row + 1, column + other_column + 1);
    Ok(())
}

/// A grid that is written with thin walls shows its outline too.
fn draw_outline(draft: &mut Draft) {
    if draft.has_thin_walls() {
        let far = 2 * draft.width;
        for odd in (1..far).step_by(2) {
            for (y, x) in [(0, odd), (far, odd), (odd, 0), (odd, far)] {
                add_wall(draft, y, x);
            }
        }
    }
}

//! Mazes that hold only free cells and walls: matrices of 0 and 1, pictures and maps.
//!
//! 1 and white are free, as in the gym-gathering mazes, unless the options invert that.

pub(crate) mod brackets;
mod brightness;
pub(crate) mod matrix;
pub(crate) mod movingai;
pub(crate) mod npy;
pub(crate) mod picture;
mod shades;

use crate::format::error::quoted;
use crate::format::lines::{Line, number};
use crate::format::options::prototype;
use crate::format::{Format, ReadError, ReadOptions};
use crate::level::{Cell, Draft, Preset, Tile};

const EMPTY_CELL: &str = "an empty cell: write 0 or 1";

/// Enough of a file's start for [`binary_format`].
pub(crate) const SIGNATURE_BYTES: usize = 16;

/// The format of a file that is not text, by its first bytes.
pub(crate) fn binary_format(start: &[u8]) -> Option<Format> {
    if start.starts_with(npy::SIGNATURE) {
        return Some(Format::Npy);
    }
    picture::starts(&start[..start.len().min(SIGNATURE_BYTES)]).then_some(Format::Picture)
}

/// A board of this size, to be given its cells by [`tile`].
fn blank(width: usize, height: usize, options: ReadOptions) -> Result<Draft, ReadError> {
    options.board(&prototype(options.rules.unwrap_or(Preset::Gather).rules()), width, height)
}

fn tile(is_one: bool, options: ReadOptions) -> Tile {
    if is_one == options.invert { Tile::Wall } else { Tile::Floor }
}

/// The value of `field`, a slice of `row`.
fn bit(row: &Line, field: &str) -> Result<bool, ReadError> {
    let cause = match number(field) {
        Some(value @ (0.0 | 1.0)) => return Ok(value == 1.0),
        _ if field.is_empty() => EMPTY_CELL.to_owned(),
        _ if field == "..." => {
            "NumPy left rows or columns out here: save the whole array with `numpy.save`".to_owned()
        }
        _ => format!(
            "a matrix holds only 0 and 1, not {}; save it without a heading, a header row or an \
             index column",
            quoted(field)
        ),
    };
    Err(row.error_at(field, cause))
}

/// Looks for signs that free cells and walls were meant the other way round.
pub(crate) fn check_polarity(
    draft: &mut Draft,
    format: Format,
    options: ReadOptions,
) -> Result<(), ReadError> {
    if !draft.tiles.contains(&Tile::Floor) {
        return Err(ReadError::at_start(
            "the maze has no free cell: 1 and white are free, or with `--invert` 0 and black",
        ));
    }
    if !options.invert && format != Format::Movingai {
        let mut walls = (0..draft.tiles.len()).filter(|&i| draft.tiles[i] == Tile::Wall).peekable();
        if walls.peek().is_some() && walls.all(|index| !draft.is_outer(Cell::new(index))) {
            let doubt = "the whole rim is free; if 1 and white are walls, add `--invert`";
            draft.doubts.0.push(doubt.to_owned());
        }
    }
    Ok(())
}

//! Mazes that hold only free cells and walls: matrices of 0 and 1, pictures and maps.
//!
//! 1 and white are free, as in the gym-gathering mazes, unless the options invert that.

pub(super) mod brackets;
pub(super) mod matrix;
pub(super) mod movingai;
pub(super) mod npy;
pub(super) mod picture;
mod shades;
pub(super) mod swarm;

use super::grid::on_rim;
use super::{Format, Purpose, ReadError, ReadOptions, model};
use crate::level::{Cell, Draft, Preset, Tile};

/// Enough of a file's start for [`binary_format`].
pub(super) const SIGNATURE_BYTES: usize = 16;

/// The format of a file that is not text, by its first bytes.
pub(super) fn binary_format(start: &[u8]) -> Option<Format> {
    if start.starts_with(npy::SIGNATURE) {
        return Some(Format::Npy);
    }
    picture::starts(&start[..start.len().min(SIGNATURE_BYTES)]).then_some(Format::Picture)
}

/// A board of this size, to be given its cells by [`tile`].
fn blank(width: usize, height: usize, options: ReadOptions) -> Result<Draft, ReadError> {
    options.board(&model(options.rules.unwrap_or(Preset::Gather).rules()), width, height)
}

fn tile(is_one: bool, options: ReadOptions) -> Tile {
    if is_one == options.invert { Tile::Wall } else { Tile::Floor }
}

/// Looks for signs that free cells and walls were meant the other way round.
pub(super) fn check_shades(
    draft: &mut Draft,
    format: Format,
    options: ReadOptions,
) -> Result<(), ReadError> {
    if !draft.tiles.contains(&Tile::Floor) {
        return Err(ReadError::at_start(
            "the maze has no free cell: 1 and white are free, or with `--invert` 0 and black",
        ));
    }
    if options.purpose == Purpose::Swarm && !options.invert && format != Format::Movingai {
        let mut walls = (0..draft.tiles.len()).filter(|&i| draft.tiles[i] == Tile::Wall).peekable();
        if walls.peek().is_some() && walls.all(|index| !on_rim(draft, Cell::new(index))) {
            let doubt = "the whole rim is free; if 1 and white are walls, add `--invert`";
            draft.doubts.0.push(doubt.to_owned());
        }
    }
    Ok(())
}

//! The pixels of a bare board, for the frames of an environment.

use super::board::Board;
use super::canvas::{Canvas, Drawing, placed};
use super::error::RenderError;
use super::ground::{CELL, MARGIN};
use super::raster;
use super::style::{FileType, Style};
use tiltwise_core::level::{Level, Position};
use tiltwise_core::runtime::Options;

/// A cell has a whole number of pixels, up to this, so that the longer side has about `ROOM`.
const LARGEST_CELL: f32 = 48.0;
const ROOM: f32 = 512.0;

/// A position at the top left of a screen for so many rows and columns, which alone decide its size.
/// Returns the height, the width, and the red, green and blue of each pixel, row by row.
pub fn screen(
    level: &Level,
    position: &Position,
    (rows, columns): (usize, usize),
) -> Result<(usize, usize, Vec<u8>), RenderError> {
    let canvas = &Canvas::for_file(Style::new(FileType::Png), &Options::new())?;
    let board = Board::new(level, canvas)?;
    let cell = (ROOM / rows.max(columns) as f32).round().clamp(1.0, LARGEST_CELL);
    let (scale, margin) = (cell / CELL, MARGIN * cell / CELL);
    // Video encoders want even sides.
    let side = |cells: usize| ((cells as f32 * cell / 2.0).ceil() + margin.ceil()) * 2.0;
    let (size, slack) = ((side(columns), side(rows)), margin.ceil() - margin);
    let markup = placed((slack, slack), scale, board.ground() + &board.position(position));
    let pixmap = raster::pixels(canvas, &Drawing { size, title: String::new(), markup }, 2)?;
    let pixels =
        pixmap.data().as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
    Ok((size.1 as usize, size.0 as usize, Vec::from_iter(pixels).into_flattened()))
}

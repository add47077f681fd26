//! Pictures of positions and games.

use image::{ImageFormat, ImageReader};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use tiltwise::render::{Picture, RenderError, Style};

use crate::budget::{Arguments, Budget};
use crate::errors::{invalid, spent};
use crate::level::{self, Position};
use crate::memory::{FOR_COPIES, Text, require};

fn failure(error: RenderError) -> PyErr {
    match error {
        RenderError::Stopped(stop) => spent(stop, stop.to_string(), 0),
        other => invalid(other),
    }
}

/// The position, or with `moves` its level's game from the start, and the warnings. `look` holds the
/// arguments `format`, `theme`, `scale` and `speed`.
#[pyfunction]
pub fn render(
    py: Python,
    position: &Position,
    moves: Option<Text>,
    steps: bool,
    look: (String, String, f32, f32),
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let (file_type, theme) = (look.0.parse().map_err(failure)?, look.1.parse().map_err(failure)?);
    let style = Style::new(file_type).theme(theme).scale(look.2).speed(look.3);
    let (level, position) = (position.with_room(FOR_COPIES)?.clone(), position.position.clone());
    let moves = moves.map(level::moves).transpose()?;
    let drawn = Budget::new(py, Arguments::default())?.run(move |context, _| {
        let picture = match &moves {
            None => Picture::position(&level, &position),
            Some(moves) if steps => Picture::steps(&level, moves),
            Some(moves) => Picture::animation(&level, moves),
        };
        Ok((picture.render(style, context.options())?, picture.warnings(file_type)))
    })?;
    drawn.map_err(failure)
}

/// A position as pixels in red, green and blue, at a size that depends only on `shape`.
#[pyfunction]
pub fn screen<'py>(
    py: Python<'py>,
    position: &Position,
    shape: (usize, usize),
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let level = position.with_room(FOR_COPIES)?;
    let drawn = py.detach(|| tiltwise_render::screen(level, &position.position, shape));
    let (height, width, pixels) = drawn.map_err(failure)?;
    PyArray1::from_vec(py, pixels).reshape((height, width, 3))
}

/// The rows of a PNG, in red, green and blue.
#[pyfunction]
pub fn pixels<'py>(py: Python<'py>, png: &[u8]) -> PyResult<Bound<'py, PyArray3<u8>>> {
    py.import("numpy")?;
    let reader = ImageReader::with_format(std::io::Cursor::new(png), ImageFormat::Png);
    let (width, height) = reader.into_dimensions().map_err(invalid)?;
    // Four bytes a pixel are decoded, and three are kept.
    require(8 * width as usize * height as usize)?;
    let image = image::load_from_memory_with_format(png, ImageFormat::Png).map_err(invalid)?;
    let shape = (image.height() as usize, image.width() as usize, 3);
    PyArray1::from_vec(py, image.into_rgb8().into_raw()).reshape(shape)
}

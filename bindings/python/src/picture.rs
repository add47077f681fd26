//! Pictures of positions and games.

use image::ImageFormat;
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use tiltwise::render::{Picture, RenderError, Style};

use crate::budget::{Arguments, Budget};
use crate::errors::{BudgetError, invalid};
use crate::level::{self, Position};

fn failure(error: RenderError) -> PyErr {
    match error {
        RenderError::Stopped(stop) => BudgetError::new_err((stop.to_string(), 0)),
        other => invalid(other),
    }
}

/// The position, or with `moves` its level's game from the start. `look` holds the arguments
/// `format`, `theme`, `scale` and `speed`.
#[pyfunction]
pub fn render(
    py: Python,
    position: &Position,
    moves: Option<&str>,
    steps: bool,
    look: (String, String, f32, f32),
) -> PyResult<Vec<u8>> {
    let (file_type, theme) = (look.0.parse().map_err(failure)?, look.1.parse().map_err(failure)?);
    let style = Style::new(file_type).theme(theme).scale(look.2).speed(look.3);
    let (level, position) = (position.level().clone(), position.position.clone());
    let moves = moves.map(level::moves).transpose()?;
    let drawn = Budget::new(py, Arguments::default())?.run(move |call, _| {
        let picture = match &moves {
            None => Picture::position(&level, &position),
            Some(moves) if steps => Picture::steps(&level, moves),
            Some(moves) => Picture::animation(&level, moves),
        };
        picture.render(style, call.options())
    })?;
    drawn.map_err(failure)
}

/// The rows of a PNG, in red, green and blue.
#[pyfunction]
pub fn pixels<'py>(py: Python<'py>, png: &[u8]) -> PyResult<Bound<'py, PyArray3<u8>>> {
    py.import("numpy")?;
    let image = image::load_from_memory_with_format(png, ImageFormat::Png).map_err(invalid)?;
    let shape = (image.height() as usize, image.width() as usize, 3);
    PyArray1::from_vec(py, image.into_rgb8().into_raw()).reshape(shape)
}

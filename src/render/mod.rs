//! Pictures of levels and of moves. Everything is drawn as SVG; PNG and GIF are made from that.
//!
//! There are no rules here: [`replay`] asks the level how each piece travelled.

mod board;
mod canvas;
mod card;
mod film;
mod gif;
mod lettering;
mod outline;
mod raster;
pub(crate) mod replay;
mod sheet;
mod smil;
mod sprites;
mod strip;
#[cfg(test)]
mod tests;
mod theme;
pub(crate) mod words;

pub(crate) use board::{Board, CELL, MARGIN, MOST_CELLS};
pub(crate) use canvas::Canvas;
pub(crate) use lettering::can_draw;
pub(crate) use sheet::Exercise;
pub(crate) use sprites::icon;
pub(crate) use theme::{GEM, Ink, Rgb, Shade, Theme};

use crate::level::{Level, Move};
use crate::runtime::{Options, Stop};
use canvas::Drawing;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RenderError {
    #[error("the picture passes the limit of {most} {what}")]
    Limit { most: usize, what: &'static str },
    #[error("there is no page {wanted}: the sheet has {pages}")]
    NoSuchPage { wanted: usize, pages: usize },
    #[error("cannot encode the picture: {0}")]
    Encoding(String),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

fn within(count: usize, most: usize, what: &'static str) -> Result<(), RenderError> {
    if count > most { Err(RenderError::Limit { most, what }) } else { Ok(()) }
}

fn encoding(error: impl ToString) -> RenderError {
    RenderError::Encoding(error.to_string())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FileType {
    Svg,
    Png,
    Gif,
}

/// What a picture shows.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    /// The start of a level.
    Start(&'a Level),
    /// Moves as an animation. A PNG cannot move, so it shows them as [`Subject::Steps`].
    Animation(&'a Level, &'a [Move]),
    /// The board after each move, side by side.
    Steps(&'a Level, &'a [Move]),
    /// Pages of levels and then of their answers, or the one page with this number.
    Sheet(&'a [Exercise], Option<usize>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(crate) file_type: FileType,
    pub(crate) theme: &'static Theme,
    pub(crate) scale: f32,
    /// How many times faster than usual an animation runs.
    pub(crate) speed: f32,
}

/// The bytes of a picture file.
pub(crate) fn render(
    subject: Subject,
    style: Style,
    options: &Options,
) -> Result<Vec<u8>, RenderError> {
    let (canvas, deadline) =
        (&Canvas::for_file(style, options.memory_budget()), &options.deadline());
    let drawing = match (subject, style.file_type) {
        (Subject::Start(level), _) | (Subject::Animation(level, []), _) => {
            card::Card::new(Board::new(level, canvas)?, &[]).still()
        }
        (Subject::Animation(level, moves), FileType::Gif) => {
            let film = film::Film::new(Board::new(level, canvas)?, moves, deadline)?;
            return gif::animation(&film, style, deadline);
        }
        (Subject::Animation(level, moves), FileType::Svg) => {
            let film = film::Film::new(Board::new(level, canvas)?, moves, deadline)?;
            smil::animation(&film, style.speed)
        }
        (Subject::Animation(level, moves) | Subject::Steps(level, moves), _) => {
            strip::draw(&Board::new(level, canvas)?, moves)?
        }
        (Subject::Sheet(exercises, page), _) => sheet::draw(exercises, page, canvas)?,
    };
    encode(canvas, &drawing, style)
}

fn encode(canvas: &Canvas, drawing: &Drawing, style: Style) -> Result<Vec<u8>, RenderError> {
    let pixels = || raster::pixels(canvas, drawing, style.scale, raster::STILL_COPIES);
    match style.file_type {
        FileType::Svg => Ok(canvas.document(drawing, style.scale).into_bytes()),
        FileType::Png => raster::png(&pixels()?),
        FileType::Gif => gif::still(&pixels()?),
    }
}

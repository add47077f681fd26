//! One reader for each format. Each fills a [`Draft`], and says how a level of its format starts.

pub(super) mod contest;
mod grid;
mod headerless;
pub(super) mod icpc;
pub(super) mod json;
pub(super) mod lmsolve;
pub(super) mod maze;
mod recognise;
mod square;
pub(super) mod tilt;
mod uva;

pub(super) use headerless::Board;

use super::error::{quoted, unknown_word};
use super::lines::{Line, Text, is_normal, is_padding};
use super::{Format, ReadError, ReadOptions};
use crate::level::{Colour, Draft, Move, Name};

const MAX_LEGEND: usize = 4096;

/// Reads a text in the format that the options name, or else in the one that its content shows.
pub(super) fn read_text(text: &Text, options: ReadOptions) -> Result<(Format, Draft), ReadError> {
    let format = options.format.or_else(|| recognise::text(text));
    let draft = text.read_with(|| match format {
        Some(Format::Tilt) => tilt::read(text, options),
        Some(Format::Json) => Err(text.error_at_end(json::NO_OBJECT)),
        Some(Format::Lmsolve) => lmsolve::read(text, options),
        Some(Format::Matrix) => maze::matrix::read(text, options),
        Some(Format::Movingai) => maze::movingai::read(text, options),
        _ => {
            let board = Board::find(text, options)?;
            match format.map_or_else(|| recognise::board(&board), Ok)? {
                Format::Rit => square::read_rit(&board),
                Format::Atcoder => square::read_atcoder(&board),
                Format::Uva => uva::read(&board),
                _ => contest::read(&board),
            }
        }
    });
    Ok((format.unwrap_or(Format::Contest), draft?))
}

/// The index of `word` among the choices, in any letter case.
fn position(word: &str, choices: &[&str]) -> Option<usize> {
    choices.iter().position(|choice| choice.eq_ignore_ascii_case(word))
}

/// As [`position`], for a slice of `line` that must be one of the choices.
fn choice(line: &Line, what: &str, word: &str, choices: &[&str]) -> Result<usize, ReadError> {
    position(word, choices).ok_or_else(|| line.error_at(word, unknown_word(what, word, choices)))
}

/// The colour of this name, which is added to the draft if it is new.
fn colour(draft: &mut Draft, name: &str) -> Result<Colour, String> {
    draft.colour(one_word(name, "a colour's name")?).map_err(|error| error.to_string())
}

/// The name of a portal, door, button or key, which is added to the draft if it is new.
fn name(draft: &mut Draft, text: &str) -> Result<Name, String> {
    draft.name(one_word(text, "a tile's name")?).map_err(|error| error.to_string())
}

fn one_word<'a>(text: &'a str, what: &str) -> Result<&'a str, String> {
    match is_normal(text) && !text.contains(|c| is_padding(c) || c == '+') {
        true => Ok(text),
        false => Err(format!("{} is not {what}", quoted(text))),
    }
}

/// Adds the wall at a place of a grid of double size, whose cells are at odd places. One of `y` and
/// `x` is odd, and the other even.
fn add_wall(draft: &mut Draft, y: usize, x: usize) {
    let (row, column) = ((y / 2).min(draft.height - 1), (x / 2).min(draft.width - 1));
    let side = match (y.is_multiple_of(2), y / 2 > row || x / 2 > column) {
        (true, false) => Move::Up,
        (true, true) => Move::Down,
        (false, false) => Move::Left,
        (false, true) => Move::Right,
    };
    draft.set_thin_wall(draft.cell(row, column), side, true);
}

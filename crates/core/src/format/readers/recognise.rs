//! Tells a text's format by its content.

use super::headerless::Board;
use super::maze::{matrix, movingai};
use super::tilt::thin;
use super::uva;
use crate::format::error::{UNRECOGNISED, quoted};
use crate::format::lines::{Text, characters, is_padding};
use crate::format::{Format, ReadError};

/// A format of boards without a header, as its characters show it.
struct Candidate {
    format: Format,
    is_square: bool,
    /// Its cells, with the characters that people type in their place.
    cells: &'static str,
    /// A board that has all of these is of this format, whatever else it has.
    signs: &'static str,
}

/// One number heads both RIT's and AtCoder's boards. Their characters tell them apart, since spaces
/// between cells may have been added or lost.
const CANDIDATES: [Candidate; 4] = [
    Candidate { format: Format::Atcoder, is_square: true, cells: ".#P", signs: "PP" },
    Candidate { format: Format::Rit, is_square: true, cells: ".*OGB0o", signs: "GO" },
    Candidate { format: Format::Contest, is_square: false, cells: ".#ORB0orb", signs: "RBO" },
    Candidate { format: Format::Contest, is_square: false, cells: ".#oO0", signs: "oo" },
];

/// `None` for a board that has no header, whose format [`board`] decides.
pub(super) fn text(text: &Text) -> Option<Format> {
    if text.findings.is_lmsolve {
        return Some(Format::Lmsolve);
    }
    if text.findings.has_settings {
        return Some(Format::Tilt);
    }
    match text.content().next() {
        Some(top) if thin::starts(&top) => Some(Format::Tilt),
        Some(top) if movingai::starts(&top) => Some(Format::Movingai),
        _ => matrix::is_recognised(text).then_some(Format::Matrix),
    }
}

/// A board is taken to be of a format only if it has that format's pieces, or no character
/// foreign to it.
pub(super) fn board(board: &Board) -> Result<Format, ReadError> {
    if uva::is_recognised(board) {
        return Ok(Format::Uva);
    }
    let is_square = board.size.as_ref().is_some_and(|size| size.is_square);
    let has_rules = board.options.rules.is_some();
    if has_rules && !(is_square && ['P', 'G', '*'].into_iter().any(|sign| board.has(sign))) {
        return Ok(Format::Contest);
    }
    let candidates = || CANDIDATES.iter().filter(|candidate| is_square || !candidate.is_square);
    let has_signs = |candidate: &&Candidate| {
        let has =
            |sign| board.places(sign).nth(candidate.signs.matches(sign).count() - 1).is_some();
        candidate.signs.chars().all(has)
    };
    let foreign_to = |candidate: &Candidate| {
        let cells = candidate.cells;
        let is_foreign = move |cell: &&str| !cell.starts_with(is_padding) && !cells.contains(cell);
        board.rows.iter().flat_map(move |row| {
            characters(row.text()).filter(is_foreign).map(move |cell| (row, cell))
        })
    };
    let fits = |candidate: &&Candidate| foreign_to(candidate).next().is_none();
    if let Some(found) = candidates().find(has_signs).or_else(|| candidates().find(fits)) {
        return Ok(found.format);
    }
    if has_rules {
        return Ok(Format::Contest);
    }
    let nearest = candidates().min_by_key(|candidate| foreign_to(candidate).count());
    let (row, cell) = nearest.and_then(|nearest| foreign_to(nearest).next()).expect("none fits");
    let cause =
        format!("{UNRECOGNISED}: no board without rules has {} among these cells", quoted(cell));
    Err(row.error_at(cell, cause).noting(
        "if that is no typing mistake, give `--rules PRESET` or a `goal:` line, and a line such as \
         `A = wall` for each character of your own",
    ))
}

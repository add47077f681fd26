//! A position in terms that do not depend on how its level numbers its colours, for pickles.

use pyo3::PyResult;
use tiltwise_core::level::{Level, Loss, Piece, Position};

use crate::errors::invalid;

/// The pieces, the cells that are used up, and the word and the colour of a loss.
pub type State = (Vec<(usize, usize, String)>, Vec<(usize, usize)>, Option<(String, String)>);

#[deny(clippy::wildcard_enum_match_arm)]
pub fn state(level: &Level, position: &Position) -> State {
    let loss = level.loss(position).map(|loss| match loss {
        Loss::Crash => ("crash", ""),
        Loss::WrongHole(colour) => ("wrong-hole", level.colour_name(colour)),
        Loss::KeptPieceLeft(colour) => ("kept-piece-left", level.colour_name(colour)),
        Loss::FewerThan(_) => ("too-few", ""),
        _ => unreachable!(),
    });
    (
        level
            .pieces_in(position)
            .map(|(row, column, colour)| (row, column, colour.into()))
            .collect(),
        level.used_up_in(position).map(|(row, column, _)| (row, column)).collect(),
        loss.map(|(word, colour)| (word.into(), colour.into())),
    )
}

pub fn of_state(level: &Level, (pieces, used_up, loss): State) -> PyResult<Position> {
    let cell = |row, column| level.draft().cell_at(row, column);
    let piece = |(row, column, name): &(_, _, String)| {
        Some(Piece { cell: cell(*row, *column)?, colour: level.colour(name)? })
    };
    let read = || {
        let spent =
            used_up.iter().map(|&(row, column)| cell(row, column)).collect::<Option<_>>()?;
        let position = Position::new(pieces.iter().map(piece).collect::<Option<_>>()?, spent);
        let Some((word, colour)) = &loss else { return Some(position) };
        Some(position.lost_by(match word.as_str() {
            "crash" => Loss::Crash,
            "wrong-hole" => Loss::WrongHole(level.colour(colour)?),
            "kept-piece-left" => Loss::KeptPieceLeft(level.colour(colour)?),
            _ => Loss::FewerThan(level.rules().fewest_pieces()),
        }))
    };
    read()
        .filter(|it| level.can_hold(it))
        .ok_or_else(|| invalid("the position does not fit its level"))
}

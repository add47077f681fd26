//! Boards in words, for screen readers.

use crate::format::Named;
use crate::level::{Cell, Colour, Level, Move, Position, counted};
use crate::render;

/// What is on a cell, such as "red piece on blue target, thin wall up".
pub(super) fn cell(level: &Level, position: &Position, cell: Cell) -> String {
    let tile = level.tile_in(position, cell);
    let named = |colour: Option<Colour>, rest| {
        colour.map(|colour| format!("{:.20} {rest}", level.colour_name(colour))).unwrap_or_default()
    };
    let sides = Move::ALL.into_iter().filter(|&side| level.draft().has_thin_wall(cell, side));
    let walls =
        sides.map(|side| format!(", thin wall {}", render::direction_name(side).to_lowercase()));
    named(position.colour_at(cell), "piece on ")
        + &named(tile.colour(), "")
        + tile.word()
        + &String::from_iter(walls)
}

/// Where the pieces stand, or for many, their number.
pub(super) fn pieces(level: &Level, position: &Position) -> String {
    if !(1..=8).contains(&position.pieces.len()) {
        return counted(position.pieces.len(), "piece");
    }
    let place =
        |(row, column, name)| format!("{name:.20} at row {}, column {}", row + 1, column + 1);
    level.pieces_in(position).map(place).collect::<Vec<_>>().join("; ")
}

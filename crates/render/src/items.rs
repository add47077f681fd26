//! What comes and goes on a cell in the course of a game. An *item* is drawn over its cell's ground:
//! a pit's opening, a pickup, a key, the leaf of a shut door, the bars of a shut gate.

use tiltwise_core::level::{Cell, Level, Position, Tile};

pub(crate) fn has_item(tile: Tile) -> bool {
    changes_in_passing(tile) || matches!(tile, Tile::Door(_))
}

/// Whether the item comes or goes as a piece passes. A door changes only between two moves.
pub(crate) fn changes_in_passing(tile: Tile) -> bool {
    tile.can_be_spent() || tile == Tile::ShutGate
}

/// Tells of a cell whether it has an item in sight.
pub fn shown<'a>(level: &'a Level, position: &'a Position) -> impl Fn(Cell) -> bool + 'a {
    let is_open = level.open_doors(position);
    move |cell| match level.tile_in(position, cell) {
        Tile::Door(_) => !is_open(cell),
        Tile::Gate => false,
        // The bars come down when the piece has gone through.
        Tile::ShutGate => position.colour_at(cell).is_none(),
        tile => tile.can_be_spent(),
    }
}

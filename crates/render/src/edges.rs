//! The outline of a board: the sides of cells at which the rule for the edge applies.

use tiltwise_core::level::{Cell, Edge, Level, Move, Tile};

/// What a piece finds at one side of a cell on the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brink {
    Wall,
    Drop,
    /// A way to the far end of the row or column.
    Wrap,
    /// The edge wraps, but the far end is walled.
    DeadEnd,
}

/// Whether the board ends at this side of one of its cells.
pub(crate) fn is_on_outline(level: &Level, cell: Cell, side: Move) -> bool {
    let is_outside = |cell| level.tile(cell) == Tile::Outside;
    !is_outside(cell) && level.draft().neighbour(cell, side).is_none_or(is_outside)
}

/// `None` inside the board, and where a wall of the cell's own keeps pieces from the edge.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn brink(level: &Level, cell: Cell, side: Move) -> Option<Brink> {
    if level.tile(cell) == Tile::Wall || !is_on_outline(level, cell, side) {
        return None;
    }
    match level.rules().edge {
        Edge::Wall => Some(Brink::Wall),
        Edge::Fall | Edge::Wrap if level.draft().has_thin_wall(cell, side) => None,
        Edge::Fall => Some(Brink::Drop),
        Edge::Wrap => {
            let is_walled =
                level.far_end(cell, side).is_none_or(|far| level.tile(far) == Tile::Wall);
            Some(if is_walled { Brink::DeadEnd } else { Brink::Wrap })
        }
        _ => unreachable!(),
    }
}

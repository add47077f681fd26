//! The eight rotations and mirror images of a board.

use super::{Detail, Feature, Level, Move, Piece};

/// Flips of the rows and of the columns, then perhaps a swap of rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    flips_rows: bool,
    flips_columns: bool,
    transposes: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(|bits| Symmetry {
            flips_rows: bits & 1 != 0,
            flips_columns: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// The height and width of the image of a board.
    pub fn size(self, (height, width): (usize, usize)) -> (usize, usize) {
        if self.transposes { (width, height) } else { (height, width) }
    }

    /// Where a row and column of a board of this height and width go.
    pub fn place(
        self,
        (row, column): (usize, usize),
        (height, width): (usize, usize),
    ) -> (usize, usize) {
        let row = if self.flips_rows { height - 1 - row } else { row };
        let column = if self.flips_columns { width - 1 - column } else { column };
        self.size((row, column))
    }

    pub fn direction(self, direction: Move) -> Move {
        let flips = if direction.is_vertical() { self.flips_rows } else { self.flips_columns };
        Move::ALL[direction.index() ^ usize::from(flips) ^ usize::from(self.transposes) << 1]
    }
}

#[doc(hidden)]
impl Level {
    /// Those that give the same puzzle, the identity first. A quarter turn does not if pieces are
    /// mirrored, as they would then go against the other two moves.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> + Clone + use<> {
        let may_transpose = !self.features.has(Feature::Mirror);
        Symmetry::all().filter(move |symmetry| may_transpose || !symmetry.transposes)
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Level {
        let size = (self.height(), self.width());
        let (height, width) = symmetry.size(size);
        let mut image = self.draft.blank(width, height).expect("the size limits are symmetric");
        let moved = |cell| {
            let (row, column) = symmetry.place(self.row_column(cell), size);
            super::Cell::new(row * width + column)
        };
        for (cell, mut tile) in self.tiles() {
            if let Detail::Direction(direction) = tile.detail() {
                *direction = symmetry.direction(*direction);
            }
            image.tiles[moved(cell).index()] = tile;
            for side in Move::ALL.into_iter().filter(|&side| self.draft.has_thin_wall(cell, side)) {
                image.set_thin_wall(moved(cell), symmetry.direction(side), true);
            }
        }
        let pieces = self.pieces().iter();
        image.pieces = pieces.map(|piece| Piece { cell: moved(piece.cell), ..*piece }).collect();
        image.finish().expect("the image of a legal level is legal")
    }
}

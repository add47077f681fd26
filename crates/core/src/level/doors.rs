//! Which doors are open. That is settled before a move, and stays so throughout it.

use super::{Cell, Feature, Level, Position, Tile};

impl Level {
    /// Whether a cell has a door that the next move finds open: a piece stands on it or on a button
    /// of its name, or a key of its name is taken.
    ///
    /// ```
    /// use tiltwise::{Level, Move};
    ///
    /// let level: Level = "goal: cover\nD = door\nk = key\nRk.Dr".parse()?;
    /// let (position, _) = level.play(&level.start(), Move::Right);
    /// assert!(!level.is_door_open(&level.start(), 0, 3) && level.is_door_open(&position, 0, 3));
    /// # Ok::<(), tiltwise::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// May panic if `position` belongs to another level.
    pub fn is_door_open(&self, position: &Position, row: usize, column: usize) -> bool {
        self.draft.cell_at(row, column).is_some_and(self.open_doors(position))
    }

    /// [`Level::is_door_open`] for any number of cells.
    #[doc(hidden)]
    pub fn open_doors<'a>(&'a self, position: &'a Position) -> impl Fn(Cell) -> bool + 'a {
        let mut opened = [0u64; 4];
        if self.features.has(Feature::Door) {
            let cells = position.pieces.iter().map(|piece| &piece.cell).chain(&position.spent);
            for &cell in cells {
                if let Tile::Button(name) | Tile::Key(name) = self.tile(cell) {
                    opened[name.index() / 64] |= 1 << (name.index() % 64);
                }
            }
        }
        move |cell| {
            let Tile::Door(name) = self.tile(cell) else { return false };
            opened[name.index() / 64] >> (name.index() % 64) & 1 == 1
                || position.colour_at(cell).is_some()
        }
    }
}

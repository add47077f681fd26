//! What a puzzle is, and the plain cell-by-cell move that defines the game.

mod ahead;
mod builder;
mod doors;
mod draft;
mod features;
mod kind;
mod legs;
mod mixtures;
mod moves;
mod play;
mod position;
mod rules;
mod symmetry;
mod ticks;
mod tile;
mod touch;
mod travel;
mod turn;
mod verify;
mod warnings;

pub use ahead::{Ahead, Via, Waypoint};
pub use builder::{LevelBuilder, is_unprintable};
pub use draft::{
    Doubts, Draft, LevelError, MAX_CELLS, MAX_COLOURS, MAX_CONDITIONS, MAX_SIDE, check_size,
};
pub use features::{Feature, Features};
pub use kind::PieceKind;
pub use moves::{Move, letters};
pub use position::{Loss, Position, Status};
pub use rules::{Collision, Condition, Edge, Motion, Preset, Rules};
pub use symmetry::Symmetry;
pub use tile::{Cell, Colour, Detail, Name, Piece, STANDARD_SYMBOLS, Symbol, Tile};
pub use travel::{Fate, Travel};
pub use turn::{PiecePath, Turn};
pub use verify::{AfterError, Verdict, counted};

/// A grid, the pieces on it, its rules and its goal. A `Level` has passed every check.
///
/// Read one from text with [`str::parse`], or make one with [`Level::builder`]. Write it as `.tilt`
/// with [`ToString::to_string`]. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    draft: Draft,
    features: Features,
    targets: usize,
    pickups: usize,
    /// By name: two cells, or none. It is empty if the level has no portal.
    portals: Vec<Vec<Cell>>,
}

impl Level {
    /// The title, if the level has one.
    pub fn title(&self) -> Option<&str> {
        self.draft.title.as_deref()
    }

    /// The author, if the level names one.
    pub fn author(&self) -> Option<&str> {
        self.draft.author.as_deref()
    }

    /// The author's claim of the shortest length. It never changes an answer.
    pub fn par(&self) -> Option<usize> {
        self.draft.par
    }

    /// The most moves that a solution may take.
    pub fn limit(&self) -> Option<usize> {
        self.draft.rules.limit
    }

    /// The same level with another limit, or with none.
    #[must_use]
    pub fn with_limit(mut self, limit: Option<usize>) -> Self {
        self.draft.rules.limit = limit;
        self
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.draft.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.draft.height
    }

    /// How pieces move, and what wins.
    pub fn rules(&self) -> &Rules {
        &self.draft.rules
    }

    /// The ground of a cell at the start, or `None` off the board.
    pub fn tile_at(&self, row: usize, column: usize) -> Option<Tile> {
        self.draft.cell_at(row, column).map(|cell| self.tile(cell))
    }

    /// The ground of a cell in a position, in which what is filled or taken is floor, and a gate
    /// that a piece has entered is shut.
    pub fn current_tile(&self, position: &Position, row: usize, column: usize) -> Option<Tile> {
        self.draft.cell_at(row, column).map(|cell| self.tile_in(position, cell))
    }

    /// The colour of the piece on a cell, if one stands there.
    pub fn piece_at(&self, position: &Position, row: usize, column: usize) -> Option<Colour> {
        position.colour_at(self.draft.cell_at(row, column)?)
    }

    /// The pits, pickups, keys and gates that a position has used up, each as its row, its column
    /// and what it was.
    pub fn used_up_in<'a>(
        &'a self,
        position: &'a Position,
    ) -> impl Iterator<Item = (usize, usize, Tile)> + 'a {
        position.spent.iter().map(|&cell| {
            let (row, column) = self.row_column(cell);
            (row, column, self.tile(cell))
        })
    }

    /// Whether a thin wall runs along one side of a cell.
    pub fn has_thin_wall(&self, row: usize, column: usize, side: Move) -> bool {
        self.draft.cell_at(row, column).is_some_and(|cell| self.draft.has_thin_wall(cell, side))
    }

    /// The colour of this name, in any letter case, if the level knows it.
    pub fn colour(&self, name: &str) -> Option<Colour> {
        let name = name.to_lowercase();
        self.draft.colours.iter().position(|known| *known == name).map(Colour::new)
    }

    /// The name with this text, in any letter case, if the level knows it.
    pub fn name(&self, text: &str) -> Option<Name> {
        self.draft.known_name(text)
    }

    /// The text of a name, in lower case. That of [`Name::NONE`] is empty.
    ///
    /// # Panics
    ///
    /// May panic if the name belongs to another level.
    pub fn name_text(&self, name: Name) -> &str {
        name.index().checked_sub(1).map_or("", |index| &self.draft.names[index])
    }

    /// The name of a colour, in lower case.
    ///
    /// # Panics
    ///
    /// May panic if the colour belongs to another level.
    pub fn colour_name(&self, colour: Colour) -> &str {
        &self.draft.colours[colour.index()]
    }
}

#[doc(hidden)]
impl Level {
    /// The same level under another title, which must be one line.
    pub fn with_title(mut self, title: String) -> Self {
        self.draft.title = Some(title);
        self
    }

    pub fn with_par(mut self, par: usize) -> Self {
        self.draft.par = Some(par);
        self
    }

    /// Every part of the level. Clone it to make an edited level.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// The rules that the level uses.
    #[inline]
    pub fn features(&self) -> Features {
        self.features
    }

    /// About the memory that the level takes.
    pub fn bytes(&self) -> usize {
        size_of::<Level>() + self.draft.bytes()
    }

    /// The pieces at the start, in the order of their cells.
    pub fn pieces(&self) -> &[Piece] {
        &self.draft.pieces
    }

    pub fn tile(&self, cell: Cell) -> Tile {
        self.draft.tiles[cell.index()]
    }

    /// Every cell with its tile, row by row.
    pub fn tiles(&self) -> impl DoubleEndedIterator<Item = (Cell, Tile)> + '_ {
        (self.draft.tiles.iter().enumerate()).map(|(index, &tile)| (Cell::new(index), tile))
    }

    /// The cells whose tile is `wanted`, in order.
    pub fn cells_where(&self, wanted: impl Fn(Tile) -> bool) -> Vec<Cell> {
        self.tiles().filter(|&(_, tile)| wanted(tile)).map(|(cell, _)| cell).collect()
    }

    /// The colours that have a piece, in order.
    pub fn piece_colours(&self) -> Vec<Colour> {
        let colours = (0..self.draft.colours.len()).map(Colour::new);
        colours.filter(|&colour| self.pieces().iter().any(|piece| piece.colour == colour)).collect()
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        self.draft.cell(row, column)
    }

    pub fn row_column(&self, cell: Cell) -> (usize, usize) {
        self.draft.row_column(cell)
    }
}

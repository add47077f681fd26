//! A level under construction, and the checks that turn it into a [`Level`].

use super::{
    Cell, Colour, Edge, Feature, Features, Level, Motion, Move, Name, Piece, PieceKind, Rules,
    STANDARD_SYMBOLS, Symbol, Tile,
};

pub const MAX_SIDE: usize = 16_384;
pub const MAX_CELLS: usize = 4096 * 4096;
/// The five standard colours count, used or not.
pub const MAX_COLOURS: usize = 255;
/// Besides [`Name::NONE`].
const MAX_NAMES: usize = 255;
pub const MAX_CONDITIONS: usize = 1024;

/// Why a level cannot be built. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum LevelError {
    #[error("the grid has no cells")]
    Empty,
    #[error(
        "the board passes the board size limit of {MAX_SIDE} cells a side and {MAX_CELLS} in all"
    )]
    TooLarge,
    #[error("the level passes the colour limit of {MAX_COLOURS}")]
    TooManyColours,
    #[error("the level has no goal: add a line such as `goal: cover` or `rules: marble-escape`")]
    NoGoal,
    #[error("two pieces start at row {row}, column {column} (from 0)")]
    SharedCell { row: usize, column: usize },
    #[error(
        "the piece at row {row}, column {column} (from 0) must start on floor, a stop, a target, a one-way tile, a door or a button"
    )]
    BadGround { row: usize, column: usize },
    #[error("row {row}, column {column} (from 0) is off the board")]
    OffTheBoard { row: usize, column: usize },
    #[error("{0:?} is not a colour's name, which is one printable word with none of + , ; \"")]
    BadColourName(String),
    #[error("a tile, piece or rule has a colour of another level")]
    ForeignColour,
    #[error("the goal passes the condition limit of {MAX_CONDITIONS}")]
    TooManyConditions,
    #[error("the level passes the name limit of {MAX_NAMES}")]
    TooManyNames,
    #[error("{0:?} is not a tile's name, which is one printable word with none of + , ; \"")]
    BadName(String),
    #[error("a tile has a name of another level")]
    ForeignName,
    #[error(
        "the portal at row {row}, column {column} (from 0) {}: a portal's name stands on exactly two cells",
        if *.cells == 1 { "has no partner" } else { "is the third of its name" }
    )]
    #[non_exhaustive]
    UnpairedPortal { row: usize, column: usize, cells: usize },
    #[error("`{}` does not go with {other}: {reason}", kind.key())]
    #[non_exhaustive]
    Mixture { kind: PieceKind, other: String, reason: &'static str },
}

/// Refuses a size before anything is allocated for it.
pub fn check_size(width: usize, height: usize) -> Result<(), LevelError> {
    if width == 0 || height == 0 {
        Err(LevelError::Empty)
    } else if width > MAX_SIDE || height > MAX_SIDE || width * height > MAX_CELLS {
        Err(LevelError::TooLarge)
    } else {
        Ok(())
    }
}

/// Warnings about how a level was read. They are no part of the level, so comparing ignores them.
#[derive(Clone, Debug, Default, Eq)]
pub struct Doubts(pub Vec<String>);

impl PartialEq for Doubts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub title: Option<String>,
    pub author: Option<String>,
    pub par: Option<usize>,
    pub rules: Rules,
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub tiles: Vec<Tile>,
    pub pieces: Vec<Piece>,
    /// Lower-case names, indexed by [`Colour`].
    pub colours: Vec<std::borrow::Cow<'static, str>>,
    /// Lower-case texts of the names after [`Name::NONE`].
    pub names: Vec<String>,
    /// The author's own characters. They outrank the standard ones.
    pub legend: Vec<(char, Symbol)>,
    pub doubts: Doubts,
    /// Lets portals lack partners, for an editor. Such a level may be drawn, but never played.
    pub(crate) is_sketch: bool,
    /// For each cell, bit [`Move::index`] marks a thin wall on that side. Empty if there is none.
    thin_walls: Vec<u8>,
}

impl Draft {
    /// An empty floor.
    pub fn new(width: usize, height: usize, rules: Rules) -> Result<Self, LevelError> {
        check_size(width, height)?;
        Ok(Draft {
            title: None,
            author: None,
            par: None,
            rules,
            width,
            height,
            tiles: vec![Tile::Floor; width * height],
            pieces: Vec::new(),
            colours: Colour::STANDARD_NAMES.map(Into::into).to_vec(),
            names: Vec::new(),
            legend: Vec::new(),
            doubts: Doubts::default(),
            is_sketch: false,
            thin_walls: Vec::new(),
        })
    }

    /// The memory that its cells and pieces take.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.tiles[..]) + size_of_val(&self.pieces[..]) + self.thin_walls.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        Cell::new(row * self.width + column)
    }

    /// `None` for a place that is off the board.
    pub fn cell_at(&self, row: usize, column: usize) -> Option<Cell> {
        (row < self.height && column < self.width).then(|| self.cell(row, column))
    }

    pub fn row_column(&self, cell: Cell) -> (usize, usize) {
        (cell.index() / self.width, cell.index() % self.width)
    }

    /// The next cell of the grid, whatever stands there or between.
    #[inline]
    pub fn neighbour(&self, cell: Cell, direction: Move) -> Option<Cell> {
        let index = cell.index();
        let next = match direction {
            Move::Up => index.checked_sub(self.width),
            Move::Down => Some(index + self.width).filter(|&next| next < self.tiles.len()),
            Move::Left => (!index.is_multiple_of(self.width)).then(|| index - 1),
            Move::Right => Some(index + 1).filter(|next| !next.is_multiple_of(self.width)),
        };
        next.map(Cell::new)
    }

    /// Whether a cell is in the first or last row or column.
    pub fn is_outer(&self, cell: Cell) -> bool {
        Move::ALL.iter().any(|&side| self.neighbour(cell, side).is_none())
    }

    /// False only if no piece can leave the board by its edge or its tiles.
    pub(crate) fn may_have_an_exit(&self) -> bool {
        let Rules { edge, motion, .. } = self.rules;
        // A wrapping edge or portals may make a slide endless.
        let slides = motion == Motion::Slide;
        let is_exit = |tile: &Tile| tile.is_exit() || slides && matches!(tile, Tile::Portal(_));
        edge == Edge::Fall || slides && edge == Edge::Wrap || self.tiles.iter().any(is_exit)
    }

    /// The colour of this name, which is added if it is new.
    pub(crate) fn colour(&mut self, name: &str) -> Result<Colour, LevelError> {
        let name = name.to_lowercase();
        if let Some(index) = self.colours.iter().position(|known| *known == name) {
            return Ok(Colour::new(index));
        }
        if self.colours.len() == MAX_COLOURS {
            return Err(LevelError::TooManyColours);
        }
        self.colours.push(name.into());
        Ok(Colour::new(self.colours.len() - 1))
    }

    /// The name with this text, which is added if it is new. The empty text is [`Name::NONE`].
    pub fn name(&mut self, text: &str) -> Result<Name, LevelError> {
        if let Some(name) = self.known_name(text) {
            return Ok(name);
        }
        if self.names.len() == MAX_NAMES {
            return Err(LevelError::TooManyNames);
        }
        self.names.push(text.to_lowercase());
        Ok(Name::new(self.names.len()))
    }

    pub(super) fn known_name(&self, text: &str) -> Option<Name> {
        let (text, names) = (text.to_lowercase(), self.names.iter().map(String::as_str));
        std::iter::once("").chain(names).position(|known| known == text).map(Name::new)
    }

    /// By name, the cells of its portals. The error is at a lone portal, or at the third of a name.
    pub(crate) fn portals(&self) -> Result<Vec<Vec<Cell>>, LevelError> {
        let mut portals = Vec::new();
        for (index, tile) in self.tiles.iter().enumerate() {
            if let Tile::Portal(name) = tile {
                portals.resize(portals.len().max(name.index() + 1), Vec::new());
                let cells = &mut portals[name.index()];
                cells.extend((cells.len() < 3).then_some(Cell::new(index)));
            }
        }
        let Some(unpaired) = portals.iter().find(|cells| !self.is_sketch && cells.len() % 2 == 1)
        else {
            return Ok(portals);
        };
        let (row, column) = self.row_column(unpaired[unpaired.len() - 1]);
        Err(LevelError::UnpairedPortal { row, column, cells: unpaired.len() })
    }

    /// What a grid character means in this level.
    pub fn symbol(&self, character: char) -> Option<Symbol> {
        let mut known = self.legend.iter().chain(&STANDARD_SYMBOLS);
        known.find(|entry| entry.0 == character).map(|entry| entry.1)
    }

    /// The level's own character for a symbol, or else a standard one.
    pub fn character(&self, symbol: Symbol) -> Option<char> {
        let known = self.legend.iter().chain(&STANDARD_SYMBOLS).filter(|entry| entry.1 == symbol);
        known.map(|entry| entry.0).find(|&character| self.symbol(character) == Some(symbol))
    }

    /// Sets the tile of a cell that has no piece yet, and adds the symbol's piece.
    #[inline]
    pub fn put(&mut self, cell: Cell, symbol: Symbol) {
        self.tiles[cell.index()] = symbol.tile;
        self.pieces.extend(symbol.piece.map(|colour| Piece { cell, colour }));
    }

    pub fn has_thin_walls(&self) -> bool {
        self.thin_walls.iter().any(|&sides| sides != 0)
    }

    pub fn has_thin_wall(&self, cell: Cell, side: Move) -> bool {
        (self.thin_walls.get(cell.index())).is_some_and(|sides| sides >> side.index() & 1 == 1)
    }

    /// Adds or removes a thin wall, for the cells on both sides of it. It may be on the outline.
    pub fn set_thin_wall(&mut self, cell: Cell, side: Move, present: bool) {
        self.thin_walls.resize(self.tiles.len(), 0);
        let behind = self.neighbour(cell, side).map(|next| (next, side.opposite()));
        for (cell, side) in behind.into_iter().chain([(cell, side)]) {
            let sides = &mut self.thin_walls[cell.index()];
            *sides = *sides & !(1 << side.index()) | u8::from(present) << side.index();
        }
    }

    /// The same texts, rules, colours and names around an empty floor of another size.
    pub fn blank(&self, width: usize, height: usize) -> Result<Self, LevelError> {
        Ok(Draft {
            title: self.title.clone(),
            author: self.author.clone(),
            par: self.par,
            colours: self.colours.clone(),
            names: self.names.clone(),
            legend: self.legend.clone(),
            is_sketch: self.is_sketch,
            ..Draft::new(width, height, self.rules.clone())?
        })
    }

    pub fn finish(mut self) -> Result<Level, LevelError> {
        check_size(self.width, self.height)?;
        if self.rules.goal.is_empty() {
            return Err(LevelError::NoGoal);
        }
        self.pieces.sort_unstable();
        if let Some(pair) = self.pieces.windows(2).find(|pair| pair[0].cell == pair[1].cell) {
            let (row, column) = self.row_column(pair[0].cell);
            return Err(LevelError::SharedCell { row, column });
        }
        let misplaced = |piece: &&Piece| !self.tiles[piece.cell.index()].holds_a_piece();
        if let Some(piece) = self.pieces.iter().find(misplaced) {
            let (row, column) = self.row_column(piece.cell);
            return Err(LevelError::BadGround { row, column });
        }
        if !self.has_thin_walls() {
            self.thin_walls = Vec::new();
        }
        self.check_mixture()?;
        let features = self.features();
        let count = |feature| {
            let tiles = if features.has(feature) { &self.tiles[..] } else { &[] };
            tiles.iter().filter(|&&tile| Feature::of_tile(tile) == feature).count()
        };
        let (targets, pickups) = (count(Feature::Target), count(Feature::Pickup));
        let portals = if features.has(Feature::Portal) { self.portals()? } else { Vec::new() };
        Ok(Level { draft: self, features, targets, pickups, portals })
    }

    /// It names every field of a draft and of a piece, so that a new one cannot be overlooked.
    pub(super) fn features(&self) -> Features {
        let Draft {
            rules,
            tiles,
            thin_walls,
            pieces,
            title: _,
            author: _,
            par: _,
            width: _,
            height: _,
            colours: _,
            names: _,
            legend: _,
            doubts: _,
            is_sketch: _,
        } = self;
        let (Some(Piece { cell: _, colour: _ }) | None) = pieces.first();
        Features::of_rules(rules)
            .and((!thin_walls.is_empty()).then_some(Feature::ThinWall))
            .and(tiles.iter().copied().map(Feature::of_tile))
    }
}

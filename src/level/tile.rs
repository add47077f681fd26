//! Cells, colours, and what a cell can hold.

/// A place on the grid: `row * width + column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell(u32);

impl Cell {
    pub(crate) const fn new(index: usize) -> Self {
        Cell(index as u32)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A colour of one level. The five standard colours are the same in every level, and
/// [`Level::colour_name`](crate::Level::colour_name) names any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(u8);

impl Colour {
    /// `R` in a grid.
    pub const RED: Colour = Colour(0);
    /// `G` in a grid.
    pub const GREEN: Colour = Colour(1);
    /// `B` in a grid.
    pub const BLUE: Colour = Colour(2);
    /// `Y` in a grid.
    pub const YELLOW: Colour = Colour(3);
    /// `o` in a grid.
    pub const PLAIN: Colour = Colour(4);
    pub(crate) const STANDARD_NAMES: [&str; 5] = ["red", "green", "blue", "yellow", "plain"];

    pub(crate) const fn new(index: usize) -> Self {
        Colour(index as u8)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether a hole, pit or target for `wanted` takes this colour. `None` takes any.
    pub(crate) fn fits(self, wanted: Option<Colour>) -> bool {
        wanted.is_none_or(|wanted| wanted == self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Piece {
    pub(crate) cell: Cell,
    pub(crate) colour: Colour,
}

/// The ground of a cell. A hole, pit or target takes one colour, or with `None` any colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// Pieces pass over it and rest on it.
    Floor,
    /// No piece enters it.
    Wall,
    /// A piece that enters it leaves the board. One of another colour loses the game.
    Hole(Option<Colour>),
    /// A hole that one piece fills. It is floor from then on.
    Pit(Option<Colour>),
    /// A piece that enters it halts there.
    Stop,
    /// A piece takes it in passing. It is floor from then on.
    Pickup,
    /// Floor on which [`Condition::Cover`](crate::Condition::Cover) wants a piece.
    Target(Option<Colour>),
}

impl Tile {
    /// Whether a piece may start here.
    pub fn holds_a_piece(self) -> bool {
        match self {
            Tile::Floor | Tile::Stop | Tile::Target(_) => true,
            Tile::Wall | Tile::Hole(_) | Tile::Pit(_) | Tile::Pickup => false,
        }
    }

    /// Whether the tile turns into floor when it is used.
    pub(crate) fn can_be_spent(self) -> bool {
        match self {
            Tile::Pit(_) | Tile::Pickup => true,
            Tile::Floor | Tile::Wall | Tile::Hole(_) | Tile::Stop | Tile::Target(_) => false,
        }
    }

    /// The only colour that the tile takes, if it is for one colour.
    pub fn colour(self) -> Option<Colour> {
        match self {
            Tile::Hole(colour) | Tile::Pit(colour) | Tile::Target(colour) => colour,
            Tile::Floor | Tile::Wall | Tile::Stop | Tile::Pickup => None,
        }
    }
}

/// What a grid character stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol {
    pub(crate) tile: Tile,
    pub(crate) piece: Option<Colour>,
}

impl Symbol {
    pub(crate) const fn tile(tile: Tile) -> Self {
        Symbol { tile, piece: None }
    }

    pub(crate) const fn piece(colour: Colour) -> Self {
        Symbol { tile: Tile::Floor, piece: Some(colour) }
    }
}

/// The grid characters that need no legend.
pub(crate) const STANDARD_SYMBOLS: [(char, Symbol); 16] = [
    ('.', Symbol::tile(Tile::Floor)),
    ('#', Symbol::tile(Tile::Wall)),
    ('O', Symbol::tile(Tile::Hole(None))),
    ('U', Symbol::tile(Tile::Pit(None))),
    ('_', Symbol::tile(Tile::Stop)),
    ('$', Symbol::tile(Tile::Pickup)),
    ('R', Symbol::piece(Colour::RED)),
    ('G', Symbol::piece(Colour::GREEN)),
    ('B', Symbol::piece(Colour::BLUE)),
    ('Y', Symbol::piece(Colour::YELLOW)),
    ('o', Symbol::piece(Colour::PLAIN)),
    ('r', Symbol::tile(Tile::Target(Some(Colour::RED)))),
    ('g', Symbol::tile(Tile::Target(Some(Colour::GREEN)))),
    ('b', Symbol::tile(Tile::Target(Some(Colour::BLUE)))),
    ('y', Symbol::tile(Tile::Target(Some(Colour::YELLOW)))),
    ('x', Symbol::tile(Tile::Target(None))),
];

//! Cells, colours, names, and what a cell can hold.

use super::Move;

/// A place on the grid: `row * width + column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

impl Cell {
    pub const fn new(index: usize) -> Self {
        Cell(index as u32)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A colour of one level. The five standard colours are the same in every level, and
/// [`Level::colour_name`](crate::level::Level::colour_name) names any other.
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
    #[doc(hidden)]
    pub const STANDARD_NAMES: [&str; 5] = ["red", "green", "blue", "yellow", "plain"];

    #[doc(hidden)]
    pub const fn new(index: usize) -> Self {
        Colour(index as u8)
    }

    #[doc(hidden)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether a hole, pit or target for `wanted` takes this colour. `None` takes any.
    #[doc(hidden)]
    pub fn fits(self, wanted: Option<Colour>) -> bool {
        wanted.is_none_or(|wanted| wanted == self)
    }
}

/// What ties a portal to its partner, or a door to its buttons and keys, within one level. It has
/// nothing to do with colours. [`Level::name_text`](crate::level::Level::name_text) spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u8);

impl Name {
    /// Tiles with no name belong together too. It is the same in every level.
    pub const NONE: Name = Name(0);

    #[doc(hidden)]
    pub const fn new(index: usize) -> Self {
        Name(index as u8)
    }

    #[doc(hidden)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub cell: Cell,
    pub colour: Colour,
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
    /// Floor on which [`Condition::Cover`](crate::level::Condition::Cover) wants a piece.
    Target(Option<Colour>),
    /// No part of the board. The level's [`Edge`](crate::level::Edge) applies, as at the rim of the grid.
    Outside,
    /// A piece goes on, in the same direction, from the one other portal of this name.
    Portal(Name),
    /// Floor to a piece that arrives moving this way, and a wall to any other.
    OneWay(Move),
    /// It points this way. It is a hole to a piece that moves against its point, and a wall to any
    /// other.
    Spike(Move),
    /// Floor for one piece, which turns it into a [`Tile::ShutGate`] by entering.
    Gate,
    /// A wall, but for the piece that may still stand on it.
    ShutGate,
    /// Floor while it is [open](crate::level::Level::is_door_open), and a wall otherwise.
    Door(Name),
    /// Floor. A piece that stands on it holds the doors of its name open.
    Button(Name),
    /// A piece takes it in passing, which opens the doors of its name for good.
    Key(Name),
}

impl Tile {
    /// Whether a piece may start here.
    pub fn holds_a_piece(self) -> bool {
        use Tile::*;
        match self {
            Floor | Stop | Target(_) | OneWay(_) | ShutGate | Door(_) | Button(_) => true,
            Wall | Hole(_) | Pit(_) | Pickup | Outside | Portal(_) | Spike(_) | Gate | Key(_) => {
                false
            }
        }
    }

    /// The only colour that the tile takes, if it is for one colour.
    pub fn colour(mut self) -> Option<Colour> {
        if let Detail::Colour(colour) = self.detail() { *colour } else { None }
    }

    /// The name of a portal, door, button or key.
    pub fn name(mut self) -> Option<Name> {
        if let Detail::Name(name) = self.detail() { Some(*name) } else { None }
    }

    /// The way that a one-way tile or a spike points.
    pub fn direction(mut self) -> Option<Move> {
        if let Detail::Direction(direction) = self.detail() { Some(*direction) } else { None }
    }
}

#[doc(hidden)]
impl Tile {
    /// Whether a piece can ever be here, if only to leave the board.
    pub fn is_ground(self) -> bool {
        !matches!(self, Tile::Wall | Tile::Outside | Tile::Portal(_))
    }

    /// Whether every piece that enters it leaves the board.
    pub fn is_bottomless(self) -> bool {
        matches!(self, Tile::Hole(_) | Tile::Spike(_))
    }

    /// Whether the first piece to enter it leaves the board.
    pub(crate) fn is_exit(self) -> bool {
        self.is_bottomless() || matches!(self, Tile::Pit(_))
    }

    /// Whether a piece can be here while none has left the board.
    pub fn is_safe(self) -> bool {
        self.is_ground() && !self.is_exit()
    }

    /// Whether it is floor in some positions and a wall in others.
    pub fn can_be_shut(self) -> bool {
        matches!(self, Tile::Gate | Tile::Door(_))
    }

    /// Whether a piece that has left it may be unable to come back by the opposite move.
    pub fn has_no_way_back(self) -> bool {
        matches!(self, Tile::OneWay(_) | Tile::Gate | Tile::ShutGate)
    }

    /// Whether a piece that moves this way may enter it. A door may, as far as the tile can tell.
    pub(crate) fn admits(self, direction: Move) -> bool {
        use Tile::*;
        match self {
            Floor | Hole(_) | Pit(_) | Stop | Pickup | Target(_) => true,
            Gate | Door(_) | Button(_) | Key(_) => true,
            OneWay(way) => way == direction,
            Spike(point) => point == direction.opposite(),
            Wall | Outside | Portal(_) | ShutGate => false,
        }
    }

    /// False for the tiles that are walls to a box, but not to other pieces.
    pub fn admits_a_box(self) -> bool {
        !matches!(self, Tile::Spike(_) | Tile::Pickup | Tile::Key(_))
    }

    /// What the first piece to enter it turns it into.
    pub(crate) fn when_spent(self) -> Option<Tile> {
        use Tile::*;
        match self {
            Pit(_) | Pickup | Key(_) => Some(Floor),
            Gate => Some(ShutGate),
            Floor | Wall | Hole(_) | Stop | Target(_) | Outside | Portal(_) => None,
            OneWay(_) | Spike(_) | ShutGate | Door(_) | Button(_) => None,
        }
    }

    pub fn can_be_spent(self) -> bool {
        self.when_spent().is_some()
    }

    pub fn detail(&mut self) -> Detail<'_> {
        use Tile::*;
        match self {
            Hole(colour) | Pit(colour) | Target(colour) => Detail::Colour(colour),
            Portal(name) | Door(name) | Button(name) | Key(name) => Detail::Name(name),
            OneWay(direction) | Spike(direction) => Detail::Direction(direction),
            Floor | Wall | Stop | Pickup | Outside | Gate | ShutGate => Detail::None,
        }
    }
}

/// What a tile has besides its kind, for a reader to fill in.
pub enum Detail<'a> {
    None,
    Colour(&'a mut Option<Colour>),
    Name(&'a mut Name),
    Direction(&'a mut Move),
}

/// What a grid character stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub tile: Tile,
    pub piece: Option<Colour>,
}

impl Symbol {
    pub const fn tile(tile: Tile) -> Self {
        Symbol { tile, piece: None }
    }

    pub const fn piece(colour: Colour) -> Self {
        Symbol { tile: Tile::Floor, piece: Some(colour) }
    }
}

/// The grid characters that need no legend.
pub const STANDARD_SYMBOLS: [(char, Symbol); 16] = [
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

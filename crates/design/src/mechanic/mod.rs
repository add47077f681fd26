//! Tiles and kinds of piece, as things that a solution may use.

mod trace;

use std::fmt;
use std::ops::{BitAnd, BitOr};
use std::str::FromStr;

use tiltwise_core::format::{Named, printable};
use tiltwise_core::level::{Level, PieceKind, Tile};

pub(crate) use trace::Tracer;

/// A tile other than floor, or a kind of piece. It parses from its word in a legend or a header,
/// such as `door` or `boxes`, and displays as that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mechanic(usize);

/// A word that names no [`Mechanic`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is no tile or kind of piece: those are {}", printable(.0), Mechanics::ALL)]
pub struct UnknownMechanic(String);

/// The tiles come first, without floor.
const TILES: &[Tile] = Tile::VARIANTS.split_at(1).1;

impl Mechanic {
    /// Its word in a legend or a header.
    pub fn word(self) -> &'static str {
        TILES.get(self.0).map_or_else(|| PieceKind::ALL[self.0 - TILES.len()].key(), |it| it.word())
    }
}

impl FromStr for Mechanic {
    type Err = UnknownMechanic;

    fn from_str(word: &str) -> Result<Self, UnknownMechanic> {
        let found = Mechanics::ALL.iter().find(|it| it.word().eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| UnknownMechanic(word.trim().to_owned()))
    }
}

impl fmt::Display for Mechanic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.word())
    }
}

impl fmt::Debug for Mechanic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// A set of mechanics. It displays as a list of their words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mechanics(u32);

impl Mechanics {
    pub(crate) const NONE: Mechanics = Mechanics(0);
    pub(crate) const ALL: Mechanics = Mechanics((1 << (TILES.len() + PieceKind::ALL.len())) - 1);

    pub(crate) fn of_tile(tile: Tile) -> Self {
        let is_like = |it: &Tile| std::mem::discriminant(it) == std::mem::discriminant(&tile);
        Mechanics(TILES.iter().position(is_like).map_or(0, |index| 1 << index))
    }

    pub(crate) fn of_kind(kind: PieceKind) -> Self {
        let index = PieceKind::ALL.iter().position(|&it| it == kind).expect("every kind is listed");
        Mechanics(1 << (TILES.len() + index))
    }

    /// Those that a level has, whether they act or not.
    pub(crate) fn of_level(level: &Level) -> Self {
        let tiles = level.tiles().map(|(_, tile)| Mechanics::of_tile(tile));
        tiles
            .chain(level.rules().kinds_in_use().map(Mechanics::of_kind))
            .fold(Self::NONE, Self::bitor)
    }

    /// Reads words with commas or spaces between them.
    pub fn parse(text: &str) -> Result<Self, UnknownMechanic> {
        let words = text.split([',', ' ']).filter(|word| !word.trim().is_empty());
        words.map(str::parse).collect()
    }

    pub fn iter(self) -> impl Iterator<Item = Mechanic> {
        tiltwise_kernel::bits(self.0.into()).map(Mechanic)
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Mechanics(self.0 & !other.0)
    }
}

impl BitOr for Mechanics {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Mechanics(self.0 | other.0)
    }
}

impl BitAnd for Mechanics {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Mechanics(self.0 & other.0)
    }
}

impl FromIterator<Mechanic> for Mechanics {
    fn from_iter<I: IntoIterator<Item = Mechanic>>(mechanics: I) -> Self {
        Mechanics(mechanics.into_iter().fold(0, |set, mechanic| set | 1 << mechanic.0))
    }
}

impl fmt::Display for Mechanics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.iter().map(Mechanic::word)).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mechanic_parses_from_its_word() {
        assert_eq!(Mechanics::parse(&Mechanics::ALL.to_string()), Ok(Mechanics::ALL));
        assert_eq!(Mechanics::parse(" Portal,door ").unwrap().to_string(), "portal, door");
        assert!(Mechanics::parse("floor").unwrap_err().to_string().contains("shut-gate, door"));
    }
}

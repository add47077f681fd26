//! Which tiles and kinds of piece act in a move.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{BitAnd, BitOr};
use std::str::FromStr;

use tiltwise_core::format::{Named, printable};
use tiltwise_core::level::{
    Cell, Condition, Fate, Level, Motion, Move, Name, PieceKind, Position, Status, Tile, Travel,
    Via,
};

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

/// Watches the moves of one level.
pub(crate) struct Observer<'a> {
    level: &'a Level,
    /// The level with no piece that sticks, if it has any.
    unbound: Option<Level>,
}

impl<'a> Observer<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let unbound = level.rules().colours_of(PieceKind::Stick).next().map(|_| {
            let mut draft = level.draft().clone();
            draft.rules = draft.rules.with_kind(PieceKind::Stick, []);
            draft.finish().expect("a level stays legal without a kind")
        });
        Observer { level, unbound }
    }

    /// What acts in some moves from the start.
    pub(crate) fn game(&self, moves: &[Move]) -> Mechanics {
        let play = |(position, all), &direction: &Move| {
            let (after, acting) = self.play(&position, direction);
            (after, all | acting)
        };
        moves.iter().fold((self.level.start(), Mechanics::NONE), play).1
    }

    /// The position after a move, and what acts in it.
    pub(crate) fn play(&self, position: &Position, direction: Move) -> (Position, Mechanics) {
        let (level, mut travels, mut acting) = (self.level, Vec::new(), Mechanics::NONE);
        let after = level.travel(position, direction, |travel| travels.push(travel));
        let mut taken = position.spent.clone();
        for leg in travels.chunk_by(|one, next| one.leg == next.leg) {
            // Doors are settled before each leg.
            let held = leg.iter().map(|travel| travel.from).chain(taken.iter().copied());
            let is_opener = |tile: &Tile| matches!(tile, Tile::Button(_) | Tile::Key(_));
            let openers = BTreeSet::from_iter(held.map(|cell| level.tile(cell)).filter(is_opener));
            for travel in leg {
                acting = acting | self.by_kind(travel, direction);
                acting = acting | self.on_route(position, travel, &openers, &mut taken);
            }
        }
        if self.unbound.as_ref().is_some_and(|it| it.travel(position, direction, |_| {}) != after) {
            acting = acting | Mechanics::of_kind(PieceKind::Stick);
        }
        let is_on_target = |cell| matches!(level.tile(cell), Tile::Target(_));
        if level.rules().wants(Condition::Cover)
            && level.status(&after) == Status::Won
            && after.pieces.iter().any(|piece| is_on_target(piece.cell))
        {
            acting = acting | Mechanics::of_tile(Tile::Target(None));
        }
        (after, acting)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn by_kind(&self, travel: &Travel, direction: Move) -> Mechanics {
        let has_moved = travel.steps > 0 || travel.fate == Fate::FellOff;
        let acts = |kind| match kind {
            PieceKind::Match => travel.fate == Fate::Matched,
            PieceKind::Box => has_moved,
            PieceKind::Mirror | PieceKind::Reverse => has_moved && travel.heading != direction,
            // One piece's way does not show whether a bond has held it.
            PieceKind::Stick => false,
            _ => unreachable!(),
        };
        let kinds = self.level.rules().kinds.iter();
        let acting = kinds.filter(|&&(kind, colour)| colour == travel.colour && acts(kind));
        acting.fold(Mechanics::NONE, |all, entry| all | Mechanics::of_kind(entry.0))
    }

    /// The tiles that act on one piece. It adds the keys that the piece takes to `taken`.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn on_route(
        &self,
        before: &Position,
        travel: &Travel,
        openers: &BTreeSet<Tile>,
        taken: &mut Vec<Cell>,
    ) -> Mechanics {
        use Tile::*;
        let (level, mut acting) = (self.level, Mechanics::NONE);
        let mut add = |tile| acting = acting | Mechanics::of_tile(tile);
        let slides = level.rules().motion == Motion::Slide;
        let leads_outside = |cell| {
            level.beside(cell, travel.heading).is_some_and(|next| level.tile(next) == Outside)
        };
        let route = level.route(travel);
        for (from, to) in route.iter().zip(&route[1..]) {
            if to.via == Via::Wrap && leads_outside(from.cell) {
                add(Outside);
            }
            let tile = level.tile_in(before, to.cell);
            match tile {
                Door(name) => {
                    add(Door(Name::NONE));
                    [Button(name), Key(name)]
                        .into_iter()
                        .filter(|it| openers.contains(it))
                        .for_each(&mut add);
                }
                Key(_) => taken.push(to.cell),
                Stop if slides => add(Stop),
                Hole(_) | Pit(_) | Spike(_) | Pickup | Portal(_) | OneWay(_) | Gate => add(tile),
                Floor | Wall | Stop | Target(_) | Outside | ShutGate | Button(_) => {}
                _ => unreachable!(),
            }
        }
        let last = route[route.len() - 1].cell;
        let would_go_on = match travel.steps {
            _ if travel.fate == Fate::FellOff => true,
            _ if !matches!(travel.fate, Fate::Halted | Fate::Matched) => false,
            0 => !level.rules().is_kind(travel.colour, PieceKind::Box),
            _ => slides && level.tile(last) != Stop,
        };
        if would_go_on && leads_outside(last) {
            add(Outside);
        }
        // A door or a gate that is only in the way does not count: a wall would do as well.
        let obstacle = level.obstacle(last, travel.heading).filter(|_| would_go_on);
        obstacle.into_iter().for_each(add);
        acting
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tiltwise_core::format::parse_moves;

    fn acting(header: &str, grid: &str, moves: &str) -> String {
        let legend = "D = door\nk = key\nd = button\n1 = portal\n% = gate\n> = oneway right\n\
            w = spike left\n* = outside\nP = piece blue + button";
        let level: Level = format!("goal: cover\n{header}\n{legend}\n{grid}").parse().unwrap();
        Observer::new(&level).game(&parse_moves(moves).unwrap()).to_string()
    }

    #[test]
    fn a_tile_acts_where_a_piece_meets_it() {
        for (header, grid, moves, expected) in [
            ("", "Rk.Dr", "RR", "target, door, key"),
            ("", "RkrD.", "R", "target"),
            ("", "R.Dr\nP###", "R", "wall, target, door, button"),
            ("", "R1#1r", "R", "target, portal"),
            ("", "Rr1.1", "R", "target"),
            ("", "R%$_r", "RR", "stop, pickup, target, gate"),
            ("motion: step", "R_r", "RR", "target"),
            ("", "RBUOr", "R", "hole, pit"),
            ("", ".>rR", "L", "target, oneway"),
            ("", "R.wr", "R", "spike"),
            ("", "Rr*.", "R", "target, outside"),
            ("edge: wrap", "r#R*", "R", "wall, target, outside"),
            ("", "R.r\n#O>", "R", "target"),
        ] {
            assert_eq!(acting(header, grid, moves), expected, "{grid}");
        }
    }

    #[test]
    fn a_kind_acts_where_a_piece_shows_it() {
        for (header, grid, moves, expected) in [
            ("boxes: blue", "RB.\n..r", "R", "boxes"),
            ("boxes: blue", "RB.\n..r", "D", ""),
            ("match: red", "R.R\n..r", "R", "match"),
            ("match: red", "R.R\n..r", "U", ""),
            ("mirror: blue", "..B\nR..\n..r", "R", "mirror"),
            ("mirror: blue", "..B\nR..\nr..", "D", "target"),
            ("reverse: blue", "R..\n..B\nr..", "D", "target, reverse"),
            ("stick: red", "RR.\n.#r", "D", "wall, stick"),
            ("stick: red", "RR.\n..r", "D", ""),
        ] {
            assert_eq!(acting(header, grid, moves), expected, "{header} {moves}");
        }
    }

    #[test]
    fn each_mechanic_parses_from_its_word() {
        assert_eq!(Mechanics::parse(&Mechanics::ALL.to_string()), Ok(Mechanics::ALL));
        assert_eq!(Mechanics::parse(" Portal,door ").unwrap().to_string(), "portal, door");
        assert!(Mechanics::parse("floor").unwrap_err().to_string().contains("shut-gate, door"));
    }
}

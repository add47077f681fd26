//! In how many cells two levels differ, under the rotation or mirroring that makes them most alike.

mod copies;

use std::mem::discriminant;

pub use copies::{NearCopy, near_copies};

use tiltwise_core::format::Named;
use tiltwise_core::level::{Colour, Detail, Level, Move, Tile};

/// A cell's code holds its piece, then its tile's detail and kind, then its thin walls.
const DETAIL_SHIFT: u32 = 8;
const KIND_SHIFT: u32 = 16;
const THIN_WALL_SHIFT: u32 = 24;
const ALL: u32 = u32::MAX;
const WITHOUT_PIECE: u32 = ALL << DETAIL_SHIFT;

/// In how many cells two levels on so many cells must differ to be *varied*.
pub(crate) fn tenth(cells: usize) -> usize {
    cells.div_ceil(10).max(1)
}

/// A level's start, as a code for each cell. Bare floor is 0.
pub(crate) struct Board {
    width: usize,
    cells: Vec<u32>,
    /// Each cell that has a tile flips one bit. A bit in which two boards differ was flipped by a cell
    /// that has a tile in only one of them, so counting those bits bounds their difference from below.
    parities: u64,
}

/// For each word, its place in alphabetical order. The order of a legend then changes no code.
fn ranks(words: &[impl Ord]) -> impl Iterator<Item = u32> {
    words.iter().map(move |word| words.iter().filter(|&other| other < word).count() as u32)
}

/// For each colour of a level, a code from 1.
fn colour_codes(level: &Level) -> Vec<u32> {
    let standard = Colour::STANDARD_NAMES.len();
    let own = ranks(&level.draft().colours[standard..]).map(|rank| rank + standard as u32);
    (0..standard as u32).chain(own).map(|rank| rank + 1).collect()
}

impl Board {
    pub(crate) fn new(level: &Level) -> Self {
        let (draft, colours) = (level.draft(), colour_codes(level));
        let names = Vec::from_iter([0].into_iter().chain(ranks(&draft.names).map(|it| it + 1)));
        let code = |(cell, mut tile): (_, Tile)| {
            let kind = Tile::VARIANTS.iter().position(|it| discriminant(it) == discriminant(&tile));
            let detail = match tile.detail() {
                Detail::None => 0,
                Detail::Colour(colour) => colour.map_or(0, |colour| colours[colour.index()]),
                Detail::Name(name) => names[name.index()],
                Detail::Direction(direction) => direction.index() as u32,
            };
            let sides =
                Move::ALL.map(|side| u32::from(draft.has_thin_wall(cell, side)) << side.index());
            detail << DETAIL_SHIFT
                | (kind.expect("every tile is listed") as u32) << KIND_SHIFT
                | sides.iter().sum::<u32>() << THIN_WALL_SHIFT
        };
        let mut cells = Vec::from_iter(level.tiles().map(code));
        let tiled = cells.iter().enumerate().filter(|(_, code)| **code != 0);
        let parities = tiled.fold(0, |parities, (index, _)| parities ^ 1 << (index % 64));
        for piece in level.pieces() {
            cells[piece.cell.index()] |= colours[piece.colour.index()];
        }
        Board { width: level.width(), cells, parities }
    }

    /// The cells whose codes differ within `mask`, or `most` if they are more.
    #[inline]
    fn differing(&self, other: &Board, mask: u32, most: usize) -> usize {
        if (self.parities ^ other.parities).count_ones() as usize >= most {
            return most;
        }
        let mut count = 0;
        for (own, other) in self.cells.chunks(32).zip(other.cells.chunks(32)) {
            let differs = own.iter().zip(other).map(|(a, b)| u32::from((a ^ b) & mask != 0));
            count += differs.sum::<u32>() as usize;
            if count >= most {
                return most;
            }
        }
        count
    }
}

/// How far apart two levels are. It is ordered by `cells` first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Difference {
    pub(crate) cells: usize,
    /// The cells that differ even with the pieces taken off.
    pub(crate) tiles: usize,
}

/// Those rotations and mirror images of a level that are the same puzzle.
pub(crate) struct Images(Vec<Board>);

impl Images {
    pub(crate) fn new(level: &Level) -> Self {
        Images(
            level.symmetries().map(|symmetry| Board::new(&level.transformed(symmetry))).collect(),
        )
    }

    /// Those that can be laid on `board`, which must have as many cells.
    fn fitting<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = &'a Board> {
        self.0.iter().filter(|image| image.width == board.width)
    }

    /// Lowers each count of `least` to that between `board` and the nearest image.
    pub(crate) fn lower(&self, mut least: Difference, board: &Board) -> Difference {
        for image in self.fitting(board) {
            // Cells that differ in their tiles differ, so enough of those settle both counts.
            let tiles = image.differing(board, WITHOUT_PIECE, least.cells);
            if tiles < least.cells {
                least.tiles = least.tiles.min(tiles);
                least.cells = image.differing(board, ALL, least.cells);
            }
        }
        least
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use tiltwise_core::level::Piece;
    use tiltwise_core::testing::random;

    /// Compares every cell of every image, for levels with the same colours and names.
    pub(crate) fn plain_difference(one: &Level, other: &Level) -> Difference {
        let count = |image: &Level, has_pieces: bool| {
            let look = |level: &Level, cell| {
                let sides = Move::ALL.map(|side| level.draft().has_thin_wall(cell, side));
                (level.tile(cell), sides, level.start().colour_at(cell).filter(|_| has_pieces))
            };
            image.tiles().filter(|&(cell, _)| look(image, cell) != look(other, cell)).count()
        };
        let images = one.symmetries().map(|symmetry| one.transformed(symmetry));
        let images = Vec::from_iter(images.filter(|image| image.width() == other.width()));
        let least = |has_pieces| images.iter().map(|it| count(it, has_pieces)).min().unwrap();
        Difference { cells: least(true), tiles: least(false) }
    }

    #[test]
    fn differences_are_those_of_a_plain_comparison() {
        for seed in 0..200 {
            let level = random::level(seed, 2..=9, 1..=4);
            let symmetry = level.symmetries().cycle().nth(seed as usize % 8).unwrap();
            let mut draft = level.transformed(symmetry).draft().clone();
            let plain = draft.tiles.iter_mut().filter(|tile| !matches!(tile, Tile::Portal(_)));
            plain.step_by(3).take(seed as usize % 7).for_each(|tile| *tile = Tile::Stop);
            if let Some(Piece { colour, .. }) = draft.pieces.first_mut().filter(|_| seed % 3 > 0) {
                *colour = Colour::PLAIN;
            }
            let other = draft.finish().unwrap();
            let Difference { cells, tiles } = plain_difference(&level, &other);
            for most in [1, 3, 100] {
                let start = Difference { cells: most, tiles: most };
                let found = Images::new(&level).lower(start, &Board::new(&other));
                let expected = Difference { cells: cells.min(most), tiles: tiles.min(most) };
                assert_eq!(found, expected, "{level}\n{other}");
            }
        }
    }
}

//! In how many cells two levels differ, under the rotation or mirroring that makes them most alike.

mod copies;
mod index;

use std::mem::discriminant;

pub use copies::{NearCopy, near_copies};
pub(crate) use index::Index;

use tiltwise_core::format::Named;
use tiltwise_core::level::{Colour, Detail, Level, Move, Symmetry, Tile};

/// A cell's code holds its piece, then its tile's detail and kind, then a bit for each side with a thin
/// wall, and a bit for the way that its tile points.
const DETAIL_SHIFT: u32 = 8;
const KIND_SHIFT: u32 = 16;
const THIN_WALL_SHIFT: u32 = 24;
const DIRECTION_SHIFT: u32 = 28;
pub(crate) const ALL: u32 = u32::MAX;
pub(crate) const WITHOUT_PIECE: u32 = ALL << DETAIL_SHIFT;

/// In how many cells two levels on so many cells must differ to be *varied*.
pub(crate) fn tenth(cells: usize) -> usize {
    cells.div_ceil(10).max(1)
}

/// The last step of SplitMix64. Splits depend on it, so it never changes.
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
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
        let has_thin_walls = draft.has_thin_walls();
        let code = |(cell, mut tile): (_, Tile)| {
            if tile == Tile::Floor && !has_thin_walls {
                return 0;
            }
            let kind = Tile::VARIANTS.iter().position(|it| discriminant(it) == discriminant(&tile));
            let detail = match tile.detail() {
                Detail::None => 0,
                Detail::Colour(colour) => colour.map_or(0, |colour| colours[colour.index()]),
                Detail::Name(name) => names[name.index()],
                Detail::Direction(way) => {
                    1 << (DIRECTION_SHIFT - DETAIL_SHIFT + way.index() as u32)
                }
            };
            let sides =
                Move::ALL.map(|side| u32::from(draft.has_thin_wall(cell, side)) << side.index());
            detail << DETAIL_SHIFT
                | (kind.expect("every tile is listed") as u32) << KIND_SHIFT
                | sides.iter().sum::<u32>() << THIN_WALL_SHIFT
        };
        let mut cells = Vec::from_iter(level.tiles().map(code));
        for piece in level.pieces() {
            cells[piece.cell.index()] |= colours[piece.colour.index()];
        }
        Board::of_codes(level.width(), cells)
    }

    fn of_codes(width: usize, cells: Vec<u32>) -> Self {
        let flip =
            |(index, code): (usize, &u32)| u64::from(code & WITHOUT_PIECE != 0) << (index % 64);
        let parities = cells.iter().enumerate().map(flip).fold(0, |parities, bit| parities ^ bit);
        Board { width, cells, parities }
    }

    fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Each cell that is not bare floor, as its row, its column and its code.
    fn marked(&self) -> impl Iterator<Item = ((usize, usize), u32)> {
        let rows = self.cells.chunks(self.width).enumerate();
        let cells =
            rows.flat_map(|(row, codes)| (0..).zip(codes).map(move |(at, &it)| ((row, at), it)));
        cells.filter(|&(_, code)| code != 0)
    }

    /// The index and the code that a cell has in an image.
    fn moved(&self, symmetry: Symmetry, (place, code): ((usize, usize), u32)) -> (usize, u32) {
        let size = (self.height(), self.width);
        let (row, column) = symmetry.place(place, size);
        let mut turned = code & !(ALL << THIN_WALL_SHIFT);
        for way in Move::ALL.into_iter().filter(|_| code >> THIN_WALL_SHIFT != 0) {
            let bits = code >> way.index() & (1 << THIN_WALL_SHIFT | 1 << DIRECTION_SHIFT);
            turned |= bits << symmetry.direction(way).index();
        }
        (row * symmetry.size(size).1 + column, turned)
    }

    fn image(&self, symmetry: Symmetry) -> Board {
        let mut cells = vec![0; self.cells.len()];
        for (index, code) in self.marked().map(|cell| self.moved(symmetry, cell)) {
            cells[index] = code;
        }
        Board::of_codes(symmetry.size((self.height(), self.width)).1, cells)
    }

    /// A hash that is the same on every machine.
    pub(crate) fn digest(&self) -> u64 {
        self.least_digest(Symmetry::all().take(1))
    }

    /// The least hash of some images. With all eight, it is the same for each of those.
    pub(crate) fn least_digest(&self, symmetries: impl Iterator<Item = Symmetry>) -> u64 {
        let marked = Vec::from_iter(self.marked());
        let digest = |symmetry: Symmetry| {
            let cells = marked.iter().map(|&cell| self.moved(symmetry, cell));
            let width = symmetry.size((self.height(), self.width)).1 as u64;
            cells
                .map(|(at, code)| mix((at as u64) << 32 | u64::from(code)))
                .fold(width, u64::wrapping_add)
        };
        symmetries.map(digest).min().unwrap_or(0)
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

    /// Lowers each count of `least` to that between the two boards.
    fn lower(&self, least: Difference, other: &Board) -> Difference {
        // Cells that differ in their tiles differ, so enough of those settle both counts.
        let tiles = self.differing(other, WITHOUT_PIECE, least.cells);
        if tiles == least.cells {
            return least;
        }
        Difference { cells: self.differing(other, ALL, least.cells), tiles: least.tiles.min(tiles) }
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
        let board = Board::new(level);
        Images(level.symmetries().map(|symmetry| board.image(symmetry)).collect())
    }

    /// Those that can be laid on `board`, which must have as many cells.
    fn fitting<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = &'a Board> {
        self.0.iter().filter(|image| image.width == board.width)
    }

    /// Lowers each count of `least` to that between `board` and the nearest image.
    pub(crate) fn lower(&self, least: Difference, board: &Board) -> Difference {
        self.fitting(board).fold(least, |least, image| image.lower(least, board))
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

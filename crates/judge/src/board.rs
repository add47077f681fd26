//! A legal input of a contest problem, as a small value that is cheap to copy and edit.

use std::ops::{Range, RangeInclusive};

use super::variant::Variant;
use tiltwise_contest::Problem;
use tiltwise_core::format::contest_text;
use tiltwise_core::level::{Colour, Draft, Level, Move, Symbol, Symmetry, Tile};

pub(crate) const LONGEST_SIDE: usize = 20;

/// A row and a column. It may lie off the board.
pub(crate) type Coords = (i8, i8);

#[inline(always)]
pub(crate) fn next_to((row, column): Coords, direction: Move) -> Coords {
    let (down, right) = direction.offset();
    (row + down as i8, column + right as i8)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Game {
    Marbles,
    Coins,
}

impl Game {
    pub(crate) fn of(problem: Problem) -> Game {
        if problem == Problem::TwoCoins { Game::Coins } else { Game::Marbles }
    }

    pub(crate) fn sides(self) -> RangeInclusive<i8> {
        match self {
            Game::Marbles => 3..=10,
            Game::Coins => 1..=LONGEST_SIDE as i8,
        }
    }

    /// The rows or columns of a side that may hold anything: marbles have a ring of wall.
    pub(crate) fn inside(self, side: i8) -> Range<i8> {
        match self {
            Game::Marbles => 1..side - 1,
            Game::Coins => 0..side,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) height: i8,
    pub(crate) width: i8,
    /// A bit for each column of each row.
    walls: [u32; LONGEST_SIDE],
    /// Red and then blue, or the coins in reading order.
    pub(crate) pieces: [Coords; 2],
    /// A board of coins has none.
    pub(crate) hole: Option<Coords>,
}

impl Board {
    /// A board with a wall wherever the problem demands one, and wherever `is_wall` asks for one
    /// on a free cell.
    pub(crate) fn new(
        (height, width): Coords,
        mut pieces: [Coords; 2],
        hole: Option<Coords>,
        mut is_wall: impl FnMut(Coords) -> bool,
    ) -> Board {
        if hole.is_none() {
            pieces.sort_unstable();
        }
        let mut board = Board { height, width, walls: [0; LONGEST_SIDE], pieces, hole };
        for cell in board.cells() {
            if !board.is_inside(cell) || !board.is_taken(cell) && is_wall(cell) {
                board.toggle_wall(cell);
            }
        }
        board
    }

    /// The board of a level, or why the problem does not allow it.
    pub fn of_level(level: &Level, problem: Problem) -> Result<Board, String> {
        let input = contest_text(level).map_err(|error| error.to_string())?;
        let board = Board::drawn(input.split_once('\n').map_or("", |(_size, rows)| rows));
        let is_of_game = board.game() == Game::of(problem);
        is_of_game.then_some(board).ok_or_else(|| format!("it is not of the game of {problem}"))
    }

    /// Reads a legal board, with white space between its rows.
    pub(crate) fn drawn(drawing: &str) -> Board {
        let rows: Vec<&[u8]> = drawing.split_whitespace().map(str::as_bytes).collect();
        let find = |wanted: &'static [u8]| {
            (0..).zip(&rows).flat_map(move |(row, line)| {
                let matching = (0..).zip(*line).filter(|(_, byte)| wanted.contains(byte));
                matching.map(move |(column, _)| (row, column))
            })
        };
        let pieces: Vec<Coords> = find(b"Ro").chain(find(b"B")).collect();
        let size = (rows.len() as i8, rows[0].len() as i8);
        Board::new(size, [pieces[0], pieces[1]], find(b"O").next(), |(row, column)| {
            rows[row as usize][column as usize] == b'#'
        })
    }

    pub(crate) fn game(&self) -> Game {
        if self.hole.is_some() { Game::Marbles } else { Game::Coins }
    }

    /// The rows and the columns.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.height as usize, self.width as usize)
    }

    pub(crate) fn area(&self) -> usize {
        self.height as usize * self.width as usize
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Coords> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, (row, column): Coords) -> bool {
        (row as u8) < self.height as u8 && (column as u8) < self.width as u8
    }

    fn is_inside(&self, (row, column): Coords) -> bool {
        let inside = |side| self.game().inside(side);
        inside(self.height).contains(&row) && inside(self.width).contains(&column)
    }

    #[inline(always)]
    pub(crate) fn is_wall(&self, cell: Coords) -> bool {
        self.contains(cell) && self.walls[cell.0 as usize] >> cell.1 & 1 == 1
    }

    pub(crate) fn is_taken(&self, cell: Coords) -> bool {
        self.pieces.contains(&cell) || self.hole == Some(cell)
    }

    pub(crate) fn toggle_wall(&mut self, (row, column): Coords) {
        self.walls[row as usize] ^= 1 << column;
    }

    /// Moves piece 0 or 1, or for 2 the hole, to a cell that is not taken, and clears its wall.
    pub(crate) fn relocate(&mut self, thing: usize, cell: Coords) {
        if self.is_wall(cell) {
            self.toggle_wall(cell);
        }
        match self.pieces.get_mut(thing) {
            Some(piece) => *piece = cell,
            None => self.hole = Some(cell),
        }
        if self.hole.is_none() {
            self.pieces.sort_unstable();
        }
    }

    /// A board of another size. `place` gives each cell's new coordinates, or `None` to drop it.
    /// There is no board if a piece or the hole is dropped.
    fn remapped(&self, size: Coords, place: impl Fn(Coords) -> Option<Coords>) -> Option<Board> {
        let pieces = [place(self.pieces[0])?, place(self.pieces[1])?];
        let hole = match self.hole {
            Some(hole) => Some(place(hole)?),
            None => None,
        };
        let mut image = Board::new(size, pieces, hole, |_| false);
        for (row, column) in self.cells().filter(|&cell| self.is_wall(cell)).filter_map(place) {
            image.walls[row as usize] |= 1 << column;
        }
        Some(image)
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Board {
        let narrow = |(row, column): (usize, usize)| (row as i8, column as i8);
        let place = |(row, column): Coords| {
            Some(narrow(symmetry.place((row as usize, column as usize), self.size())))
        };
        self.remapped(narrow(symmetry.size(self.size())), place).expect("every cell is kept")
    }

    /// The board in the corner of a square one, whose other cells are all wall or all floor.
    pub(crate) fn squared(&self, with_walls: bool) -> Board {
        let side = self.height.max(self.width);
        let is_wall = |cell| if self.contains(cell) { self.is_wall(cell) } else { with_walls };
        Board::new((side, side), self.pieces, self.hole, is_wall)
    }

    /// Every legal board that has one row, one column or one wall less, in that order.
    pub(crate) fn reductions(&self) -> impl Iterator<Item = Board> + use<> {
        let board = *self;
        let close_up = |line: i8, gone: i8| (line != gone).then(|| line - i8::from(line > gone));
        let rows = board.game().inside(board.height).filter_map(move |gone| {
            let size = (board.height - 1, board.width);
            board.remapped(size, |(row, column)| Some((close_up(row, gone)?, column)))
        });
        let columns = board.game().inside(board.width).filter_map(move |gone| {
            let size = (board.height, board.width - 1);
            board.remapped(size, |(row, column)| Some((row, close_up(column, gone)?)))
        });
        let walls = board.cells().filter(move |&cell| board.is_wall(cell) && board.is_inside(cell));
        rows.chain(columns).chain(walls.map(move |cell| {
            let mut opened = board;
            opened.toggle_wall(cell);
            opened
        }))
    }

    /// The position after some moves, unless they end the game.
    pub(crate) fn after(&self, variant: Variant, moves: &[Move]) -> Option<Board> {
        let level = self.level(Variant { limit: None, ..variant }).after(moves).ok()?;
        Board::of_level(&level, variant.problem).ok()
    }

    pub(crate) fn level(&self, Variant { problem, limit }: Variant) -> Level {
        let (height, width) = self.size();
        let mut draft = Draft::new(width, height, problem.preset().rules()).expect("a small board");
        let colours = match self.game() {
            Game::Marbles => [Colour::RED, Colour::BLUE],
            Game::Coins => [Colour::PLAIN; 2],
        };
        let walls = self.cells().filter(|&cell| self.is_wall(cell));
        let symbols = (walls.map(|cell| (cell, Symbol::tile(Tile::Wall))))
            .chain(self.hole.map(|cell| (cell, Symbol::tile(Tile::Hole(None)))))
            .chain(self.pieces.into_iter().zip(colours.map(Symbol::piece)));
        for ((row, column), symbol) in symbols {
            draft.put(draft.cell(row as usize, column as usize), symbol);
        }
        draft.finish().expect("the pieces stand apart, on floor").with_limit(limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_reductions(drawing: &str, smaller: &[&str]) {
        let expected: Vec<Board> = smaller.iter().map(|drawing| Board::drawn(drawing)).collect();
        assert_eq!(Board::drawn(drawing).reductions().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_reduction_keeps_the_pieces_the_hole_and_the_ring() {
        assert_reductions("o.o .#.", &["o.o", "oo ..", "o.o ..."]);
        assert_reductions(
            "###### #R#OB# #....# ######",
            &["###### #R#OB# ######", "##### #ROB# #...# #####", "###### #R.OB# #....# ######"],
        );
    }
}

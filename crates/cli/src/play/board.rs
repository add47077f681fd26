//! The board in characters, as large as the terminal allows.
//!
//! Cells lie between the lines of a lattice. A wall reaches to the middle of those lines, by
//! quarter blocks, and a thin wall runs along them.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::colours::ColourDepth;
use super::sprites::{PALETTE, Pitch, Sprites};
use tiltwise_core::level::{Cell, Edge, Level, Move, Piece, Position, Tile};
use tiltwise_render::{self as render, Bonds, Brink, GEM, Motion, Rgb, grid_point};

/// Block characters, indexed by their filled quarters: 1 top left, 2 top right, 4 bottom left, 8
/// bottom right.
const QUARTERS: &str = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
/// Line characters, indexed by their arms, as bits in the order of [`Move::ALL`].
const JOINTS: &str = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋";

const PITCHES: [Pitch; 4] = [(8, 4), (4, 2), (2, 1), (2, 2)];

pub(super) struct BoardWidget<'a> {
    level: &'a Level,
    /// While the pieces move, the position that they started from.
    position: &'a Position,
    /// The move under way, and the seconds since it began.
    motion: Option<(&'a Motion, f32)>,
    sprites: Sprites,
    has_outside: bool,
}

impl Widget for BoardWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let fits = |&pitch: &Pitch| {
            let (width, height) = self.size(pitch);
            let shows_all = pitch.1 > 1 || !self.level.draft().has_thin_walls();
            shows_all && width <= area.width.into() && height <= area.height.into()
        };
        match PITCHES.into_iter().find(fits) {
            Some(pitch) => {
                let board = centred(self.size(pitch), area);
                self.draw(pitch, board, buffer);
                if pitch.1 == 1 {
                    self.draw_wraps_beside(board, area, buffer);
                }
            }
            None if area.is_empty() => {}
            None => self.draw_overview(area, buffer),
        }
    }
}

fn centred((width, height): (usize, usize), area: Rect) -> Rect {
    let (width, height) = (width as u16, height as u16);
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

fn nth(characters: &str, flags: [bool; 4]) -> char {
    let index = flags.iter().rev().fold(0, |index, &flag| 2 * index + usize::from(flag));
    characters.chars().nth(index).expect("four flags index sixteen characters")
}

fn wrap_arrow(side: Move) -> char {
    if side.is_vertical() { '↕' } else { '↔' }
}

impl<'a> BoardWidget<'a> {
    pub(super) fn new(
        level: &'a Level,
        position: &'a Position,
        motion: Option<(&'a Motion, f32)>,
        depth: ColourDepth,
    ) -> Self {
        let has_outside = level.tiles().any(|(_, tile)| tile == Tile::Outside);
        let sprites = Sprites { looks: render::Looks::of(level), depth };
        BoardWidget { level, position, motion, sprites, has_outside }
    }

    fn size(&self, pitch: Pitch) -> (usize, usize) {
        let line = usize::from(pitch.1 > 1);
        (self.level.width() * pitch.0 + line, self.level.height() * pitch.1 + line)
    }

    fn draw(&self, pitch: Pitch, area: Rect, buffer: &mut Buffer) {
        for at in area.positions() {
            let (x, y) = (usize::from(at.x - area.x), usize::from(at.y - area.y));
            if let Some((character, colour)) = self.ground(pitch, x, y) {
                let style = self.sprites.depth.on(colour, PALETTE.floor);
                buffer[at].set_char(character).set_style(style);
            }
        }
        let was_shown = render::shown_items(self.level, self.position);
        for (cell, tile) in self.level.tiles() {
            let has_item = match self.motion {
                Some((motion, time)) => motion.shows(cell, was_shown(cell), time),
                None => was_shown(cell),
            };
            if let Some(sprite) = self.sprites.tile(tile, has_item) {
                sprite.stamp(grid_point(self.level, cell), pitch, area, buffer);
            }
        }
        let place = |(number, &piece): (usize, &Piece)| match self.motion {
            Some((motion, time)) => {
                let (point, size) = motion.pose(&motion.glides[number], time);
                (size >= 0.5).then_some((piece, point, Tile::Floor))
            }
            None => Some((piece, grid_point(self.level, piece.cell), self.level.tile(piece.cell))),
        };
        let pieces = Vec::from_iter(self.position.pieces.iter().enumerate().filter_map(place));
        for &(piece, (column, row), ground) in &pieces {
            let Bonds { sides, corners } = Bonds::of(self.level, self.position, piece);
            let [down, right] = [Move::Down, Move::Right].map(|side| sides[side.index()]);
            let gaps = [(right, (0.5, 0.0)), (down, (0.0, 0.5)), (corners[1][1], (0.5, 0.5))];
            for (_, (x, y)) in gaps.into_iter().filter(|gap| gap.0 && pitch.1 > 1) {
                let sprite = self.sprites.piece(piece.colour, ground);
                sprite.bond().stamp((column + x, row + y), pitch, area, buffer);
            }
        }
        for (piece, point, ground) in pieces {
            self.sprites.piece(piece.colour, ground).stamp(point, pitch, area, buffer);
        }
    }

    /// Without a lattice, the arrow of a wrapping edge stands beside its cell, if the `room` allows.
    fn draw_wraps_beside(&self, board: Rect, room: Rect, buffer: &mut Buffer) {
        for (cell, side) in self.level.tiles().flat_map(|(cell, _)| Move::ALL.map(|it| (cell, it)))
        {
            let ((row, column), (down, right)) = (self.level.row_column(cell), side.offset());
            let x = (board.x + 2 * column as u16).checked_add_signed(2 * right as i16);
            let y = (board.y + row as u16).checked_add_signed(down as i16);
            if let Some(at) = x.zip(y).filter(|&at| room.contains(at.into()))
                && render::brink(self.level, cell, side) == Some(Brink::Wrap)
            {
                buffer[at]
                    .set_char(wrap_arrow(side))
                    .set_fg(self.sprites.depth.colour(PALETTE.passage));
            }
        }
    }

    /// `None` beyond the grid, and for a cell that is outside.
    fn cell_at(&self, column: isize, row: isize) -> Option<Cell> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        self.level
            .draft()
            .cell_at(row, column)
            .filter(|&cell| self.level.tile(cell) != Tile::Outside)
    }

    /// Whether all that lies beyond the board is drawn as wall.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn is_framed(&self) -> bool {
        match self.level.rules().edge {
            Edge::Wall => true,
            Edge::Fall | Edge::Wrap => false,
            _ => unreachable!(),
        }
    }

    fn is_wall(&self, column: isize, row: isize) -> bool {
        let beyond = self.is_framed();
        self.cell_at(column, row).map_or(beyond, |cell| self.level.tile(cell) == Tile::Wall)
    }

    /// Whether a thin wall is on the top or the left of a cell, which may lie beyond the board.
    fn has_thin_wall(&self, column: isize, row: isize, side: Move) -> bool {
        let (down, right) = side.offset();
        let has = |cell: Option<Cell>, side| {
            cell.is_some_and(|cell| self.level.draft().has_thin_wall(cell, side))
        };
        let (near, far) = (self.cell_at(column, row), self.cell_at(column + right, row + down));
        let is_frame = (near.is_none() || far.is_none()) && self.is_framed();
        !is_frame && (has(near, side) || has(far, side.opposite()))
    }

    /// The mark of an open edge on the top or the left of a cell, which may lie beyond the board.
    fn edge_mark(&self, column: isize, row: isize, side: Move) -> Option<(char, Rgb)> {
        let (down, right) = side.offset();
        let near = self.cell_at(column, row).map(|cell| (cell, side));
        let far = self.cell_at(column + right, row + down).map(|cell| (cell, side.opposite()));
        let (cell, side) = near.xor(far)?;
        match render::brink(self.level, cell, side)? {
            // Without colours, a gap in the board would look like floor.
            Brink::Drop if self.has_outside => {
                Some((if side.is_vertical() { '┄' } else { '┆' }, PALETTE.muted))
            }
            Brink::Wall | Brink::Drop => None,
            Brink::Wrap => Some((wrap_arrow(side), PALETTE.passage)),
            Brink::DeadEnd => Some((if side.is_vertical() { '─' } else { '│' }, PALETTE.wall)),
        }
    }

    /// The walls and the floor at one character, or `None` if that is clear of the board.
    fn ground(&self, pitch: Pitch, x: usize, y: usize) -> Option<(char, Rgb)> {
        let (column, row) = ((x / pitch.0) as isize, (y / pitch.1) as isize);
        if pitch.1 == 1 {
            let is_wall = self.level.tile(self.cell_at(column, row)?) == Tile::Wall;
            let floor = if x.is_multiple_of(2) { '·' } else { ' ' };
            return Some((if is_wall { '█' } else { floor }, PALETTE.wall));
        }
        let (on_vertical, on_horizontal) = (x.is_multiple_of(pitch.0), y.is_multiple_of(pitch.1));
        let (left, top) = (column - isize::from(on_vertical), row - isize::from(on_horizontal));
        let quarters = [(left, top), (column, top), (left, row), (column, row)];
        quarters.iter().find_map(|&(column, row)| self.cell_at(column, row))?;
        let quarters = quarters.map(|(column, row)| self.is_wall(column, row));
        let arms = [
            on_vertical && self.has_thin_wall(column, top, Move::Left),
            on_vertical && self.has_thin_wall(column, row, Move::Left),
            on_horizontal && self.has_thin_wall(left, row, Move::Up),
            on_horizontal && self.has_thin_wall(column, row, Move::Up),
        ];
        // An arrow stands only at the middle of its side.
        let is_middle = x % pitch.0 == pitch.0 / 2 || y % pitch.1 == pitch.1 / 2;
        let mark = match (on_vertical, on_horizontal) {
            (true, false) => self.edge_mark(column, row, Move::Left),
            (false, true) => self.edge_mark(column, row, Move::Up),
            _ => None,
        };
        Some(if quarters.contains(&true) {
            (nth(QUARTERS, quarters), PALETTE.wall)
        } else if arms.contains(&true) {
            (nth(JOINTS, arms), PALETTE.muted)
        } else {
            let floor = (if on_vertical && on_horizontal { '·' } else { ' ' }, PALETTE.wall);
            mark.filter(|mark| is_middle || mark.1 != PALETTE.passage).unwrap_or(floor)
        })
    }

    /// A board that is too large for signs: each half of a character stands for a square of cells.
    fn draw_overview(&self, area: Rect, buffer: &mut Buffer) {
        let (level, room) = (self.level, (usize::from(area.width), 2 * usize::from(area.height)));
        let side = level.width().div_ceil(room.0).max(level.height().div_ceil(room.1));
        let (width, height) = (level.width().div_ceil(side), level.height().div_ceil(2 * side));
        // Each square shows what ranks highest in it: a piece, a marked tile, floor, then wall.
        let mut dots = vec![(0, PALETTE.wall); 2 * width * height];
        let mut mark = |cell, dot: (u8, Rgb)| {
            let (row, column) = level.row_column(cell);
            let old = &mut dots[row / side * width + column / side];
            *old = if dot.0 > old.0 { dot } else { *old };
        };
        let is_shown = render::shown_items(level, self.position);
        for (cell, _) in level.tiles() {
            match level.tile_in(self.position, cell) {
                Tile::Wall | Tile::Outside | Tile::ShutGate => {}
                Tile::Door(_) if is_shown(cell) => {}
                Tile::Floor => mark(cell, (1, PALETTE.floor)),
                _ => mark(cell, (2, GEM)),
            }
        }
        for piece in &self.position.pieces {
            mark(piece.cell, (3, self.sprites.looks.colour(piece.colour).colour));
        }
        let area = centred((width, height), area);
        for at in area.positions() {
            let index = 2 * usize::from(at.y - area.y) * width + usize::from(at.x - area.x);
            let (top, bottom) = (dots[index], dots[index + width]);
            let character = match self.sprites.depth {
                ColourDepth::None => ['░', ' ', '×', '●'][usize::from(top.0.max(bottom.0))],
                _ => '▀',
            };
            buffer[at].set_char(character).set_style(self.sprites.depth.on(top.1, bottom.1));
        }
    }
}

//! The board in characters, as large as the terminal allows.
//!
//! Cells lie between the lines of a lattice. A wall reaches to the middle of those lines, by
//! quarter blocks, and a thin wall runs along them.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::colours::ColourDepth;
use crate::level::{Cell, Colour, Edge, Level, Move, Position, Tile};
use crate::render::{AnimatedTurn, ColourLook, Emblem, GEM, GridPoint, Palette, Rgb, grid_point};

const PALETTE: Palette = Palette::DARK;
/// Block characters, indexed by their filled quarters: 1 top left, 2 top right, 4 bottom left, 8
/// bottom right.
const QUARTERS: &str = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
/// Line characters, indexed by their arms, as bits in the order of [`Move::ALL`].
const JOINTS: &str = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋";

/// The columns and rows from one cell to the next. With one row there is no lattice.
type Pitch = (usize, usize);
const PITCHES: [Pitch; 4] = [(8, 4), (4, 2), (2, 1), (2, 2)];

pub(super) struct BoardWidget<'a> {
    level: &'a Level,
    position: &'a Position,
    /// The move that leads to the position, and the seconds since it began.
    motion: Option<(&'a AnimatedTurn, f32)>,
    depth: ColourDepth,
    looks: Vec<ColourLook>,
}

/// How a piece or a tile looks in a large cell and in a small one. `sign` replaces the `@`.
struct Sprite<'a> {
    large: [&'static str; 3],
    small: &'static str,
    sign: &'a str,
    rim: Style,
    middle: Style,
}

impl Widget for BoardWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let fits = |&pitch: &Pitch| {
            let (width, height) = self.size(pitch);
            let shows_all = pitch.1 > 1 || !self.level.draft().has_thin_walls();
            shows_all && width <= area.width.into() && height <= area.height.into()
        };
        match PITCHES.into_iter().find(fits) {
            Some(pitch) => self.draw(pitch, centred(self.size(pitch), area), buffer),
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

fn emblem(look: &ColourLook) -> &str {
    match &look.emblem {
        Emblem::Triangle => "▲",
        Emblem::Diamond => "◆",
        Emblem::Square => "■",
        Emblem::Star => "★",
        Emblem::Ring => "●",
        Emblem::Label(label) => label,
    }
}

impl<'a> BoardWidget<'a> {
    pub(super) fn new(
        level: &'a Level,
        position: &'a Position,
        motion: Option<(&'a AnimatedTurn, f32)>,
        depth: ColourDepth,
    ) -> Self {
        BoardWidget { level, position, motion, depth, looks: ColourLook::all(level) }
    }

    fn size(&self, pitch: Pitch) -> (usize, usize) {
        let line = usize::from(pitch.1 > 1);
        (self.level.width() * pitch.0 + line, self.level.height() * pitch.1 + line)
    }

    fn draw(&self, pitch: Pitch, area: Rect, buffer: &mut Buffer) {
        for at in area.positions() {
            let (x, y) = (usize::from(at.x - area.x), usize::from(at.y - area.y));
            let (character, colour) = self.ground(pitch, x, y);
            buffer[at].set_char(character).set_style(self.depth.on(colour, PALETTE.floor));
        }
        let spends = self.motion.map(|(turn, time)| (turn.spends(self.level), time));
        let lingers = |cell| {
            let waits = |(spends, time): &(Vec<(Cell, f32)>, f32)| {
                spends.iter().any(|spend| spend.0 == cell && *time < spend.1)
            };
            spends.as_ref().is_some_and(waits)
        };
        let mut put = |point, sprite: &Sprite| stamp(sprite, point, pitch, area, buffer);
        for (cell, tile) in self.level.tiles() {
            if let Some(sprite) = self.tile_sprite(tile)
                && (!self.position.is_spent(cell) || lingers(cell))
            {
                put(grid_point(self.level, cell), &sprite);
            }
        }
        match self.motion {
            Some((turn, time)) => {
                for glide in &turn.glides {
                    if let (point, 0.5..) = glide.pose(time) {
                        put(point, &self.piece_sprite(glide.travel.colour, Tile::Floor));
                    }
                }
            }
            None => {
                for piece in &self.position.pieces {
                    let sprite = self.piece_sprite(piece.colour, self.level.tile(piece.cell));
                    put(grid_point(self.level, piece.cell), &sprite);
                }
            }
        }
    }

    fn cell_at(&self, column: isize, row: isize) -> Option<Cell> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        let is_inside = column < self.level.width() && row < self.level.height();
        is_inside.then(|| self.level.cell(row, column))
    }

    /// Whether all that lies beyond the board is drawn as wall.
    fn is_framed(&self) -> bool {
        match self.level.rules().edge {
            Edge::Wall | Edge::Wrap => true,
            Edge::Fall => false,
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

    /// The walls and the floor at one character.
    fn ground(&self, pitch: Pitch, x: usize, y: usize) -> (char, Rgb) {
        let (column, row) = ((x / pitch.0) as isize, (y / pitch.1) as isize);
        if pitch.1 == 1 {
            let floor = (if x.is_multiple_of(2) { '·' } else { ' ' }, PALETTE.wall);
            return if self.is_wall(column, row) { ('█', PALETTE.wall) } else { floor };
        }
        let (on_vertical, on_horizontal) = (x.is_multiple_of(pitch.0), y.is_multiple_of(pitch.1));
        let (left, top) = (column - isize::from(on_vertical), row - isize::from(on_horizontal));
        let quarters = [(left, top), (column, top), (left, row), (column, row)];
        let quarters = quarters.map(|(column, row)| self.is_wall(column, row));
        let arms = [
            on_vertical && self.has_thin_wall(column, top, Move::Left),
            on_vertical && self.has_thin_wall(column, row, Move::Left),
            on_horizontal && self.has_thin_wall(left, row, Move::Up),
            on_horizontal && self.has_thin_wall(column, row, Move::Up),
        ];
        if quarters.contains(&true) {
            (nth(QUARTERS, quarters), PALETTE.wall)
        } else if arms.contains(&true) {
            (nth(JOINTS, arms), PALETTE.muted)
        } else {
            (if on_vertical && on_horizontal { '·' } else { ' ' }, PALETTE.wall)
        }
    }

    fn tile_sprite(&self, tile: Tile) -> Option<Sprite<'_>> {
        let (large, small, colour, sign) = match tile {
            Tile::Floor
            | Tile::Outside
            | Tile::Portal(_)
            | Tile::OneWay(_)
            | Tile::Spike(_)
            | Tile::Gate
            | Tile::ShutGate
            | Tile::Door(_)
            | Tile::Button(_)
            | Tile::Key(_)
            | Tile::Wall => return None,
            Tile::Hole(colour) => (["╭───╮", "│ @ │", "╰───╯"], "(@)", colour, "O"),
            Tile::Pit(colour) => (["╔═══╗", "║ @ ║", "╚═══╝"], "[@]", colour, "U"),
            Tile::Target(colour) => (["┌   ┐", "  @  ", "└   ┘"], "›@‹", colour, "×"),
            Tile::Stop => (["░░░░░", "░░@░░", "░░░░░"], "░@░", None, "░"),
            Tile::Pickup => (["     ", "  @  ", "     "], " @ ", None, "$"),
        };
        let look = colour.map(|colour| &self.looks[colour.index()]);
        let colourless = if tile == Tile::Pickup { GEM } else { PALETTE.muted };
        let front = look.map_or(colourless, |look| look.colour);
        let is_deep = matches!(tile, Tile::Hole(_) | Tile::Pit(_));
        Some(Sprite {
            large,
            small,
            sign: look.map_or(sign, emblem),
            rim: self.depth.on(front, PALETTE.floor),
            middle: self.depth.on(front, if is_deep { PALETTE.hole } else { PALETTE.floor }),
        })
    }

    fn piece_sprite(&self, colour: Colour, ground: Tile) -> Sprite<'_> {
        let look = &self.looks[colour.index()];
        let (large, small) = match ground {
            Tile::Target(_) => ("▐›@‹▌", "›@‹"),
            Tile::Stop => ("▐░@░▌", "░@░"),
            Tile::Floor
            | Tile::Outside
            | Tile::Portal(_)
            | Tile::OneWay(_)
            | Tile::Spike(_)
            | Tile::Gate
            | Tile::ShutGate
            | Tile::Door(_)
            | Tile::Button(_)
            | Tile::Key(_)
            | Tile::Wall
            | Tile::Hole(_)
            | Tile::Pit(_)
            | Tile::Pickup => ("▐ @ ▌", " @ "),
        };
        // Reversed, a piece stands out without colours too.
        let middle = self.depth.on(look.colour, look.colour.contrast()).reversed();
        let rim = self.depth.on(look.colour, PALETTE.floor);
        Sprite {
            large: ["▗▄▄▄▖", large, "▝▀▀▀▘"], small, sign: emblem(look), rim, middle
        }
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
        for (cell, _) in level.tiles() {
            match level.tile_in(self.position, cell) {
                Tile::Wall => {}
                Tile::Floor
                | Tile::Outside
                | Tile::Portal(_)
                | Tile::OneWay(_)
                | Tile::Spike(_)
                | Tile::Gate
                | Tile::ShutGate
                | Tile::Door(_)
                | Tile::Button(_)
                | Tile::Key(_) => mark(cell, (1, PALETTE.floor)),
                Tile::Hole(_) | Tile::Pit(_) | Tile::Target(_) | Tile::Stop | Tile::Pickup => {
                    mark(cell, (2, GEM));
                }
            }
        }
        for piece in &self.position.pieces {
            mark(piece.cell, (3, self.looks[piece.colour.index()].colour));
        }
        let area = centred((width, height), area);
        for at in area.positions() {
            let index = 2 * usize::from(at.y - area.y) * width + usize::from(at.x - area.x);
            let (top, bottom) = (dots[index], dots[index + width]);
            let character = match self.depth {
                ColourDepth::None => ['░', ' ', '×', '●'][usize::from(top.0.max(bottom.0))],
                _ => '▀',
            };
            buffer[at].set_char(character).set_style(self.depth.on(top.1, bottom.1));
        }
    }
}

fn stamp(sprite: &Sprite, (column, row): GridPoint, pitch: Pitch, area: Rect, buffer: &mut Buffer) {
    let rows = match pitch {
        (8, _) => &sprite.large[..],
        (4, _) => &[sprite.small],
        (_, 1) if sprite.small.starts_with(' ') => &["@ "],
        // A sign, and the right end of the picture to tell a hole from a pit.
        (_, 1) => &[&sprite.small[sprite.small.find('@').unwrap_or(0)..]],
        _ => &["@"],
    };
    let width = rows[0].chars().count();
    let corner = |place: f32, pitch: usize, size: usize| {
        (place * pitch as f32).round() as isize + (pitch + 1 - size) as isize / 2
    };
    let (left, top) = (corner(column, pitch.0, width), corner(row, pitch.1, rows.len()));
    for (down, text) in rows.iter().enumerate() {
        // A sign of two letters also takes the place after it.
        let (before, after) = text.split_once('@').unwrap_or((text, ""));
        let sign = if text.contains('@') { sprite.sign } else { "" };
        let after = after.chars().skip(sign.chars().count().saturating_sub(1));
        for (along, character) in before.chars().chain(sign.chars()).chain(after).enumerate() {
            let (x, y) = (left + along as isize, top + down as isize);
            if (0..area.width as isize).contains(&x) && (0..area.height as isize).contains(&y) {
                let is_rim = rows.len() > 1 && (down != 1 || along == 0 || along == width - 1);
                let cell = &mut buffer[(area.x + x as u16, area.y + y as u16)];
                cell.reset();
                cell.set_char(character).set_style(if is_rim { sprite.rim } else { sprite.middle });
            }
        }
    }
}

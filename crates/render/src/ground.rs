//! The lie of a board: its floor, its walls, and the marks along its edge.

use std::fmt::Write;

use super::canvas::{Canvas, Point};
use super::edges::{Brink, brink, is_on_outline};
use super::outline;
use super::replay::{GridPoint, grid_point};
use tiltwise_core::level::{Cell, Edge, Level, Move, Tile};

/// The side of a cell, in the board's own units.
pub const CELL: f32 = 40.0;
/// The space around the cells, which holds the frame.
pub const MARGIN: f32 = 12.0;
/// The frame stops short of the margin, to leave room for its shaded side.
const FRAME: i32 = 9;
/// Beyond this many cells a side, grid lines are only noise.
const MOST_RULED: usize = 64;

pub fn centre((column, row): GridPoint) -> Point {
    (MARGIN + (column + 0.5) * CELL, MARGIN + (row + 0.5) * CELL)
}

pub(crate) struct Ground<'a> {
    level: &'a Level,
    canvas: &'a Canvas,
    has_outside: bool,
}

impl<'a> Ground<'a> {
    pub(crate) fn new(level: &'a Level, canvas: &'a Canvas) -> Self {
        Ground { level, canvas, has_outside: level.tiles().any(|entry| entry.1 == Tile::Outside) }
    }

    /// An estimate of the memory for the markup, including the copies made while encoding it. The
    /// markup grows with the sides that walls and the outline have.
    pub(crate) fn bytes(&self) -> usize {
        const PER_STROKE: usize = 120;
        let (level, draft) = (self.level, self.level.draft());
        let is_wall = |cell| level.tile(cell) == Tile::Wall;
        let strokes_at = |(cell, _)| {
            let is_drawn = |&side: &Move| {
                draft.has_thin_wall(cell, side)
                    || draft
                        .neighbour(cell, side)
                        .is_some_and(|next| is_wall(next) != is_wall(cell))
            };
            let is_cut = |&side: &Move| self.has_outside && is_on_outline(level, cell, side);
            [Move::Right, Move::Down].into_iter().filter(is_drawn).count()
                + 3 * Move::ALL.into_iter().filter(is_cut).count()
        };
        let strokes = level.tiles().map(strokes_at).sum::<usize>() + level.width() + level.height();
        strokes * PER_STROKE + draft.tiles.len() * self.parts().pow(2)
    }

    /// All beyond the grid is outside.
    fn tile(&self, column: i32, row: i32) -> Tile {
        let place = usize::try_from(row).ok().zip(usize::try_from(column).ok());
        place.and_then(|(row, column)| self.level.tile_at(row, column)).unwrap_or(Tile::Outside)
    }

    fn size(&self) -> (i32, i32) {
        (self.level.width() as i32, self.level.height() as i32)
    }

    pub(crate) fn floor(&self) -> String {
        let (columns, rows) = (self.level.width(), self.level.height());
        let (width, height) = (columns as f32 * CELL, rows as f32 * CELL);
        let (floor, grid) = (self.canvas.palette.floor, self.canvas.palette.grid);
        let (is_ruled, mut lines) = (columns.max(rows) <= MOST_RULED, String::new());
        if self.has_outside {
            let is_inside = |column, row| self.tile(column, row) != Tile::Outside;
            let shape = outline::trace(self.size(), is_inside, |(x, y)| (line(x), line(y)), 7);
            if is_ruled {
                lines = self
                    .along(self.sides(|cell, side| side.ascends() && self.is_inner(cell, side)));
            }
            return format!(
                r#"<path d="{shape}" fill="{floor}"/><path d="{lines}" stroke="{grid}"/>"#
            );
        }
        if is_ruled {
            lines.extend((1..columns as i32).map(|x| format!("M{} {MARGIN}v{height}", line(x))));
            lines.extend((1..rows as i32).map(|y| format!("M{MARGIN} {}h{width}", line(y))));
        }
        format!(
            r#"<rect x="{MARGIN}" y="{MARGIN}" width="{width}" height="{height}" rx="7" fill="{floor}"/><path d="{lines}" stroke="{grid}"/>"#
        )
    }

    /// Whether a side lies between two cells of the board.
    fn is_inner(&self, cell: Cell, side: Move) -> bool {
        self.level.tile(cell) != Tile::Outside && !is_on_outline(self.level, cell, side)
    }

    /// Whether the board needs a frame to show that its edge is a wall.
    fn is_framed(&self) -> bool {
        let is_open = |cell, side| brink(self.level, cell, side).is_some();
        self.level.rules().edge == Edge::Wall && self.sides(is_open).next().is_some()
    }

    /// The parts into which a cell is cut each way. An outside cell has a frame's width on each side.
    fn parts(&self) -> usize {
        if self.has_outside { 3 } else { 1 }
    }

    /// Path data for the wall cells and the frame, which are of one piece.
    fn solid(&self, is_framed: bool) -> String {
        let (parts, (columns, rows)) = (self.parts() as i32, self.size());
        // The cells that a part lies in or touches, along one axis.
        let near = |part: i32| (part - 1).div_euclid(parts)..=(part + 1).div_euclid(parts);
        let is_solid = |x: i32, y: i32| match self.tile(x.div_euclid(parts), y.div_euclid(parts)) {
            Tile::Outside if is_framed => {
                near(x).any(|column| near(y).any(|row| self.tile(column, row) != Tile::Outside))
            }
            tile => tile == Tile::Wall,
        };
        let along = |part: i32, cells: i32| match part {
            ..0 => line(0) - FRAME,
            _ if part > cells * parts => line(cells) + FRAME,
            _ => line(part / parts) + [0, FRAME, CELL as i32 - FRAME][(part % parts) as usize],
        };
        let place = |(x, y)| (along(x, columns), along(y, rows));
        outline::trace((columns * parts, rows * parts), is_solid, place, 8)
    }

    pub(crate) fn walls(&self) -> String {
        let (level, is_framed) = (self.level, self.is_framed());
        let solid = self.solid(is_framed);
        let thin = self.sides(|cell, side| {
            level.draft().has_thin_wall(cell, side)
                && match is_on_outline(level, cell, side) {
                    true => !is_framed,
                    false => side.ascends() && self.is_inner(cell, side),
                }
        });
        let thin = self.along(thin);
        let shape = self.canvas.define(format!(
            r#"<path d="{solid}" stroke="none"/><path d="{thin}" stroke-width="5" stroke-linecap="round"/>"#
        ));
        let (top, side) = (self.canvas.palette.wall, self.canvas.palette.wall_side);
        format!(
            r#"<g fill="{side}" stroke="{side}">{}</g><g fill="{top}" stroke="{top}">{}</g>"#,
            shape.at((0.0, 1.5)),
            shape.at((0.0, -1.0))
        )
    }

    /// A dashed line where a piece can fall off. Where the edge wraps, an arrowhead at each way
    /// through, and a line where there is none.
    pub(crate) fn edges(&self) -> String {
        let (level, palette) = (self.level, self.canvas.palette);
        let outline = Vec::from_iter(self.sides(|cell, side| is_on_outline(level, cell, side)));
        let with = |wanted| {
            outline
                .iter()
                .copied()
                .filter(move |&(cell, side)| brink(level, cell, side) == Some(wanted))
        };
        let (drops, dead_ends) = (self.along(with(Brink::Drop)), self.along(with(Brink::DeadEnd)));
        let mut markup = format!(
            r#"<path d="{drops}" stroke="{}" stroke-width="1.5" stroke-dasharray="4" stroke-dashoffset="6"/>"#,
            palette.muted
        );
        let mut arrowheads = String::new();
        for (cell, side) in with(Brink::Wrap) {
            let ((x, y), (down, right)) = (centre(grid_point(level, cell)), side.offset());
            let at = |out: f32, across: f32| {
                let (down, right) = (down as f32, right as f32);
                format!("{} {}", x + right * out + down * across, y + down * out + right * across)
            };
            let _ = write!(arrowheads, "M{} {} {}", at(23.0, -6.5), at(28.5, 0.0), at(23.0, 6.5));
        }
        for (path, colour, width) in
            [(dead_ends, palette.wall, 2.0), (arrowheads, palette.passage, 2.4)]
        {
            if !path.is_empty() {
                let _ = write!(
                    markup,
                    r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#
                );
            }
        }
        markup
    }

    fn sides(&self, wanted: impl Fn(Cell, Move) -> bool) -> impl Iterator<Item = (Cell, Move)> {
        let all = self.level.tiles().flat_map(|(cell, _)| Move::ALL.map(|side| (cell, side)));
        all.filter(move |&(cell, side)| wanted(cell, side))
    }

    /// Path data for lines along these sides of cells.
    fn along(&self, sides: impl Iterator<Item = (Cell, Move)>) -> String {
        let mut path = String::new();
        for (cell, side) in sides {
            let (x, y) = centre(grid_point(self.level, cell));
            let far = |of| if side == of { CELL / 2.0 } else { -CELL / 2.0 };
            let along = if side.is_vertical() { 'h' } else { 'v' };
            let _ = write!(path, "M{} {}{along}{CELL}", x + far(Move::Right), y + far(Move::Down));
        }
        path
    }
}

/// Where the line before a row or a column lies.
fn line(index: i32) -> i32 {
    MARGIN as i32 + index * CELL as i32
}

//! A board in layers: the ground, which never changes, and what stands on it in one position.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::canvas::{Canvas, Point, Shape, placed, short};
use super::error::{RenderError, within};
use super::replay::{AnimatedTurn, GridPoint, grid_point};
use super::theme::{BLACK, ColourLook};
use super::{outline, sprites};
use crate::level::{Ahead, Cell, Colour, Edge, Level, Move, Piece, Position, Tile};

/// The side of a cell, in the board's own units.
pub(crate) const CELL: f32 = 40.0;
/// The space around the cells, which holds the frame.
pub(crate) const MARGIN: f32 = 12.0;

pub(crate) const MOST_CELLS: usize = 2048 * 2048;
const MOST_SPRITES: usize = 20_000;
/// More pieces than this, all of one colour, are drawn as dots.
const SWARM: usize = 150;
/// Beyond this many cells a side, grid lines are only noise.
const MOST_RULED: usize = 64;

/// The rasteriser holds about a kilobyte for each dot of the path that it is drawing.
const DOTS_IN_A_PATH: usize = 1000;

/// An estimate of the memory for a board's markup, including the copies made while encoding it.
/// The markup grows with the sides that walls have, the runs of dots and the sprites.
fn markup_bytes(level: &Level, sprites: usize) -> usize {
    const PER_STROKE: usize = 120;
    const PER_SPRITE: usize = 400;
    let (draft, pieces) = (level.draft(), level.pieces());
    let is_wall = |cell| level.tile(cell) == Tile::Wall;
    let strokes_at = |(cell, _)| {
        let is_drawn = |&side: &Move| {
            draft.has_thin_wall(cell, side)
                || draft.neighbour(cell, side).is_some_and(|next| is_wall(next) != is_wall(cell))
        };
        [Move::Right, Move::Down].into_iter().filter(is_drawn).count()
    };
    let runs = pieces.chunk_by(|one, next| one.cell.index() + 1 == next.cell.index()).count();
    let strokes =
        level.tiles().map(strokes_at).sum::<usize>() + runs + level.width() + level.height();
    strokes * PER_STROKE + sprites * PER_SPRITE + draft.tiles.len()
}

pub(crate) struct Board<'a> {
    pub(super) level: &'a Level,
    pub(super) canvas: &'a Canvas,
    looks: Vec<ColourLook>,
    pieces: BTreeMap<Colour, Shape>,
    tiles: BTreeMap<Tile, Shape>,
    /// Pits and pickups.
    spendable: Vec<Cell>,
    is_swarm: bool,
}

impl<'a> Board<'a> {
    pub(crate) fn new(level: &'a Level, canvas: &'a Canvas) -> Result<Self, RenderError> {
        within(level.width() * level.height(), MOST_CELLS, "cells")?;
        let looks = ColourLook::all(level);
        let (mut pieces, mut tiles) = (BTreeMap::new(), BTreeMap::new());
        for colour in level.pieces().iter().map(|piece| piece.colour) {
            let sprite = || canvas.define(sprites::piece(canvas, &looks[colour.index()]));
            pieces.entry(colour).or_insert_with(sprite);
        }
        let is_swarm = level.pieces().len() > SWARM && pieces.len() == 1;
        let marked = || level.tiles().filter(|entry| !matches!(entry.1, Tile::Floor | Tile::Wall));
        let count = marked().count() + if is_swarm { 0 } else { level.pieces().len() };
        within(count, MOST_SPRITES, "pieces and marked cells")?;
        canvas.reserve(markup_bytes(level, count))?;
        for (_, tile) in marked() {
            tiles.entry(tile).or_insert_with(|| canvas.define(sprites::tile(canvas, &looks, tile)));
        }
        let spendable =
            marked().filter(|entry| entry.1.can_be_spent()).map(|entry| entry.0).collect();
        Ok(Board { level, canvas, looks, pieces, tiles, spendable, is_swarm })
    }

    /// Refuses a position that cannot be drawn here, because it belongs to another level.
    pub(super) fn check_fits(&self, position: &Position) -> Result<(), RenderError> {
        let cells = self.level.width() * self.level.height();
        let fits =
            |piece: &Piece| piece.cell.index() < cells && self.pieces.contains_key(&piece.colour);
        if position.pieces.len() > self.level.pieces().len() || !position.pieces.iter().all(fits) {
            return Err(RenderError::Invalid("the position belongs to another level".to_owned()));
        }
        Ok(())
    }

    /// Whether the pieces are dots, which jump from one position to the next.
    pub(crate) fn is_swarm(&self) -> bool {
        self.is_swarm
    }

    pub(super) fn size(&self) -> Point {
        let side = |cells: usize| cells as f32 * CELL + 2.0 * MARGIN;
        (side(self.level.width()), side(self.level.height()))
    }

    pub(crate) fn centre((column, row): GridPoint) -> Point {
        (MARGIN + (column + 0.5) * CELL, MARGIN + (row + 0.5) * CELL)
    }

    fn centre_of(&self, cell: Cell) -> Point {
        Board::centre(grid_point(self.level, cell))
    }

    /// The floor, the walls, and the tiles that stay: pickups and open pits belong to a position.
    pub(crate) fn ground(&self) -> String {
        let mut markup = self.floor();
        for (cell, tile) in self.level.tiles() {
            let shape = match tile {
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
                | Tile::Pickup => continue,
                Tile::Pit(_) => self.canvas.define(sprites::filled_pit(self.canvas)),
                Tile::Hole(_) | Tile::Stop | Tile::Target(_) => self.tiles[&tile],
            };
            markup += &shape.at(self.centre_of(cell));
        }
        markup + &self.open_edges() + &self.walls()
    }

    fn floor(&self) -> String {
        let (columns, rows) = (self.level.width(), self.level.height());
        let (width, height) = (columns as f32 * CELL, rows as f32 * CELL);
        let (floor, grid) = (self.canvas.palette.floor, self.canvas.palette.grid);
        let mut lines = String::new();
        if columns.max(rows) <= MOST_RULED {
            let offset = |line: usize| MARGIN + line as f32 * CELL;
            lines.extend((1..columns).map(|line| format!("M{} {MARGIN}v{height}", offset(line))));
            lines.extend((1..rows).map(|line| format!("M{MARGIN} {}h{width}", offset(line))));
        }
        format!(
            r#"<rect x="{MARGIN}" y="{MARGIN}" width="{width}" height="{height}" rx="7" fill="{floor}"/><path d="{lines}" stroke="{grid}"/>"#
        )
    }

    /// Whether the board needs a frame to show that its edge is a wall.
    fn is_framed(&self) -> bool {
        let level = self.level;
        let is_open = |(cell, tile)| tile != Tile::Wall && level.draft().is_outer(cell);
        match level.rules().edge {
            Edge::Wall | Edge::Wrap => level.tiles().any(is_open),
            Edge::Fall => false,
        }
    }

    fn walls(&self) -> String {
        let (level, framed) = (self.level, self.is_framed());
        let (columns, rows) = (level.width() as i32, level.height() as i32);
        let is_wall = |column, row| {
            if (0..columns).contains(&column) && (0..rows).contains(&row) {
                level.tile(level.cell(row as usize, column as usize)) == Tile::Wall
            } else {
                framed
            }
        };
        // The frame stops short of the margin, to leave room for its shaded side.
        let along =
            |line: i32, side: f32| (MARGIN + line as f32 * CELL).clamp(3.0, side - 3.0) as i32;
        let (width, height) = self.size();
        let place = |(x, y)| (along(x, width), along(y, height));
        let solid = outline::trace((columns, rows), is_wall, place, 8);
        let thin = self.sides(|cell, side| {
            let inner = level.draft().neighbour(cell, side).is_some();
            level.draft().has_thin_wall(cell, side) && if inner { side.ascends() } else { !framed }
        });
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

    /// A dashed line wherever a piece can fall off.
    fn open_edges(&self) -> String {
        let level = self.level;
        let path = self.sides(|cell, side| {
            level.tile(cell) != Tile::Wall && level.ahead(cell, side) == Ahead::Off
        });
        let colour = self.canvas.palette.muted;
        format!(
            r#"<path d="{path}" stroke="{colour}" stroke-width="1.5" stroke-dasharray="4" stroke-dashoffset="6"/>"#
        )
    }

    /// Path data for the sides of cells that are `wanted`.
    fn sides(&self, wanted: impl Fn(Cell, Move) -> bool) -> String {
        let mut path = String::new();
        for (cell, _) in self.level.tiles() {
            for side in Move::ALL.into_iter().filter(|&side| wanted(cell, side)) {
                let (x, y) = self.centre_of(cell);
                let far = |of| if side == of { CELL / 2.0 } else { -CELL / 2.0 };
                let along = if side.is_vertical() { 'h' } else { 'v' };
                let _ =
                    write!(path, "M{} {}{along}{CELL}", x + far(Move::Right), y + far(Move::Down));
            }
        }
        path
    }

    /// The pits and pickups that a position still has, in order.
    pub(crate) fn unspent<'b>(&'b self, position: &'b Position) -> impl Iterator<Item = Cell> + 'b {
        self.spendable.iter().copied().filter(|&cell| !position.is_spent(cell))
    }

    pub(super) fn item(&self, cell: Cell) -> String {
        self.tiles[&self.level.tile(cell)].at(self.centre_of(cell))
    }

    pub(super) fn piece(&self, colour: Colour) -> Shape {
        self.pieces[&colour]
    }

    /// Two groups: an element for each of [`Board::unspent`], and one for each piece.
    pub(crate) fn position(&self, position: &Position) -> String {
        let items: String = self.unspent(position).map(|cell| self.item(cell)).collect();
        let pieces: String = if self.is_swarm {
            self.dots(position)
        } else {
            let pieces = position.pieces.iter();
            pieces.map(|piece| self.piece(piece.colour).at(self.centre_of(piece.cell))).collect()
        };
        format!("<g>{items}</g><g>{pieces}</g>")
    }

    /// The position after a turn, with a mark where it lost the game.
    pub(crate) fn after(&self, turn: &AnimatedTurn) -> String {
        self.position(&turn.after) + &self.loss_mark(turn)
    }

    pub(super) fn loss_mark(&self, turn: &AnimatedTurn) -> String {
        let mark = |point| placed(Board::centre(point), 1.0, sprites::loss_mark(self.canvas));
        turn.loss_point().map(mark).unwrap_or_default()
    }

    /// The board `time` seconds into a turn.
    pub(super) fn during(&self, turn: &AnimatedTurn, time: f32) -> String {
        let going = turn.spends(self.level).into_iter().filter(|spend| time < spend.1);
        let items = self.unspent(&turn.after).chain(going.map(|spend| spend.0));
        let mut markup: String = items.map(|cell| self.item(cell)).collect();
        for glide in &turn.glides {
            let (point, size) = glide.pose(time);
            markup += &placed(Board::centre(point), short(size), self.piece(glide.travel.colour));
        }
        markup
    }

    /// The position after a turn, with the track of each piece and a small copy of those that
    /// dropped.
    pub(super) fn traced(&self, turn: &AnimatedTurn) -> String {
        let mut markup = String::new();
        for glide in turn.glides.iter().filter(|glide| !self.is_swarm && glide.from != glide.to) {
            let ((x, y), to) = (Board::centre(glide.from), Board::centre(glide.to));
            let colour = self.looks[glide.travel.colour.index()].colour;
            let _ = write!(
                markup,
                r#"<path d="M{x} {y}L{} {}" stroke="{colour}" stroke-opacity=".35" stroke-width="9" stroke-linecap="round"/><circle cx="{x}" cy="{y}" r="4.5" fill="{colour}"/>"#,
                short(to.0),
                short(to.1)
            );
            if glide.drops {
                markup += &placed(to, 0.6, self.piece(glide.travel.colour));
            }
        }
        markup + &self.after(turn)
    }

    /// A swarm as one dotted line for each run of pieces in a row. On a large board the dots grow
    /// as they get fewer, so that the last ones can be seen.
    fn dots(&self, position: &Position) -> String {
        let Some(first) = position.pieces.first() else { return String::new() };
        let (mut paths, mut dots) = (String::new(), 0);
        let side = self.level.width().max(self.level.height()) as f32;
        let grown = side / 45.0 / (1.0 + position.pieces.len() as f32 / 20.0).sqrt();
        let width = short(CELL * grown.max(0.78));
        let colour = self.looks[first.colour.index()].colour.mixed(BLACK, 0.05);
        let opening = format!(
            r#"<path stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-dasharray=".5 {}" d=""#,
            CELL - 0.5
        );
        let runs = position.pieces.chunk_by(|one, next| {
            self.level.draft().neighbour(one.cell, Move::Right) == Some(next.cell)
        });
        for run in runs.flat_map(|run| run.chunks(DOTS_IN_A_PATH)) {
            if !self.canvas.is_svg && dots + run.len() > DOTS_IN_A_PATH {
                paths.extend([r#""/>"#, &opening]);
                dots = 0;
            }
            let (x, y) = self.centre_of(run[0].cell);
            let _ = write!(paths, "M{x} {y}h{}", (run.len() - 1) as f32 * CELL + 1.0);
            dots += run.len();
        }
        format!(r#"{opening}{paths}"/>"#)
    }
}

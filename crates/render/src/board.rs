//! A board in layers: the ground, which never changes, and what stands on it in one position.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::canvas::{Canvas, Point, Shape, placed, short};
use super::error::{RenderError, within};
use super::ground::{CELL, Ground, MARGIN, centre};
use super::looks::Looks;
use super::motion::Motion;
use super::pieces::Bonds;
use super::replay::{AnimatedTurn, grid_point};
use super::theme::BLACK;
use super::{items, pieces, sprites};
use tiltwise_core::level::{Cell, Colour, Level, Move, Piece, Position, Tile};

pub const MOST_CELLS: usize = 2048 * 2048;
const MOST_SPRITES: usize = 20_000;
/// More pieces than this, all ordinary and of one colour, are drawn as dots.
const SWARM: usize = 150;

/// The rasteriser holds about a kilobyte for each dot of the path that it is drawing.
const DOTS_IN_A_PATH: usize = 1000;

/// Estimates of the memory for markup, including the copies made while encoding it.
const BYTES_PER_RUN_OF_DOTS: usize = 120;
const BYTES_PER_SPRITE: usize = 400;

pub struct Board<'a> {
    pub(crate) level: &'a Level,
    pub(crate) canvas: &'a Canvas,
    ground: Ground<'a>,
    looks: Looks,
    pieces: BTreeMap<Colour, Shape>,
    /// What always lies on a tile, and its item.
    tiles: BTreeMap<Tile, [Option<Shape>; 2]>,
    /// The cells that have an item at some time, in order.
    pub item_cells: Vec<Cell>,
    /// Whether the pieces are dots, which jump from one position to the next.
    pub is_swarm: bool,
}

impl<'a> Board<'a> {
    pub fn new(level: &'a Level, canvas: &'a Canvas) -> Result<Self, RenderError> {
        within(level.width() * level.height(), MOST_CELLS, "cells")?;
        let (ground, looks) = (Ground::new(level, canvas), Looks::of(level));
        let (mut pieces, mut tiles) = (BTreeMap::new(), BTreeMap::new());
        for colour in level.pieces().iter().map(|piece| piece.colour) {
            let sprite = || canvas.define(pieces::sprite(canvas, &looks, colour, Bonds::default()));
            pieces.entry(colour).or_insert_with(sprite);
        }
        let is_swarm =
            level.pieces().len() > SWARM && pieces.len() == 1 && level.rules().kinds.is_empty();
        let count = marked(level).count() + if is_swarm { 0 } else { level.pieces().len() };
        within(count, MOST_SPRITES, "pieces and marked cells")?;
        let runs = level.pieces().chunk_by(|one, next| one.cell.index() + 1 == next.cell.index());
        canvas.reserve(
            ground.bytes() + runs.count() * BYTES_PER_RUN_OF_DOTS + count * BYTES_PER_SPRITE,
        )?;
        for (_, tile) in marked(level) {
            let define = |markup: String| (!markup.is_empty()).then(|| canvas.define(markup));
            tiles.entry(tile).or_insert_with(|| sprites::tile(canvas, &looks, tile).map(define));
        }
        let item_cells = level.cells_where(items::has_item);
        Ok(Board { level, canvas, ground, looks, pieces, tiles, item_cells, is_swarm })
    }

    /// Refuses a position that cannot be drawn here, because it belongs to another level.
    pub(crate) fn check_fits(&self, position: &Position) -> Result<(), RenderError> {
        let cells = self.level.width() * self.level.height();
        let fits =
            |piece: &Piece| piece.cell.index() < cells && self.pieces.contains_key(&piece.colour);
        if position.pieces.len() > self.level.pieces().len() || !position.pieces.iter().all(fits) {
            return Err(RenderError::Invalid("the position belongs to another level".to_owned()));
        }
        Ok(())
    }

    pub(crate) fn size(&self) -> Point {
        let side = |cells: usize| cells as f32 * CELL + 2.0 * MARGIN;
        (side(self.level.width()), side(self.level.height()))
    }

    fn centre_of(&self, cell: Cell) -> Point {
        centre(grid_point(self.level, cell))
    }

    /// All that stays throughout a game. Items belong to a position.
    pub fn ground(&self) -> String {
        let fixed = |(cell, tile)| Some(self.tiles[&tile][0]?.at(self.centre_of(cell)));
        let tiles: String = marked(self.level).filter_map(fixed).collect();
        self.ground.floor() + &tiles + &self.ground.edges() + &self.ground.walls()
    }

    /// The cells that have an item in a position, in order.
    pub fn items<'b>(&'b self, position: &'b Position) -> impl Iterator<Item = Cell> + 'b {
        let is_shown = items::shown(self.level, position);
        self.item_cells.iter().copied().filter(move |&cell| is_shown(cell))
    }

    pub fn item(&self, cell: Cell) -> String {
        let [_, item] = self.tiles[&self.level.tile(cell)];
        item.map(|shape| shape.at(self.centre_of(cell))).unwrap_or_default()
    }

    /// One element, at a place and a size. The parts of bodies have too many looks to define them all.
    pub(crate) fn piece(&self, colour: Colour, bonds: Bonds, at: Point, size: f32) -> String {
        match (bonds == Bonds::default(), size) {
            (true, 1.0) => self.pieces[&colour].at(at),
            (true, _) => placed(at, size, self.pieces[&colour]),
            (false, _) => placed(at, size, pieces::sprite(self.canvas, &self.looks, colour, bonds)),
        }
    }

    /// Two groups: an element for each of [`Board::items`], and one for each piece.
    pub fn position(&self, position: &Position) -> String {
        let items: String = self.items(position).map(|cell| self.item(cell)).collect();
        let pieces: String = if self.is_swarm {
            self.dots(position)
        } else {
            let draw = |&piece: &Piece| {
                let bonds = Bonds::of(self.level, position, piece);
                self.piece(piece.colour, bonds, self.centre_of(piece.cell), 1.0)
            };
            position.pieces.iter().map(draw).collect()
        };
        format!("<g>{items}</g><g>{pieces}</g>")
    }

    /// The position after a turn, with a mark where it lost the game.
    pub fn after(&self, turn: &AnimatedTurn) -> String {
        self.position(&turn.after) + &self.loss_mark(turn)
    }

    pub(crate) fn loss_mark(&self, turn: &AnimatedTurn) -> String {
        let mark = |point| placed(centre(point), 1.0, sprites::loss_mark(self.canvas));
        turn.loss_point(self.level).map(mark).unwrap_or_default()
    }

    /// The board `time` seconds into a move from the position `before`.
    pub(crate) fn during(&self, before: &Position, motion: &Motion, time: f32) -> String {
        let was_shown = items::shown(self.level, before);
        let items =
            self.item_cells.iter().filter(|&&cell| motion.shows(cell, was_shown(cell), time));
        let mut markup: String = items.map(|&cell| self.item(cell)).collect();
        for (glide, &piece) in motion.glides.iter().zip(&before.pieces) {
            let ((point, size), bonds) =
                (motion.pose(glide, time), Bonds::of(self.level, before, piece));
            markup += &self.piece(piece.colour, bonds, centre(point), short(size));
        }
        markup
    }

    /// The position after a turn, with the track of each piece and a small copy of those that
    /// dropped.
    pub(crate) fn traced(&self, turn: &AnimatedTurn) -> String {
        let mut markup = String::new();
        let motion = if self.is_swarm { None } else { Motion::of(self.level, turn) };
        for glide in motion.iter().flat_map(|motion| &motion.glides) {
            let mut path = String::new();
            for (from, to) in glide.runs().filter(|run| run.0 != run.1) {
                for (command, (x, y)) in [('M', centre(from)), ('L', centre(to))] {
                    let _ = write!(path, "{command}{} {}", short(x), short(y));
                }
            }
            if path.is_empty() {
                continue;
            }
            let travel = glide.travel;
            let ((x, y), colour) =
                (self.centre_of(travel.origin), self.looks.colour(travel.colour).colour);
            let _ = write!(
                markup,
                r#"<path d="{path}" stroke="{colour}" stroke-opacity=".35" stroke-width="9" stroke-linecap="round"/><circle cx="{x}" cy="{y}" r="4.5" fill="{colour}"/>"#
            );
            if !travel.fate.stays() {
                markup +=
                    &self.piece(travel.colour, Bonds::default(), centre(glide.last().point), 0.6);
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
        let colour = self.looks.colour(first.colour).colour.mixed(BLACK, 0.05);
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

/// The cells that are drawn with a sprite.
fn marked(level: &Level) -> impl Iterator<Item = (Cell, Tile)> {
    level.tiles().filter(|entry| !matches!(entry.1, Tile::Floor | Tile::Wall | Tile::Outside))
}

//! Boards of up to 64 cells, not counting a border of walls, with a bit for each cell.

mod blind;
mod boards;
mod cell_list;
mod columns;
mod course;
mod key;
mod kinds;
mod movement;
mod shift;
mod sliding;
mod ticks;
mod touch;
mod winding;

use super::lanes::{self, LANES, Lanes};
use super::successors::{KeyForm, Mark, Successors, Traits};
use boards::{Boards, ByColour};
use course::{Course, Moved};
use key::Layout;
use kinds::Kinds;
use tiltwise_core::level::{Ahead, Cell, Collision, Level, Motion, Move, Piece, Position, Tile};
use tiltwise_core::model::{Feature, Features, Goal, Model};
use tiltwise_core::runtime::Kernel;
use winding::Winding;

/// The rules that `shift` and `judge` carry out. With any other, a level needs [`Kinds`].
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// The rules whose course is a [`Heading`]. The others take a [`Winding`].
const STRAIGHT: Features = {
    use Feature::*;
    Features::CLASSIC.with(&[Outside, Spike, Button, Key])
};
const MOST_PLANES: usize = 3;
const MOST_WORDS: usize = MOST_PLANES + 2;

/// The board as one direction sees it.
#[derive(Clone, Copy, Default)]
struct Heading {
    /// How far a bit shifts up, and down, to advance by one cell. One of them is 0.
    rise: usize,
    fall: usize,
    /// The cells that a piece can leave for the next cell.
    open: u64,
    /// Those of them where nothing can happen: no stop, and no special cell next.
    clear: u64,
    /// The cells that a piece leaves over the edge.
    off: u64,
}

pub(crate) struct Bitboard {
    goal: Goal,
    traits: Traits,
    is_colour_blind: bool,
    motion: Motion,
    collision: Collision,
    /// The level's cell for each bit.
    cells: Vec<Cell>,
    headings: [Heading; 4],
    winding: Option<Winding>,
    kinds: Option<Kinds>,
    /// With the spikes, which `open` lets a piece enter only by their points.
    holes: u64,
    pits: u64,
    stops: u64,
    pickups: u64,
    spendable: u64,
    targets: u64,
    /// Where a piece loses the game by sinking.
    fatal: ByColour,
    /// Every cell for a kept colour id, and none for the others.
    kept: ByColour,
    cleared: ByColour,
    covers: ByColour,
    /// The targets that some colour id covers.
    coverable: u64,
    piece_count: u32,
    layout: Layout,
}

/// The cells of the smallest rectangle outside which there is no ground, and its width.
fn inside_border(level: &Level) -> Option<(Vec<Cell>, usize)> {
    let (mut top, mut bottom, mut left, mut right) = (usize::MAX, 0, usize::MAX, 0);
    for (cell, _) in level.tiles().filter(|&(_, tile)| tile.is_ground()) {
        let (row, column) = level.row_column(cell);
        (top, bottom, left, right) = (top.min(row), row, left.min(column), right.max(column));
        if (bottom - top + 1) * (right - left + 1) > 64 {
            return None;
        }
    }
    let width = (right + 1).checked_sub(left)?;
    let row = |row| (left..=right).map(move |column| level.cell(row, column));
    Some(((top..=bottom).flat_map(row).collect(), width))
}

/// The bits of those of `cells` that are wanted.
fn set_of(cells: &[Cell], wanted: impl Fn(Cell) -> bool) -> u64 {
    cells.iter().rev().fold(0, |set, &cell| set << 1 | u64::from(wanted(cell)))
}

impl Bitboard {
    pub(crate) fn new(model: &Model, kernel: Kernel) -> Option<Self> {
        let Model { level, features, ref goal, .. } = *model;
        let has_kinds = !COVERS.covers(features);
        if has_kinds && !kinds::COVERS.covers(features)
            || goal.colour_bits() > MOST_PLANES
            || level.pieces().is_empty()
        {
            return None;
        }
        let (cells, width) = inside_border(level)?;
        let tiles = |wanted: &dyn Fn(Tile) -> bool| set_of(&cells, |cell| wanted(level.tile(cell)));
        let heading = |direction: Move| {
            let stride = if direction.is_vertical() { width % 64 } else { 1 };
            let is_floor = |cell| {
                use Tile::*;
                matches!(level.tile(cell), Floor | Target(_) | OneWay(_) | Door(_) | Button(_))
            };
            let (rise, fall) = if direction.ascends() { (stride, 0) } else { (0, stride) };
            let mut heading = Heading { rise, fall, ..Heading::default() };
            for (bit, &cell) in cells.iter().enumerate() {
                match level.ahead(cell, direction) {
                    Ahead::Cell(next) => {
                        heading.open |= 1 << bit;
                        heading.clear |=
                            u64::from(level.tile(cell) != Tile::Stop && is_floor(next)) << bit;
                    }
                    Ahead::Off => heading.off |= 1 << bit,
                    Ahead::Blocked => {}
                }
            }
            heading
        };
        let [mut fatal, mut kept, mut cleared, mut covers] = [ByColour::default(); 4];
        for (colour_id, colour) in goal.colours.iter().enumerate() {
            let everywhere_if = |holds| if holds { u64::MAX } else { 0 };
            kept[colour_id] = everywhere_if((colour_id as u32) < goal.kept);
            cleared[colour_id] = everywhere_if(goal.cleared.contains(&(colour_id as u32)));
            covers[colour_id] =
                tiles(&|tile| matches!(tile, Tile::Target(wanted) if colour.fits(wanted)));
            fatal[colour_id] = kept[colour_id]
                | tiles(
                    &|tile| matches!(tile, Tile::Hole(wanted) | Tile::Pit(wanted) if !colour.fits(wanted)),
                );
        }
        let resting = tiles(&|tile| tile.is_ground() && !tile.is_bottomless());
        let (headings, spendable) = (Move::ALL.map(heading), tiles(&Tile::can_be_spent));
        let mut layout =
            Layout::new(resting, spendable, level.pieces().len(), goal.colour_bits(), kernel);
        // Other levels are mostly searched with two bits a position, where short keys gain nothing.
        let has_many_placings =
            features.has(Feature::Step) && goal.colour_bits() > 1 && level.pieces().len() > 7;
        if features.has(Feature::Merge) || has_many_placings {
            layout = layout.shortened(goal.counts(level), kernel);
        }
        Some(Bitboard {
            traits: Traits::of(features),
            is_colour_blind: blind::COVERS.covers(features) && layout.cell_list.is_none(),
            motion: level.rules().motion,
            collision: level.rules().collision,
            headings,
            winding: (!has_kinds && !STRAIGHT.covers(features))
                .then(|| Winding::new(level, &cells, headings)),
            kinds: has_kinds.then(|| Kinds::new(model, &cells, width)),
            holes: tiles(&Tile::is_bottomless),
            pits: tiles(&|tile| matches!(tile, Tile::Pit(_))),
            stops: tiles(&|tile| tile == Tile::Stop),
            pickups: tiles(&|tile| tile == Tile::Pickup),
            spendable,
            targets: tiles(&|tile| matches!(tile, Tile::Target(_))),
            fatal,
            kept,
            cleared,
            covers,
            coverable: covers.iter().fold(0, |all, cells| all | cells),
            piece_count: level.pieces().len() as u32,
            layout,
            goal: goal.clone(),
            cells,
        })
    }

    pub(crate) fn words(&self) -> usize {
        self.layout.words
    }

    /// With the cells that a key can name. Nothing can be used up.
    pub(crate) fn key_form(&self) -> Option<(KeyForm, Vec<Cell>, &Goal)> {
        let cells = crate::bits(self.layout.resting).map(|bit| self.cells[bit]);
        self.layout.cell_list.is_none().then(|| (KeyForm::Set, cells.collect(), &self.goal))
    }

    pub(crate) fn pack(&self, position: &Position, key: &mut [u64]) {
        let bit = |cell: Cell| Lanes::splat(1 << self.cells.partition_point(|&other| other < cell));
        let mut boards = Boards::<MOST_PLANES>::empty();
        for piece in &position.pieces {
            let colour_id =
                self.goal.colour_id(piece.colour).expect("a colour of the level's pieces");
            boards.add(colour_id as usize, bit(piece.cell));
        }
        position.spent.iter().for_each(|&cell| boards.spent |= bit(cell));
        self.layout.pack(&boards, key);
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> Position {
        let boards = self.layout.unpack::<MOST_PLANES>(key);
        let members = |set: Lanes<u64>| (0..64).filter(move |bit| set.0[0] >> bit & 1 == 1);
        let colour_id = |bit| {
            boards
                .planes
                .iter()
                .rev()
                .fold(0, |colour_id, plane| colour_id << 1 | plane.0[0] >> bit & 1)
        };
        let piece = |bit| Piece {
            cell: self.cells[bit],
            colour: self.goal.colours[colour_id(bit) as usize],
        };
        Position::new(
            members(boards.pieces).map(piece).collect(),
            members(boards.spent).map(|bit| self.cells[bit]).collect(),
        )
    }

    pub(crate) fn expand(
        &self,
        kernel: Kernel,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        if let Some(kinds) = &self.kinds {
            return match self.goal.colour_bits() {
                // One copy must serve the one-file page, whose size has a limit.
                _ if cfg!(target_family = "wasm") => {
                    kinds.expand::<MOST_PLANES>(self, kernel, keys, directions, out)
                }
                0 | 1 => kinds.expand::<1>(self, kernel, keys, directions, out),
                2 => kinds.expand::<2>(self, kernel, keys, directions, out),
                _ => kinds.expand::<MOST_PLANES>(self, kernel, keys, directions, out),
            };
        } else if self.winding.is_some() {
            return match self.goal.colour_bits() {
                0 | 1 => self.expand_with::<1, true>(kernel, keys, directions, out),
                _ => self.expand_with::<MOST_PLANES, true>(kernel, keys, directions, out),
            };
        }
        let coloured = self.coloured_moves(directions);
        let are_others_done = coloured < directions.len()
            && kernel.dispatch(
                #[inline(always)]
                || self.expand_blindly(keys, directions, coloured, out),
            );
        let directions = if are_others_done { &directions[..coloured] } else { directions };
        match self.goal.colour_bits() {
            _ if directions.is_empty() => {}
            0 | 1 => self.expand_with::<1, false>(kernel, keys, directions, out),
            2 => self.expand_with::<2, false>(kernel, keys, directions, out),
            _ => self.expand_with::<3, false>(kernel, keys, directions, out),
        }
    }

    /// Each pair of constants is compiled by itself, so a straight course pays nothing for `WINDS`.
    fn expand_with<const PLANES: usize, const WINDS: bool>(
        &self,
        kernel: Kernel,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        kernel.dispatch(
            #[inline(always)]
            || self.expand_batches::<PLANES, WINDS>(keys, directions, out),
        )
    }

    #[inline(always)]
    fn expand_batches<const PLANES: usize, const WINDS: bool>(
        &self,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        let words = self.words();
        let count = keys.len() / words;
        for first in (0..count).step_by(LANES) {
            let used = LANES.min(count - first);
            let before = self.layout.unpack::<PLANES>(&keys[first * words..][..used * words]);
            for (turn, &direction) in directions.iter().enumerate() {
                let at = turn * count + first;
                let marks = if WINDS && let Some(winding) = &self.winding {
                    let (moved, marks) = winding.shift(self, before, direction);
                    self.layout.pack(&moved, &mut out.keys[at * words..][..used * words]);
                    marks.map(|mark| Mark(mark as u8))
                } else {
                    let moved = self.shift::<PLANES, false, _>(before, &mut {
                        self.headings[direction.index()]
                    });
                    let marks = self
                        .judge_straight(&moved, before.spent, direction)
                        .map(|mark| Mark(mark as u8));
                    self.layout.pack(&moved.boards, &mut out.keys[at * words..][..used * words]);
                    marks
                };
                lanes::store_marks(marks, &mut out.marks[at..][..used]);
            }
        }
    }

    #[inline(always)]
    fn judge_straight<const PLANES: usize>(
        &self,
        moved: &Moved<PLANES>,
        spent_before: Lanes<u64>,
        direction: Move,
    ) -> Lanes<u64> {
        self.judge(
            moved,
            spent_before,
            #[inline(always)]
            |pieces| {
                let [back, forth] = direction.across().map(|across| self.headings[across.index()]);
                Heading { rise: 0, ..back }.movers(pieces, pieces).nonzero()
                    & Heading { fall: 0, ..forth }.movers(pieces, pieces).nonzero()
            },
        )
    }

    /// The marks of a move. `unrest` gives all ones where both moves across it would move a piece.
    #[inline(always)]
    fn judge<const PLANES: usize>(
        &self,
        moved: &Moved<PLANES>,
        spent_before: Lanes<u64>,
        unrest: impl FnOnce(Lanes<u64>) -> Lanes<u64>,
    ) -> Lanes<u64> {
        let Moved { boards, mut lost, gone } = *moved;
        let (mut lacking, mut missing) = (Lanes::splat(u64::from(self.goal.never)), Lanes::zero());
        if self.traits.eventful || self.goal.left.is_some() {
            let count = boards.pieces.map(|pieces| u64::from(pieces.count_ones()));
            missing = count ^ u64::from(self.piece_count);
            if let Some(left) = self.goal.left.map(u64::from) {
                lost |= (count - left) >> 63;
                lacking |= count ^ left;
            }
        }
        if !self.goal.cleared.is_empty() {
            // Moves are blind only where no piece can leave, so a colour that has one is never clear.
            lacking |= if PLANES == 0 { boards.pieces } else { boards.on(&self.cleared) };
        }
        if self.goal.cover.is_some() {
            // Without planes, a piece is taken to fit any target that one of the colours fits.
            let fitting =
                if PLANES == 0 { boards.pieces & self.coverable } else { boards.on(&self.covers) };
            lacking |= fitting ^ self.targets;
        }
        if self.goal.collect {
            lacking |= !boards.spent & self.pickups;
        }
        let mut marks = lost.nonzero() & u64::from(Mark::LOST)
            | !lacking.nonzero() & u64::from(Mark::WON)
            | (gone | boards.spent ^ spent_before).nonzero() & u64::from(Mark::EVENT);
        if self.traits.settles {
            let loose = !(missing | boards.spent).nonzero() & unrest(boards.pieces);
            marks |= loose & u64::from(Mark::LOOSE);
        }
        marks
    }
}

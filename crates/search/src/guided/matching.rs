//! Pieces against targets, each sorted by row, by column and along both diagonals.
//!
//! A step to the right raises the `i`th smallest column of the pieces by at most one, and no other move
//! raises it. In the end the `i`th smallest target column lies between the pieces' `i`th and
//! `i + spare`th. That bounds the number of `R`s, and likewise of the other three moves, and the four
//! bounds add up. Along a diagonal, two moves raise and the other two lower. Under other rules,
//! such as `slide` and `wrap`, the gaps only guide.

use std::ops::Range;

use super::demands::targets;
use super::pattern_database::DEAD;
use super::rating::{Ratings, Source, Term};
use tiltwise_core::level::Level;
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_kernel::{ColumnCodec, PieceColumns};

/// The bound needs each move to take a piece at most one cell, in the direction of the move.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Slide])
        .with(&[Outside, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// Sorting takes time as the square of this.
const MOST_PIECES: usize = 48;
const AXES: usize = 4;

/// Some members, and for each axis the sorted places of the targets that only they can cover.
struct Class {
    members: Range<usize>,
    places: [Vec<i16>; AXES],
}

pub(super) struct Matching {
    classes: Vec<Class>,
    grid: Grid,
    members: usize,
    is_a_bound: bool,
}

/// Rows and columns of cells, without a division.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    width: u32,
    reciprocal: u64,
    pub(super) gone: u32,
}

impl Grid {
    pub(super) fn new(level: &Level) -> Self {
        let width = level.width() as u32;
        Grid {
            width,
            reciprocal: (1 << 40) / u64::from(width) + 1,
            gone: width * level.height() as u32,
        }
    }

    #[inline(always)]
    pub(super) fn row_column(self, cell: u32) -> (i16, i16) {
        // Exact, since a cell times the width stays below 2^40.
        let row = ((u64::from(cell) * self.reciprocal) >> 40) as u32;
        (row as i16, (cell - row * self.width) as i16)
    }

    /// The place of a cell along an axis.
    #[inline(always)]
    fn place(self, (row, column): (i16, i16), axis: usize) -> i16 {
        let [down, right, offset] =
            [[1, 0, 0], [0, 1, 0], [1, 1, 0], [1, -1, self.width as i16]][axis];
        row * down + column * right + offset
    }
}

impl Matching {
    pub(super) fn new(&Model { level, features, .. }: &Model, codec: &ColumnCodec) -> Option<Self> {
        let (grid, members) = (Grid::new(level), codec.colours().len());
        if members > MOST_PIECES {
            return None;
        }
        let class = |colour: Option<_>| Class {
            members: colour.map_or(0..members, |colour| codec.members_of(colour)),
            places: std::array::from_fn(|axis| {
                let own =
                    targets(level).filter(|&(_, wanted)| colour.is_none() || wanted == colour);
                let mut places: Vec<_> = own
                    .map(|(cell, _)| grid.place(grid.row_column(cell.index() as u32), axis))
                    .collect();
                places.sort_unstable();
                places
            }),
        };
        let colours = level.piece_colours();
        let apart = colours.iter().filter(|_| colours.len() > 1).map(|&colour| Some(colour));
        let mut classes: Vec<_> = apart.chain([None]).map(class).collect();
        classes.retain(|class| (1..=class.members.len()).contains(&class.places[0].len()));
        let is_a_bound = COVERS.covers(features);
        (!classes.is_empty()).then_some(Matching { classes, grid, members, is_a_bound })
    }

    /// About the work for one position.
    pub(super) fn work(&self) -> u64 {
        (self.members * (4 + self.members / 4)) as u64
    }

    #[inline(always)]
    pub(super) fn rate(&self, piece_columns: &PieceColumns, ratings: &mut Ratings) {
        let count = piece_columns.len();
        let (mut places, mut sums) = (vec![0; self.members * count], vec![0u32; count]);
        let mut needed = [(); AXES].map(|()| vec![0u16; count]);
        let (mut rows, mut columns) = (places.clone(), places.clone());
        for ((row, column), &cell) in rows.iter_mut().zip(&mut columns).zip(piece_columns.cells()) {
            (*row, *column) = self.grid.row_column(cell);
        }
        let (gone, _) = self.grid.row_column(self.grid.gone);
        for (axis, needed) in needed.iter_mut().enumerate() {
            for ((place, &row), &column) in places.iter_mut().zip(&rows).zip(&columns) {
                // A piece that is gone sorts last.
                *place = if row == gone { i16::MAX } else { self.grid.place((row, column), axis) };
            }
            let (mut rises, mut falls) = (vec![0; count], vec![0; count]);
            // The class of all members comes last, because it mixes the colours.
            for class in &self.classes {
                let places = &mut places[class.members.start * count..class.members.end * count];
                sort_columns(places, count);
                let spare = class.members.len() - class.places[axis].len();
                for (number, &target) in class.places[axis].iter().enumerate() {
                    let (lows, highs) =
                        (&places[number * count..], &places[(number + spare) * count..]);
                    let totals = rises.iter_mut().zip(&mut falls).zip(&mut sums);
                    for (((rises, falls), sum), (&low, &high)) in totals.zip(lows.iter().zip(highs))
                    {
                        let (rise, fall) =
                            ((target - high).max(0) as u16, (low - target).max(0) as u16);
                        (*rises, *falls) = (rise.max(*rises), fall.max(*falls));
                        *sum += u32::from(rise + fall);
                    }
                }
            }
            for ((needed, rises), falls) in needed.iter_mut().zip(rises).zip(falls) {
                *needed = rises + falls;
            }
        }
        if self.is_a_bound {
            let [mut rows, columns, diagonals @ ..] = needed;
            for ((most, more), (&one, &other)) in
                rows.iter_mut().zip(columns).zip(diagonals[0].iter().zip(&diagonals[1]))
            {
                *most = most.saturating_add(more).min(DEAD - 1).max(one).max(other);
            }
            ratings.bound_by(Source::Matching, self.work(), &rows);
        }
        let targets: usize = self.classes.iter().map(|class| class.places[0].len()).sum();
        ratings.add(Term::Matching, 0.5 / targets as f32, sums.iter().map(|&sum| sum as f32));
    }
}

/// Sorts each column of a table whose rows have `count` items.
#[inline(always)]
fn sort_columns(table: &mut [i16], count: usize) {
    for inserted in 1..table.len() / count {
        for row in (1..=inserted).rev() {
            let (above, below) = table[(row - 1) * count..].split_at_mut(count);
            for (low, high) in above.iter_mut().zip(below) {
                (*low, *high) = ((*low).min(*high), (*low).max(*high));
            }
        }
    }
}

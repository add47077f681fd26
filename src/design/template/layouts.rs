//! The layouts of a template, numbered, and which of them stand for their mirror images.
//!
//! Stored census results refer to these numbers and choices: a change needs a new format version.

use super::counting::{binomial, mixes};
use super::{Marks, Template};
use crate::level::Symmetry;

const MOST_MIXES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(in crate::design) struct Layouts {
    cells: usize,
    mixes: Vec<Mix>,
    len: u64,
    boards: u64,
    /// For each symmetry of the template but the identity, where it takes each floor cell.
    images: Vec<Vec<usize>>,
}

/// The layouts that have so many of each kind.
#[derive(Clone, Debug)]
struct Mix {
    first: u64,
    counts: Vec<usize>,
    /// Of each of them.
    starts: u64,
}

impl Layouts {
    /// `None` if they are too many to number.
    pub(in crate::design) fn new(template: &Template) -> Option<Self> {
        let boards = u64::try_from(template.boards()?).ok()?;
        let (cells, (laid, loose)) = (template.floor.len(), template.split_kit());
        let room = cells - loose.iter().map(|stock| stock.least).sum::<usize>();
        let mut layouts =
            Layouts { cells, mixes: Vec::new(), len: 0, boards, images: images(template) };
        for counts in mixes(laid, room) {
            let (mut left, mut ways) = (cells, 1);
            for &count in &counts {
                ways *= choose(left, count);
                left -= count;
            }
            layouts.mixes.push(Mix {
                first: layouts.len,
                counts,
                starts: template.starts(left)? as u64,
            });
            layouts.len += ways;
            if layouts.mixes.len() > MOST_MIXES {
                return None;
            }
        }
        Some(layouts)
    }

    pub(in crate::design) fn len(&self) -> u64 {
        self.len
    }

    pub(in crate::design) fn boards(&self) -> u64 {
        self.boards
    }

    /// How many layouts make some milliseconds of work.
    pub(in crate::design) fn per_job(&self) -> u64 {
        (2_000_000 / (self.boards / self.len)).clamp(1, 256)
    }

    fn mix(&self, number: u64) -> &Mix {
        &self.mixes[self.mixes.partition_point(|mix| mix.first <= number) - 1]
    }

    pub(in crate::design) fn starts(&self, number: u64) -> u64 {
        self.mix(number).starts
    }

    pub(in crate::design) fn get(&self, number: u64) -> Marks {
        let Mix { first, counts, .. } = self.mix(number);
        let (mut marks, mut number, mut bare) = (vec![0; self.cells], number - first, self.cells);
        for (kind, &count) in (1..).zip(counts) {
            let mut ways = choose(bare, count);
            let (mut rank, mut wanted) = (number % ways, count);
            number /= ways;
            for (mark, left) in marks.iter_mut().filter(|mark| **mark == 0).zip((1..=bare).rev()) {
                let with_this_cell = (u128::from(ways) * wanted as u128 / left as u128) as u64;
                if rank < with_this_cell {
                    (*mark, wanted, ways) = (kind, wanted - 1, with_this_cell);
                } else {
                    (rank, ways) = (rank - with_this_cell, ways - with_this_cell);
                }
            }
            bare -= count;
        }
        marks
    }

    /// How many layouts this one stands for: all of its images, or none if another stands for them.
    ///
    /// The rules know no direction, so images have the same lengths. A hash picks the one that
    /// stands for all, which spreads the work evenly over the numbers.
    pub(in crate::design) fn weight(&self, marks: &[u8]) -> u64 {
        let own = hash(marks.iter().copied());
        let mut unchanged_by = 1;
        for cells in &self.images {
            let image = || cells.iter().map(|&cell| marks[cell]);
            match hash(image()).cmp(&own).then_with(|| image().cmp(marks.iter().copied())) {
                std::cmp::Ordering::Less => return 0,
                std::cmp::Ordering::Equal => unchanged_by += 1,
                std::cmp::Ordering::Greater => {}
            }
        }
        (self.images.len() as u64 + 1) / unchanged_by
    }
}

fn choose(n: usize, k: usize) -> u64 {
    binomial(n, k).expect("layouts are no more than boards") as u64
}

fn hash(marks: impl Iterator<Item = u8>) -> u64 {
    marks.fold(1, |hash, mark| {
        (hash.rotate_left(29) ^ u64::from(mark)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

fn images(template: &Template) -> Vec<Vec<usize>> {
    let level = &template.level;
    let image = |symmetry: Symmetry| {
        let moved = |&cell| {
            let size = (level.height(), level.width());
            let (row, column) = symmetry.place(level.row_column(cell), size);
            template.floor.binary_search(&level.cell(row, column)).expect("floor goes to floor")
        };
        template.floor.iter().map(moved).collect()
    };
    let own = Symmetry::all().skip(1).filter(|&symmetry| level.transformed(symmetry) == *level);
    own.map(image).collect()
}

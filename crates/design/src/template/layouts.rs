//! The layouts of a template, numbered, and which of them stand for their mirror images.
//!
//! Stored census results refer to these numbers and choices: a change needs a new format version.

use super::counting::{binomial, compositions};
use super::{Assignment, Template};
use tiltwise_core::level::Symmetry;
use tiltwise_core::model::{Feature, Features};

/// None of these favours a direction, but for mirrored pieces, which `Level::symmetries` allows for.
/// So if a rotation or reflection leaves the template as it is,
/// it turns each layout into another of the same kit, and each solution into one of the same length.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, Gate, ShutGate, Door, Button, Key])
        .with(&[Cancel, Swap, Match, Stick, Boxes, Mirror, Reverse, Join])
};
const MOST_COMPOSITIONS: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Layouts {
    cells: usize,
    compositions: Vec<Composition>,
    len: u64,
    pub(crate) boards: u64,
    /// For each symmetry of the template but the identity, where it takes each floor cell.
    images: Vec<Vec<usize>>,
}

/// The layouts that have the same count for each entry of the kit.
#[derive(Clone, Debug)]
struct Composition {
    first: u64,
    counts: Vec<usize>,
    /// The starts of each of these layouts.
    starts: u64,
}

impl Layouts {
    /// `None` if they are too many to number.
    pub(crate) fn new(template: &Template) -> Option<Self> {
        let boards = u64::try_from(template.boards()?).ok()?;
        let (cells, (laid, placed)) = (template.floor.len(), template.split_kit());
        let capacity = cells - placed.iter().map(|entry| entry.least).sum::<usize>();
        let mut layouts =
            Layouts { cells, compositions: Vec::new(), len: 0, boards, images: images(template) };
        for counts in compositions(laid, capacity) {
            let (mut left, mut ways) = (cells, 1);
            for &count in &counts {
                ways *= choose(left, count);
                left -= count;
            }
            layouts.compositions.push(Composition {
                first: layouts.len,
                counts,
                starts: template.starts(left)? as u64,
            });
            layouts.len += ways;
            if layouts.compositions.len() > MOST_COMPOSITIONS {
                return None;
            }
        }
        Some(layouts)
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// How many layouts make some milliseconds of work.
    pub(crate) fn per_job(&self) -> u64 {
        (2_000_000 / (self.boards / self.len)).clamp(1, 256)
    }

    fn composition(&self, number: u64) -> &Composition {
        &self.compositions
            [self.compositions.partition_point(|composition| composition.first <= number) - 1]
    }

    pub(crate) fn starts(&self, number: u64) -> u64 {
        self.composition(number).starts
    }

    pub(crate) fn get(&self, number: u64) -> Assignment {
        let Composition { first, counts, .. } = self.composition(number);
        let (mut assignment, mut number, mut bare) =
            (vec![0; self.cells], number - first, self.cells);
        for (kind, &count) in (1..).zip(counts) {
            let mut ways = choose(bare, count);
            let (mut rank, mut wanted) = (number % ways, count);
            number /= ways;
            for (choice, left) in
                assignment.iter_mut().filter(|choice| **choice == 0).zip((1..=bare).rev())
            {
                let with_this_cell = (u128::from(ways) * wanted as u128 / left as u128) as u64;
                if rank < with_this_cell {
                    (*choice, wanted, ways) = (kind, wanted - 1, with_this_cell);
                } else {
                    (rank, ways) = (rank - with_this_cell, ways - with_this_cell);
                }
            }
            bare -= count;
        }
        assignment
    }

    /// How many layouts this one stands for: all of its images, or none if another stands for them.
    ///
    /// A hash picks the one that stands for all, which spreads the work evenly over the numbers.
    pub(crate) fn weight(&self, assignment: &[u8]) -> u64 {
        let own = hash(assignment.iter().copied());
        let mut unchanged_by = 1;
        for cells in &self.images {
            let image = || cells.iter().map(|&cell| assignment[cell]);
            match hash(image()).cmp(&own).then_with(|| image().cmp(assignment.iter().copied())) {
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

fn hash(assignment: impl Iterator<Item = u8>) -> u64 {
    assignment.fold(1, |hash, choice| {
        (hash.rotate_left(29) ^ u64::from(choice)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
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
    let own = level.symmetries().skip(1).filter(|&symmetry| level.transformed(symmetry) == *level);
    own.filter(|_| COVERS.covers(template.features)).map(image).collect()
}

//! Which layouts of walls are for training, and which for testing.
//!
//! People train with one release and test with another, so the choice must never change.

use crate::template::Template;
use crate::variety::mix;
use tiltwise_core::level::{Cell, Symmetry, Tile};

/// One layout in so many is for testing.
const LAYOUTS_PER_TEST: u64 = 10;

/// One of two sets of levels that share no layout of walls, however it is turned or mirrored. A level
/// belongs to the same one under every seed, kit and release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Split {
    /// Nine tenths of the layouts.
    Train,
    /// The other tenth.
    Test,
}

impl Split {
    /// The split that is called `train` or `test`, in any letter case.
    pub fn named(name: &str) -> Option<Split> {
        let all = [("train", Split::Train), ("test", Split::Test)];
        all.into_iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
    }
}

/// For each of the eight images of a board, the sum of a hash for each wall.
type Sums = [u64; 8];

pub(super) struct Splitter {
    /// For the template's own walls.
    fixed: Sums,
    /// For a wall on each cell of the floor.
    laid: Vec<Sums>,
    /// The choice that lays a wall.
    wall: Option<u8>,
}

fn added(one: Sums, other: &Sums) -> Sums {
    std::array::from_fn(|image| one[image].wrapping_add(other[image]))
}

impl Splitter {
    pub(super) fn new(template: &Template) -> Self {
        let level = template.level();
        let hashes = |&cell: &Cell| {
            let (mut sums, size) = ([0; 8], (level.height(), level.width()));
            for (sum, symmetry) in sums.iter_mut().zip(Symmetry::all()) {
                let ((row, column), (height, width)) =
                    (symmetry.place(level.row_column(cell), size), symmetry.size(size));
                *sum = mix([height, width, row, column]
                    .iter()
                    .fold(0, |all, &it| all << 16 | it as u64));
            }
            sums
        };
        let walls = level.cells_where(|tile| tile == Tile::Wall);
        Splitter {
            fixed: walls.iter().map(hashes).fold([0; 8], |all, one| added(all, &one)),
            laid: template.floor.iter().map(hashes).collect(),
            wall: (1..).zip(&template.kit).find(|it| it.1.symbol.tile == Tile::Wall).map(|it| it.0),
        }
    }

    pub(super) fn split(&self, assignment: &[u8]) -> Split {
        let walls = self.laid.iter().zip(assignment).filter(|it| Some(*it.1) == self.wall);
        let least = walls.map(|it| it.0).fold(self.fixed, added).into_iter().min().unwrap_or(0);
        // The one is for the bare board, whose sum of 0 would put its many levels into the test.
        if mix(least) % LAYOUTS_PER_TEST == 1 { Split::Test } else { Split::Train }
    }
}

//! The longest start of a Two Coins layout, without visiting the pairs of cells.
//!
//! Where two pieces lose by meeting or by leaving together, and win when either leaves alone, each
//! moves as it would alone. A solution is then a string of moves that *tells two cells apart*: a
//! lone piece leaves from one and not from the other. Moore's algorithm splits the cells, round by
//! round, into classes that so many moves cannot tell apart. The last round that splits a class is
//! the greatest length.

use super::lone::{LoneTables, Spot};
use super::pairs::{Endings, Meeting};
use crate::template::Template;
use tiltwise_core::level::Level;
use tiltwise_core::model::{Feature, Features};

/// Those of `pairs`, less the tiles on which a piece may stand but not start: any two cells that are
/// told apart must be a start.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC.without(&[Pit, Pickup, ColouredHole, Cover, Stop, Target])
};

#[derive(Default)]
pub(crate) struct Refinement {
    lone: LoneTables,
    classes: Vec<u16>,
    sizes: Vec<usize>,
    /// The spots that the last round gave a new class.
    changed: Vec<Spot>,
    /// The spots with a move to one of those: their class, the classes after each move, the spot.
    touched: Vec<(u16, u64, Spot)>,
    last_touched: Vec<usize>,
}

impl Refinement {
    /// `None` unless the rules are as above.
    pub(crate) fn new(template: &Template) -> Option<Self> {
        let endings = Endings::of(template)?;
        let applies = endings.wins_alone == [true; 2]
            && !endings.wins_together
            && endings.meeting == Meeting::Loses
            && template.floor.len() < usize::from(u16::MAX)
            && COVERS.covers(template.features);
        applies.then(Refinement::default)
    }

    /// The greatest length of a start, or 0 if none wins. The level's limit plays no part.
    pub(crate) fn longest(&mut self, level: &Level) -> usize {
        self.lone.set(level);
        let spots = self.lone.cells.len();
        self.classes.clear();
        self.classes.resize(spots, 0);
        self.classes.push(1);
        self.last_touched.clear();
        self.last_touched.resize(spots, 0);
        self.sizes.clear();
        self.sizes.extend([spots, 1]);
        self.changed.clear();
        self.changed.push(self.lone.gone());
        let mut round = 0;
        while !self.changed.is_empty() {
            round += 1;
            self.touch(round);
            self.split();
        }
        round - 1
    }

    fn touch(&mut self, round: usize) {
        self.touched.clear();
        for target in self.changed.drain(..) {
            for &spot in self.lone.by_move.iter().flat_map(|table| table.sources(target)) {
                let class = self.classes[spot as usize];
                let is_new =
                    std::mem::replace(&mut self.last_touched[spot as usize], round) < round;
                if is_new && self.sizes[usize::from(class)] > 1 {
                    let ends =
                        self.lone.by_move.iter().map(|table| table.ends[spot as usize] as usize);
                    let after = ends.fold(0, |all, end| all << 16 | u64::from(self.classes[end]));
                    self.touched.push((class, after, spot));
                }
            }
        }
    }

    /// A touched spot has a move to a new class, so it differs from every spot that was not touched.
    fn split(&mut self) {
        self.touched.sort_unstable();
        for part in self.touched.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let size = &mut self.sizes[usize::from(part[0].0)];
            if *size > part.len() {
                *size -= part.len();
                for &(_, _, spot) in part {
                    self.classes[spot as usize] = self.sizes.len() as u16;
                    self.changed.push(spot);
                }
                self.sizes.push(part.len());
            }
        }
    }
}

//! Chooses levels that differ enough from each other, and asks for less once that seems hopeless.
//!
//! Counts of work decide when, never the clock, so the choice is the same on every run.

use crate::design::template::Template;
use crate::design::variety::{Board, Difference, Images, tenth};
use crate::level::Level;

/// The work, in rough microseconds, that may go into rejected levels before less is asked for.
const PATIENCE: u64 = 4_000_000;
/// However cheap or costly they are, that takes between so many rejections in a row.
const FEWEST_REJECTIONS: u64 = 32;
const MOST_REJECTIONS: u64 = 1000;
/// Each time that less is asked for, the patience halves, up to so many times.
const MOST_HALVINGS: u32 = 3;
/// The rejected levels that are kept, beyond the number that is wanted.
const EXTRA_SPARES: usize = 256;

/// A level that meets the request, and its difficulty if a curve needs that.
pub(super) struct Found {
    pub(super) level: Level,
    pub(super) difficulty: Option<f64>,
}

struct Spare {
    found: Found,
    board: Board,
    /// From the nearest level that is taken.
    difference: Difference,
}

pub(super) struct Selection {
    count: usize,
    ideal: Difference,
    /// What a new level must reach. The tiles are given up first, and then the cells.
    required: Difference,
    taken: Vec<Found>,
    boards: Vec<Board>,
    spares: Vec<Spare>,
    wasted: u64,
    /// How often fewer tiles were asked for, and how often fewer cells.
    relaxations: [u32; 2],
}

/// A tenth of the template's floor, in tiles too as far as the kit has them.
pub(super) fn ideal_difference(template: &Template) -> Difference {
    let cells = tenth(template.floor().len());
    let laid: usize = template.split_kit().0.iter().map(|entry| entry.most).sum();
    Difference { cells, tiles: cells.min(2 * laid) }
}

/// The fewest cells in which two of the levels differ, if that is under `wanted`.
pub(super) fn closest_pair(levels: &[Level], wanted: usize) -> Option<usize> {
    let (mut least, mut boards) = (Difference { cells: wanted, tiles: 0 }, Vec::new());
    for level in levels {
        // Levels that are the same are never both taken, so no pair is closer than this.
        if least.cells == 1 {
            break;
        }
        let images = Images::new(level);
        least = boards.iter().fold(least, |least, board| images.lower(least, board));
        boards.push(Board::new(level));
    }
    (least.cells < wanted).then_some(least.cells)
}

impl Selection {
    /// It asks for less only while it has fewer than `count` levels.
    pub(super) fn new(template: &Template, count: usize) -> Self {
        let ideal = ideal_difference(template);
        Selection {
            count,
            ideal,
            required: ideal,
            taken: Vec::new(),
            boards: Vec::new(),
            spares: Vec::new(),
            wasted: 0,
            relaxations: [0; 2],
        }
    }

    pub(super) fn len(&self) -> usize {
        self.taken.len()
    }

    /// Whether so many levels in a row were rejected that more of them are not worth seeking.
    pub(super) fn is_exhausted(&self) -> bool {
        self.wasted >= PATIENCE
    }

    /// Takes one of these `choices`, which took `work` to find, if one differs enough. False if
    /// all are images of levels that it has.
    pub(super) fn offer(&mut self, choices: Vec<Found>, work: u64) -> bool {
        if choices.is_empty() {
            return false;
        }
        let first = self.spares.len();
        for found in choices {
            let (images, board) = (Images::new(&found.level), Board::new(&found.level));
            let difference = self.boards.iter().fold(self.ideal, |it, to| images.lower(it, to));
            self.spares.extend((difference.cells > 0).then_some(Spare {
                found,
                board,
                difference,
            }));
        }
        let is_new = self.spares.len() > first;
        let fitting = (first..self.spares.len()).rev();
        let fitting = fitting.filter(|&index| self.spares[index].difference >= self.required);
        match fitting.max_by(|&a, &b| self.gap_at(a).total_cmp(&self.gap_at(b))) {
            Some(index) => self.take(index),
            None => {
                self.wasted += work.clamp(PATIENCE / MOST_REJECTIONS, PATIENCE / FEWEST_REJECTIONS);
                self.relax_if_due();
            }
        }
        let most_spares = self.count.saturating_add(EXTRA_SPARES);
        if self.spares.len() / 2 > most_spares {
            self.spares.sort_by_key(|spare| std::cmp::Reverse(spare.difference));
            self.spares.truncate(most_spares);
        }
        is_new
    }

    /// Takes a level however like the others it is. Nothing may be offered after this.
    pub(super) fn insist_on(&mut self, found: Found) {
        self.required = Difference { cells: 1, tiles: 0 };
        self.taken.push(found);
    }

    /// The levels, made up to the count with the best of the rejected ones, and whether they are
    /// sure to be varied.
    pub(super) fn finish(mut self) -> (Vec<Found>, bool) {
        while let Some(best) = self.best_spare().filter(|_| self.len() < self.count) {
            self.required = self.required.min(self.spares[best].difference);
            self.take(best);
        }
        (self.taken, self.required.cells == self.ideal.cells)
    }

    /// How far a spare's difficulty is from any that is taken. A curve needs its gaps filled.
    fn gap_at(&self, index: usize) -> f64 {
        let Some(own) = self.spares[index].found.difficulty else { return 0.0 };
        let others = self.taken.iter().filter_map(|found| found.difficulty);
        others.map(|other| (own - other).abs()).fold(f64::MAX, f64::min)
    }

    /// The earliest of those that differ most.
    fn best_spare(&self) -> Option<usize> {
        (0..self.spares.len()).rev().max_by_key(|&index| self.spares[index].difference)
    }

    fn relax_if_due(&mut self) {
        let Some(best) = self.best_spare().filter(|_| self.len() < self.count) else { return };
        let difference = self.spares[best].difference;
        let relaxations = &mut self.relaxations[usize::from(difference.cells < self.ideal.cells)];
        if self.wasted < PATIENCE >> (*relaxations).min(MOST_HALVINGS) {
            return;
        }
        *relaxations += 1;
        self.required = self.required.min(difference);
        while let Some(best) = self.best_spare().filter(|&best| {
            self.len() < self.count && self.spares[best].difference >= self.required
        }) {
            self.take(best);
        }
    }

    fn take(&mut self, index: usize) {
        let Spare { found, board, .. } = self.spares.remove(index);
        let images = Images::new(&found.level);
        self.spares.retain_mut(|spare| {
            spare.difference = images.lower(spare.difference, &spare.board);
            spare.difference.cells > 0
        });
        self.taken.push(found);
        self.boards.push(board);
        self.wasted = 0;
    }
}

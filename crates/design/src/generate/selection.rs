//! Chooses levels that differ enough from each other, and asks for less once that seems hopeless.
//!
//! Counts of work decide when, never the clock, so the choice is the same on every run.

use crate::template::Template;
use crate::variety::{ALL, Board, Difference, Images, Index, WITHOUT_PIECE, tenth};
use tiltwise_core::level::Level;

/// The work, in rough microseconds, that may go into rejected levels before less is asked for.
const PATIENCE: u64 = 4_000_000;
/// However cheap or costly they are, that takes between so many rejections.
const FEWEST_REJECTIONS: u64 = 32;
const MOST_REJECTIONS: u64 = 1000;
/// Each time that less is asked for, the patience halves, up to so many times.
const MOST_HALVINGS: u32 = 3;
/// So many rejected levels are kept, in case less is asked for later.
const SPARES: usize = 128;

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

/// The work that went into levels which were rejected for one cause.
struct Waste {
    work: u64,
    halvings: u32,
    /// Each level that is taken makes up for so many rejections.
    forgiven: u64,
}

impl Waste {
    fn is_too_much(&self) -> bool {
        self.work >= PATIENCE >> self.halvings
    }
}

pub(super) struct Selection {
    count: usize,
    ideal: Difference,
    /// What a new level must reach. The tiles are given up first, and then the cells.
    required: Difference,
    taken: Vec<Found>,
    boards: Index,
    spares: Vec<Spare>,
    /// For too few tiles, which is soon given up, and for too few cells.
    waste: [Waste; 2],
}

/// A tenth of the template's floor, in tiles too as far as the kit has them.
pub(super) fn ideal_difference(template: &Template) -> Difference {
    let cells = tenth(template.floor.len());
    let laid: usize = template.split_kit().0.iter().map(|entry| entry.most).sum();
    Difference { cells, tiles: cells.min(2 * laid) }
}

fn index(template: &Template, mask: u32) -> Index {
    let floor = template.floor.iter().map(|cell| cell.index());
    Index::new(floor.collect(), ideal_difference(template).cells, mask)
}

/// The fewest cells in which two of the levels differ, if that is under the ideal.
pub(super) fn closest_pair(template: &Template, levels: &[Level]) -> Option<usize> {
    let wanted = ideal_difference(template).cells;
    let (mut least, mut boards) = (Difference { cells: wanted, tiles: 0 }, index(template, ALL));
    for level in levels {
        // Levels that are the same are never both taken, so no pair is closer than this.
        if least.cells == 1 {
            break;
        }
        least = boards.lower(least, &Images::new(level));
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
            boards: index(template, if ideal.tiles > 0 { WITHOUT_PIECE } else { ALL }),
            spares: Vec::new(),
            waste: [
                Waste { work: 0, halvings: 1, forgiven: 1 },
                Waste { work: 0, halvings: 0, forgiven: 30 },
            ],
        }
    }

    /// For a curve, whose first levels have too few tiles to differ in many: one is then enough.
    pub(super) fn with_bare_levels(mut self) -> Self {
        self.ideal.tiles = self.ideal.tiles.min(1);
        Selection { required: self.ideal, ..self }
    }

    pub(super) fn len(&self) -> usize {
        self.taken.len()
    }

    /// Whether so many levels were rejected that more of them are not worth seeking.
    pub(super) fn is_exhausted(&self) -> bool {
        self.waste.iter().any(Waste::is_too_much)
    }

    /// Takes one of these `choices`, which took `work` to find, if one differs enough. False if
    /// all are images of levels that it has.
    pub(super) fn offer(&mut self, mut choices: Vec<Found>, work: u64) -> bool {
        if choices.is_empty() {
            return false;
        }
        let work = work.clamp(PATIENCE / MOST_REJECTIONS, PATIENCE / FEWEST_REJECTIONS);
        choices.sort_by(|a, b| self.gap_at(b).total_cmp(&self.gap_at(a)));
        let mut most_cells = 0;
        for found in choices {
            let (images, board) = (Images::new(&found.level), Board::new(&found.level));
            let difference = self.boards.lower(self.ideal, &images);
            let spare = Spare { found, board, difference };
            if difference >= self.required {
                self.take(spare);
                for waste in &mut self.waste {
                    waste.work = waste.work.saturating_sub(waste.forgiven * work);
                }
                return true;
            }
            most_cells = most_cells.max(difference.cells);
            self.spares.extend((difference.cells > 0).then_some(spare));
        }
        if self.spares.len() > 2 * SPARES {
            self.spares.sort_by_key(|spare| std::cmp::Reverse(spare.difference));
            self.spares.truncate(SPARES);
        }
        let cause = usize::from(most_cells < self.required.cells);
        self.waste[cause].work += work;
        if self.waste[cause].is_too_much() && self.relax() {
            let Waste { work, halvings, .. } = &mut self.waste[cause];
            (*work, *halvings) = (0, MOST_HALVINGS.min(*halvings + 1));
        }
        most_cells > 0
    }

    /// Takes a level however like the others it is. Nothing may be offered after this.
    pub(super) fn insist_on(&mut self, found: Found) {
        self.required = Difference { cells: 1, tiles: 0 };
        self.taken.push(found);
    }

    /// The levels, made up to the count with the best of the rejected ones, and whether they are
    /// sure to be varied.
    pub(super) fn finish(mut self) -> (Vec<Found>, bool) {
        while self.relax() {}
        (self.taken, self.required.cells == self.ideal.cells)
    }

    /// How far a level's difficulty is from any that is taken. A curve needs its gaps filled.
    fn gap_at(&self, found: &Found) -> f64 {
        let Some(own) = found.difficulty else { return 0.0 };
        let others = self.taken.iter().filter_map(|found| found.difficulty);
        others.map(|other| (own - other).abs()).fold(f64::MAX, f64::min)
    }

    /// While levels are missing: the earliest of the spares that differ most.
    fn best_spare(&self) -> Option<usize> {
        let best = (0..self.spares.len()).rev().max_by_key(|&index| self.spares[index].difference);
        best.filter(|_| self.len() < self.count)
    }

    /// Asks for only as much as the best spare has, and takes those that have it. False if it takes
    /// none.
    fn relax(&mut self) -> bool {
        let Some(best) = self.best_spare() else { return false };
        self.required = self.required.min(self.spares[best].difference);
        if self.required.tiles == 0 {
            // Many boards may now share their tiles, so the pieces must tell them apart.
            self.boards.compare(ALL);
        }
        while let Some(best) = self.best_spare()
            && self.spares[best].difference >= self.required
        {
            let spare = self.spares.remove(best);
            self.take(spare);
        }
        true
    }

    fn take(&mut self, Spare { found, board, .. }: Spare) {
        let images = Images::new(&found.level);
        self.spares.retain_mut(|spare| {
            spare.difference = images.lower(spare.difference, &spare.board);
            spare.difference.cells > 0
        });
        self.taken.push(found);
        self.boards.push(board);
    }
}

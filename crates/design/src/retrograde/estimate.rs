//! Quick estimates of the longest start of a layout with two pieces. They guide a climb, and no
//! length is ever reported from them.

use super::pairs::{Endings, Meeting};
use crate::template::Template;
use tiltwise_core::level::{Ahead, Motion, Move, Tile};
use tiltwise_core::model::{Feature, Features};

/// Under these, a piece runs straight over floor until a wall stops it or it leaves.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC.without(&[Pit, Pickup, ColouredHole, Cover, Stop])
};
const MOST_SLIDING_CELLS: usize = 1024;
const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Terrain {
    Floor,
    Wall,
    Exit,
}

pub(crate) struct Estimator {
    endings: Endings,
    slides: bool,
    /// The cells of the template's floor, and what each choice makes of one.
    floor: Vec<usize>,
    by_choice: Vec<Terrain>,
    /// For each cell, and for two more that stand for whatever blocks and for the open edge.
    kinds: Vec<Terrain>,
    ahead: Vec<[u32; 4]>,
    on_open_edge: Vec<u32>,
    classes: ClassSearch,
    unvisited: Vec<bool>,
    queue: Vec<u32>,
}

fn kind(tile: Tile) -> Terrain {
    match tile {
        Tile::Wall => Terrain::Wall,
        Tile::Hole(_) => Terrain::Exit,
        _ => Terrain::Floor,
    }
}

impl Estimator {
    pub(crate) fn new(template: &Template) -> Option<Self> {
        let (endings, level) = (Endings::of(template)?, template.level());
        let (slides, cells) = (level.rules().motion == Motion::Slide, level.tiles().count());
        let applies = match endings.meeting {
            Meeting::Halts => slides && cells <= MOST_SLIDING_CELLS,
            Meeting::Loses => !slides && endings.wins_alone == [true; 2] && !endings.wins_together,
            Meeting::Wins => false,
        };
        let place = |cell, side| match level.ahead(cell, side) {
            Ahead::Cell(next) => next.index() as u32,
            Ahead::Blocked => cells as u32,
            Ahead::Off => cells as u32 + 1,
        };
        let ahead = Vec::from_iter(level.tiles().map(|it| Move::ALL.map(|side| place(it.0, side))));
        let is_open = |&cell: &u32| ahead[cell as usize].contains(&(cells as u32 + 1));
        let laid = template.split_kit().0.iter().map(|entry| kind(entry.symbol.tile));
        (applies && COVERS.covers(template.features)).then(|| Estimator {
            endings,
            slides,
            floor: template.floor.iter().map(|cell| cell.index()).collect(),
            by_choice: [Terrain::Floor].into_iter().chain(laid).collect(),
            kinds: level
                .tiles()
                .map(|it| kind(it.1))
                .chain([Terrain::Wall, Terrain::Exit])
                .collect(),
            on_open_edge: (0..cells as u32).filter(is_open).collect(),
            ahead: ahead.clone(),
            classes: ClassSearch::default(),
            unvisited: Vec::new(),
            queue: vec![0; cells + 1],
        })
    }

    pub(crate) fn longest(&mut self, assignment: &[u8]) -> usize {
        for (&cell, &choice) in self.floor.iter().zip(assignment) {
            self.kinds[cell] = self.by_choice[usize::from(choice)];
        }
        if !self.slides {
            return self.longest_walk();
        }
        self.classes.find_runs(&self.kinds, &self.ahead);
        self.classes.link(&self.endings);
        self.classes.depth()
    }

    /// The most steps that a lone piece needs to leave. With a second piece one step ahead of it,
    /// that start takes one step less.
    fn longest_walk(&mut self) -> usize {
        self.unvisited.clear();
        self.unvisited.extend(self.kinds.iter().map(|&kind| kind == Terrain::Floor));
        let (unvisited, queue) = (&mut self.unvisited[..], &mut self.queue[..]);
        let mut visit = |queue: &mut [u32], queued: &mut usize, cell: u32| {
            queue[*queued] = cell;
            *queued += usize::from(std::mem::take(&mut unvisited[cell as usize]));
        };
        let (mut done, mut queued, mut steps) = (0, 0, 0);
        self.on_open_edge.iter().for_each(|&cell| visit(queue, &mut queued, cell));
        if self.kinds[..self.ahead.len()].iter().fold(false, |any, &it| any | (it == Terrain::Exit))
        {
            let holes = self.ahead.iter().zip(&self.kinds).filter(|it| *it.1 == Terrain::Exit);
            holes.flat_map(|it| it.0).for_each(|&cell| visit(queue, &mut queued, cell));
        }
        while done < queued {
            steps += 1;
            let layer = std::mem::replace(&mut done, queued)..queued;
            for place in layer {
                for cell in self.ahead[queue[place] as usize] {
                    visit(queue, &mut queued, cell);
                }
            }
        }
        steps
    }
}

/// A stretch of floor along one axis. Each array is for its low end, then its high end.
struct Run {
    ends: [u32; 2],
    /// Where a second piece rests.
    behind: [u32; 2],
    exits: [bool; 2],
}

/// Backward search on classes, as in `runs`: an axis, and the run along it that holds each piece.
/// The deepest class is as long as the longest start, or one move longer.
#[derive(Default)]
struct ClassSearch {
    runs: [Vec<Run>; 2],
    run_of: [Vec<u32>; 2],
    /// Lists of the tilts that lead to each class, and after those to a win and to a loss. Tilt
    /// `2 * class + side` is followed by `next[tilt]`.
    firsts: Vec<u32>,
    next: Vec<u32>,
    is_reached: Vec<bool>,
    layers: [Vec<u32>; 2],
}

impl ClassSearch {
    fn find_runs(&mut self, kinds: &[Terrain], ahead: &[[u32; 4]]) {
        for (axis, (runs, run_of)) in self.runs.iter_mut().zip(&mut self.run_of).enumerate() {
            let next = |cell: u32, side: usize| ahead[cell as usize][2 * axis + side];
            let kind = |cell: u32| kinds[cell as usize];
            runs.clear();
            run_of.resize(ahead.len(), 0);
            for low in 0..ahead.len() as u32 {
                if (kind(low) == Terrain::Floor) & (kind(next(low, 0)) != Terrain::Floor) {
                    let mut high = low;
                    run_of[low as usize] = runs.len() as u32;
                    while kind(next(high, 1)) == Terrain::Floor {
                        high = next(high, 1);
                        run_of[high as usize] = runs.len() as u32;
                    }
                    let exits =
                        [kind(next(low, 0)) == Terrain::Exit, kind(next(high, 1)) == Terrain::Exit];
                    runs.push(Run {
                        ends: [low, high],
                        behind: [next(low, 1), next(high, 0)],
                        exits,
                    });
                }
            }
        }
    }

    /// Two pieces in one run have two classes, one for each order. The second gets a spare column.
    fn link(&mut self, endings: &Endings) {
        let widths = [self.runs[0].len() + 1, self.runs[1].len() + 1];
        let bases = [0, widths[0].pow(2)];
        let won = bases[1] + widths[1].pow(2);
        let ending = |wins: bool| won + usize::from(!wins);
        self.firsts.clear();
        self.firsts.resize(won + 2, NO_EDGE);
        self.next.resize(2 * won, NO_EDGE);
        let (firsts, next) = (&mut self.firsts[..], &mut self.next[..]);
        let mut link = |from: usize, side: usize, to: usize| {
            next[2 * from + side] = std::mem::replace(&mut firsts[to], (2 * from + side) as u32);
        };
        for (axis, runs) in self.runs.iter().enumerate() {
            let (run_of, width, base) =
                (&self.run_of[1 - axis][..], widths[1 - axis], bases[1 - axis]);
            let across = |first: u32, second: u32| {
                let (row, column) =
                    (run_of[first as usize] as usize, run_of[second as usize] as usize);
                base + row * width
                    + if (row == column) & (first > second) { width - 1 } else { column }
            };
            for (row, first) in runs.iter().enumerate() {
                let class = |column| bases[axis] + row * widths[axis] + column;
                for side in 0..2 {
                    let (end, behind, leaves) =
                        (first.ends[side], first.behind[side], first.exits[side]);
                    for (column, second) in runs.iter().enumerate().filter(|it| it.0 != row) {
                        let to = match (leaves, second.exits[side]) {
                            (false, false) => across(end, second.ends[side]),
                            (true, true) => ending(endings.wins_together),
                            _ => ending(endings.wins_alone[usize::from(!leaves)]),
                        };
                        link(class(column), side, to);
                    }
                    if first.ends[0] != first.ends[1] {
                        let (low, high) = (end.min(behind), end.max(behind));
                        let to = |a, b| {
                            if leaves { ending(endings.wins_together) } else { across(a, b) }
                        };
                        link(class(row), side, to(low, high));
                        link(class(runs.len()), side, to(high, low));
                    }
                }
            }
        }
    }

    /// Goes through the lists of a whole layer as one queue, which needs no branch for each.
    fn depth(&mut self) -> usize {
        self.is_reached.clear();
        self.is_reached.resize(self.firsts.len(), false);
        self.layers.iter_mut().for_each(|layer| layer.resize(self.next.len() + 1, 0));
        let [mut tilts, mut later] = self.layers.each_mut().map(|layer| &mut layer[..]);
        let (firsts, next, is_reached) =
            (&self.firsts[..], &self.next[..], &mut self.is_reached[..]);
        tilts[0] = firsts[firsts.len() - 2];
        let (mut queued, mut depth) = (usize::from(tilts[0] != NO_EDGE), 0);
        while queued > 0 {
            let (mut done, mut queued_later, mut grew) = (0, 0, false);
            while done < queued {
                let tilt = tilts[done] as usize;
                done += 1;
                tilts[queued] = next[tilt];
                queued += usize::from(next[tilt] != NO_EDGE);
                let is_new = !std::mem::replace(&mut is_reached[tilt / 2], true);
                later[queued_later] = firsts[tilt / 2];
                queued_later += usize::from(is_new & (firsts[tilt / 2] != NO_EDGE));
                grew |= is_new;
            }
            (tilts, later, queued) = (later, tilts, queued_later);
            depth += usize::from(grew);
        }
        depth
    }
}

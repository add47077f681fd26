//! The poses that each piece goes through in one leg of a move.

use std::collections::BTreeMap;
use std::iter::successors;

use super::replay::{GridPoint, OVERHANG, grid_point, shifted};
use tiltwise_core::level::{Cell, Fate, Level, Move, Travel, Via, Waypoint};

/// How far past its last cell a piece has vanished over a wrapping edge.
const OVER_THE_EDGE: f32 = 0.8;
/// A piece shrinks over so many cells before a jump, and grows over as many after it.
const RAMP: f32 = 0.4;
/// It is slow there, to be seen: a ramp takes as long as this many cells.
const RAMP_CELLS: f32 = 1.2;
/// A piece that slides for ever is shown to go round this often, and fades on the last lap.
const LAPS: usize = 2;
/// With more jumps than this, a move is not animated.
pub(crate) const MOST_JUMPS: usize = 4000;

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The seconds since the move began.
    pub time: f32,
    pub point: GridPoint,
    /// Mostly 1. A piece jumps, over an edge or between portals, at size 0.
    pub size: f32,
}

/// One piece's part in a move.
#[derive(Clone, Debug)]
pub struct Glide {
    /// Its last leg.
    pub travel: Travel,
    /// In order of time, from 0.
    pub poses: Vec<Pose>,
}

impl Glide {
    pub(crate) fn last(&self) -> Pose {
        self.poses[self.poses.len() - 1]
    }

    /// The straight runs between its jumps, each from one point to another.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (GridPoint, GridPoint)> {
        (self.poses.chunk_by(|one, next| one.size > 0.0 || next.size > 0.0))
            .map(|run| (run[0].point, run[run.len() - 1].point))
    }
}

/// One leg of a move. Its times are still distances, in cells.
pub(crate) struct Leg {
    pub(crate) glides: Vec<Glide>,
    pub(crate) changes: Vec<(Cell, f32)>,
}

impl Leg {
    /// The `travels` are in the order in which they set off. `changes_to` tells of an item that comes
    /// or goes whether it is in sight afterwards. `None` once there are too many `jumps`.
    pub(crate) fn new(
        level: &Level,
        travels: &[Travel],
        changes_to: impl Fn(Cell) -> Option<bool>,
        jumps: &mut usize,
    ) -> Option<Leg> {
        let (mut glides, mut changes) = (Vec::new(), Vec::new());
        // By cell and tick, when a piece is there. A jump takes longer than a tick, so a piece that
        // waits for another cannot go by ticks.
        let mut arrivals = BTreeMap::new();
        let is_needed = travels.iter().any(|travel| travel.waits + travel.lingers > 0);
        for &travel in travels {
            let mut way = Way::new(level, travel);
            if travel.waits > 0 {
                let behind = |&cell: &Cell| level.behind(cell, travel.heading);
                let row = successors(behind(&travel.from), behind).take(travels.len());
                let mut struck = row.filter_map(|cell| arrivals.get(&(cell, travel.waits)));
                way.cells = struck.next().copied().unwrap_or(travel.waits as f32);
                way.mark(way.at, 1.0);
            }
            let (route, mut tick) = (level.route(&travel), travel.waits);
            for lap in 0..if travel.fate == Fate::Endless { LAPS } else { 1 } {
                for &waypoint in &route[usize::from(lap > 0)..] {
                    way.reach(waypoint);
                    let cell = waypoint.cell;
                    if is_needed && level.tile(cell).is_ground() {
                        arrivals.insert((cell, tick), way.cells);
                        tick += 1;
                    }
                    // A gate shuts when the piece is clear of it.
                    let change = |comes| (cell, way.cells + if comes { 0.8 } else { 0.0 });
                    changes.extend(changes_to(cell).map(change));
                }
            }
            *jumps += way.jumps;
            if *jumps > MOST_JUMPS {
                return None;
            }
            glides.push(way.finish());
        }
        for glide in glides.iter_mut().filter(|glide| glide.travel.lingers > 0) {
            let (Travel { to, waits, steps, lingers, .. }, last) = (glide.travel, glide.last());
            let hit = arrivals.get(&(to, waits + steps + lingers));
            glide.poses.extend(hit.map(|time| Pose { time: time.max(last.time), ..last }));
        }
        Some(Leg { glides, changes })
    }
}

/// A glide as it is laid along a route.
struct Way<'a> {
    level: &'a Level,
    direction: Move,
    glide: Glide,
    at: GridPoint,
    cells: f32,
    jumps: usize,
}

impl<'a> Way<'a> {
    fn new(level: &'a Level, travel: Travel) -> Self {
        let (at, direction) = (grid_point(level, travel.from), travel.heading);
        let poses = vec![Pose { time: 0.0, point: at, size: 1.0 }];
        Way { level, direction, glide: Glide { travel, poses }, at, cells: 0.0, jumps: 0 }
    }

    fn reach(&mut self, waypoint: Waypoint) {
        let next = grid_point(self.level, waypoint.cell);
        let beyond = |point, cells| shifted(point, self.direction, cells);
        match waypoint.via {
            Via::Step => {}
            Via::Wrap => self.jump(beyond(self.at, OVER_THE_EDGE), beyond(next, -OVER_THE_EDGE)),
            Via::Portal => self.jump(self.at, next),
        }
        self.go_to(next);
    }

    /// The distance counts along the move's direction, so a point that was passed takes some back.
    fn go_to(&mut self, point: GridPoint) {
        let (down, right) = self.direction.offset();
        self.cells += (point.0 - self.at.0) * right as f32 + (point.1 - self.at.1) * down as f32;
        self.at = point;
    }

    fn mark(&mut self, point: GridPoint, size: f32) {
        // Rounding must not turn the clock back where one ramp follows another.
        let time = self.cells.max(self.glide.last().time);
        self.glide.poses.push(Pose { time, point, size });
    }

    fn jump(&mut self, exit: GridPoint, entry: GridPoint) {
        self.go_to(shifted(exit, self.direction, -RAMP));
        self.mark(self.at, 1.0);
        self.cells += RAMP_CELLS;
        self.mark(exit, 0.0);
        self.mark(entry, 0.0);
        self.cells += RAMP_CELLS;
        self.at = shifted(entry, self.direction, RAMP);
        self.mark(self.at, 1.0);
        self.jumps += 1;
    }

    fn finish(mut self) -> Glide {
        if self.glide.travel.fate == Fate::FellOff {
            self.go_to(shifted(self.at, self.direction, OVERHANG));
        }
        self.mark(self.at, 1.0);
        if self.glide.travel.fate == Fate::Endless {
            let lap = self.cells / LAPS as f32;
            for pose in &mut self.glide.poses {
                pose.size *= ((self.cells - pose.time) / lap).clamp(0.0, 1.0).sqrt();
            }
        }
        self.glide
    }
}

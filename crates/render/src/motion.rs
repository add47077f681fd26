//! The timing of a move: where each piece is at each moment, and when each item comes or goes.
//!
//! All pieces of a move keep the same pace, so none can run into the one ahead.

use super::items;
use super::replay::{AnimatedTurn, GridPoint, OVERHANG, grid_point, is_gone, shifted};
use tiltwise_core::level::{Cell, Fate, Level, Move, Tile, Travel, Via, Waypoint};

/// The seconds that an accelerating piece takes over its first cell.
const FIRST_CELL: f32 = 0.16;
/// The seconds that a steady piece takes over a cell, unless the move would then be too long.
const STEADY_CELL: f32 = 0.085;
const LONGEST_STEADY_MOVE: f32 = 3.0;
/// The seconds that a piece takes to drop out of sight.
const DROP: f32 = 0.24;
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

/// How the pieces get from one pose to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Accelerating,
    /// For a move in which a piece jumps, which the eye could not follow at speed.
    Steady,
}

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The seconds since the move began.
    pub time: f32,
    pub point: GridPoint,
    /// From 1 down to 0. A piece jumps, over an edge or between portals, at size 0.
    pub size: f32,
}

/// One piece's part in a move.
#[derive(Clone, Debug)]
pub struct Glide {
    pub travel: Travel,
    /// In order of time, from 0.
    pub poses: Vec<Pose>,
}

impl Glide {
    pub(crate) fn last(&self) -> Pose {
        self.poses[self.poses.len() - 1]
    }

    /// The straight runs between its jumps, each from one point to another.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (GridPoint, GridPoint)> {
        (self.poses.chunk_by(|one, next| one.size > 0.0 || next.size > 0.0))
            .map(|leg| (leg[0].point, leg[leg.len() - 1].point))
    }
}

/// All that is seen to happen in a move.
#[derive(Clone, Debug)]
pub struct Motion {
    pub pace: Pace,
    /// In the order of the pieces before the move.
    pub glides: Vec<Glide>,
    /// The items that come or go on the way, in order, each with its time. Doors wait for the end.
    pub changes: Vec<(Cell, f32)>,
    /// When the last piece has come to rest or is gone.
    pub seconds: f32,
    pub(crate) jumps: usize,
}

impl Motion {
    /// `None` if there is too much to show.
    pub fn of(level: &Level, turn: &AnimatedTurn) -> Option<Motion> {
        let (was_shown, is_shown) =
            (items::shown(level, &turn.before), items::shown(level, &turn.after));
        let (mut glides, mut changes, mut jumps) = (Vec::new(), Vec::new(), 0);
        for &travel in &turn.travels {
            let mut way = Way::new(level, travel, turn.direction);
            let route = level.route(&travel, turn.direction);
            for lap in 0..if travel.fate == Fate::Endless { LAPS } else { 1 } {
                for &waypoint in &route[usize::from(lap > 0)..] {
                    way.reach(waypoint);
                    let cell = waypoint.cell;
                    if items::changes_in_passing(level.tile(cell))
                        && was_shown(cell) != is_shown(cell)
                    {
                        // A gate shuts when the piece is clear of it.
                        changes.push((cell, way.cells + if is_shown(cell) { 0.8 } else { 0.0 }));
                    }
                }
            }
            jumps += way.jumps;
            if jumps > MOST_JUMPS {
                return None;
            }
            glides.push(way.finish());
        }
        let pace = if jumps == 0 { Pace::Accelerating } else { Pace::Steady };
        Some(Motion { pace, glides, changes, seconds: 0.0, jumps }.timed(level))
    }

    /// Turns distances in cells into seconds, and adds the drops.
    fn timed(mut self, level: &Level) -> Motion {
        let end = |glides: &[Glide]| glides.iter().map(|it| it.last().time).fold(0.0, f32::max);
        let (pace, steady) = (self.pace, STEADY_CELL.min(LONGEST_STEADY_MOVE / end(&self.glides)));
        let seconds_for = |cells: f32| match pace {
            Pace::Accelerating => FIRST_CELL * cells.sqrt(),
            Pace::Steady => steady * cells,
        };
        for glide in &mut self.glides {
            glide.poses.iter_mut().for_each(|pose| pose.time = seconds_for(pose.time));
            let last = glide.last();
            if is_gone(glide.travel) && last.size > 0.0 {
                glide.poses.push(Pose { time: last.time + DROP, size: 0.0, ..last });
            }
        }
        for (cell, time) in &mut self.changes {
            let wait = if matches!(level.tile(*cell), Tile::Pit(_)) { DROP } else { 0.0 };
            *time = seconds_for(*time) + wait;
        }
        self.changes
            .sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        self.changes.dedup_by_key(|change| change.0);
        Motion { seconds: end(&self.glides), ..self }
    }

    /// Where a piece is `time` seconds into the move, and its size.
    pub fn pose(&self, glide: &Glide, time: f32) -> (GridPoint, f32) {
        let reached = glide.poses.partition_point(|pose| pose.time <= time);
        let from = glide.poses[reached.saturating_sub(1)];
        let Some(to) = glide.poses.get(reached) else { return (from.point, from.size) };
        let share = (time - from.time) / (to.time - from.time);
        let way = if self.pace == Pace::Accelerating { share.powi(2) } else { share };
        let between = |from: f32, to: f32| from + (to - from) * way;
        let point = (between(from.point.0, to.point.0), between(from.point.1, to.point.1));
        (point, between(from.size, to.size))
    }

    /// When the item on a cell comes or goes, if it does so on the way.
    pub(crate) fn change_at(&self, cell: Cell) -> Option<f32> {
        let found = self.changes.binary_search_by_key(&cell, |change| change.0);
        found.ok().map(|index| self.changes[index].1)
    }

    /// Whether a cell's item is in sight `time` seconds into the move, given that it `was_shown`
    /// before.
    pub fn shows(&self, cell: Cell, was_shown: bool, time: f32) -> bool {
        was_shown != self.change_at(cell).is_some_and(|change| change <= time)
    }
}

/// A glide as it is laid along a route. Its times are still distances, in cells.
struct Way<'a> {
    level: &'a Level,
    direction: Move,
    glide: Glide,
    at: GridPoint,
    cells: f32,
    jumps: usize,
}

impl<'a> Way<'a> {
    fn new(level: &'a Level, travel: Travel, direction: Move) -> Self {
        let at = grid_point(level, travel.from);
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

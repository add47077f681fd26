//! The timing of a move: where each piece is at each moment, and when each item comes or goes.
//!
//! All pieces of a move keep the same pace, so none can run into the one ahead. The legs of a move
//! follow each other, and between two of them the pieces that match vanish.

use super::glide::{Glide, Leg, Pose};
use super::items;
use super::replay::{AnimatedTurn, GridPoint};
use tiltwise_core::level::{Cell, Fate, Level, Tile};

/// The seconds that an accelerating piece takes over its first cell.
const FIRST_CELL: f32 = 0.16;
/// The seconds that a steady piece takes over a cell, unless the move would then be too long.
const STEADY_CELL: f32 = 0.085;
const LONGEST_STEADY_MOVE: f32 = 3.0;
/// The seconds that a piece takes to drop out of sight.
const DROP: f32 = 0.24;
/// Pieces that match first swell to this size, over so many seconds.
const SWOLLEN: f32 = 1.18;
const SWELL: f32 = 0.16;
/// How the pieces get from one pose to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Accelerating,
    /// For a move in which a piece jumps, which the eye could not follow at speed, or a box must set
    /// off at the speed of what strikes it.
    Steady,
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
        let changes_to = |cell| {
            let changes = items::changes_in_passing(level.tile(cell));
            (changes && was_shown(cell) != is_shown(cell)).then(|| is_shown(cell))
        };
        let mut travels = turn.travels.clone();
        travels.sort_by_key(|travel| (travel.leg, travel.waits));
        let (mut legs, mut jumps) = (Vec::new(), 0);
        for travels in travels.chunk_by(|one, next| one.leg == next.leg) {
            legs.push(Leg::new(level, travels, changes_to, &mut jumps)?);
        }
        let is_steady = jumps > 0 || travels.iter().any(|it| it.waits > 0 && it.steps > 0);
        let pace = if is_steady { Pace::Steady } else { Pace::Accelerating };
        let mut motion = Motion { pace, glides: vec![], changes: vec![], seconds: 0.0, jumps };
        legs.into_iter().for_each(|leg| motion.add(leg, level));
        let changes = &mut motion.changes;
        changes.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        changes.dedup_by_key(|change| change.0);
        Some(motion)
    }

    /// Turns a leg's distances in cells into seconds after all that came before, and adds the drops.
    fn add(&mut self, Leg { mut glides, changes }: Leg, level: &Level) {
        let longest = glides.iter().map(|glide| glide.last().time).fold(0.0, f32::max);
        let (start, pace) = (self.seconds, self.pace);
        let seconds_for = |cells: f32| match pace {
            Pace::Accelerating => start + FIRST_CELL * cells.sqrt(),
            Pace::Steady => start + STEADY_CELL.min(LONGEST_STEADY_MOVE / longest) * cells,
        };
        glides.sort_unstable_by_key(|glide| glide.travel.origin);
        for mut glide in glides {
            glide.poses.iter_mut().for_each(|pose| pose.time = seconds_for(pose.time));
            if glide.travel.fate == Fate::Matched {
                let rest = Pose { time: seconds_for(longest), ..glide.last() };
                glide.poses.extend([rest, Pose { time: rest.time + SWELL, size: SWOLLEN, ..rest }]);
            }
            let last = glide.last();
            if !glide.travel.fate.stays() && last.size > 0.0 {
                glide.poses.push(Pose { time: last.time + DROP, size: 0.0, ..last });
            }
            self.seconds = self.seconds.max(glide.last().time);
            let place = self.glides.partition_point(|it| it.travel.origin < glide.travel.origin);
            match self.glides.get_mut(place) {
                Some(earlier) => {
                    earlier.travel = glide.travel;
                    earlier.poses.extend(glide.poses);
                }
                None => self.glides.push(glide),
            }
        }
        self.changes.extend(changes.into_iter().map(|(cell, cells)| {
            let wait = if matches!(level.tile(cell), Tile::Pit(_)) { DROP } else { 0.0 };
            (cell, seconds_for(cells) + wait)
        }));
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

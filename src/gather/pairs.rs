//! Merging two particles at a time: the greedy plan, and the proof that two can never meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::bits::Bits;
use super::maze::{Maze, Spot};
use super::task::{Goal, Task};
use crate::level::Move;
use crate::runtime::Stop;

/// Of more particles than this, only so many look for a neighbour: some are close in any case.
const MOST_SEEKERS: usize = 1024;
/// What the search over pairs holds for each, with the spare room of its growing tables.
const BYTES_PER_PAIR: usize = 96;

/// Why the greedy plan got no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stuck {
    /// No moves merge particles on these spots.
    Apart(Spot, Spot),
    /// No moves take a particle from here to the goal.
    Stranded(Spot),
    Stopped(Stop),
}

impl From<Stop> for Stuck {
    fn from(stop: Stop) -> Self {
        Stuck::Stopped(stop)
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The search that came here last.
    search: u32,
    /// The spot before this one, or the particle that it came from.
    from: Spot,
}

/// Searches that cost only as much as the ground that they cover.
pub(super) struct Merger<'a> {
    task: Task<'a>,
    marks: Vec<Mark>,
    search: u32,
    queue: Vec<Spot>,
}

impl<'a> Merger<'a> {
    pub(super) fn new(task: Task<'a>) -> Self {
        let marks = vec![Mark::default(); task.maze.table_len()];
        Merger { task, marks, search: 0, queue: Vec::new() }
    }

    /// Merges the closest pair again and again, and then walks to the goal. The moves are
    /// added to the empty `plan`, even if it gets stuck.
    ///
    /// Under `step` this cannot fail in a connected maze. Under `slide`, with a particle on every
    /// cell, it fails only at two cells from which particles never meet, so it decides the maze.
    pub(super) fn greedy_plan(&mut self, plan: &mut Vec<Move>) -> Result<(), Stuck> {
        let mut particles = self.task.particles();
        while !self.task.goal.holds_after(&mut particles, &[]) {
            let moves = self.progress(&particles.to_vec())?;
            particles.advance(&moves);
            plan.extend(moves);
        }
        self.task.trim(plan);
        Ok(())
    }

    /// Moves that merge the closest pair, or take a last particle to the goal.
    pub(super) fn progress(&mut self, spots: &[Spot]) -> Result<Vec<Move>, Stuck> {
        self.task.deadline.check()?;
        if let (&[last], Goal::Within(region)) = (spots, self.task.goal) {
            return self.way(last, |spot| region.contains(spot)).ok_or(Stuck::Stranded(last));
        }
        let (a, b) = self.closest_pair(spots).ok_or(Stuck::Apart(spots[0], spots[1]))?;
        if self.task.maze.slides() {
            search_pair(self.task, [a, b], None)?.ok_or(Stuck::Apart(a, b))
        } else {
            self.chase(a, b)
        }
    }

    fn begin(&mut self, spots: &[Spot]) {
        self.search += 1;
        self.queue.clear();
        self.queue.extend(&spots[..spots.len().min(MOST_SEEKERS)]);
        for &spot in spots {
            self.marks[spot.index()] = Mark { search: self.search, from: spot };
        }
    }

    /// Grows a territory round each particle, step by step, until two touch.
    fn closest_pair(&mut self, spots: &[Spot]) -> Option<(Spot, Spot)> {
        self.begin(spots);
        let mut done = 0;
        while let Some(&spot) = self.queue.get(done) {
            done += 1;
            let own = self.marks[spot.index()];
            for beside in Move::ALL.map(|direction| self.task.maze.beside(spot, direction)) {
                let mark = &mut self.marks[beside.index()];
                if mark.search != self.search {
                    *mark = own;
                    self.queue.push(beside);
                } else if mark.from != own.from {
                    return Some((own.from, mark.from));
                }
            }
        }
        None
    }

    /// The fewest moves that take a particle from `start` to a wanted spot.
    fn way(&mut self, start: Spot, is_wanted: impl Fn(Spot) -> bool) -> Option<Vec<Move>> {
        let maze = self.task.maze;
        self.begin(&[start]);
        let mut done = 0;
        let mut end = loop {
            let spot = *self.queue.get(done)?;
            done += 1;
            if is_wanted(spot) {
                break spot;
            }
            for next in Move::ALL.map(|direction| maze.next(spot, direction)) {
                if self.marks[next.index()].search != self.search {
                    self.marks[next.index()] = Mark { search: self.search, from: spot };
                    self.queue.push(next);
                }
            }
        };
        let mut moves = Vec::new();
        while end != start {
            let from = self.marks[end.index()].from;
            moves.extend(Move::ALL.into_iter().find(|&way| maze.next(from, way) == end));
            end = from;
        }
        moves.reverse();
        Some(moves)
    }

    /// One particle steps to where the other stood, until they meet. If the other meets a wall on
    /// the way, the gap shrinks. If not, both have shifted by the gap, which cannot go on for ever.
    fn chase(&mut self, mut hunter: Spot, mut prey: Spot) -> Result<Vec<Move>, Stuck> {
        let (maze, mut moves) = (self.task.maze, Vec::new());
        while hunter != prey {
            self.task.deadline.check()?;
            for direction in self.way(hunter, |at| at == prey).ok_or(Stuck::Apart(hunter, prey))? {
                (hunter, prey) = (maze.next(hunter, direction), maze.next(prey, direction));
                moves.push(direction);
                if hunter == prey {
                    break;
                }
            }
        }
        Ok(moves)
    }
}

/// Moves that merge two particles, or take both into `region` if there is one. `None` is a proof
/// that there are none. Pairs that are near each other are tried first.
pub(super) fn search_pair(
    task: Task,
    start: [Spot; 2],
    region: Option<&Bits>,
) -> Result<Option<Vec<Move>>, Stop> {
    let maze = task.maze;
    let mut nodes = vec![(start, 0, Move::Up)];
    let mut seen = FxHashSet::from_iter([start]);
    let mut waiting = BinaryHeap::from([Reverse((0, 0, 0))]);
    let mut visits = 0;
    while let Some(Reverse((_, depth, mut index))) = waiting.pop() {
        let [a, b] = nodes[index as usize].0;
        if region.map_or(a == b, |region| region.contains(a) && region.contains(b)) {
            let mut moves = vec![Move::Up; depth as usize];
            for slot in moves.iter_mut().rev() {
                (_, index, *slot) = nodes[index as usize];
            }
            return Ok(Some(moves));
        }
        visits += 1;
        if visits % 1024 == 0 {
            task.deadline.check()?;
        }
        // Two large parts with no cell in common would take every pair of them to rule out.
        let checks_parts = region.is_none() && visits == maze.spots().len() / 16 + 1;
        if checks_parts && !maze.reach(start[0]).meets(&maze.reach(start[1])) {
            return Ok(None);
        }
        if nodes.len() > (task.memory / BYTES_PER_PAIR).min(u32::MAX as usize / 2) {
            return Err(Stop::Memory);
        }
        for direction in Move::ALL {
            let (a, b) = (maze.next(a, direction), maze.next(b, direction));
            let pair = [a.min(b), a.max(b)];
            if seen.insert(pair) {
                waiting.push(Reverse((depth + gap(maze, a, b), depth + 1, nodes.len() as u32)));
                nodes.push((pair, index, direction));
            }
        }
    }
    Ok(None)
}

fn gap(maze: &Maze, a: Spot, b: Spot) -> u32 {
    let (a, b) = (maze.place(a), maze.place(b));
    (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)) as u32
}

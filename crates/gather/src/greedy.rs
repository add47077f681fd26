//! Merging two particles at a time: the greedy plan, and the proof that two can never meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashSet;

use super::instance::{Instance, Objective, Rng};
use super::maze::Maze;
use super::spot_set::{Spot, SpotSet};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;

/// The search for the closest pair starts from at most so many particles. In a larger swarm, one
/// of them has a close neighbour in any case.
const MOST_SOURCES: usize = 1024;
/// What the search over pairs holds for each, with the spare capacity of its growing tables.
const BYTES_PER_PAIR: usize = 96;
/// Among hazards, so many pairs are tried for one merge, each by a search of this size.
const MOST_PAIRS: usize = 16;
const SAFE_MERGE_BYTES: u64 = 4 << 20;

/// Why the greedy plan got no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stuck {
    /// No moves merge particles on these spots.
    Apart(Spot, Spot),
    /// No moves take the last particle to the goal, or every merge that was tried would take
    /// another particle off the board.
    DeadEnd,
    Stopped(Stop),
}

impl From<Stop> for Stuck {
    fn from(stop: Stop) -> Self {
        Stuck::Stopped(stop)
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The number of the last search that visited the spot.
    search: u32,
    /// The spot before this one, or the particle that it came from.
    from: Spot,
}

/// The greedy planner. Its searches share one table, so each costs only the cells that it visits.
pub(crate) struct Greedy<'a> {
    instance: Instance<'a>,
    visited: Vec<Visit>,
    search: u32,
    queue: Vec<Spot>,
}

impl<'a> Greedy<'a> {
    pub(crate) fn new(instance: Instance<'a>) -> Self {
        let visited = vec![Visit::default(); instance.maze.table_len()];
        Greedy { instance, visited, search: 0, queue: Vec::new() }
    }

    /// Merges the closest pair again and again, and then walks to the goal. The moves are
    /// added to the empty `plan`, even if it gets stuck.
    ///
    /// Under `step` on a connected plain grid this cannot fail. Elsewhere, with no hazard and a particle
    /// on every cell, it fails only at two cells from which particles never meet, so it decides the maze.
    pub(crate) fn greedy_plan(&mut self, plan: &mut Vec<Move>) -> Result<(), Stuck> {
        let mut particles = self.instance.particles();
        while !self.instance.objective.holds_after(&mut particles, &[]) {
            let moves = self.next_moves(&particles.to_vec())?;
            particles.advance(&moves);
            plan.extend(moves);
        }
        self.instance.trim(plan);
        Ok(())
    }

    /// Moves that merge the closest pair, or take a last particle to the goal.
    pub(crate) fn next_moves(&mut self, spots: &[Spot]) -> Result<Vec<Move>, Stuck> {
        self.instance.context.check()?;
        if let (&[last], Objective::Within(region)) = (spots, self.instance.objective) {
            return self.path(last, |spot| region.contains(spot)).ok_or(Stuck::DeadEnd);
        }
        let (a, b) = self.closest_pair(spots).ok_or(Stuck::Apart(spots[0], spots[1]))?;
        let moves = self.merge([a, b])?;
        if self.is_safe(spots, &moves) { Ok(moves) } else { self.merge_safely(spots, [a, b]) }
    }

    fn is_safe(&self, spots: &[Spot], moves: &[Move]) -> bool {
        Instance { start: spots, ..self.instance }.safe_part(moves.to_vec()).len() == moves.len()
    }

    /// Merges any two particles while the others stay on the board. It tries one pair after another,
    /// from the `closest` on.
    fn merge_safely(&mut self, spots: &[Spot], closest: [Spot; 2]) -> Result<Vec<Move>, Stuck> {
        let rng = &mut Rng::seed_from_u64(self.search.into());
        let (mut swarm, mut pair) = (spots.to_vec(), closest);
        for _ in 0..MOST_PAIRS {
            let mut moves = Vec::new();
            if !self.instance.maze.slides {
                let chased = self.chase(pair, &mut moves)?;
                if chased[0] == chased[1] && self.is_safe(spots, &moves) {
                    return Ok(moves);
                }
            }
            swarm.sort_by_key(|spot| !pair.contains(spot));
            let context = &self.instance.context;
            let context = &context.with_memory(context.memory().min(SAFE_MERGE_BYTES));
            match search_pair(Instance { context, ..self.instance }, &swarm, None) {
                Ok(Some(moves)) => return Ok(moves),
                Ok(None) | Err(Stop::Memory) => {}
                Err(stop) => return Err(stop.into()),
            }
            swarm.shuffle(rng);
            let some = &swarm[..rng.random_range(2..=swarm.len().min(8))];
            pair = self.closest_pair(some).ok_or(Stuck::Apart(some[0], some[1]))?.into();
        }
        Err(Stuck::DeadEnd)
    }

    /// Moves that merge two particles, as if there were no others.
    fn merge(&mut self, [a, b]: [Spot; 2]) -> Result<Vec<Move>, Stuck> {
        let mut moves = Vec::new();
        if !self.instance.maze.slides {
            let closest = self.chase([a, b], &mut moves)?;
            if closest[0] == closest[1] {
                return Ok(moves);
            }
            // The chase may have led into a trap, so only a search from its start is a proof.
            if !moves.is_empty()
                && let Some(rest) = search_pair(self.instance, &closest, None)?
            {
                return Ok([moves, rest].concat());
            }
        }
        search_pair(self.instance, &[a, b], None)?.ok_or(Stuck::Apart(a, b))
    }

    fn begin(&mut self, spots: &[Spot]) {
        self.search += 1;
        self.queue.clear();
        self.queue.extend(&spots[..spots.len().min(MOST_SOURCES)]);
        for &spot in spots {
            self.visited[spot.index()] = Visit { search: self.search, from: spot };
        }
    }

    /// Searches breadth-first from all particles at once, until the searches of two of them touch.
    /// If none do, no cell can be reached from both of the first two, so those never meet.
    fn closest_pair(&mut self, spots: &[Spot]) -> Option<(Spot, Spot)> {
        self.begin(spots);
        let mut done = 0;
        while let Some(&spot) = self.queue.get(done) {
            done += 1;
            let own = self.visited[spot.index()];
            for beside in Move::ALL.map(|direction| self.instance.maze.beside(spot, direction)) {
                let visit = &mut self.visited[beside.index()];
                if visit.search != self.search {
                    *visit = own;
                    self.queue.push(beside);
                } else if visit.from != own.from {
                    return Some((own.from, visit.from));
                }
            }
        }
        None
    }

    /// The fewest moves that take a particle from `start` to a wanted spot.
    fn path(&mut self, start: Spot, is_wanted: impl Fn(Spot) -> bool) -> Option<Vec<Move>> {
        let maze = self.instance.maze;
        self.begin(&[start]);
        let mut done = 0;
        let mut end = loop {
            let spot = *self.queue.get(done)?;
            done += 1;
            if is_wanted(spot) {
                break spot;
            }
            for next in Move::ALL.map(|direction| maze.next(spot, direction)) {
                if self.visited[next.index()].search != self.search {
                    self.visited[next.index()] = Visit { search: self.search, from: spot };
                    self.queue.push(next);
                }
            }
        };
        let mut moves = Vec::new();
        while end != start {
            let from = self.visited[end.index()].from;
            moves
                .extend(Move::ALL.into_iter().find(|&direction| maze.next(from, direction) == end));
            end = from;
        }
        moves.reverse();
        Some(moves)
    }

    /// One particle steps to where the other stood, until they meet. If the other meets a wall on
    /// the way, the gap shrinks. If not, both have shifted by the gap, which on a plain grid cannot
    /// go on for ever. Round a ring it can, and a one-way tile or a hazard may be in the way, so elsewhere the
    /// chase may give up. It returns the pair at its closest, and leaves the `moves` that lead there.
    fn chase(&mut self, mut pair: [Spot; 2], moves: &mut Vec<Move>) -> Result<[Spot; 2], Stop> {
        let maze = self.instance.maze;
        let patience = if maze.is_plain() { usize::MAX } else { maze.spots.len() };
        let (mut least_gap, mut closest, mut kept) = (usize::MAX, pair, 0);
        'chase: while moves.len() - kept <= patience {
            self.instance.context.check()?;
            let Some(path) = self.path(pair[0], |at| at == pair[1]) else { break };
            if path.len() < least_gap {
                (least_gap, closest, kept) = (path.len(), pair, moves.len());
            }
            for direction in path {
                if !maze.is_safe(&pair, direction) {
                    break 'chase;
                }
                pair = pair.map(|spot| maze.next(spot, direction));
                moves.push(direction);
                if pair[0] == pair[1] {
                    return Ok(pair);
                }
            }
        }
        moves.truncate(kept);
        Ok(closest)
    }
}

/// Moves that merge the first two particles of `swarm`, or take both into `region` if there is one,
/// and take no particle off the board. If the two are alone, `None` is a proof that there are none.
/// With others it is not, since only one way to each pair of spots is followed.
///
/// Pairs that are near each other are tried first. That only orders the search, so it does not
/// matter that wrapping and portals give shorter ways.
pub(crate) fn search_pair(
    instance: Instance,
    swarm: &[Spot],
    region: Option<&SpotSet>,
) -> Result<Option<Vec<Move>>, Stop> {
    let (maze, start, count) = (instance.maze, [swarm[0], swarm[1]], swarm.len() - 2);
    // The other particles of each node in turn.
    let mut others = swarm[2..].to_vec();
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
            instance.context.check()?;
        }
        // Two large parts with no cell in common would take every pair of them to rule out.
        let checks_parts = region.is_none() && visits == maze.spots.len() / 16 + 1;
        if checks_parts && !maze.reach(&start[..1]).meets(&maze.reach(&start[1..])) {
            return Ok(None);
        }
        let bytes = BYTES_PER_PAIR + 2 * count * size_of::<Spot>();
        if nodes.len() > (instance.memory() / bytes).min(u32::MAX as usize / 2) {
            return Err(Stop::Memory);
        }
        let own = index as usize * count..(index as usize + 1) * count;
        for direction in Move::ALL {
            if !maze.is_safe(&[a, b], direction) || !maze.is_safe(&others[own.clone()], direction) {
                continue;
            }
            let (a, b) = (maze.next(a, direction), maze.next(b, direction));
            let pair = [a.min(b), a.max(b)];
            if seen.insert(pair) {
                own.clone().for_each(|other| others.push(maze.next(others[other], direction)));
                waiting.push(Reverse((depth + gap(maze, a, b), depth + 1, nodes.len() as u32)));
                nodes.push((pair, index, direction));
            }
        }
    }
    Ok(None)
}

fn gap(maze: &Maze, a: Spot, b: Spot) -> u32 {
    let (a, b) = (maze.grid.place(a), maze.grid.place(b));
    (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)) as u32
}

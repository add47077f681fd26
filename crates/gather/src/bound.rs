//! A lower bound from counting directions.
//!
//! If some particle cannot reach the goal with fewer than 40 moves `L`, every plan has 40 of them,
//! and if another needs 30 moves that are `U` or `R`, every plan has 70 moves. So for any split of
//! the four directions into groups, the greatest needs of the groups add up to a bound. Where the
//! particles may meet anywhere, the bound is the least over all meeting cells.
//!
//! Needs are counted along the maze's own moves, never from rows and columns, and the way to a cell
//! is searched apart from the way back. So this holds on rings, through portals and on one-way tiles.
//! No way leads back from a hazard, so a need counts only ways that avoid them.

use std::collections::VecDeque;

use super::instance::{Instance, Objective};
use super::maze::Maze;
use super::spot_set::Spot;
use tiltwise_core::level::Move;

/// Groups of directions, a bit for each in the order of [`Move::ALL`].
const GROUPS: [u8; 11] =
    [0b1111, 0b0001, 0b0010, 0b0100, 0b1000, 0b0011, 0b1100, 0b0101, 0b1010, 0b1001, 0b0110];
/// The splits of all four directions, as places in [`GROUPS`].
const SPLITS: [&[usize]; 11] = [
    &[0],
    &[1, 2, 3, 4],
    &[5, 6],
    &[7, 8],
    &[9, 10],
    &[5, 3, 4],
    &[6, 1, 2],
    &[7, 2, 4],
    &[8, 1, 3],
    &[9, 2, 3],
    &[10, 1, 4],
];
/// The most meeting cells to examine.
const ROUNDS: usize = 8;
/// No path at all. Four of these still add up without overflow.
const NEVER: u32 = u32::MAX / 4;

type Needs = [u32; GROUPS.len()];

pub(crate) const BYTES_PER_SPOT: usize = size_of::<Needs>() + 2 * size_of::<u32>();

/// No plan is shorter, and with `usize::MAX` there is none. A budget that ends early only weakens the bound.
pub(crate) fn lower_bound(instance: Instance) -> usize {
    let bound = match instance.objective {
        Objective::Within(region) => {
            total(&neediest(instance, &region.to_vec()).map(|(need, _)| need))
        }
        Objective::Together => meeting_bound(instance),
    };
    if bound >= NEVER { usize::MAX } else { bound as usize }
}

fn total(needs: &Needs) -> u32 {
    let sums = SPLITS.iter().map(|split| split.iter().map(|&group| needs[group]).sum());
    sums.max().unwrap_or(0)
}

/// Any choice of particles gives a bound for every meeting cell. Each round takes the cell that
/// looks best, and adds the particles that are worst for it.
fn meeting_bound(instance: Instance) -> u32 {
    let maze = instance.maze;
    let mut known = vec![Needs::default(); maze.table_len()];
    let (mut bound, mut meeting) = (0, instance.start[0]);
    for _ in 0..ROUNDS {
        let mut has_grown = false;
        for (group, (need, particle)) in neediest(instance, &[meeting]).into_iter().enumerate() {
            if need > known[meeting.index()][group] && instance.context.check().is_ok() {
                has_grown = true;
                let counts = count_moves(maze, &[particle], GROUPS[group], Search::Forward);
                for spot in &maze.spots {
                    let known = &mut known[spot.index()][group];
                    *known = counts[spot.index()].max(*known);
                }
            }
        }
        if !has_grown {
            break;
        }
        let totals = maze.spots.iter().map(|&spot| (total(&known[spot.index()]), spot));
        (bound, meeting) = totals.min().expect("a maze has a free cell");
    }
    bound
}

/// For each group, the most moves of it that a particle needs to reach `ends`, and that particle.
fn neediest(instance: Instance, ends: &[Spot]) -> [(u32, Spot); GROUPS.len()] {
    GROUPS.map(|group| {
        if instance.context.check().is_err() {
            return (0, instance.start[0]);
        }
        let counts = count_moves(instance.maze, ends, group, Search::Backward);
        let needs = instance.start.iter().map(|&spot| (counts[spot.index()], spot));
        needs.max().expect("a swarm has a particle")
    })
}

#[derive(Clone, Copy)]
enum Search {
    Forward,
    Backward,
}

/// For each spot, the fewest moves of `group` on a path from or to `ends`. Other moves are free.
fn count_moves(maze: &Maze, ends: &[Spot], group: u8, search: Search) -> Vec<u32> {
    let mut counts = vec![NEVER; maze.table_len()];
    ends.iter().for_each(|spot| counts[spot.index()] = 0);
    let mut waiting = VecDeque::from(ends.to_vec());
    while let Some(spot) = waiting.pop_front() {
        for direction in Move::ALL {
            let cost = u32::from(group >> direction.index() & 1);
            let count = counts[spot.index()] + cost;
            let mut visit = |other: Spot| {
                if count < counts[other.index()] {
                    counts[other.index()] = count;
                    if cost == 0 { waiting.push_front(other) } else { waiting.push_back(other) }
                }
            };
            match search {
                Search::Forward => visit(maze.next(spot, direction)),
                Search::Backward => maze.sources(spot, direction, visit),
            }
        }
    }
    counts
}

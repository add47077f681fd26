//! The fewest moves that take each pair of particles to the goal. A plan for a swarm is a plan for
//! every pair in it, so the worst pair is a lower bound.

use super::instance::{Instance, Objective};
use super::spot_set::Spot;
use tiltwise_core::level::Move;

/// The entry of a pair that cannot reach the goal.
pub(crate) const NEVER: u16 = u16::MAX;

pub(crate) struct PairTable {
    size: usize,
    /// Each spot's row and column in `moves`.
    ranks: Vec<u16>,
    /// Filled where the row is at most the column.
    moves: Vec<u16>,
}

impl PairTable {
    /// The table, and two layers of the search that fills it.
    pub(crate) fn bytes(free_cells: usize) -> usize {
        free_cells.saturating_mul(free_cells).saturating_mul(2 * size_of::<u16>())
    }

    /// A search backwards from the goal. `None` if the time runs out. The maze has fewer than
    /// 65,536 free cells, and spots must be ranked in their order.
    pub(crate) fn new(instance: Instance) -> Option<Self> {
        let (maze, size) = (instance.maze, instance.maze.spots.len());
        let spots = maze.set_of(&maze.spots).to_vec();
        let mut ranks = vec![0; maze.table_len()];
        (0..).zip(&spots).for_each(|(rank, spot)| ranks[spot.index()] = rank);
        let mut sources = vec![<[Vec<u16>; 4]>::default(); size];
        for (rank, &spot) in (0..).zip(&spots) {
            for direction in Move::ALL.into_iter().filter(|&way| maze.is_safe(&[spot], way)) {
                let next = ranks[maze.next(spot, direction).index()];
                sources[usize::from(next)][direction.index()].push(rank);
            }
        }
        let mut pairs: Vec<[u16; 2]> = match instance.objective {
            Objective::Together => (0..size as u16).map(|rank| [rank; 2]).collect(),
            Objective::Within(region) => {
                let inside: Vec<_> =
                    region.to_vec().iter().map(|spot| ranks[spot.index()]).collect();
                let from = |first: usize| inside[first..].iter().map(move |&b| (first, b));
                (0..inside.len()).flat_map(from).map(|(first, b)| [inside[first], b]).collect()
            }
        };
        let index = |[a, b]: [u16; 2]| usize::from(a) * size + usize::from(b);
        let mut moves = vec![NEVER; size * size];
        pairs.iter().for_each(|&pair| moves[index(pair)] = 0);
        let mut distance = 0;
        while !pairs.is_empty() {
            instance.context.check().ok()?;
            // An entry that is too small is still a bound.
            distance = (distance + 1).min(NEVER - 1);
            for [a, b] in std::mem::take(&mut pairs) {
                for (firsts, seconds) in
                    sources[usize::from(a)].iter().zip(&sources[usize::from(b)])
                {
                    for &a in firsts {
                        for &b in seconds {
                            let pair = [a.min(b), a.max(b)];
                            if moves[index(pair)] == NEVER {
                                moves[index(pair)] = distance;
                                pairs.push(pair);
                            }
                        }
                    }
                }
            }
        }
        Some(PairTable { size, ranks, moves })
    }

    /// The entry of the worst pair among `spots`, which are sorted.
    pub(crate) fn worst(&self, spots: &[Spot]) -> u16 {
        let rank = |spot: &Spot| usize::from(self.ranks[spot.index()]);
        let mut worst = 0;
        for (first, a) in spots.iter().enumerate() {
            let row = &self.moves[rank(a) * self.size..][..self.size];
            worst = spots[first..].iter().fold(worst, |worst, b| worst.max(row[rank(b)]));
        }
        worst
    }
}

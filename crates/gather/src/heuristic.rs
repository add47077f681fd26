//! Estimates how far a swarm is from a destination, to guide the beam search. It is no lower bound.

use rand::RngExt;

use super::instance::Rng;
use super::maze::Maze;
use super::spot_set::Spot;
use tiltwise_core::level::Move;

/// A spot's *needs* describe one shortest path from it to the destination. Lanes 0 to 3 count the
/// path's moves `U`, `D`, `L` and `R`. The next three hold its length, the square of that, and 1.
const LANES: usize = 8;
const DISTANCE: usize = 4;
const SQUARE: usize = 5;
const ONE: usize = 6;
/// The first so many lanes each rank the particles by how far behind they are.
pub(crate) const MEASURES: usize = DISTANCE + 1;

type Needs = [f32; LANES];

/// The needs of a spot with no way to the destination.
const UNREACHABLE: Needs = [1e9; LANES];

pub(crate) struct Heuristic {
    needs: Vec<Needs>,
    /// What the greatest need of each direction, the greatest distance, the 4-norm and the 2-norm
    /// of the distances, and the root of the count add to a score.
    weights: [f32; 5],
    /// 1 if only the spread of the needs counts, so that the swarm may meet anywhere. Otherwise 0.
    anywhere: f32,
}

impl Heuristic {
    pub(crate) const BYTES_PER_SPOT: usize = size_of::<Needs>();

    /// No one set of weights suits every maze, so each heuristic draws its own.
    pub(crate) fn new(
        maze: &Maze,
        destination: &[Spot],
        meets_anywhere: bool,
        rng: &mut Rng,
    ) -> Self {
        let mut needs = vec![UNREACHABLE; maze.table_len()];
        let mut queue = destination.to_vec();
        for spot in destination {
            needs[spot.index()] = std::array::from_fn(|lane| f32::from(lane == ONE));
        }
        let mut done = 0;
        while let Some(&spot) = queue.get(done) {
            done += 1;
            for direction in Move::ALL {
                maze.sources(spot, direction, |source| {
                    if needs[source.index()][ONE] == UNREACHABLE[ONE] {
                        let mut way = needs[spot.index()];
                        way[direction.index()] += 1.0;
                        way[DISTANCE] += 1.0;
                        way[SQUARE] = way[DISTANCE] * way[DISTANCE];
                        needs[source.index()] = way;
                        queue.push(source);
                    }
                });
            }
        }
        let weights = [2.0, 1.0, 1.0, 0.3, 10.0].map(|most| most * rng.random::<f32>().powi(2));
        Heuristic { needs, weights, anywhere: f32::from(meets_anywhere) }
    }

    /// The moves that a lone particle needs.
    pub(crate) fn distance(&self, spot: Spot) -> f32 {
        self.needs[spot.index()][DISTANCE]
    }

    /// A move that brings `spot` closer, if it has not arrived. Moves from `Move::ALL[axis]` on
    /// are preferred.
    #[inline(always)]
    pub(crate) fn move_closer(&self, maze: &Maze, spot: Spot, axis: usize) -> Option<Move> {
        let is_closer = |&way: &Move| self.distance(maze.next(spot, way)) < self.distance(spot);
        (0..4).map(|turn| Move::ALL[turn ^ axis]).find(is_closer)
    }

    /// The particle with the greatest need by one of the [`MEASURES`].
    pub(crate) fn furthest_behind(&self, spots: &[Spot], measure: usize) -> Spot {
        // The bits of positive floats sort as the floats do.
        let need = |spot: &Spot| self.needs[spot.index()][measure].to_bits();
        spots.iter().copied().max_by_key(need).expect("a swarm has a particle")
    }

    /// Lower is better. A plan holds each direction as often as the neediest particle wants it, and
    /// the norms reward the progress and the merging of all the others.
    #[inline(always)]
    pub(crate) fn score(&self, spots: &[Spot]) -> f32 {
        let (mut least, mut most, mut squares) = (UNREACHABLE, [0f32; LANES], [0f32; LANES]);
        for spot in spots {
            let needs = self.needs[spot.index()];
            for lane in 0..LANES {
                least[lane] = if needs[lane] < least[lane] { needs[lane] } else { least[lane] };
                most[lane] = if needs[lane] > most[lane] { needs[lane] } else { most[lane] };
                squares[lane] += needs[lane] * needs[lane];
            }
        }
        let spread = |lane: usize| most[lane] - least[lane] * self.anywhere;
        let terms = [
            (0..DISTANCE).map(spread).sum(),
            spread(DISTANCE),
            squares[SQUARE].sqrt().sqrt() * (1.0 - self.anywhere),
            squares[DISTANCE].sqrt() * (1.0 - self.anywhere),
            squares[ONE].sqrt(),
        ];
        terms.iter().zip(self.weights).map(|(term, weight)| term * weight).sum()
    }
}

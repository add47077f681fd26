//! What becomes of a player who chooses evenly among the moves that change something.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::graph::{Graph, LOST, PositionSet, is_won};
use tiltwise_core::runtime::{Context, Stop, prefetch};

const LEAST_MOVES: usize = 100;
/// The most positions times moves for which the chances are worked out exactly.
const EXACT_WORK: usize = 4_000_000;
/// Otherwise, games of about so many moves in all are played.
const SAMPLED_WORK: usize = 1_000_000;
const LEAST_GAMES: usize = 100;

/// How the game ends for a player who chooses evenly among the moves that change something.
///
/// What the three chances leave of 1 is the chance to be still playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct RandomPlay {
    pub(crate) moves: usize,
    pub(crate) wins: f64,
    pub(crate) loses: f64,
    pub(crate) gets_stuck: f64,
    pub(crate) games: Option<usize>,
}

struct Player<'a> {
    graph: &'a Graph,
    alive: &'a PositionSet,
    chances: RandomPlay,
}

impl RandomPlay {
    /// The most moves that the player makes: 100, or twice the shortest length if that is more.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// The chance of winning.
    pub fn wins(&self) -> f64 {
        self.wins
    }

    /// The chance of a move that loses.
    pub fn loses(&self) -> f64 {
        self.loses
    }

    /// The chance of reaching a dead position, where the game goes on but cannot be won.
    pub fn gets_stuck(&self) -> f64 {
        self.gets_stuck
    }

    /// How many games the chances were estimated from, or `None` if they are exact.
    pub fn games(&self) -> Option<usize> {
        self.games
    }

    pub(super) fn new(
        graph: &Graph,
        alive: &PositionSet,
        length: usize,
        context: &Context,
    ) -> Result<Self, Stop> {
        let moves = LEAST_MOVES.max(2 * length);
        let mut player = Player { graph, alive, chances: RandomPlay { moves, ..Self::default() } };
        if player.goes_on(0, 1.0) {
            if graph.len().saturating_mul(moves) <= EXACT_WORK {
                player.spread(context)?;
            } else {
                player.sample((SAMPLED_WORK / moves).max(LEAST_GAMES), context)?;
            }
        }
        Ok(player.chances)
    }
}

impl Player<'_> {
    fn is_playing(&self, position: u32) -> bool {
        position != LOST
            && self.alive.has(position)
            && !is_won(&self.graph.edges()[position as usize])
    }

    /// Whether play goes on at `position`. If not, `chance` is added to the way that it ends.
    fn goes_on(&mut self, position: u32, chance: f64) -> bool {
        let is_playing = self.is_playing(position);
        if !is_playing {
            self.end_at(position, chance);
        }
        is_playing
    }

    fn end_at(&mut self, position: u32, chance: f64) {
        match position {
            LOST => self.chances.loses += chance,
            _ if self.alive.has(position) => self.chances.wins += chance,
            _ => self.chances.gets_stuck += chance,
        }
    }

    /// Where the moves that change something lead. A position that is alive has such a move.
    fn choices(&self, position: u32) -> ([u32; 4], usize) {
        let (mut choices, mut count) = ([0; 4], 0);
        for next in self.graph.edges()[position as usize] {
            choices[count] = next;
            count += usize::from(next != position);
        }
        (choices, count)
    }

    /// Follows the chance of every position, move by move. A move that ends the game does so in the
    /// same way whenever it is made, so those are added once, from the sum over all turns.
    fn spread(&mut self, context: &Context) -> Result<(), Stop> {
        let length = self.graph.len();
        let (mut onward, mut ending, mut weights) = (Vec::new(), Vec::new(), vec![0.0; length]);
        for (from, weight) in (0..).zip(&mut weights).filter(|&(from, _)| self.is_playing(from)) {
            let (choices, count) = self.choices(from);
            *weight = 1.0 / count as f64;
            for &to in &choices[..count] {
                if self.is_playing(to) { &mut onward } else { &mut ending }.push((from, to));
            }
        }
        let [mut chances, mut shares, mut sums] = [(); 3].map(|()| vec![0.0; length]);
        chances[0] = 1.0;
        for turn in 0..self.chances.moves {
            context.check()?;
            let reached = self.graph.layer(turn.min(self.graph.depth())).end;
            for position in 0..reached {
                shares[position] = std::mem::take(&mut chances[position]) * weights[position];
                sums[position] += shares[position];
            }
            let made = onward.partition_point(|&(from, _)| (from as usize) < reached);
            for &(from, to) in &onward[..made] {
                chances[to as usize] += shares[from as usize];
            }
        }
        for (from, to) in ending {
            self.end_at(to, sums[from as usize]);
        }
        // Rounding must not make a chance certain, or a certain one less.
        let RandomPlay { wins, loses, gets_stuck, .. } = &mut self.chances;
        let ways = [*wins, *loses, *gets_stuck].into_iter().chain(chances);
        let is_certain = ways.filter(|&chance| chance > 0.0).count() == 1;
        for chance in [wins, loses, gets_stuck].into_iter().filter(|chance| **chance > 0.0) {
            *chance = if is_certain { 1.0 } else { chance.min(1f64.next_down()) };
        }
        Ok(())
    }

    /// Plays the games side by side, so that their reads of memory overlap.
    fn sample(&mut self, games: usize, context: &Context) -> Result<(), Stop> {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut playing = vec![0; games];
        for _ in 0..self.chances.moves {
            context.check()?;
            for position in &mut playing {
                let (choices, count) = self.choices(*position);
                *position = choices[rng.random_range(0..count as u32) as usize];
                prefetch(self.graph.edges(), *position as usize);
            }
            playing.retain(|&position| self.goes_on(position, 1.0));
        }
        let RandomPlay { wins, loses, gets_stuck, .. } = &mut self.chances;
        [wins, loses, gets_stuck].into_iter().for_each(|count| *count /= games as f64);
        self.chances.games = Some(games);
        Ok(())
    }
}

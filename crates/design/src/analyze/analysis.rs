//! How a level plays, as the whole graph of its positions shows it.

use num_bigint::BigUint;

use super::idle::{Idle, IdlePart};
use super::random_play::RandomPlay;
use crate::graph::{Graph, LOST, PositionSet};
use crate::mechanic::{Mechanic, Mechanics};
use tiltwise_core::level::Move;
use tiltwise_core::runtime::{Context, Stop};

/// What [`analyze`](crate::analyze()) found. The level's limit plays no part in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    by_depth: Vec<u64>,
    solution: Option<Vec<Move>>,
    shortest_solutions: BigUint,
    pub(super) uses: Mechanics,
    dead_positions: u64,
    first_dead_end: Option<Vec<Move>>,
    traps: Vec<usize>,
    random_play: RandomPlay,
    pub(super) idle: Idle,
}

fn traps(graph: &Graph, alive: &PositionSet, solution: &[Move]) -> Vec<usize> {
    let (mut position, mut traps) = (0, Vec::new());
    for (number, direction) in (1..).zip(solution) {
        let edges = graph.edges()[position];
        if edges.iter().any(|&next| next != LOST && !alive.has(next)) {
            traps.push(number);
        }
        position = edges[direction.index()] as usize;
    }
    traps
}

impl Analysis {
    /// All but the idle parts and the mechanics.
    pub(super) fn new(
        graph: &Graph,
        solution: Option<&[Move]>,
        shortest_solutions: BigUint,
        context: &Context,
    ) -> Result<Self, Stop> {
        let (alive, moves) = (graph.alive(context)?, solution.unwrap_or_default());
        let first_dead = (0..graph.len()).find(|&position| !alive.has(position as u32));
        Ok(Analysis {
            by_depth: graph.by_depth(),
            solution: solution.map(<[Move]>::to_vec),
            shortest_solutions,
            uses: Mechanics::NONE,
            dead_positions: (graph.len() - alive.count()) as u64,
            first_dead_end: first_dead.map(|position| graph.path_to(position)),
            traps: traps(graph, &alive, moves),
            random_play: RandomPlay::new(graph, &alive, moves.len(), context)?,
            idle: Idle::default(),
        })
    }

    /// The reachable positions, the start and the won ones included.
    pub fn positions(&self) -> u64 {
        self.by_depth.iter().sum()
    }

    /// The greatest depth of a position.
    pub fn depth(&self) -> usize {
        self.by_depth.len() - 1
    }

    /// The number of positions at each depth, from 0.
    pub fn by_depth(&self) -> &[u64] {
        &self.by_depth
    }

    /// The first shortest solution in the order `U`, `D`, `L`, `R`, or `None` if no moves win.
    pub fn solution(&self) -> Option<&[Move]> {
        self.solution.as_deref()
    }

    /// The length of a shortest solution, or `None` if no moves win.
    pub fn length(&self) -> Option<usize> {
        self.solution().map(<[Move]>::len)
    }

    /// How many strings of moves are shortest solutions, or `None` if a `u64` cannot hold that.
    pub fn shortest_solutions(&self) -> Option<u64> {
        u64::try_from(&self.shortest_solutions).ok()
    }

    /// The same number in decimal digits, however many it has.
    pub fn shortest_solutions_decimal(&self) -> String {
        self.shortest_solutions.to_string()
    }

    /// Whether there is exactly one shortest solution.
    pub fn is_unique(&self) -> bool {
        self.shortest_solutions() == Some(1)
    }

    /// The tiles and kinds of piece that act in the [solution](Analysis::solution). A door or a portal
    /// acts only when a piece passes through it.
    pub fn uses(&self) -> impl Iterator<Item = Mechanic> {
        self.uses.iter()
    }

    /// The reachable positions that are not won, and from which no win follows.
    pub fn dead_positions(&self) -> u64 {
        self.dead_positions
    }

    /// The fewest moves that lead to a dead position, if there is one.
    pub fn first_dead_end(&self) -> Option<&[Move]> {
        self.first_dead_end.as_deref()
    }

    /// The moves of the solution, counted from 1, in whose place another move leads to a dead
    /// position.
    pub fn traps(&self) -> &[usize] {
        &self.traps
    }

    /// How the game ends for a player who moves at random.
    pub fn random_play(&self) -> &RandomPlay {
        &self.random_play
    }

    /// The chance of winning within 100 moves, or twice the shortest length if that is more, by
    /// choosing evenly among the moves that change something. In a large level it is an estimate.
    pub fn random_win_chance(&self) -> f64 {
        self.random_play.wins
    }

    /// About 1 for the first of the 40 cards of ThinkFun's *Tilt* and 10 for the last; harder
    /// levels go past 10. `None` if no moves win. Another release may rate a level differently.
    pub fn difficulty(&self) -> Option<f64> {
        // Least squares on the cards' numbers, as `scripts/fit_difficulty.py` prints it.
        const BASE: f64 = -3.90;
        const PER_LOG_POSITIONS: f64 = 1.45;
        const PER_LOG_SURPRISE: f64 = 2.04;
        // A sample may hold no win, but the chance is at least that of playing the solution.
        let surprise = (-self.random_play.wins.ln()).min(self.length()? as f64 * 4f64.ln());
        let rating = BASE
            + PER_LOG_POSITIONS * (self.positions() as f64).ln()
            + PER_LOG_SURPRISE * surprise.ln_1p();
        Some((rating.max(1.0) * 10.0).round() / 10.0)
    }

    /// The pieces, walls and other tiles that the level can do without. With any one of them
    /// removed, the solution still wins, is still shortest, and is still the only shortest one if it
    /// was. A portal is removed with its partner. A ring of walls around the board is not a part,
    /// nor is [`Tile::Outside`](tiltwise_core::level::Tile::Outside).
    pub fn idle_parts(&self) -> impl ExactSizeIterator<Item = IdlePart> + '_ {
        self.idle.parts.iter().copied()
    }

    /// How many more parts were too costly to test.
    /// [`analyze_thoroughly`](crate::analyze_thoroughly) leaves out only those whose test does not fit
    /// in memory.
    pub fn idle_untested(&self) -> usize {
        self.idle.untested
    }
}

//! What a designer wants to know about one level.

mod idle;
mod random_play;
mod solutions;
#[cfg(test)]
mod tests;

pub use idle::{IdleEffort, IdlePart, PartKind};
pub(crate) use idle::{idle_cells, is_frame};
use num_bigint::BigUint;
pub use random_play::RandomPlay;
pub(crate) use solutions::Shortest;

use super::graph::{Explorer, Graph, LOST, PositionSet};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Options, Stop};
use tiltwise_search::Unfinished;

/// What [`analyze`] found. The level's limit plays no part in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    by_depth: Vec<u64>,
    solution: Option<Vec<Move>>,
    shortest_solutions: BigUint,
    dead_positions: u64,
    first_dead_end: Option<Vec<Move>>,
    traps: Vec<usize>,
    random_play: RandomPlay,
    idle: idle::Idle,
}

/// Visits every position of a level, and works out how it plays.
///
/// ```
/// use tiltwise::{Level, Options, design::analyze};
///
/// let level: Level = "rules: marble-escape\nR.#\n#.O".parse()?;
/// let analysis = analyze(&level, &Options::new())?;
/// assert_eq!((analysis.length(), analysis.is_unique()), (Some(3), true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the time or the memory runs out, or the call is cancelled. The graph must fit in memory.
pub fn analyze(level: &Level, options: &Options) -> Result<Analysis, Unfinished> {
    analyze_in(level, IdleEffort::Bounded, &Context::new(options))
}

/// Like [`analyze`], but it tests every part for being idle, however long that takes.
///
/// # Errors
///
/// As for [`analyze`].
pub fn analyze_thoroughly(level: &Level, options: &Options) -> Result<Analysis, Unfinished> {
    analyze_in(level, IdleEffort::Thorough, &Context::new(options))
}

pub fn analyze_in(
    level: &Level,
    effort: IdleEffort,
    context: &Context,
) -> Result<Analysis, Unfinished> {
    let graph = Explorer::complete(level, context)?.into_graph();
    let lower_bound = graph.lower_bound();
    let unfinished = |cause| Unfinished { cause, lower_bound };
    let mut analysis = read_off(level, &graph, context).map_err(unfinished)?;
    drop(graph);
    if let Some(solution) = &analysis.solution {
        let idle = idle::find(level, solution, analysis.is_unique(), effort, context);
        analysis.idle = idle.map_err(unfinished)?;
    }
    Ok(analysis)
}

/// All of an analysis but the idle parts.
pub(crate) fn without_idle_parts(level: &Level, context: &Context) -> Result<Analysis, Stop> {
    let context = &context.silent();
    let explorer = Explorer::complete(level, context).map_err(|unfinished| unfinished.cause)?;
    read_off(level, &explorer.into_graph(), context)
}

fn read_off(level: &Level, graph: &Graph, context: &Context) -> Result<Analysis, Stop> {
    let alive = graph.alive(context)?;
    let solution = graph.solution(level);
    let first_dead = (0..graph.len()).find(|&position| !alive.has(position as u32));
    Ok(Analysis {
        by_depth: (0..=graph.depth()).map(|depth| graph.layer(depth).len() as u64).collect(),
        shortest_solutions: solutions::count(graph, context)?,
        dead_positions: (graph.len() - alive.count()) as u64,
        first_dead_end: first_dead.map(|position| graph.path_to(position)),
        traps: traps(graph, &alive, solution.as_deref().unwrap_or_default()),
        random_play: RandomPlay::new(
            graph,
            &alive,
            solution.as_ref().map_or(0, Vec::len),
            context,
        )?,
        idle: Default::default(),
        solution,
    })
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

    /// How many more parts were too costly to test. [`analyze_thoroughly`] leaves out only those
    /// whose test does not fit in memory.
    pub fn idle_untested(&self) -> usize {
        self.idle.untested
    }
}

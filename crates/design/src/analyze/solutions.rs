//! Finds and counts the shortest solutions, exactly.

use num_bigint::BigUint;

use crate::graph::{Explorer, Graph, is_won};
use crate::mechanic::{Mechanics, Tracer};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Stop};

/// The solution that an analysis would give, from a search that ends at its depth.
#[derive(Clone)]
pub(crate) struct Shortest {
    pub(crate) moves: Vec<Move>,
    pub(crate) is_unique: bool,
    /// Those of the mechanics asked about that do not act in every shortest solution.
    pub(crate) unused: Mechanics,
    /// The positions that the search visited.
    pub(crate) positions: usize,
}

impl Shortest {
    /// If there is no solution within these bounds, the inner error is the positions that it visited.
    pub(crate) fn find(
        level: &Level,
        most_moves: usize,
        most_positions: usize,
        mechanics: Mechanics,
        context: &Context,
    ) -> Result<Result<Self, usize>, Stop> {
        let mut explorer = Explorer::new(level, [level.start()], context)?;
        loop {
            let graph = &explorer.graph;
            if let Some(moves) = graph.solution(level) {
                let is_unique = count(graph, context)? == 1u8.into();
                let unused = unused(level, &explorer, mechanics, context)?;
                return Ok(Ok(Shortest { moves, is_unique, unused, positions: graph.len() }));
            }
            if graph.depth() >= most_moves || graph.len() > most_positions || !explorer.advance()? {
                return Ok(Err(explorer.graph.len()));
            }
        }
    }
}

/// Those of `mechanics` that some shortest solution does without. The last layer has the first win.
fn unused(
    level: &Level,
    explorer: &Explorer,
    mechanics: Mechanics,
    context: &Context,
) -> Result<Mechanics, Stop> {
    if mechanics.is_empty() {
        return Ok(mechanics);
    }
    let (graph, tracer) = (&explorer.graph, Tracer::new(level));
    // For each position of a layer that lies on a shortest solution: what some rest of one does without.
    let last = graph.edges()[graph.layer(graph.depth())].iter();
    let mut spared = Vec::from_iter(last.map(|edges| is_won(edges).then_some(mechanics)));
    for depth in (0..graph.depth()).rev() {
        let below = graph.layer(depth + 1).start as u32;
        let on_from = |number: usize| {
            context.check()?;
            let after = |direction: Move| {
                let next = graph.edges()[number][direction.index()];
                let later = (*spared.get(next.wrapping_sub(below) as usize)?)?;
                Some(later.without(tracer.play(&explorer.position(number), direction).1))
            };
            Ok(Move::ALL.into_iter().filter_map(after).reduce(|one, other| one | other))
        };
        spared = graph.layer(depth).map(on_from).collect::<Result<_, Stop>>()?;
    }
    Ok(spared[0].expect("the start lies on every solution"))
}

/// The number of move strings that lead from position 0 to a win of the least depth.
pub(super) fn count(graph: &Graph, context: &Context) -> Result<BigUint, Stop> {
    let add = |sum: &mut u64, more: &u64| *sum = sum.saturating_add(*more);
    match count_in(graph, add, |_| 0, context)? {
        u64::MAX => {
            let heap_bytes = |ways: &BigUint| ways.bits().div_ceil(8) as usize;
            count_in(graph, |sum: &mut BigUint, more| *sum += more, heap_bytes, context)
        }
        ways => Ok(ways.into()),
    }
}

/// Each move of a shortest solution goes one layer deeper, so two layers of counts are enough.
fn count_in<Ways: Default + From<u8>>(
    graph: &Graph,
    add: impl Fn(&mut Ways, &Ways),
    heap_bytes: impl Fn(&Ways) -> usize,
    context: &Context,
) -> Result<Ways, Stop> {
    let Some(win) = graph.first_win else { return Ok(Ways::default()) };
    let length = graph.depth_of(win);
    let last = &graph.edges()[graph.layer(length)];
    let mut ways: Vec<Ways> = last.iter().map(|edges| u8::from(is_won(edges)).into()).collect();
    for depth in (0..length).rev() {
        context.check()?;
        let below = graph.layer(depth + 1).start as u32;
        let sum = |edges: &[u32; 4]| {
            let mut sum = Ways::default();
            let deeper =
                edges.iter().filter_map(|next| ways.get(next.wrapping_sub(below) as usize));
            deeper.for_each(|more| add(&mut sum, more));
            sum
        };
        ways = graph.edges()[graph.layer(depth)].iter().map(sum).collect();
        let held = size_of_val(&ways[..]) + ways.iter().map(&heap_bytes).sum::<usize>();
        context.require((size_of_val(graph.edges()) + 2 * held) as u64)?;
    }
    Ok(ways.swap_remove(0))
}

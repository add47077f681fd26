//! Makes a level's network by the plain move. A node is a *placing*: a position without its pickups.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::network::{Arc, END, Network, START};
use crate::plain_graph::PlainGraph;
use tiltwise_core::level::{Condition, Level, Move, Position, Tile};
use tiltwise_core::runtime::{Context, Stop};

/// It gives up when the moves have touched this many cells in all.
const MOST_CELLS: usize = 1 << 18;
/// The most that the network holds for each of those cells, and for each arc.
const CELL_BYTES: usize = 32;
const ARC_BYTES: usize = 160;

pub(super) enum Reduction {
    TooMany,
    /// No move takes some pickup, or no placing meets the rest of the goal.
    Hopeless,
    Found {
        network: Network,
        pickups: usize,
        bytes: u64,
    },
}

/// The start must be neither won nor lost.
pub(super) fn reduce(level: &Level, context: &Context, most: usize) -> Result<Reduction, Stop> {
    let (mut graph, cells) = (PlainGraph::new(level.start()), AtomicUsize::new(0));
    let follow = |placing: &Position, direction| {
        let mut touched = placing.spent.len();
        let mut after = level.travel(placing, direction, |it| touched += 1 + it.steps as usize);
        cells.fetch_add(touched, Relaxed);
        let is_pickup = |cell: &mut _| level.tile(*cell) == Tile::Pickup;
        let taken = Vec::from_iter(after.spent.extract_if(.., is_pickup));
        let is_idle = taken.is_empty() && after == *placing;
        (level.loss(&after).is_none() && !is_idle).then_some((after, taken))
    };
    // The end is no placing, so the later nodes are numbered on from it.
    let node = |number: usize| if number == 0 { START } else { END + number };
    let (mut arcs, mut groups, mut bytes) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), 0);
    for number in 0.. {
        let Some(batch) = graph.expand(1, context, follow)? else { break };
        let (from, placing) = (node(number), &graph.positions[number]);
        for (edge, direction) in batch.into_iter().flatten().zip(Move::ALL) {
            let Some((to, taken)) = edge else { continue };
            taken.into_iter().for_each(|cell| groups.entry(cell).or_default().push(arcs.len()));
            arcs.push(Arc { from, to: node(to as usize), direction: Some(direction) });
        }
        let holds = |&part: &Condition| part == Condition::Collect || level.holds(part, placing);
        if level.rules().goal.iter().all(holds) {
            arcs.push(Arc { from, to: END, direction: None });
        }
        let cells = cells.load(Relaxed);
        bytes = (CELL_BYTES * cells + ARC_BYTES * (arcs.len() + groups.len())) as u64;
        if graph.positions.len() >= most || cells > MOST_CELLS || !context.affords(2 * bytes)? {
            return Ok(Reduction::TooMany);
        }
    }
    let all_taken = Position::new(Vec::new(), groups.keys().copied().collect());
    if !level.holds(Condition::Collect, &all_taken) || arcs.iter().all(|arc| arc.to != END) {
        return Ok(Reduction::Hopeless);
    }
    let pickups = groups.len();
    let network = Network::new(graph.positions.len() + 1, arcs, groups.into_values().collect());
    Ok(Reduction::Found { network, pickups, bytes })
}

//! Makes a level's network by the plain move. A node is a *placing*: a position without its pickups.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::network::{Arc, END, Network, START};
use crate::level::{Condition, Level, Move, Position, Tile};
use crate::runtime::{Context, Stop};

/// It gives up when the moves have touched this many cells in all.
const MOST_CELLS: usize = 1 << 18;
/// The most that the network holds for each of those cells, and for each arc.
const CELL_BYTES: usize = 32;
const ARC_BYTES: usize = 160;

pub(super) enum Placings {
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
pub(super) fn explore(level: &Level, context: &Context, most: usize) -> Result<Placings, Stop> {
    // The end has a placing that is never used.
    let mut placings = vec![level.start(); 2];
    let mut nodes = FxHashMap::from_iter([(level.start(), START)]);
    let (mut arcs, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut cells, mut bytes) = (0, 0);
    for from in (START..).filter(|&node| node != END) {
        let Some(placing) = placings.get(from).cloned() else { break };
        for direction in Move::ALL {
            let mut after = level.travel(&placing, direction, |it| cells += 1 + it.steps as usize);
            cells += placing.spent.len();
            let is_pickup = |cell: &mut _| level.tile(*cell) == Tile::Pickup;
            let taken = Vec::from_iter(after.spent.extract_if(.., is_pickup));
            if level.loss(&after).is_some() || taken.is_empty() && after == placing {
                continue;
            }
            taken.into_iter().for_each(|cell| groups.entry(cell).or_default().push(arcs.len()));
            let to = *nodes.entry(after.clone()).or_insert(placings.len());
            if to == placings.len() {
                placings.push(after);
            }
            arcs.push(Arc { from, to, direction: Some(direction) });
        }
        let holds = |&part: &Condition| part == Condition::Collect || level.holds(part, &placing);
        if level.rules().goal.iter().all(holds) {
            arcs.push(Arc { from, to: END, direction: None });
        }
        context.check()?;
        bytes = (CELL_BYTES * cells + ARC_BYTES * (arcs.len() + groups.len())) as u64;
        if placings.len() > most || cells > MOST_CELLS || !context.affords(2 * bytes)? {
            return Ok(Placings::TooMany);
        }
    }
    let all_taken = Position::new(Vec::new(), groups.keys().copied().collect());
    if !level.holds(Condition::Collect, &all_taken) || arcs.iter().all(|arc| arc.to != END) {
        return Ok(Placings::Hopeless);
    }
    let pickups = groups.len();
    let network = Network::new(placings.len(), arcs, groups.into_values().collect());
    Ok(Placings::Found { network, pickups, bytes })
}

//! Makes a level's network. A node is a *placing*: a position without its pickups.

use std::collections::BTreeMap;

use super::network::{Arc, END, Network, START};
use crate::graph::{Explorer, LOST};
use crate::projection::{self, Replayed};
use tiltwise_core::level::{Level, Move, Tile};
use tiltwise_core::runtime::{Context, Stop};

/// It gives up when the moves take this many pickups in all.
const MOST_TAKEN: usize = 1 << 18;
/// The most that the network holds for each of those, and for each arc.
const TAKEN_BYTES: usize = 32;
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
    let bare = projection::without_pickups(level);
    let mut explorer = Explorer::past_wins(&bare, context.clone())?;
    while explorer.advance()? {
        if explorer.graph.len() >= most {
            return Ok(Reduction::TooMany);
        }
    }
    let spendable = level.cells_where(Tile::can_be_spent);
    let is_pickup = |&number: &usize| level.tile(spendable[number]) == Tile::Pickup;
    let read = |Replayed { before, after, .. }: &Replayed| {
        let taken = |at| Vec::from_iter(after.spent_numbers(at).filter(is_pickup));
        Vec::from_iter(
            (0..before.len()).map(|at| [0, 1, 2, 3].map(|way| taken(way * before.len() + at))),
        )
    };
    let (mut taken, mut all_taken) = (Vec::new(), 0);
    projection::replay(&explorer, level, &Move::ALL, context, read, |batch| {
        all_taken += batch.iter().flatten().map(Vec::len).sum::<usize>();
        taken.extend(batch.into_iter().filter(|_| all_taken <= MOST_TAKEN));
        Ok(())
    })?;
    let bytes = (TAKEN_BYTES * all_taken + ARC_BYTES * (5 * taken.len() + spendable.len())) as u64;
    if all_taken > MOST_TAKEN || !context.affords(2 * bytes)? {
        return Ok(Reduction::TooMany);
    }
    // The end is no placing, so the later nodes are numbered on from it.
    let node = |number: usize| if number == 0 { START } else { END + number };
    let (mut arcs, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (number, (edges, taken)) in explorer.graph.edges().iter().zip(taken).enumerate() {
        let from = node(number);
        for ((&to, taken), direction) in edges.iter().zip(taken).zip(Move::ALL) {
            if to != LOST && (to as usize != number || !taken.is_empty()) {
                taken.into_iter().for_each(|it| groups.entry(it).or_default().push(arcs.len()));
                arcs.push(Arc { from, to: node(to as usize), direction: Some(direction) });
            }
        }
        if explorer.wins().binary_search(&(number as u32)).is_ok() {
            arcs.push(Arc { from, to: END, direction: None });
        }
    }
    let pickups = (0..spendable.len()).filter(is_pickup).count();
    if groups.len() < pickups || explorer.wins().is_empty() {
        return Ok(Reduction::Hopeless);
    }
    let network = Network::new(explorer.graph.len() + 1, arcs, groups.into_values().collect());
    Ok(Reduction::Found { network, pickups, bytes })
}

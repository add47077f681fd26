//! Sweeping: taking every pickup, where the pieces have few placings. Each pickup doubles the positions
//! of a search, but adds only one row to an integer program over how often each move is made.
//!
//! Branch and cut proves the bounds, and a local search finds the walks.

mod branch;
mod cuts;
mod local_search;
mod network;
mod reduction;
mod relaxation;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use tests::levels_with_pickups;

use super::log::Engine;
use super::projection;
use super::task::Task;
use branch::Tree;
use local_search::LocalSearch;
use network::Network;
use reduction::Reduction;
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::{Progress, Stop};

/// Where pickups can be forgotten, the placing alone decides where a move leads, which pickups it
/// passes, whether it loses, and whether the rest of the goal holds. The solutions are then the
/// network's walks, each up to its first win.
const COVERS: Features = projection::PICKUPS_COVERS;
/// Beyond this, one linear program takes seconds, in which it cannot be cancelled.
const MOST_NODES_FOR_PROOF: usize = 1 << 10;
/// The local search has a table of the distances between all nodes.
const MOST_NODES: usize = 1 << 12;
/// Breadth-first search is sure to finish a level that can have no more positions than this.
const FEW_POSITIONS: usize = 1 << 26;
/// With each so much work in vain by breadth-first search, sweeping's share grows, up to the most.
const WORK_FOR_A_SHARE: usize = 1 << 19;
const MOST_SHARES: u64 = 8;
/// The steps of the local search in a unit of work.
const LOCAL_STEPS: u64 = 4;

pub(crate) fn applies(model: &Model) -> bool {
    model.goal.collect && model.features.has(Feature::Pickup) && COVERS.covers(model.features)
}

pub(crate) struct Sweep<'a> {
    task: &'a Task<'a>,
    network: Network,
    /// What the network and the local search hold.
    fixed_bytes: u64,
    /// The placings, times the sets of pickups.
    most_positions: u64,
    /// Made at the first step.
    local_search: Option<LocalSearch>,
    /// `None` if the network is too large, or once the solver has failed or the memory is spent.
    tree: Option<Tree>,
}

impl<'a> Sweep<'a> {
    /// It must [apply](applies), and the start must be neither won nor lost. It takes at most half of
    /// the memory. `None` if it declines the level, or has proved it unsolvable.
    pub(crate) fn new(task: &'a Task<'a>) -> Result<Option<Self>, Stop> {
        task.turn(Engine::Sweep, || {
            let (network, pickups, bytes) =
                match reduction::reduce(task.level, task.context, MOST_NODES) {
                    Ok(Reduction::Found { network, pickups, bytes }) => (network, pickups, bytes),
                    Ok(Reduction::TooMany) | Err(Stop::Memory) => return Ok(None),
                    Ok(Reduction::Hopeless) => {
                        task.known.settle();
                        return Ok(None);
                    }
                    Err(stop) => return Err(stop),
                };
            let fixed_bytes = bytes + LocalSearch::bytes(&network);
            let can_prove = network.nodes() <= MOST_NODES_FOR_PROOF;
            // One that cannot prove waits for guided search, which a first try never comes to.
            let fits = if can_prove {
                task.context.affords(2 * fixed_bytes)?
            } else {
                4 * fixed_bytes <= task.context.memory()
            };
            Ok(fits.then(|| Sweep {
                task,
                fixed_bytes,
                most_positions: (network.nodes() as u64) << pickups.min(40),
                local_search: None,
                tree: can_prove.then(|| Tree::new(&network)),
                network,
            }))
        })
    }

    pub(crate) fn can_prove(&self) -> bool {
        self.tree.is_some()
    }

    pub(crate) fn has_few_positions(&self) -> bool {
        self.most_positions <= self.task.context.threshold(FEW_POSITIONS) as u64
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.fixed_bytes + self.tree.as_ref().map_or(0, Tree::bytes)
    }

    /// The *work* so far, made from counts alone. A unit takes about as long as a position does in the
    /// fastest breadth-first search.
    pub(crate) fn work(&self) -> u64 {
        let steps = self.local_search.as_ref().map_or(0, |search| search.work);
        self.tree.as_ref().map_or(0, |tree| tree.work) + steps / LOCAL_STEPS
    }

    /// The work that it may do when breadth-first search has done `theirs`.
    pub(crate) fn share(&self, theirs: u64) -> u64 {
        if self.has_few_positions() || !self.can_prove() {
            return theirs / 4;
        }
        theirs
            * (theirs / self.task.context.threshold(WORK_FOR_A_SHARE) as u64).clamp(1, MOST_SHARES)
    }

    /// Goes on until the level is settled, or its work has reached `most_work`.
    pub(crate) fn run(&mut self, most_work: u64) -> Result<(), Stop> {
        let task = self.task;
        // The first step of all is long, so it waits until it is paid for.
        if LocalSearch::first_work(&self.network) / LOCAL_STEPS > most_work {
            return Ok(());
        }
        task.turn(Engine::Sweep, || {
            let could_prove = self.can_prove();
            while !task.known.is_settled()
                && self.work() < most_work
                && self.can_prove() == could_prove
            {
                task.context.check()?;
                if could_prove && !task.context.affords(2 * self.bytes())? {
                    self.tree = None;
                }
                let before = self.work();
                self.step()?;
                task.note_expanded(Engine::Sweep, self.work().saturating_sub(before) as usize);
                if task.known.lower_bound().saturating_add(1) >= beyond(task, &self.network) {
                    task.known.settle();
                }
            }
            task.report(Progress { depth: 0, positions: 0, memory: self.bytes(), disk: 0 });
            Ok(())
        })
    }

    fn step(&mut self) -> Result<(), Stop> {
        let Sweep { task, network, .. } = self;
        let search = self.local_search.get_or_insert_with(|| LocalSearch::new(network));
        let offer = |search: &LocalSearch| {
            if let Some(walk) = search.walk().filter(|walk| walk.len() < beyond(task, network)) {
                task.known.offer(network.moves(walk));
            }
            beyond(task, network)
        };
        // The local search goes first, and then does a step for each unit of the tree's work.
        let steps = search.work - LocalSearch::first_work(network);
        let Some(tree) = self.tree.as_mut().filter(|tree| tree.work < steps) else {
            search.step(network);
            offer(search);
            return Ok(());
        };
        let fewest = offer(search);
        let stepped = tree.step(network, task.context, fewest, |values| {
            search.round(network, values);
            offer(search)
        });
        match stepped {
            Some(()) => task.known.raise(tree.bound(beyond(task, network)).saturating_sub(1)),
            None => self.tree = None,
        }
        task.context.check()
    }
}

/// Only walks of fewer arcs than this are of use.
fn beyond(task: &Task, network: &Network) -> usize {
    let useful = task.known.upper_bound().saturating_add(1);
    if task.known.best_length().is_some() { useful } else { useful.min(network.beyond_longest()) }
}

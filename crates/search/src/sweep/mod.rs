//! Sweeping: taking every pickup, where the pieces have few placings. Each pickup doubles the positions
//! of a search, but adds only one row to an integer program over how often each move is made.
//!
//! Branch and cut proves the bounds, and a local search finds the walks.

mod branch;
mod cuts;
mod known;
mod local_search;
mod network;
mod reduction;
mod relaxation;
#[cfg(test)]
mod tests;

pub(crate) use known::Known;

use super::outcome::{Outcome, Solution};
use super::task::{Method, Task};
use branch::Tree;
use local_search::LocalSearch;
use network::Network;
use reduction::Reduction;
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Stop;

/// Under these rules a pickup is floor to every move, and only `collect` asks whether it is taken. So
/// the placing alone decides where a move leads, which pickups it passes, whether it loses, and whether
/// the rest of the goal holds. The solutions are then the network's walks, each up to its first win.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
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

/// What a first look at a level has shown.
pub(crate) enum Setup<'a> {
    Declined,
    Unsolvable,
    Ready(Box<Sweep<'a>>),
}

pub(crate) struct Sweep<'a> {
    task: &'a Task<'a>,
    pub(crate) known: &'a mut Known,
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
    /// the memory.
    pub(crate) fn set_up(task: &'a Task<'a>, known: &'a mut Known) -> Result<Setup<'a>, Stop> {
        let most = if known.needs_proof { MOST_NODES_FOR_PROOF } else { MOST_NODES };
        let (network, pickups, bytes) = match reduction::reduce(task.level, task.context, most)? {
            Reduction::TooMany => return Ok(Setup::Declined),
            Reduction::Hopeless => return Ok(Setup::Unsolvable),
            Reduction::Found { network, pickups, bytes } => (network, pickups, bytes),
        };
        let fixed_bytes = bytes + LocalSearch::bytes(&network);
        if !task.context.affords(2 * fixed_bytes)? {
            return Ok(Setup::Declined);
        }
        Ok(Setup::Ready(Box::new(Sweep {
            task,
            known,
            fixed_bytes,
            most_positions: (network.nodes() as u64) << pickups.min(40),
            local_search: None,
            tree: (network.nodes() <= MOST_NODES_FOR_PROOF).then(|| Tree::new(&network)),
            network,
        })))
    }

    pub(crate) fn can_prove(&self) -> bool {
        self.tree.is_some()
    }

    pub(crate) fn is_of_use(&self) -> bool {
        self.can_prove() || !self.known.needs_proof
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

    /// Goes on until it has proved an answer, or its work has reached `most_work`.
    pub(crate) fn run(&mut self, most_work: u64) -> Result<Option<Outcome>, Stop> {
        // The first step of all is long, so it waits until it is paid for.
        if LocalSearch::first_work(&self.network) / LOCAL_STEPS > most_work {
            return Ok(None);
        }
        while self.known.lower_bound + 1 < beyond(self.task, &self.network, self.known) {
            if self.work() >= most_work || !self.is_of_use() {
                return Ok(None);
            }
            self.task.context.check()?;
            if !self.task.context.affords(2 * self.bytes())? {
                self.tree = None;
            }
            let before = self.work();
            self.step()?;
            self.task.note_expanded(Method::Sweep, self.work().saturating_sub(before) as usize);
        }
        let solution = self.known.best.take().map(Solution::shortest);
        Ok(Some(solution.map_or(Outcome::Unsolvable, Outcome::Solved)))
    }

    fn step(&mut self) -> Result<(), Stop> {
        let Sweep { task, network, known, .. } = self;
        let search = self.local_search.get_or_insert_with(|| LocalSearch::new(network));
        let mut offer = |search: &LocalSearch| {
            let fewest = beyond(task, network, known);
            let walk = search.walk().filter(|walk| walk.len() < fewest);
            known.best = walk.map(|walk| network.moves(walk)).or(known.best.take());
            beyond(task, network, known)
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
            Some(()) => {
                let arcs = tree.bound(beyond(task, network, known));
                known.lower_bound = known.lower_bound.max(arcs.saturating_sub(1));
            }
            None => self.tree = None,
        }
        task.context.check()
    }
}

/// Only walks of fewer arcs than this are of use.
fn beyond(task: &Task, network: &Network, known: &Known) -> usize {
    let allowed = task.level.limit().map_or(usize::MAX, |limit| limit.saturating_add(2));
    known.best.as_ref().map_or(allowed.min(network.beyond_longest()), |moves| moves.len() + 1)
}

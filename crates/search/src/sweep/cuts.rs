//! Finds the cuts that a fractional solution breaks, by maximum flows.
//!
//! Take a group, and any set of nodes without the start. Until a walk first enters the set, it moves
//! only from nodes outside it. So every solution takes an arc from outside the set that either enters
//! it or is in the group. This rules out loops that lie apart from the walk.
//!
//! That holds for any set, so rounding errors here can only make a cut less useful.

use super::network::{Network, START};

/// A cut whose arcs have less than this in all is broken by enough to be worth a row.
const NEARLY_ONE: f64 = 0.98;
const NO_CAPACITY: f64 = 1e-6;

/// The arcs of a broken cut for each group that has one, the smallest cuts first.
pub(super) fn broken_cuts(network: &Network, values: &[f64], work: &mut u64) -> Vec<Vec<usize>> {
    let mut flow = Flow {
        network,
        values,
        is_source: vec![false; network.nodes()],
        sent: vec![0.0; values.len()],
        links: vec![None; network.nodes()],
        set: Vec::new(),
        work,
    };
    // A node that a whole unit can reach is in no broken cut's set. To start from all such nodes
    // keeps the paths short.
    flow.is_source[START] = true;
    for (node, entering) in network.entering.iter().enumerate() {
        let is_visited = entering.iter().map(|&arc| values[arc]).sum::<f64>() >= NEARLY_ONE;
        flow.is_source[node] = node == START || is_visited && flow.reaches(entering);
    }
    let mut cuts = Vec::from_iter(network.groups.iter().filter_map(|group| flow.cut(group)));
    cuts.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    cuts.dedup();
    cuts
}

/// How a node leads on to the group in the residual network.
#[derive(Clone, Copy)]
enum Link {
    /// By an arc of the group.
    Last(usize),
    Along(usize),
    Against(usize),
}

struct Flow<'a> {
    network: &'a Network,
    /// The capacity of each arc, and how much of it is used.
    values: &'a [f64],
    sent: Vec<f64>,
    is_source: Vec<bool>,
    /// By node. Those that have a link are listed in `set`.
    links: Vec<Option<Link>>,
    set: Vec<usize>,
    work: &'a mut u64,
}

impl Flow<'_> {
    fn cut(&mut self, group: &[usize]) -> Option<Vec<usize>> {
        if self.reaches(group) {
            return None;
        }
        let entering = self.set.iter().flat_map(|&node| &self.network.entering[node]);
        let mut cut = Vec::from_iter(entering.chain(group).copied());
        cut.retain(|&arc| self.links[self.network.arcs[arc].from].is_none());
        cut.sort_unstable();
        cut.dedup();
        Some(cut)
    }

    /// Whether a unit can flow from the sources into the arcs of `group`. If not, `set` is left
    /// holding the nodes beyond the bottleneck.
    fn reaches(&mut self, group: &[usize]) -> bool {
        let (arcs, mut used, mut total) = (&self.network.arcs, Vec::new(), 0.0);
        while total < NEARLY_ONE {
            let Some(source) = self.search_back(group) else { break };
            let path = std::iter::successors(self.links[source], |&link| match link {
                Link::Last(_) => None,
                Link::Along(arc) => self.links[arcs[arc].to],
                Link::Against(arc) => self.links[arcs[arc].from],
            });
            let amount = path.clone().map(|link| self.capacity(link)).fold(1.0, f64::min);
            for link in path {
                let (Link::Last(arc) | Link::Along(arc) | Link::Against(arc)) = link;
                self.sent[arc] += if matches!(link, Link::Against(_)) { -amount } else { amount };
                used.push(arc);
            }
            total += amount;
        }
        used.into_iter().for_each(|arc| self.sent[arc] = 0.0);
        total >= NEARLY_ONE
    }

    fn capacity(&self, link: Link) -> f64 {
        match link {
            Link::Last(arc) | Link::Along(arc) => self.values[arc] - self.sent[arc],
            Link::Against(arc) => self.sent[arc],
        }
    }

    /// Links the nodes from which more can flow into the group, until it meets a source.
    fn search_back(&mut self, group: &[usize]) -> Option<usize> {
        self.set.drain(..).for_each(|node| self.links[node] = None);
        group.iter().for_each(|&arc| self.offer(Link::Last(arc)));
        let (network, mut next) = (self.network, 0);
        while let Some(&node) = self.set.get(next) {
            if self.is_source[node] {
                return Some(node);
            }
            next += 1;
            *self.work += 4;
            network.entering[node].iter().for_each(|&arc| self.offer(Link::Along(arc)));
            // What flows into an arc of the group ends there, and does not come to its head.
            let onward = network.leaving[node].iter().filter(|arc| !group.contains(arc));
            onward.for_each(|&arc| self.offer(Link::Against(arc)));
        }
        None
    }

    fn offer(&mut self, link: Link) {
        let node = match link {
            Link::Last(arc) | Link::Along(arc) => self.network.arcs[arc].from,
            Link::Against(arc) => self.network.arcs[arc].to,
        };
        if self.links[node].is_none() && self.capacity(link) > NO_CAPACITY {
            self.links[node] = Some(link);
            self.set.push(node);
        }
    }
}

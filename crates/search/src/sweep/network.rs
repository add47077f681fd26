//! A sweep as a routing problem: the shortest walk from one node to another that takes an arc of
//! every group.

use tiltwise_core::level::Move;

pub(super) const START: usize = 0;
/// No arc leaves it. Each node at which the game may end has an arc to it, so a walk has one arc
/// more than its solution has moves.
pub(super) const END: usize = 1;
/// An arc with less than this is left out of a rounded walk.
const LEAST_VALUE: f64 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: usize,
    pub(super) to: usize,
    /// `None` on the way to [`END`].
    pub(super) direction: Option<Move>,
}

pub(super) struct Network {
    pub(super) arcs: Vec<Arc>,
    /// By node.
    pub(super) leaving: Vec<Vec<usize>>,
    pub(super) entering: Vec<Vec<usize>>,
    /// For a pickup, the arcs that take it, in ascending order.
    pub(super) groups: Vec<Vec<usize>>,
    /// By arc.
    pub(super) groups_of: Vec<Vec<usize>>,
}

impl Network {
    /// Drops each group that contains another, as a walk that serves the smaller serves both.
    /// No group may be empty.
    pub(super) fn new(nodes: usize, arcs: Vec<Arc>, mut all_groups: Vec<Vec<usize>>) -> Self {
        let (mut leaving, mut entering) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for (index, arc) in arcs.iter().enumerate() {
            leaving[arc.from].push(index);
            entering[arc.to].push(index);
        }
        all_groups.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        all_groups.dedup();
        let (mut groups, mut groups_of) = (Vec::<Vec<_>>::new(), vec![Vec::new(); arcs.len()]);
        for group in all_groups {
            let contains = |first: usize, other: &[usize]| {
                other[0] == first && other.iter().all(|arc| group.binary_search(arc).is_ok())
            };
            let starts_one = |&arc: &usize| {
                groups_of[arc].iter().any(|&other: &usize| contains(arc, &groups[other]))
            };
            if !group.iter().any(starts_one) {
                group.iter().for_each(|&arc| groups_of[arc].push(groups.len()));
                groups.push(group);
            }
        }
        Network { arcs, leaving, entering, groups, groups_of }
    }

    pub(super) fn nodes(&self) -> usize {
        self.leaving.len()
    }

    /// A shortest walk has fewer arcs than this: it repeats no node between one new group and the next.
    pub(super) fn beyond_longest(&self) -> usize {
        (self.groups.len() + 1) * self.nodes()
    }

    /// The moves of a walk that serves every group, up to the first that wins.
    pub(super) fn moves(&self, walk: &[usize]) -> Vec<Move> {
        let (mut is_served, mut unserved) = (vec![false; self.groups.len()], self.groups.len());
        let mut moves = Vec::new();
        for &arc in walk {
            moves.extend(self.arcs[arc].direction);
            for &group in &self.groups_of[arc] {
                unserved -= usize::from(!std::mem::replace(&mut is_served[group], true));
            }
            let onward = &self.leaving[self.arcs[arc].to];
            if unserved == 0 && onward.iter().any(|&next| self.arcs[next].to == END) {
                break;
            }
        }
        moves
    }

    /// Orders the arcs by Hierholzer's method, each about as often as its value says. If the values
    /// are those of a walk, so is the result. If not, it has gaps.
    pub(super) fn euler_walk(&self, mut values: Vec<f64>) -> Vec<usize> {
        let (mut walk, mut stack, mut node) = (Vec::new(), Vec::new(), START);
        loop {
            let left = self.leaving[node].iter().filter(|&&arc| values[arc] > LEAST_VALUE);
            if let Some(&arc) = left.max_by(|&&a, &&b| values[a].total_cmp(&values[b])) {
                values[arc] -= 1.0;
                stack.push(arc);
                node = self.arcs[arc].to;
            } else if let Some(arc) = stack.pop() {
                walk.push(arc);
                node = self.arcs[arc].from;
            } else {
                walk.reverse();
                return walk;
            }
        }
    }
}

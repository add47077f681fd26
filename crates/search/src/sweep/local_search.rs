//! Finds short walks by ruin and recreate: take out the arcs near one node, and put each group that
//! is then unserved back where it costs least. It proves nothing.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::network::{Arc, END, Network, START};

const NO_WAY: u16 = u16::MAX;
/// The most stretches of the walk that are taken out at once, and the most arcs in each.
const MOST_STRETCHES: usize = 4;
const LONGEST_STRETCH: usize = 12;
/// The chance of accepting a walk is this to the power of the arcs that it adds.
const UPHILL_CHANCE: f64 = 0.2;
/// A rounded walk may add this many, as it is likely to lead to better ones.
const ROUNDING_ALLOWANCE: usize = 10;

pub(super) struct LocalSearch {
    /// The fewest arcs from each node to each.
    distances: Vec<Vec<u16>>,
    rng: ChaCha8Rng,
    walk: Vec<usize>,
    /// One-way moves can leave a group with no place in the walk.
    unserved: usize,
    /// In steps of its inner loops.
    pub(super) work: u64,
}

impl LocalSearch {
    /// Some walk must lead from the start to the end.
    pub(super) fn new(network: &Network) -> Self {
        let distances_from = |first: usize| {
            let (mut distances, mut queue) = (vec![NO_WAY; network.nodes()], vec![first]);
            distances[first] = 0;
            let mut next = 0;
            while let Some(&node) = queue.get(next) {
                next += 1;
                for to in network.leaving[node].iter().map(|&arc| network.arcs[arc].to) {
                    if distances[to] == NO_WAY {
                        distances[to] = distances[node] + 1;
                        queue.push(to);
                    }
                }
            }
            distances
        };
        LocalSearch {
            distances: (0..network.nodes()).map(distances_from).collect(),
            rng: ChaCha8Rng::seed_from_u64(0),
            walk: Vec::new(),
            unserved: usize::MAX,
            work: Self::first_work(network),
        }
    }

    /// The work of [`LocalSearch::new`].
    pub(super) fn first_work(network: &Network) -> u64 {
        (network.nodes() * network.arcs.len()) as u64
    }

    pub(super) fn bytes(network: &Network) -> u64 {
        2 * network.nodes().pow(2) as u64
    }

    /// The walk that it has now, if that serves every group.
    pub(super) fn walk(&self) -> Option<&[usize]> {
        (self.unserved == 0).then_some(&self.walk)
    }

    /// Tries one change.
    pub(super) fn step(&mut self, network: &Network) {
        let (stops, mut allowance) = (self.ruin(network), 0);
        while self.rng.random_bool(UPHILL_CHANCE) {
            allowance += 1;
        }
        self.recreate(network, stops, allowance);
    }

    /// Tries a walk near the values of a linear program. If those are a walk, it finds one as short.
    pub(super) fn round(&mut self, network: &Network, values: &[f64]) {
        let (mut stops, mut node) = (network.euler_walk(values.to_vec()), START);
        stops.retain(|&arc| {
            let Arc { from, to, .. } = network.arcs[arc];
            let fits = self.distances[node][from] != NO_WAY && self.distances[to][END] != NO_WAY;
            node = if fits && to != END { to } else { node };
            fits && to != END
        });
        self.recreate(network, stops, ROUNDING_ALLOWANCE);
    }

    /// Completes `stops` to a walk, and keeps that unless it adds more than `allowance` arcs.
    fn recreate(&mut self, network: &Network, mut stops: Vec<usize>, allowance: usize) {
        let mut served = vec![0; network.groups.len()];
        let groups_of = |arc: usize| network.groups_of[arc].iter().copied();
        stops.iter().flat_map(|&arc| groups_of(arc)).for_each(|group| served[group] += 1);
        // Only the arcs that a group needs stay. Which those are depends on the end that goes first.
        let is_backwards = self.rng.random_bool(0.5);
        let turn = |stops: &mut [usize]| is_backwards.then(|| stops.reverse());
        turn(&mut stops);
        stops.retain(|&arc| {
            self.work += 2 * network.groups_of[arc].len() as u64;
            let is_needed = groups_of(arc).any(|group| served[group] == 1);
            groups_of(arc).for_each(|group| served[group] -= u32::from(!is_needed));
            is_needed
        });
        turn(&mut stops);
        let mut missing = Vec::from_iter((0..served.len()).filter(|&group| served[group] == 0));
        missing.shuffle(&mut self.rng);
        let mut unserved = 0;
        for group in missing {
            if served[group] == 0 {
                self.work += (network.groups[group].len() * (stops.len() + 1)) as u64;
                match self.cheapest_insertion(network, &stops, group, &served) {
                    Some((place, arc)) => {
                        stops.insert(place, arc);
                        groups_of(arc).for_each(|group| served[group] += 1);
                    }
                    None => unserved += 1,
                }
            }
        }
        let walk = self.join(network, &stops);
        self.work += 12 * (walk.len() + 16) as u64;
        if (unserved, walk.len()) <= (self.unserved, self.walk.len() + allowance) {
            (self.walk, self.unserved) = (walk, unserved);
        }
    }

    /// The walk without some stretches that pass near one node.
    fn ruin(&mut self, network: &Network) -> Vec<usize> {
        let mut kept = self.walk.clone();
        let Some(&centre) = kept.choose(&mut self.rng) else { return kept };
        let distances = &self.distances[network.arcs[centre].from];
        for _ in 0..self.rng.random_range(1..=MOST_STRETCHES) {
            let distance = |&place: &usize| distances[network.arcs[kept[place]].from];
            let first = self.rng.random_range(0..=kept.len());
            let Some(nearest) = (first..kept.len()).chain(0..first).min_by_key(distance) else {
                break;
            };
            let length = self.rng.random_range(1..=LONGEST_STRETCH);
            let from = nearest.saturating_sub(self.rng.random_range(0..length));
            kept.drain(from..kept.len().min(from + length));
        }
        kept
    }

    /// The place among `stops` and the arc that serve a group with the least detour. Each unserved
    /// group on the arc is worth half a move, and near ties are broken at random.
    fn cheapest_insertion(
        &mut self,
        network: &Network,
        stops: &[usize],
        group: usize,
        served: &[u32],
    ) -> Option<(usize, usize)> {
        let (mut best, mut least) = (None, i32::MAX);
        for &arc in &network.groups[group] {
            let gain = network.groups_of[arc].iter().filter(|&&group| served[group] == 0).count();
            let (from, onward) = (network.arcs[arc].from, &self.distances[network.arcs[arc].to]);
            let mut before = &self.distances[START];
            for place in 0..=stops.len() {
                let stop = stops.get(place).map(|&stop| network.arcs[stop]);
                let after = stop.map_or(END, |stop| stop.from);
                if before[from] != NO_WAY && onward[after] != NO_WAY {
                    let detour = i32::from(before[from]) + i32::from(onward[after])
                        - i32::from(before[after]);
                    let cost = 16 * detour - 8 * gain as i32;
                    if cost < least && cost + self.rng.random_range(0..16) < least {
                        (best, least) = (Some((place, arc)), cost + 8);
                    }
                }
                before = &self.distances[stop.map_or(END, |stop| stop.to)];
            }
        }
        best
    }

    /// The walk that takes `stops` in order, by shortest paths.
    fn join(&self, network: &Network, stops: &[usize]) -> Vec<usize> {
        let (mut walk, mut node) = (Vec::new(), START);
        for stop in stops.iter().map(Some).chain([None]) {
            let goal = stop.map_or(END, |&stop| network.arcs[stop].from);
            while node != goal {
                let leaving = network.leaving[node].iter().copied();
                let arc = leaving.min_by_key(|&arc| self.distances[network.arcs[arc].to][goal]);
                let arc = arc.expect("each stop can be reached from the one before");
                walk.push(arc);
                node = network.arcs[arc].to;
            }
            walk.extend(stop);
            node = stop.map_or(END, |&stop| network.arcs[stop].to);
        }
        walk
    }
}

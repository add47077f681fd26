//! Builds a plan by beam search. Each step leads one particle some way towards the destination.
//!
//! A layer holds the best swarms that took the same number of moves. A step goes on until it lowers
//! the score, so the search crosses plateaus on which no single move would lower it.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::greedy::Greedy;
use super::heuristic::{Heuristic, MEASURES};
use super::instance::{Instance, Objective, Rng};
use super::spot_set::{Spot, SpotSet};
use tiltwise_core::level::Move;

/// A swarm, and the moves that led to it from an earlier one.
#[derive(Clone)]
struct Node {
    score: f32,
    spots: Vec<Spot>,
    /// A place in `Beam::trail`.
    parent: Option<usize>,
    moves: Vec<Move>,
}

struct Beam<'a> {
    instance: Instance<'a>,
    heuristic: Heuristic,
    rng: &'a mut Rng,
    width: usize,
    /// The moves from one layer to the next.
    stride: usize,
    /// The coming layers, each with its best swarm first.
    layers: VecDeque<Vec<Node>>,
    /// The parent and the moves of each node that was expanded.
    trail: Vec<(Option<usize>, Vec<Move>)>,
    scratch: SpotSet,
    /// The first swarm to meet the goal, and how many moves after the current layer it does.
    arrival: Option<(usize, Node)>,
}

/// A valid plan, unless the budget ends or the particles get into a dead end.
pub(crate) fn search(
    instance: Instance,
    destination: &[Spot],
    width: usize,
    rng: &mut Rng,
) -> Option<Vec<Move>> {
    let meets_anywhere = matches!(instance.objective, Objective::Together) && rng.random_bool(0.3);
    let heuristic = Heuristic::new(instance.maze, destination, meets_anywhere, rng);
    let furthest = heuristic.distance(heuristic.furthest_behind(instance.start, MEASURES - 1));
    if furthest > instance.maze.table_len() as f32 {
        return None;
    }
    let stride = ((furthest.sqrt() * 0.8) as usize).max(1);
    let (layers, trail, scratch) = (VecDeque::new(), Vec::new(), instance.maze.set_of(&[]));
    let mut beam =
        Beam { instance, heuristic, rng, width, stride, layers, trail, scratch, arrival: None };
    let mut greedy = Greedy::new(instance);
    let mut plan = beam.opening();
    let mut spots = instance.after(&plan);
    while !instance.is_gathered(&spots) {
        spots = beam.descend(spots, &mut plan)?;
        if !instance.is_gathered(&spots) {
            let moves = greedy.next_moves(&spots).ok()?;
            spots = Instance { start: &spots, ..instance }.after(&moves);
            plan.extend(moves);
        }
    }
    Some(plan)
}

/// A vertical move and a horizontal one.
pub(crate) fn diagonal(rng: &mut Rng) -> [Move; 2] {
    [0, 2].map(|axis| Move::ALL[axis + rng.random_range(0..2)])
}

impl Beam<'_> {
    /// A large swarm is costly to score, so it is first pushed diagonally, which merges its
    /// particles in the corners about as fast as a search would.
    fn opening(&mut self) -> Vec<Move> {
        let (mut particles, mut moves) = (self.instance.particles(), Vec::new());
        let diagonal = diagonal(self.rng);
        while particles.count > 300 {
            let before = particles.count;
            moves.extend(diagonal.into_iter().filter(|&way| particles.advance_if_safe(way)));
            if particles.count > before - before / 64 - 1 {
                break;
            }
        }
        moves
    }

    /// Adds moves to `plan` until the goal is met or no step lowers the score.
    fn descend(&mut self, spots: Vec<Spot>, plan: &mut Vec<Move>) -> Option<Vec<Spot>> {
        let mut best =
            Node { score: self.heuristic.score(&spots), spots, parent: None, moves: Vec::new() };
        self.layers = VecDeque::from([vec![best.clone()]]);
        self.trail.clear();
        while let Some(layer) = self.layers.pop_front() {
            for node in layer {
                self.instance.context.check().ok()?;
                if node.score < best.score {
                    best = node.clone();
                }
                self.expand(node);
            }
            if let Some((moves, node)) = self.arrival.take() {
                if moves <= self.stride || self.layers.is_empty() {
                    best = node;
                    break;
                }
                self.arrival = Some((moves - self.stride, node));
            }
        }
        let earlier = std::iter::successors(best.parent, |&index| self.trail[index].0);
        for index in earlier.collect::<Vec<_>>().into_iter().rev() {
            plan.extend(&self.trail[index].1);
        }
        plan.extend(best.moves);
        Some(best.spots)
    }

    fn expand(&mut self, mut node: Node) {
        self.trail.push((node.parent, std::mem::take(&mut node.moves)));
        for turn in 0..10 {
            let leader = if turn < MEASURES {
                Some(self.heuristic.furthest_behind(&node.spots, turn))
            } else {
                node.spots.choose(self.rng).copied().filter(|_| turn < 7)
            };
            self.instance.maze.kernel.dispatch(
                #[inline(always)]
                || self.lead(&node, leader),
            );
        }
    }

    /// Takes `leader` along one of its shortest ways, or without one drifts in some direction, and
    /// offers the swarm to each layer on the way. Where a hazard bars a move, the swarm steps aside.
    #[inline(always)]
    fn lead(&mut self, from: &Node, mut leader: Option<Spot>) {
        let maze = self.instance.maze;
        let (mut spots, mut moves) = (from.spots.clone(), Vec::new());
        let vertical = [0.0, 0.5, 0.5, 1.0][self.rng.random_range(0..4)];
        let (drift, is_led, mut offers) = (diagonal(self.rng), leader.is_some(), 0);
        for layer in 0..16 {
            for _ in 0..self.stride {
                let axis = if self.rng.random::<f32>() < vertical { 0 } else { 2 };
                let direction =
                    leader.and_then(|spot| self.heuristic.move_closer(maze, spot, axis));
                leader = leader.filter(|_| direction.is_some());
                let mut direction = direction.unwrap_or(drift[axis / 2]);
                if !maze.is_safe(&spots, direction) {
                    let aside = drift[usize::from(direction.is_vertical())];
                    if !maze.is_safe(&spots, aside) {
                        return;
                    }
                    direction = aside;
                }
                leader = leader.map(|spot| maze.next(spot, direction));
                spots.iter_mut().for_each(|spot| *spot = maze.next(*spot, direction));
                moves.push(direction);
                if self.instance.is_gathered(&spots) {
                    if self.arrival.as_ref().is_none_or(|(least, _)| moves.len() < *least) {
                        let parent = Some(self.trail.len() - 1);
                        self.arrival =
                            Some((moves.len(), Node { score: 0.0, spots, parent, moves }));
                    }
                    return;
                }
            }
            self.scratch.dedup(&mut spots);
            let score = self.heuristic.score(&spots);
            if score < from.score * 0.95 {
                self.offer(layer, score, &spots, &moves);
                offers += 1;
            }
            if offers == 3 || (is_led && leader.is_none()) {
                return;
            }
        }
    }

    fn offer(&mut self, layer: usize, score: f32, spots: &[Spot], moves: &[Move]) {
        if self.layers.len() <= layer {
            self.layers.resize_with(layer + 1, Vec::new);
        }
        let nodes = &mut self.layers[layer];
        let rank = nodes.partition_point(|node| node.score < score);
        // Swarms with the same score are nearly always the same.
        if rank < self.width && nodes.get(rank).is_none_or(|node| node.score != score) {
            let parent = Some(self.trail.len() - 1);
            nodes.truncate(self.width - 1);
            nodes
                .insert(rank, Node { score, spots: spots.to_vec(), parent, moves: moves.to_vec() });
        }
    }
}

//! Drafts a plan by beam search. Each step leads one particle some way towards the destination.
//!
//! Swarms compete with those that took as many moves. A step counts only if it lowers the score, and
//! runs on until it does, so the beam crosses the plateaus on which single moves stall.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::bits::Bits;
use super::compass::{Compass, MEASURES};
use super::maze::Spot;
use super::pairs::Merger;
use super::task::{Goal, Random, Task};
use crate::level::Move;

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
    task: Task<'a>,
    compass: Compass,
    random: &'a mut Random,
    width: usize,
    /// The moves from one layer to the next.
    stride: usize,
    /// The coming layers, each with its best swarm first.
    layers: VecDeque<Vec<Node>>,
    /// The parent and the moves of each node that was expanded.
    trail: Vec<(Option<usize>, Vec<Move>)>,
    scratch: Bits,
    /// The first swarm to meet the goal, and how many moves after the current layer it does.
    arrival: Option<(usize, Node)>,
}

/// A valid plan, unless the budget ends or the particles slide into a dead end.
pub(super) fn draft(
    task: Task,
    destination: &[Spot],
    width: usize,
    random: &mut Random,
) -> Option<Vec<Move>> {
    let roams = matches!(task.goal, Goal::Together) && random.random_bool(0.3);
    let compass = Compass::new(task.maze, destination, roams, random);
    let furthest = compass.distance(compass.laggard(task.start, MEASURES - 1));
    if furthest > task.maze.table_len() as f32 {
        return None;
    }
    let stride = ((furthest.sqrt() * 0.8) as usize).max(1);
    let (layers, trail, scratch) = (VecDeque::new(), Vec::new(), task.maze.set_of(&[]));
    let mut beam =
        Beam { task, compass, random, width, stride, layers, trail, scratch, arrival: None };
    let mut merger = Merger::new(task);
    let mut plan = beam.opening();
    let mut spots = task.after(&plan);
    while !task.goal.holds(&spots) {
        spots = beam.descend(spots, &mut plan)?;
        if !task.goal.holds(&spots) {
            let moves = merger.progress(&spots).ok()?;
            spots = Task { start: &spots, ..task }.after(&moves);
            plan.extend(moves);
        }
    }
    Some(plan)
}

/// An upright move and a sideways one.
pub(super) fn diagonal(random: &mut Random) -> [Move; 2] {
    [0, 2].map(|axis| Move::ALL[axis + random.random_range(0..2)])
}

impl Beam<'_> {
    /// A crowd is costly to score, and any diagonal drains it into the corners about as fast.
    fn opening(&mut self) -> Vec<Move> {
        let (mut particles, mut moves) = (self.task.particles(), Vec::new());
        let diagonal = diagonal(self.random);
        while particles.count() > 300 {
            let before = particles.count();
            particles.advance(&diagonal);
            moves.extend(diagonal);
            if particles.count() > before - before / 64 - 1 {
                break;
            }
        }
        moves
    }

    /// Adds moves to `plan` until the goal is met or no step lowers the score.
    fn descend(&mut self, spots: Vec<Spot>, plan: &mut Vec<Move>) -> Option<Vec<Spot>> {
        let mut best =
            Node { score: self.compass.score(&spots), spots, parent: None, moves: Vec::new() };
        self.layers = VecDeque::from([vec![best.clone()]]);
        self.trail.clear();
        while let Some(layer) = self.layers.pop_front() {
            for node in layer {
                self.task.deadline.check().ok()?;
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
                Some(self.compass.laggard(&node.spots, turn))
            } else {
                node.spots.choose(self.random).copied().filter(|_| turn < 7)
            };
            self.task.maze.kernel().dispatch(
                #[inline(always)]
                || self.lead(&node, leader),
            );
        }
    }

    /// Takes `leader` along one of its shortest ways, or without one drifts in some direction, and
    /// offers the swarm to each layer on the way.
    #[inline(always)]
    fn lead(&mut self, from: &Node, mut leader: Option<Spot>) {
        let maze = self.task.maze;
        let (mut spots, mut moves) = (from.spots.clone(), Vec::new());
        let upright = [0.0, 0.5, 0.5, 1.0][self.random.random_range(0..4)];
        let (drift, is_led, mut offers) = (diagonal(self.random), leader.is_some(), 0);
        for layer in 0..16 {
            for _ in 0..self.stride {
                let axis = if self.random.random::<f32>() < upright { 0 } else { 2 };
                let direction = leader.and_then(|spot| self.compass.way_on(maze, spot, axis));
                leader = leader.zip(direction).map(|(spot, direction)| maze.next(spot, direction));
                let direction = direction.unwrap_or(drift[axis / 2]);
                spots.iter_mut().for_each(|spot| *spot = maze.next(*spot, direction));
                moves.push(direction);
                if self.task.goal.holds(&spots) {
                    if self.arrival.as_ref().is_none_or(|(least, _)| moves.len() < *least) {
                        let parent = Some(self.trail.len() - 1);
                        self.arrival =
                            Some((moves.len(), Node { score: 0.0, spots, parent, moves }));
                    }
                    return;
                }
            }
            self.scratch.dedup(&mut spots);
            let score = self.compass.score(&spots);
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

//! Breadth-first search as a learner writes it, one position at a time, so that it can be shown.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use tiltwise_core::level::{Colour, Fate, Level, Move, Position, Status, Turn};

/// A piece's colour, and its row and column.
type Placed = (Colour, (usize, usize));

/// A position that has been queued.
pub struct Node {
    pub position: Position,
    /// Each piece keeps its place in this list, as it keeps its variables in a program.
    pub pieces: Vec<Placed>,
    pub depth: usize,
    parent: Option<(usize, Move)>,
}

/// Where a move leads. A position's number is its place in the order of queueing, from 0.
pub enum Successor {
    Queued(usize),
    Seen(usize),
    Wins,
    Loses(Turn),
}

pub struct Textbook<'a> {
    level: &'a Level,
    order: [Move; 4],
    nodes: Vec<Node>,
    seen: FxHashMap<(Position, bool), usize>,
    /// The number of the position at the front of the queue.
    front: usize,
}

impl<'a> Textbook<'a> {
    /// A search that tries the moves in this order.
    pub fn new(level: &'a Level, order: [Move; 4]) -> Self {
        let mut search =
            Textbook { level, order, nodes: Vec::new(), seen: FxHashMap::default(), front: 0 };
        let placed =
            level.pieces().iter().map(|piece| (piece.colour, level.row_column(piece.cell)));
        let mut pieces = Vec::from_iter(placed);
        pieces.sort_by_key(|piece| piece.0.index());
        search.queue(Node { position: level.start(), pieces, depth: 0, parent: None });
        search
    }

    /// Every position that has been queued so far.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The number of the position that leaves the queue next, unless the queue is empty.
    pub fn front(&self) -> Option<usize> {
        (self.front < self.nodes.len()).then_some(self.front)
    }

    /// The moves that first reached a position.
    pub fn moves_to(&self, number: usize) -> Vec<Move> {
        let steps =
            std::iter::successors(self.nodes[number].parent, |step| self.nodes[step.0].parent);
        let mut moves: Vec<Move> = steps.map(|step| step.1).collect();
        moves.reverse();
        moves
    }

    /// Takes the front position from the queue and makes each move, as far as one that wins.
    pub fn expand(&mut self) -> Vec<(Move, Successor)> {
        let (number, mut successors) = (self.front, Vec::new());
        self.front += 1;
        for direction in self.order {
            let from = &self.nodes[number];
            let turn = self.level.turn(&from.position, direction);
            let successor = match turn.status() {
                Status::Won => Successor::Wins,
                Status::Lost => Successor::Loses(turn),
                Status::Playing => self.queue(Node {
                    pieces: followed(&from.pieces, &turn),
                    position: turn.into_position(),
                    depth: from.depth + 1,
                    parent: Some((number, direction)),
                }),
            };
            let wins = matches!(successor, Successor::Wins);
            successors.push((direction, successor));
            if wins {
                break;
            }
        }
        successors
    }

    fn queue(&mut self, node: Node) -> Successor {
        // To a program that has variables for each of two coins, exchanging them is a new position.
        let is_swapped = matches!(node.pieces[..], [first, second] if first.1 > second.1);
        match self.seen.entry((node.position.clone(), is_swapped)) {
            Entry::Occupied(known) => Successor::Seen(*known.get()),
            Entry::Vacant(new) => {
                let number = *new.insert(self.nodes.len());
                self.nodes.push(node);
                Successor::Queued(number)
            }
        }
    }
}

/// The pieces that are left after a turn, in their order.
fn followed(pieces: &[Placed], turn: &Turn) -> Vec<Placed> {
    let paths = turn.paths();
    let follow = |&(colour, from): &Placed| {
        let path = &paths[paths.binary_search_by_key(&from, |path| path.from()).ok()?];
        (path.fate() == Fate::Halted).then(|| (colour, path.to()))
    };
    pieces.iter().filter_map(follow).collect()
}

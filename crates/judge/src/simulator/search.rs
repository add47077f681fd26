//! The usual breadth-first search, as a program with a mistake makes it.

use std::collections::VecDeque;

use super::mistake::Mistake::{self, *};
use super::mistake::{Fault, Key, Who};
use super::moves::{MoveResult, SimulatedMove};
use crate::board::{Board, Coords, LONGEST_SIDE};
use tiltwise_core::level::Move;

const MOST_CELLS: usize = LONGEST_SIDE * LONGEST_SIDE;
/// The most cells in a line that marbles can stand on.
const FLOOR_SIDE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    Win(usize),
    Nothing,
    Crash,
}

impl Found {
    pub(super) fn length(self) -> Option<usize> {
        if let Found::Win(length) = self { Some(length) } else { None }
    }
}

#[derive(Clone, Copy)]
struct Node {
    pieces: [Coords; 2],
    before: [Coords; 2],
    depth: usize,
    last: Option<Move>,
}

/// Holds the memory of a search, so that the next one allocates nothing.
pub(super) struct Searcher {
    /// A key is seen if its stamp is the current one.
    stamps: Vec<u32>,
    stamp: u32,
    queue: VecDeque<Node>,
    /// How many positions the last search moved from.
    pub(super) expanded: usize,
    /// How many positions the last search queued.
    pub(super) queued: usize,
    tilts: TiltCache,
}

/// A cache of one board's correct tilts. A board is searched with many faults in a row, and most
/// of them differ from the correct search in few tilts.
struct TiltCache {
    board: Option<Board>,
    stamp: u32,
    steps: Vec<(u32, MoveResult)>,
}

impl TiltCache {
    fn use_board(&mut self, board: &Board) {
        if self.board.as_ref() != Some(board) {
            (self.board, self.stamp) = (Some(*board), self.stamp + 1);
        }
    }

    fn step(&mut self, simulated: &SimulatedMove) -> MoveResult {
        let number = |(row, column): Coords| (row as usize - 1) * FLOOR_SIDE + column as usize - 1;
        let position =
            number(simulated.from[0]) * FLOOR_SIDE * FLOOR_SIDE + number(simulated.from[1]);
        let known = &mut self.steps[4 * position + simulated.direction.index()];
        if known.0 != self.stamp {
            *known = (self.stamp, simulated.step());
        }
        known.1
    }
}

impl Searcher {
    pub(super) fn new() -> Self {
        let stamps = vec![0; 2 * MOST_CELLS * MOST_CELLS];
        let steps = vec![(0, MoveResult::Skipped); 4 * FLOOR_SIDE.pow(4)];
        let tilts = TiltCache { board: None, stamp: 0, steps };
        Searcher { stamps, stamp: 0, queue: VecDeque::new(), expanded: 0, queued: 0, tilts }
    }

    pub(super) fn search(
        &mut self,
        board: &Board,
        limit: Option<usize>,
        fault: Option<&Fault>,
    ) -> Found {
        let mistake = fault.map(|fault| fault.mistake);
        let limit = fault.and_then(|fault| fault.limit).unwrap_or(limit);
        let limit = if let Some(Limit(own)) = mistake { own } else { limit }.unwrap_or(usize::MAX);
        (self.stamp, self.expanded, self.queued) = (self.stamp + 1, 0, 0);
        self.queue.clear();
        self.tilts.use_board(board);
        let start = Node { pieces: board.pieces, before: board.pieces, depth: 0, last: None };
        match fault {
            Some(Fault { marks_start: false, .. }) => self.queue.push_back(start),
            _ => self.enqueue(board, start, mistake),
        }
        let (mut best, mut met_limit) = (None, false);
        while let Some(mut node) = self.dequeue(board, mistake) {
            if let Some(CountsPositions) = mistake {
                node.depth = self.expanded;
            }
            let is_late = node.depth >= limit;
            let is_spared = is_late && !met_limit && mistake == Some(LateLimit);
            met_limit |= is_late;
            if is_late && !is_spared {
                continue;
            }
            self.expanded += 1;
            match self.expand(board, node, fault) {
                Some(Found::Win(length)) if mistake == Some(DepthFirst) => {
                    best = Some(length.min(best.unwrap_or(length)));
                }
                Some(found) => return found,
                None => {}
            }
        }
        let crashes = mistake == Some(EmptyQueue) && !met_limit;
        best.map_or(if crashes { Found::Crash } else { Found::Nothing }, Found::Win)
    }

    /// Queues the positions after each move, unless one of them ends the search.
    fn expand(&mut self, board: &Board, node: Node, fault: Option<&Fault>) -> Option<Found> {
        for direction in fault.map_or(Move::ALL, |fault| fault.order) {
            let mistake = match fault {
                Some(Fault { only: Some(only), .. }) if *only != direction => None,
                _ => fault.map(|fault| fault.mistake),
            };
            let avoided = match mistake {
                Some(NeverBack) => node.last.map(Move::opposite),
                Some(NeverAgain) => node.last,
                _ => None,
            };
            if avoided == Some(direction) {
                continue;
            }
            let depth = node.depth + 1;
            let simulated = SimulatedMove { board, from: node.pieces, direction, mistake };
            let is_right_tilt = board.hole.is_some() && mistake.is_none_or(Mistake::is_in_search);
            let step = if is_right_tilt { self.tilts.step(&simulated) } else { simulated.step() };
            match (step, mistake) {
                (MoveResult::To(pieces), _) => {
                    let next = Node { pieces, before: node.pieces, depth, last: Some(direction) };
                    self.enqueue(board, next, mistake);
                }
                (MoveResult::Wins, _) => return Some(Found::Win(depth)),
                (MoveResult::Loses { .. }, Some(LossEndsSearch))
                | (MoveResult::Loses { both: true }, Some(DoubleLossEndsSearch)) => {
                    return Some(Found::Nothing);
                }
                (MoveResult::Loses { .. }, Some(LossEndsPosition)) => break,
                (MoveResult::Loses { .. } | MoveResult::Skipped, _) => {}
            }
        }
        None
    }

    fn enqueue(&mut self, board: &Board, node: Node, mistake: Option<Mistake>) {
        // A recursive search marks a position only when it enters it.
        if matches!(mistake, Some(DepthFirst)) || self.mark(board, &node, mistake) {
            self.queue.push_back(node);
            self.queued += 1;
        }
    }

    fn dequeue(&mut self, board: &Board, mistake: Option<Mistake>) -> Option<Node> {
        match mistake {
            Some(Stack) => self.queue.pop_back(),
            Some(DepthFirst) => loop {
                let node = self.queue.pop_back()?;
                if self.mark(board, &node, mistake) {
                    return Some(node);
                }
            },
            _ => self.queue.pop_front(),
        }
    }

    /// Marks a slot, and says whether it was new.
    #[inline(always)]
    fn claim(&mut self, slot: usize) -> bool {
        std::mem::replace(&mut self.stamps[slot], self.stamp) != self.stamp
    }

    /// Marks a position as seen, and says whether it was new.
    fn mark(&mut self, board: &Board, node: &Node, mistake: Option<Mistake>) -> bool {
        let (height, width) = board.size();
        let stride =
            if let Some(Seen(Key::WrongStride)) = mistake { height.min(width) } else { width };
        let number = |(row, column): Coords| row as usize * stride + column as usize;
        let (first, second) = (number(node.pieces[0]), number(node.pieces[1]));
        let pair = |first: usize, second: usize| first * height * width + second;
        let Some(Seen(key)) = mistake else { return self.claim(pair(first, second)) };
        let is_seen = |slot: usize| self.stamps[slot] == self.stamp;
        let apart = MOST_CELLS + second;
        match key {
            Key::WrongStride => self.claim(pair(first, second)),
            Key::Colourless => self.claim(pair(first.min(second), first.max(second))),
            Key::Cell(Who::First) => self.claim(first),
            Key::Cell(Who::Second) => self.claim(second),
            Key::Cell(Who::Either) => !is_seen(apart) && self.claim(first) && self.claim(apart),
            Key::Apart => self.claim(first) | self.claim(apart),
            Key::Stale { .. } if is_seen(pair(first, second)) => false,
            Key::Stale { piece, row } => {
                let (mut marked, old) = (node.pieces, node.before[piece as usize]);
                let new = &mut marked[piece as usize];
                *new = if row { (old.0, new.1) } else { (new.0, old.1) };
                self.claim(pair(number(marked[0]), number(marked[1])));
                // A position that is never marked would be queued without end.
                self.claim(MOST_CELLS * MOST_CELLS + pair(first, second))
            }
        }
    }
}

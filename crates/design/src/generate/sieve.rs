//! Solves many small boards in one breadth-first search. Setting up a search for one such board takes
//! longer than the search, and its few positions would leave most lanes of a vector empty.

use rustc_hash::FxHashSet;

use crate::template::{Assignment, Template};
use tiltwise_core::level::{Move, Status};
use tiltwise_core::runtime::Kernel;
use tiltwise_kernel::{Assorted, BoardGroup, SmallBoard, SmallPosition};

/// A board with more positions than this is better off with a search of its own.
const MOST_POSITIONS: usize = 1000;
/// So many boards share a search. Their positions then stay in the cache.
const BOARDS_PER_SEARCH: usize = 64;
const LANES: usize = BoardGroup::LANES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Shortest(Vec<Move>),
    /// Within the moves that were allowed.
    NoWin,
    /// The sieve does not take the board.
    Open,
}

#[derive(Clone, Copy)]
struct Node {
    board: usize,
    position: SmallPosition,
    /// Its parent's place in the queue, and the move from there.
    origin: Option<(u32, Move)>,
}

pub(super) struct Sieve<'a> {
    template: &'a Template,
    /// With the template's own board.
    engine: Option<(Assorted, SmallBoard)>,
    /// The row and the column of each cell of the floor.
    places: Vec<(usize, usize)>,
    queue: Vec<Node>,
    seen: FxHashSet<(usize, SmallPosition)>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(template: &'a Template, kernel: Kernel) -> Self {
        let level = template.level();
        let engine = Assorted::new([level].into_iter(), template.symbols(), kernel);
        let engine = engine.and_then(|it| it.board(level, level.pieces()).map(|own| (it, own)));
        let places = template.floor.iter().map(|&cell| level.row_column(cell)).collect();
        Sieve { template, engine, places, queue: Vec::new(), seen: FxHashSet::default() }
    }

    pub(super) fn sift(&mut self, assignments: &[Assignment], most_moves: usize) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::Open; assignments.len()];
        let parts = assignments.chunks(BOARDS_PER_SEARCH).zip(verdicts.chunks_mut(BOARDS_PER_SEARCH));
        for (assignments, verdicts) in parts {
            let boards = Vec::from_iter(assignments.iter().map(|it| self.board(it)));
            self.search(&boards, most_moves, verdicts);
        }
        verdicts
    }

    fn board(&self, assignment: &[u8]) -> Option<SmallBoard> {
        let (engine, mut board) = self.engine.as_ref().map(|(engine, own)| (engine, *own))?;
        for (&place, &choice) in self.places.iter().zip(assignment).filter(|it| *it.1 > 0) {
            engine.lay(&mut board, place, self.template.kit[usize::from(choice) - 1].symbol)?;
        }
        Some(board)
    }

    fn search(&mut self, boards: &[Option<SmallBoard>], most_moves: usize, verdicts: &mut [Verdict]) {
        let Sieve { engine: Some((engine, _)), queue, seen, .. } = self else { return };
        let load = |nodes: &[Node]| {
            let mut group = BoardGroup::default();
            for (lane, node) in nodes.iter().enumerate() {
                let mut board = boards[node.board].expect("only boards are queued");
                board.position = node.position;
                group.set(lane, &board);
            }
            group
        };
        let start = |(board, it): (usize, &Option<SmallBoard>)| {
            Some(Node { board, position: it.as_ref()?.position, origin: None })
        };
        queue.clear();
        seen.clear();
        // A board counts as having no win for as long as its search goes on.
        for starts in Vec::from_iter(boards.iter().enumerate().filter_map(start)).chunks(LANES) {
            for (start, status) in starts.iter().zip(engine.statuses(&load(starts))) {
                verdicts[start.board] =
                    if status == Status::Won { Verdict::Shortest(Vec::new()) } else { Verdict::NoWin };
                queue.extend((status == Status::Playing).then_some(start));
                seen.insert((start.board, start.position));
            }
        }
        let (mut positions, mut layer) = ([0; BOARDS_PER_SEARCH], 0..queue.len());
        for _ in 0..most_moves {
            for first in layer.clone().step_by(LANES) {
                let parents = first..layer.end.min(first + LANES);
                let before = load(&queue[parents.clone()]);
                for direction in Move::ALL {
                    let mut after = before;
                    let statuses = engine.play(&mut after, &[direction; LANES]);
                    // Lost games and idle moves are frequent and unforeseeable, so they cost no branch.
                    // All pieces go one way, so a move that keeps the taken cells has changed nothing.
                    let goes_on = |lane| {
                        (statuses[lane] != Status::Lost) & (after.position(lane)[0] != before.position(lane)[0])
                    };
                    let lanes = (0..parents.len()).fold(0, |set, lane| set | u64::from(goes_on(lane)) << lane);
                    for lane in tiltwise_kernel::bits(lanes) {
                        let (board, origin) = (queue[first + lane].board, Some(((first + lane) as u32, direction)));
                        let node = Node { board, position: after.position(lane), origin };
                        if statuses[lane] == Status::Won {
                            if verdicts[board] == Verdict::NoWin {
                                verdicts[board] = Verdict::Shortest(path(queue, node));
                            }
                        } else if seen.insert((board, node.position)) {
                            positions[board] += 1;
                            queue.push(node);
                        }
                    }
                }
            }
            let mut kept = layer.end;
            for place in layer.end..queue.len() {
                let verdict = &mut verdicts[queue[place].board];
                if *verdict == Verdict::NoWin && positions[queue[place].board] > MOST_POSITIONS {
                    *verdict = Verdict::Open;
                }
                queue[kept] = queue[place];
                kept += usize::from(*verdict == Verdict::NoWin);
            }
            queue.truncate(kept);
            layer = layer.end..kept;
            if layer.is_empty() {
                break;
            }
        }
    }
}

fn path(queue: &[Node], end: Node) -> Vec<Move> {
    let origins = std::iter::successors(end.origin, |origin| queue[origin.0 as usize].origin);
    let mut moves = Vec::from_iter(origins.map(|origin| origin.1));
    moves.reverse();
    moves
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::super::candidate::{Candidate, Fill};
    use super::*;
    use crate::proof::shortest;
    use tiltwise_core::level::Draft;
    use tiltwise_core::runtime::{Context, Options};
    use tiltwise_core::testing::random;

    #[test]
    fn the_sieve_finds_the_lengths_that_solve_does() {
        let (context, mut seen) = (&Context::new(&Options::new().threads(1)), [0; 3]);
        for seed in 0..300 {
            let (level, rng) = (random::classic(seed, 2..=8, 2..=4), &mut ChaCha8Rng::seed_from_u64(seed));
            let rules = level.rules().clone().with_limit(Some(seed as usize % 12));
            let bare = Draft::new(level.width(), level.height(), rules).unwrap().finish().unwrap();
            let template = Template::new(bare, "#=0..9,O=0..1,r=0..1,x=0..1,R=1..3,B=0..2,G=0..1").unwrap();
            let draw = |_| Candidate::new(&template, true, Fill::Any, rng).assignment;
            let boards = Vec::from_iter((0..70).map(draw));
            let kernel = Kernel::available().nth(seed as usize % 3).unwrap_or(Kernel::best());
            let verdicts = Sieve::new(&template, kernel).sift(&boards, seed as usize % 12);
            for (board, verdict) in boards.iter().zip(verdicts) {
                let level = template.layout(board).level;
                let length = || shortest(&level, context).unwrap().map(|moves| moves.len());
                match &verdict {
                    Verdict::Shortest(moves) => {
                        assert!(level.verify(moves).wins() && length() == Some(moves.len()), "{level}");
                        seen[0] += usize::from(moves.len() > 1);
                    }
                    Verdict::NoWin => {
 assert_eq!(length(), None, "{level}");
 seen[1] += 1; }
                    Verdict::Open => seen[2] += 1,
                }
            }
        }
        assert!(seen[0] > 500 && seen[1] > 500 && seen[2] > 0, "{seen:?}");
    }
}

//! Two Coins at contest size.

use super::text::BoardText;
use tiltwise_core::level::Move;

const MOST_SIDE: usize = 20;
/// The board has a margin of cells that are off it.
const STRIDE: usize = MOST_SIDE + 2;
const CELLS: usize = STRIDE * STRIDE;
const OFF: u8 = 0;

pub(super) struct Board {
    cells: [u8; CELLS],
    coins: [u16; 2],
}

impl Board {
    /// `None` unless the board meets every constraint of the problem.
    pub(super) fn read(board_text: &BoardText) -> Option<Board> {
        if board_text.height > MOST_SIDE || board_text.width > MOST_SIDE {
            return None;
        }
        let mut cells = [OFF; CELLS];
        for row in 0..board_text.height {
            cells[(row + 1) * STRIDE + 1..][..board_text.width]
                .copy_from_slice(board_text.row(row));
        }
        let count =
            |wanted| cells.iter().fold(0u16, |count, &cell| count + u16::from(cell == wanted));
        if count(b'o') != 2
            || usize::from(2 + count(b'.') + count(b'#')) != board_text.height * board_text.width
        {
            return None;
        }
        let (first, last) = (
            cells.iter().position(|&cell| cell == b'o')?,
            cells.iter().rposition(|&cell| cell == b'o')?,
        );
        Some(Board { cells, coins: [first as u16, last as u16] })
    }
}

#[derive(Clone, Copy)]
struct Node {
    coins: [u16; 2],
    depth: usize,
    /// The parent's place in the queue, times 4, plus the move.
    origin: usize,
}

pub(super) struct Solver {
    /// All zeros between boards.
    seen: Vec<u64>,
    queue: Vec<Node>,
}

fn index([first, second]: [u16; 2]) -> usize {
    usize::from(first.min(second)) * CELLS + usize::from(first.max(second))
}

impl Solver {
    pub(super) fn new() -> Self {
        Solver { seen: vec![0; (CELLS * CELLS).div_ceil(64)], queue: Vec::new() }
    }

    /// Puts a shortest solution into `moves`, if there is one within `limit`.
    pub(super) fn solve(&mut self, board: &Board, limit: usize, moves: &mut Vec<Move>) -> bool {
        self.visit(Node { coins: board.coins, depth: 0, origin: 0 });
        let win = self.search(board, limit);
        if let Some(Node { depth, mut origin, .. }) = win {
            moves.resize(depth, Move::Up);
            for direction in moves.iter_mut().rev() {
                (*direction, origin) = (Move::ALL[origin % 4], self.queue[origin / 4].origin);
            }
        }
        self.queue.drain(..).for_each(|node| self.seen[index(node.coins) / 64] = 0);
        win.is_some()
    }

    fn visit(&mut self, node: Node) {
        let (word, bit) = (&mut self.seen[index(node.coins) / 64], 1 << (index(node.coins) % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.queue.push(node);
        }
    }

    fn search(&mut self, board: &Board, limit: usize) -> Option<Node> {
        for head in 0.. {
            let node = *self.queue.get(head).filter(|node| node.depth < limit)?;
            for direction in Move::ALL {
                let (rows, columns) = direction.offset();
                let step = |at: u16| {
                    let next = at.wrapping_add_signed((rows * STRIDE as isize + columns) as i16);
                    std::hint::select_unpredictable(
                        board.cells[usize::from(next)] == b'#',
                        at,
                        next,
                    )
                };
                let coins = node.coins.map(step);
                let after =
                    Node { coins, depth: node.depth + 1, origin: 4 * head + direction.index() };
                match coins.map(|at| board.cells[usize::from(at)] == OFF) {
                    [false, false] if coins[0] != coins[1] => self.visit(after),
                    [true, false] | [false, true] => return Some(after),
                    _ => {}
                }
            }
        }
        None
    }
}

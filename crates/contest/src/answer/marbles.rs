//! Marble Escape at contest size: the inside of the ring is one word, with eight bits for each row.

use std::hint::select_unpredictable;

use super::text::BoardText;
use tiltwise_core::level::Move;
use tiltwise_kernel::bytes_equal;

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const WALLS: u64 = FIRST_COLUMN * b'#' as u64;
/// Every pair of cells, the start a second time, and a spare place for a node that is not kept.
const QUEUE_LENGTH: usize = 64 * 64;

pub(super) struct Board {
    floor: u64,
    hole: u32,
    red: u32,
    blue: u32,
}

impl Board {
    /// `None` unless the board meets every constraint of the problem.
    #[inline(always)]
    pub(super) fn read(board_text: &BoardText) -> Option<Board> {
        let (height, width) = (board_text.height, board_text.width);
        if !(3..=10).contains(&height) || !(3..=10).contains(&width) {
            return None;
        }
        let inside = u64::MAX >> (8 * (10 - width));
        let (mut rows, mut ring_faults) = ([WALLS; 8], 0);
        for row in 0..height {
            let (word, cells) =
                (board_text.word(row, 1) & inside | WALLS & !inside, board_text.row(row));
            ring_faults |= u64::from(cells[0] ^ b'#' | cells[width - 1] ^ b'#');
            if row == 0 || row == height - 1 {
                ring_faults |= word ^ WALLS;
            } else {
                rows[row - 1] = word;
            }
        }
        let (hole, red, blue) =
            (bytes_equal(&rows, b'O'), bytes_equal(&rows, b'R'), bytes_equal(&rows, b'B'));
        let floor = bytes_equal(&rows, b'.') | hole | red | blue;
        let is_legal = ring_faults == 0
            && floor == !bytes_equal(&rows, b'#')
            && hole.is_power_of_two() & red.is_power_of_two() & blue.is_power_of_two();
        is_legal.then(|| Board {
            floor,
            hole: hole.trailing_zeros(),
            red: red.trailing_zeros(),
            blue: blue.trailing_zeros(),
        })
    }
}

/// The board as the two moves along one axis see it.
struct Axis {
    step: u32,
    /// The cells in line with the first cell, and with the last.
    rays: [u64; 2],
    /// Where a lone marble stops, when it rolls to lower cells and to higher ones.
    stops: [u64; 2],
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Node {
    red: u8,
    blue: u8,
    /// The axis to try: 0 is vertical. After a tilt, the same axis gives nothing new.
    axis: u8,
    /// Whether the last move was to higher cells.
    ascends: u8,
    depth: u16,
    parent: u16,
}

pub(super) struct Solver {
    queue: Vec<Node>,
}

impl Solver {
    pub(super) fn new() -> Self {
        Solver { queue: vec![Node::default(); 64] }
    }

    /// Puts a shortest solution into `moves`, if there is one within `limit`.
    ///
    /// The processor cannot predict whether a position is new, so the loop branches only on a win
    /// and on the end of the queue.
    #[inline(always)]
    pub(super) fn solve(&mut self, board: &Board, limit: usize, moves: &mut Vec<Move>) -> bool {
        let (floor, hole) = (board.floor, 1 << board.hole);
        let axes = [
            Axis {
                step: 8,
                rays: [FIRST_COLUMN << 7, FIRST_COLUMN],
                stops: [!(floor << 8) | hole, !(floor >> 8) | hole],
            },
            Axis {
                step: 1,
                rays: [u64::MAX; 2],
                stops: [
                    !(floor << 1) | FIRST_COLUMN | hole,
                    !(floor >> 1) | FIRST_COLUMN << 7 | hole,
                ],
            },
        ];
        let mut seen = [0u64; 64];
        seen[board.red as usize] = 1 << board.blue;
        let start = Node { red: board.red as u8, blue: board.blue as u8, ..Node::default() };
        self.queue[..2].copy_from_slice(&[start, Node { axis: 1, ..start }]);
        let (mut head, mut tail) = (0, 2);
        while head < tail && usize::from(self.queue[head].depth) < limit {
            if tail + 2 > self.queue.len() {
                self.queue.resize(QUEUE_LENGTH.min(2 * self.queue.len()), Node::default());
            }
            let node = self.queue[head];
            let (axis, red, blue) =
                (&axes[usize::from(node.axis & 1)], u32::from(node.red), u32::from(node.blue));
            for ascends in 0..2 {
                let (stops, ray) = (axis.stops[ascends], axis.rays[ascends]);
                let roll = |at: u32| match ascends {
                    0 => at - (stops << (63 - at) & ray).leading_zeros(),
                    _ => at + (stops >> at & ray).trailing_zeros(),
                };
                let (mut red_end, mut blue_end) = (roll(red), roll(blue));
                let is_lost = blue_end == board.hole;
                let last = Node {
                    axis: node.axis ^ 1,
                    ascends: ascends as u8,
                    depth: node.depth + 1,
                    parent: head as u16,
                    ..node
                };
                if (red_end == board.hole) & !is_lost {
                    self.trace(last, moves);
                    return true;
                }
                // The marble that started behind ends a cell short.
                let short = select_unpredictable(
                    red_end == blue_end,
                    if ascends == 0 { axis.step } else { axis.step.wrapping_neg() },
                    0,
                );
                let red_is_behind = (red > blue) == (ascends == 0);
                red_end = red_end.wrapping_add(select_unpredictable(red_is_behind, short, 0)) % 64;
                blue_end =
                    blue_end.wrapping_add(select_unpredictable(red_is_behind, 0, short)) % 64;
                let fresh = u64::from(!is_lost) << blue_end & !seen[red_end as usize];
                seen[red_end as usize] |= fresh;
                self.queue[tail] = Node { red: red_end as u8, blue: blue_end as u8, ..last };
                tail += usize::from(fresh != 0);
            }
            head += 1;
        }
        false
    }

    #[inline(always)]
    fn trace(&self, mut node: Node, moves: &mut Vec<Move>) {
        moves.resize(node.depth.into(), Move::Up);
        for direction in moves.iter_mut().rev() {
            *direction = Move::ALL[usize::from((node.axis ^ 1) * 2 + node.ascends) % 4];
            node = self.queue[usize::from(node.parent)];
        }
    }
}

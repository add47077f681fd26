//! The tests for mistakes of size: short arrays, indices out of range, and codes that collide.

use super::annealed;
use crate::board::{Board, Coords, Game};
use crate::variant::Variant;
use tiltwise_core::level::Symmetry;

/// Cells that are numbered `row * 10 + column` collide here, on the only way out.
const WIDE: &str = "############# #....o....... #.########### #########o### #############";

/// The largest board, and then one with each number of rows and each number of columns. One move
/// wins, and the others lose or win too or move nothing, so even brute force is soon done.
pub(super) fn one_of_each(variant: Variant) -> Vec<Board> {
    let game = Game::of(variant.problem);
    let (least, most) = game.sides().into_inner();
    let sizes = game.sides().map(|height| (height, least + most - height));
    let board = |(height, width): Coords| match game {
        Game::Coins => {
            Board::new((height, width), [(0, 0), (height - 1, width - 1)], None, |_| false)
        }
        Game::Marbles => {
            let red = (height - 2, width - 2);
            let hole = if height > width { (red.0 - 1, red.1) } else { (red.0, red.1 - 1) };
            Board::new((height, width), [red, (1, 1)], Some(hole), |_| true)
        }
    };
    [(most, most)].into_iter().chain(sizes).map(board).collect()
}

/// Each board with its family, those that are quickest to run and to shrink first.
pub(super) fn boards(variant: Variant) -> Vec<(&'static str, Board)> {
    let (game, is_deep) = (Game::of(variant.problem), variant.allows(11));
    let mut boards = Vec::new();
    let mut add = |family, board: Board, is_turned: bool| {
        for symmetry in Symmetry::all().take(if is_turned { 8 } else { 1 }) {
            let image = (family, board.transformed(symmetry));
            if !boards.contains(&image) {
                boards.push(image);
            }
        }
    };
    let drawings = match game {
        Game::Marbles => {
            // Red goes round the whole floor, with blue in the middle.
            let is_wall = |(row, column): Coords| {
                (row, column) == (2, 1) || (2..8).contains(&row) && (2..8).contains(&column)
            };
            add("corner", Board::new((10, 10), [(1, 1), (4, 4)], Some((3, 1)), is_wall), true);
            [annealed::MARBLES, if is_deep { annealed::MARBLES_WITHOUT_LIMIT } else { &[] }]
                .concat()
        }
        Game::Coins => {
            add("side", way_out((9, 19), (10, 10)), true);
            // The other coin makes the corner's second way out a loss.
            add("corner", way_out((0, 19), (0, 10)), true);
            add("codes", Board::drawn(WIDE), false);
            annealed::COINS.to_vec()
        }
    };
    for (family, drawing) in drawings {
        // A full queue loses positions, and whether one of those is needed depends on the order of
        // a program's moves.
        add(family, Board::drawn(drawing), matches!(family, "late-win" | "widest-queue"));
    }
    if game == Game::Coins && is_deep {
        let is_wall = |(row, column): Coords| {
            row % 19 == 0 || column % 19 == 0 || row % 5 == 2 && (column + row) % 6 == 0
        };
        add("most-positions", Board::new((20, 20), [(1, 1), (18, 18)], None, is_wall), false);
    }
    boards
}

/// The largest board, on which only the coin in the last column can fall at once, to the right. The
/// first column has a wall wherever an index past the end of its row could wrap to.
fn way_out(coin: Coords, other: Coords) -> Board {
    Board::new((20, 20), [coin, other], None, |(row, column)| {
        let apart = (row - coin.0).rem_euclid(20);
        column == 0 && matches!(apart, 19 | 0 | 1)
    })
}

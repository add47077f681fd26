//! Boards whose shortest solution has an exact length, for any limit that a variant may have.

use crate::board::{Board, Game, LONGEST_SIDE};
use crate::case::Case;
use crate::variant::Variant;

/// Boards of more than 80 tilts, found by simulated annealing: far too rare to search for here.
const LONGEST: &[&str] = &[
    "########## #...#.#..# #.#...##.# ###..#...# #BR#...### \
     ##......## #O#.##...# #....#...# ##....#..# ##########",
    "########## #######..# #.###....# #.#.....## #...#.O..# \
     ##.#..#..# #....##..# #.#..#..## ##.##BR### ##########",
    "########## ##R...#.## #...#.#..# ##.##..#.# #B...#...# \
     #..#..#### ###O#.#..# ##.....#.# #...#....# ##########",
];

/// The boards with the longest solutions.
pub(super) fn longest(game: Game) -> Vec<Board> {
    match game {
        Game::Marbles => LONGEST.iter().map(|drawing| Board::drawn(drawing)).collect(),
        Game::Coins => vec![snake()],
    }
}

/// One coin winds through eight rows to the edge, while the other is walled in.
fn snake() -> Board {
    Board::new((20, 20), [(1, 1), (18, 1)], None, |(row, column)| match row {
        0 | 16.. => true,
        15 => column == 19,
        _ if row % 2 == 1 => column % 19 == 0,
        _ => column != if row % 4 == 2 { 18 } else { 1 },
    })
}

/// The board as it stands `length` moves before the end of a shortest solution, if it has one that
/// long. The rest of that solution is a shortest one from there.
pub(super) fn shortened(variant: Variant, board: Board, length: usize) -> Option<Board> {
    let case = Case::new(Variant { limit: None, ..variant }, board);
    let moves = case.solution.as_ref().filter(|_| length > 0)?;
    board.after(variant, &moves[..moves.len().checked_sub(length)?])
}

/// Steps of one cell, right and down by turns, with the other piece walled in. Each move reaches
/// just one new position, so that one is always first in the queue. Where so many steps do not fit,
/// it is the end of a longer board.
pub(super) fn staircase(variant: Variant, length: usize) -> Option<Board> {
    let game = Game::of(variant.problem);
    if length > if game == Game::Marbles { 14 } else { 35 } {
        return longest(game).into_iter().find_map(|board| shortened(variant, board, length));
    }
    let stair = |step: i8| (1 + step / 2, 1 + (step + 1) / 2);
    // The other piece needs the room beneath a few steps.
    let steps = length.max(6) as i8 - i8::from(game == Game::Coins);
    let (row, column) = stair(steps);
    let (size, hole) = match game {
        Game::Marbles => ((row + 2, column + 2), Some((row, column))),
        Game::Coins if steps % 2 == 0 => ((row + 1, column + 2), None),
        Game::Coins => ((row + 2, column + 1), None),
    };
    let is_wall = |cell| (0..=steps).all(|step| stair(step) != cell);
    let board = Board::new(size, [stair(0), (size.0 - 2, 1)], hole, is_wall);
    shortened(variant, board, length)
}

/// One row, in which a coin walks straight to the edge while the other is walled in.
pub(super) fn corridor(length: usize) -> Option<Board> {
    let row = || Board::new((1, length as i8 + 3), [(0, 1), (0, 3)], None, |cell| cell.1 < 3);
    (1..=LONGEST_SIDE - 3).contains(&length).then(row)
}

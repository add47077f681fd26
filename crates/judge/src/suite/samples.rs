//! The samples of a statement. They are among the tests too.

use super::lengths::staircase;
use crate::board::{Board, Game};
use crate::variant::Variant;

/// A win at once, a win for which the pieces must get in each other's way or out of step, and a
/// board on which they can only leave together.
const MARBLES: [&str; 3] = [
    "###### #R..O# #.B#.# ######",
    "####### #R..B.# #.#.#.# #..O#.# #######",
    "####### #BR..O# #######",
];
const COINS: [&str; 3] = ["#o.o ##.#", "#.##.# #o##o# #.##.# ####.#", "#.#.# #o#o# #####"];

/// Beyond this, a board that shows the limit is too large to be read as a sample.
const LONGEST_SHOWN: usize = 14;

pub(crate) fn boards(variant: Variant) -> Vec<Board> {
    let drawings = if Game::of(variant.problem) == Game::Marbles { MARBLES } else { COINS };
    // The staircases that are nearer to the limit belong to the core.
    let length = variant.critical_length() + 2;
    let past_the_limit = staircase(variant, length).filter(|_| length <= LONGEST_SHOWN);
    drawings.into_iter().map(Board::drawn).chain(past_the_limit).collect()
}

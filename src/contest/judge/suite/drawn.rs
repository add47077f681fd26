//! Boards that are drawn or built, not searched for.

use rand_chacha::ChaCha8Rng;

use super::random::turned;
use super::{CandidateSet, Tier};
use crate::contest::Problem;
use crate::contest::judge::board::{Board, Coords, Game};
use crate::level::Symmetry;

type Drawing = (Tier, &'static str, &'static str);

const MARBLES: &[Drawing] = &[
    (Tier::Opening, "smallest", "##### #ROB# #####"),
    (Tier::Opening, "both-out", "### #B# #R# #O# ###"),
    (Tier::Opening, "nothing-moves", "##### #R#B# ##O## #####"),
    (Tier::Core, "in-line", "###### #.RBO# ######"),
    (Tier::Core, "both-out", "###### #.BRO# ######"),
    (Tier::Core, "both-out", "########## #B...R..O# ##########"),
    (Tier::Core, "few-positions", "####### #R.B#O# #######"),
    (Tier::Anywhere, "smallest", "#### #RB# #O## ####"),
    (Tier::Anywhere, "smallest", "#### #R.# #BO# ####"),
    (Tier::Anywhere, "smallest", "##### #RBO# #####"),
    (Tier::Anywhere, "beside-the-hole", "####### #R.OB.# #######"),
    (Tier::Anywhere, "wall-between", "####### #B#R.O# #######"),
];

const COINS: &[Drawing] = &[
    (Tier::Opening, "smallest", "oo"),
    (Tier::Opening, "nothing-moves", "##### #o#o# #####"),
    (Tier::Opening, "both-out", "# o # o #"),
    (Tier::Core, "smallest", "o o"),
    (Tier::Core, "coins-meet", "#oo#"),
    (Tier::Core, "coins-meet", "#o.o#"),
    (Tier::Core, "smallest", "o# #o"),
    (Tier::Core, "both-out", "### .o. ### .o. ###"),
    (Tier::Anywhere, "few-positions", "#### #oo# #..# ####"),
    (Tier::Anywhere, "single-line", "..................oo"),
    (Tier::Anywhere, "single-line", ".........oo........."),
];

/// Cells that are numbered `row * 10 + column` collide here, on the only way out.
const WIDE: &str = "############# #....o....... #.########### #########o### #############";

/// Boards of more than 80 tilts, found by simulated annealing: far too rare to search for here.
const LONGEST: &[&str] = &[
    "########## #...#.#..# #.#...##.# ###..#...# #BR#...### \
     ##......## #O#.##...# #....#...# ##....#..# ##########",
    "########## #######..# #.###....# #.#.....## #...#.O..# \
     ##.#..#..# #....##..# #.#..#..## ##.##BR### ##########",
    "########## ##R...#.## #...#.#..# ##.##..#.# #B...#...# \
     #..#..#### ###O#.#..# ##.....#.# #...#....# ##########",
];

pub(super) fn fill(set: &mut CandidateSet, problem: Problem, rng: &mut ChaCha8Rng) {
    let game = Game::of(problem);
    for &(tier, family, drawing) in if game == Game::Marbles { MARBLES } else { COINS } {
        let board = Board::drawn(drawing);
        set.add(tier, family, if tier == Tier::Opening { board } else { turned(board, rng) });
        set.add(Tier::Optional, family, turned(board, rng));
    }
    // Whether an off-by-one shows can depend on the order in which a program tries its moves.
    for (length, family) in [(11, "staircase-11"), (10, "staircase-10"), (9, "staircase-9")] {
        let is_decisive = length > 9 && problem.limit().is_some();
        // The corridors of coins stand in for their staircases, at far less cost to brute force.
        let in_core = is_decisive && game == Game::Marbles;
        for symmetry in Symmetry::all() {
            let tier = if in_core { Tier::Core } else { Tier::Anywhere };
            set.add(tier, family, staircase(game, length).transformed(symmetry));
            if is_decisive && game == Game::Coins {
                set.add(Tier::Core, "corridor", corridor(length).transformed(symmetry));
            }
        }
    }
    for board in largest(game) {
        set.add(Tier::Core, "largest", board);
    }
    if game == Game::Coins {
        set.add(Tier::Core, "wide", Board::drawn(WIDE));
    }
    for (index, drawing) in LONGEST.iter().enumerate().filter(|_| game == Game::Marbles) {
        let in_core = index == 0 || problem.limit().is_none();
        let tier = if in_core { Tier::Core } else { Tier::Optional };
        set.add(tier, "longest", turned(Board::drawn(drawing), rng));
    }
}

/// Steps of one cell, right and down by turns, with the other piece walled in. Each move reaches
/// just one new position, so that one is always first in the queue.
fn staircase(game: Game, length: i8) -> Board {
    let stair = |step: i8| (1 + step / 2, 1 + (step + 1) / 2);
    let steps = if game == Game::Marbles { length } else { length - 1 };
    let (row, column) = stair(steps);
    let (size, hole) = match game {
        Game::Marbles => ((row + 2, column + 2), Some((row, column))),
        Game::Coins if steps % 2 == 0 => ((row + 1, column + 2), None),
        Game::Coins => ((row + 2, column + 1), None),
    };
    let is_wall = |cell| (0..=steps).all(|step| stair(step) != cell);
    Board::new(size, [stair(0), (size.0 - 2, 1)], hole, is_wall)
}

/// One row, in which a coin walks straight to the edge while the other is walled in.
fn corridor(length: i8) -> Board {
    Board::new((1, length + 3), [(0, 1), (0, 3)], None, |(_, column)| column < 3)
}

/// Open floors of the greatest size, with pieces in the last row and column.
fn largest(game: Game) -> [Board; 3] {
    let open = |size: Coords, pieces, hole| Board::new(size, pieces, hole, |_| false);
    match game {
        Game::Marbles => [
            open((10, 10), [(8, 8), (8, 7)], Some((1, 2))),
            open((3, 10), [(1, 8), (1, 1)], Some((1, 2))),
            open((10, 3), [(2, 1), (1, 1)], Some((8, 1))),
        ],
        Game::Coins => [
            open((20, 20), [(18, 19), (19, 19)], None),
            open((1, 20), [(0, 12), (0, 13)], None),
            open((20, 1), [(11, 0), (19, 0)], None),
        ],
    }
}

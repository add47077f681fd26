//! Boards that are drawn or built, not searched for.

use rand::rngs::ChaCha8Rng;

use super::lengths::{self, corridor, staircase};
use super::random::turned;
use super::{CandidateSet, Tier};
use crate::board::{Board, Coords, Game};
use crate::variant::Variant;
use tiltwise_core::level::Symmetry;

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

pub(super) fn fill(set: &mut CandidateSet, variant: Variant, rng: &mut ChaCha8Rng) {
    let game = Game::of(variant.problem);
    for &(tier, family, drawing) in if game == Game::Marbles { MARBLES } else { COINS } {
        let board = Board::drawn(drawing);
        set.add(tier, family, if tier == Tier::Opening { board } else { turned(board, rng) });
        set.add(Tier::Optional, family, turned(board, rng));
    }
    // Whether an off-by-one shows can depend on the order in which a program tries its moves.
    let critical = variant.critical_length();
    for length in [critical + 1, critical, critical - 1] {
        let is_decisive = length >= critical && variant.limit.is_some();
        // The corridors of coins stand in for their staircases, at far less cost to brute force.
        let corridor = corridor(length).filter(|_| is_decisive && game == Game::Coins);
        let tier = if is_decisive && corridor.is_none() { Tier::Core } else { Tier::Anywhere };
        let boards =
            [(tier, "staircase", staircase(variant, length)), (Tier::Core, "corridor", corridor)];
        for symmetry in Symmetry::all() {
            for (tier, family, board) in boards {
                if let Some(board) = board {
                    set.add(tier, family, board.transformed(symmetry));
                }
            }
        }
    }
    for board in largest(game) {
        set.add(Tier::Core, "largest", board);
    }
    for (index, board) in lengths::longest(game).into_iter().enumerate() {
        let in_core = index == 0 || variant.allows(critical + 1);
        set.add(if in_core { Tier::Core } else { Tier::Optional }, "longest", turned(board, rng));
    }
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

//! Finds out whether the move that was singled out is to blame, by trying its kind on other boards.
//!
//! An entry that loses a position in its search is also wrong before some move and right after it.
//! It must not be sent to the code of that move.

use std::cmp::Ordering::Equal;
use std::collections::HashSet;
use std::io;

use crate::board::{Board, next_to};
use crate::case::Case;
use crate::clue::{Clue, clue};
use crate::examiner::Examiner;
use crate::suite::Suite;
use crate::variant::Variant;
use tiltwise_core::level::{Move, Symmetry};

/// On so many boards a kind of move is tried, and on fewer nothing is said of it.
const COMPARED: usize = 10;
const LEAST_COMPARED: usize = 4;

/// Adds to the `clues`, if the first of them shows one move from the case's board.
pub(super) fn compare(
    examiner: &mut Examiner,
    suite: &Suite,
    case: &Case,
    clues: &mut Vec<Clue>,
) -> io::Result<()> {
    let Some(&[direction]) = clues.first().map(|clue| &clue.moves[..]) else { return Ok(()) };
    let kind_of = |board: &Board| kind_of_move(case.variant, board, direction);
    let (kind, boards) = (kind_of(&case.board), starting_with(direction, suite));
    // On how many of how many boards it is right.
    let mut try_kinds = |is_wanted: &dyn Fn(Kind) -> bool| -> io::Result<_> {
        let others =
            boards.iter().copied().filter(|it| *it != case.board && is_wanted(kind_of(it)));
        let wanted = others.filter(|&board| needs(&Case::new(case.variant, board), direction));
        let runs = examiner.try_boards(&Vec::from_iter(wanted.take(COMPARED)))?;
        let runs = runs.filter(|runs| runs.len() >= LEAST_COMPARED);
        Ok(runs
            .map(|runs| (runs.iter().filter(|it| it.error() == Some(Equal)).count(), runs.len())))
    };
    let Some((right, all)) = try_kinds(&|other| other == kind)? else { return Ok(()) };
    let doubt = clue!("move.or-kept");
    if 2 * right > all {
        clues.retain(|clue| clue.key != "move.only-directions");
    }
    if right > 0 {
        clues.extend([clue!("move.right-elsewhere", count = right, all = all), doubt]);
    } else if kind.is_some() {
        // A pair that meets is a kind of its own, whichever of the two is in front.
        let meets = |kind: Kind| kind.map(|pieces| pieces.iter().any(|piece| piece.1));
        let is_unlike = |other: Kind| other != kind && meets(other) == Some(false);
        clues.extend(match try_kinds(&is_unlike)? {
            Some((right, others)) if right == others => {
                vec![clue!("move.never-right", all = all, count = right)]
            }
            Some((right, all)) => {
                vec![clue!("move.wrong-elsewhere", count = all - right, all = all), doubt]
            }
            None => Vec::new(),
        });
    }
    Ok(())
}

/// The positions on the tests' solutions, each turned so that its next move is this one. The shorter
/// the solution, the less else can go wrong, so those come first.
fn starting_with(direction: Move, suite: &Suite) -> Vec<Board> {
    let mut boards = Vec::new();
    for Case { variant, board, solution, .. } in suite.tests().iter().map(|test| suite.case(test)) {
        let moves = solution.unwrap_or_default();
        for (played, &next) in moves.iter().enumerate() {
            let turn = Symmetry::all().find(|turn| turn.direction(next) == direction);
            let later = board.after(variant, &moves[..played]).zip(turn);
            boards
                .extend(later.map(|(board, turn)| (moves.len() - played, board.transformed(turn))));
        }
    }
    boards.sort_by_key(|board| board.0);
    let mut known = HashSet::new();
    boards.into_iter().map(|board| board.1).filter(|&board| known.insert(board)).collect()
}

/// For each piece, whether it stays and whether it ends just behind the other. A win has none.
type Kind = Option<[(bool, bool); 2]>;

fn kind_of_move(variant: Variant, board: &Board, direction: Move) -> Kind {
    let (before, after) = (board.pieces, board.after(variant, &[direction])?.pieces);
    Some([0, 1].map(|it| (before[it] == after[it], next_to(after[it], direction) == after[1 - it])))
}

/// Whether no other first move leads to the same answer.
fn needs(case @ Case { variant, board, .. }: &Case, direction: Move) -> bool {
    let serves = |&other: &Move| match board.after(*variant, &[other]) {
        None => board.level(*variant).verify(&[other]).wins(),
        Some(next) => {
            let length = Case::new(*variant, next).solution.map(|moves| moves.len() + 1);
            next != *board && variant.answer(length) == case.answer()
        }
    };
    Move::ALL.into_iter().filter(serves).eq([direction])
}

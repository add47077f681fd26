//! Narrows a wrong answer down to one move.
//!
//! Every position of a game is a legal board. So the entry is tried on the positions that follow
//! the failing board, until it is wrong before a move and right after it.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::io;

use crate::board::Board;
use crate::case::{Case, JudgedRun, Verdict, WrongMoves};
use crate::clue::{Clue, clue};
use crate::examiner::Examiner;
use crate::shrink::{Shrunk, shrink};
use tiltwise_contest::Problem;
use tiltwise_core::level::{Move, Symmetry};

/// The clues about a move from the board, which this may first replace by a later position.
pub(super) fn find(examiner: &mut Examiner, shrunk: &mut Shrunk) -> io::Result<Vec<Clue>> {
    if shrunk.judged.verdict != Verdict::WrongAnswer {
        return Ok(Vec::new());
    }
    let mut visited = Vec::new();
    let later = loop {
        let failure = &shrunk.judged;
        if failure.error() == Some(Equal) {
            return Ok(wrong_letters(examiner, failure));
        } else if let Some(clue) = evident(failure) {
            return Ok(vec![clue]);
        }
        visited.push(failure.case.board);
        let Some(later) = examiner.try_boards(&later_boards(failure))? else {
            return Ok(Vec::new());
        };
        let is_nearer = |other: &&JudgedRun| {
            !visited.contains(&other.case.board)
                && other.error() == failure.error()
                && (failure.error() == Some(Greater) || other.claim() <= failure.claim())
        };
        match later.iter().rfind(is_nearer) {
            Some(nearer) => {
                visited.push(nearer.case.board);
                *shrunk = shrink(examiner, nearer)?;
            }
            None => break later,
        }
    };
    match shrunk.judged.error() {
        Some(Greater) => overlooked_win(examiner, &shrunk.judged, &later),
        Some(Less) => Ok(Vec::from_iter(false_win(&shrunk.judged, &later))),
        _ => Ok(Vec::new()),
    }
}

/// For 15644, where the count is right.
fn wrong_letters(examiner: &Examiner, failure: &JudgedRun) -> Vec<Clue> {
    let counts_are_right = examiner.history.iter().all(|judged| judged.error() == Some(Equal));
    let cause = failure.wrong_moves().map(|wrong| match wrong {
        WrongMoves::NotLetters => clue!("clue.not-letters"),
        WrongMoves::Letters(count) => clue!("clue.letter-count", count = count),
        WrongMoves::BlueDrops(tilt) => clue!("clue.blue-drops-in", tilt = tilt),
        WrongMoves::RedStays => clue!("clue.red-stays"),
    });
    cause.into_iter().chain(counts_are_right.then(|| clue!("clue.letters"))).collect()
}

/// What is wrong with an output that no wrong move could lead to.
fn evident(failure: &JudgedRun) -> Option<Clue> {
    let (variant, output) = (failure.case.variant, crate::report::quoted(&failure.answer));
    let Some(number) = failure.number() else {
        let key = if output.is_empty() { "clue.nothing" } else { "clue.no-number" };
        return Some(clue!(key, output = output));
    };
    match variant.limit {
        _ if variant.has_answer(number) => None,
        Some(limit) if number > 0 && variant.problem != Problem::MarbleEscape1 => {
            Some(clue!("clue.past-the-limit", number = number, limit = limit))
        }
        _ => Some(clue!("clue.no-answer", number = number)),
    }
}

/// For a win that the entry overlooks, the positions on the way to it. For one that it claims
/// falsely, those one move away.
fn later_boards(failure: &JudgedRun) -> Vec<Board> {
    let Case { variant, board, solution, .. } = &failure.case;
    let after = |moves: &[Move]| board.after(*variant, moves);
    match (failure.error(), solution) {
        (Some(Greater), Some(moves)) => {
            (1..moves.len()).filter_map(|count| after(&moves[..count])).collect()
        }
        (Some(Less), _) => Move::ALL.iter().filter_map(|&direction| after(&[direction])).collect(),
        _ => Vec::new(),
    }
}

fn overlooked_win(
    examiner: &mut Examiner,
    failure: &JudgedRun,
    later: &[JudgedRun],
) -> io::Result<Vec<Clue>> {
    let Case { variant, solution, .. } = &failure.case;
    let moves = solution.as_deref().unwrap_or_default();
    // A yes after the move may come of a detour, which the limit cuts off one move earlier.
    let is_near_limit =
        variant.problem == Problem::MarbleEscape1 && !variant.allows(2 * moves.len());
    let clue = match later.first() {
        None if failure.claim() == Some(usize::MAX) => clue!("move.misses-win"),
        None => {
            clue!("move.miscounts-win", number = failure.answer.split(' ').next().unwrap_or(""))
        }
        Some(next) if next.error() == Some(Equal) && !is_near_limit => clue!("move.right-after"),
        Some(_) => return Ok(Vec::new()),
    };
    let direction = directions(examiner, failure, moves[0])?;
    Ok([clue.towards([moves[0]]).showing([moves[0]])].into_iter().chain(direction).collect())
}

/// A win in so many moves must be one in a move less from some board that one move leads to.
fn false_win(failure: &JudgedRun, later: &[JudgedRun]) -> Option<Clue> {
    let claim = failure.claim()?;
    let (key, followed) = match failure.case.variant.problem {
        Problem::MarbleEscape1 => ("move.false-yes", claim + 1),
        _ if claim == 1 => ("move.false-win-at-once", claim),
        _ => ("move.false-win", claim),
    };
    let mut others = later.iter().filter(|other| other.case.board != failure.case.board);
    let is_unfounded = others.all(|other| other.claim().is_some_and(|own| own >= followed));
    is_unfounded.then(|| clue!(key, number = claim, fewer = claim - 1).showing(Move::ALL))
}

/// Turns and mirrors the board, to see whether the failure goes with the direction of its `first`
/// move. Each direction comes twice, and those two must agree.
fn directions(
    examiner: &mut Examiner,
    failure: &JudgedRun,
    first: Move,
) -> io::Result<Option<Clue>> {
    let images = Vec::from_iter(Symmetry::all().map(|turn| failure.case.board.transformed(turn)));
    let Some(runs) = examiner.try_boards(&images)? else { return Ok(None) };
    let result = |direction| -> Option<(Ordering, Option<i64>)> {
        let own = Symmetry::all().zip(&runs).filter(|it| it.0.direction(first) == direction);
        let mut results = own.map(|(_, judged)| Some((judged.error()?, judged.number())));
        let one = results.next()?;
        one.filter(|_| results.all(|other| other == one))
    };
    let [Some(up), Some(down), Some(left), Some(right)] =
        [Move::Up, Move::Down, Move::Left, Move::Right].map(result)
    else {
        return Ok(None);
    };
    let failing = Move::ALL.into_iter().filter(|&it| result(it).is_some_and(|it| it.0 != Equal));
    let failing = Vec::from_iter(failing);
    let is_one_output = failing.iter().all(|&direction| result(direction) == result(first));
    let [up, down, left, right] = [up, down, left, right].map(|it| it.1.unwrap_or_default());
    Ok(Some(match failing.len() {
        _ if !is_one_output => {
            clue!("move.by-direction", up = up, down = down, left = left, right = right)
        }
        4 => clue!("move.every-direction"),
        _ => clue!("move.only-directions").towards(failing),
    }))
}

//! Finds the kind of board to which an entry's failures are confined.

use std::io;

use crate::board::{Board, Game};
use crate::case::{Case, JudgedRun, Verdict};
use crate::clue::{Clue, clue};
use crate::examiner::Examiner;
use crate::shrink::Shrunk;
use crate::simulator::Simulator;
use crate::suite::Suite;
use tiltwise_core::level::Symmetry;

/// Mistakes of logic shrink to boards with far fewer positions than this.
const MANY_POSITIONS: usize = 90;
/// So many more boards that are not of the kind are tried, before the kind is named.
const CONTROLS: usize = 30;
/// So many failing boards are changed, to be not of the kind.
const CHANGED: usize = 6;
/// If the kind made no difference, all other boards would pass with at most this probability.
const CHANCE: f64 = 1e-4;

/// The key of a message, and the boards that it speaks of.
type Kind = (&'static str, fn(&Case) -> bool);

const NO_SOLUTION: Kind = ("scope.no-solution", |case| case.solution.is_none());
const ONE_TOO_MANY: Kind = ("scope.one-too-many", |case| {
    case.length_without_limit().is_some_and(|length| case.variant.limit == Some(length - 1))
});
const SHAPES: [Kind; 4] = [
    ("scope.tall", |case| case.board.height > case.board.width),
    ("scope.wide", |case| case.board.height < case.board.width),
    ("scope.oblong", |case| case.board.height != case.board.width),
    ("scope.one-row", |case| case.board.pieces[0].0 == case.board.pieces[1].0),
];

/// For a run that was ended by a limit. More of those would take too long, so this makes none.
pub(super) fn of_a_limit(shrunk: &Shrunk) -> Option<Clue> {
    let JudgedRun { case, verdict, .. } = &shrunk.judged;
    let count = Simulator::new(case.variant).queued(&case.board);
    let key = match verdict {
        Verdict::OutputLimit => "scope.flood",
        _ if count >= MANY_POSITIONS && shrunk.minimal => "scope.slow-with-many",
        _ if count >= MANY_POSITIONS => return None,
        Verdict::TimeLimit => "scope.slow-with-few",
        _ => "scope.large-with-few",
    };
    Some(clue!(key, count = count))
}

pub(super) fn find(
    examiner: &mut Examiner,
    suite: &Suite,
    shrunk: &Shrunk,
) -> io::Result<Option<Clue>> {
    let verdict = shrunk.judged.verdict;
    let fails = |judged: &&JudgedRun| judged.verdict == verdict;
    let failing = |examiner: &Examiner| {
        Vec::from_iter(examiner.history.iter().filter(fails).map(|it| it.case.board))
    };
    let (failed, simulator) = (failing(examiner), &mut Simulator::new(suite.variant()));
    if shrunk.minimal && !all_are_long(examiner, verdict) && size(&failed, simulator).is_some() {
        // A wrong answer that is rare may have met only large boards so far.
        let tests = suite.tests().iter().filter(|_| verdict == Verdict::WrongAnswer);
        let small =
            tests.map(|test| test.board).filter(|&board| size(&[board], simulator).is_none());
        if examiner.try_boards(&Vec::from_iter(small))?.is_some()
            && let Some(clue) = size(&failing(examiner), simulator)
        {
            return Ok(Some(clue));
        }
    }
    // A false win is also a failure on a board with no solution, but its cause is in a move.
    let for_crashes = (verdict == Verdict::RuntimeError).then_some(NO_SOLUTION);
    for (key, holds) in for_crashes.into_iter().chain([ONE_TOO_MANY]).chain(SHAPES) {
        let is_confined =
            |examiner: &Examiner| examiner.history.iter().filter(fails).all(|it| holds(&it.case));
        if !is_confined(examiner) {
            continue;
        }
        let is_control =
            |board: &Board| !examiner.has_run(board) && !holds(&Case::new(suite.variant(), *board));
        // Boards of another kind may just be easier. So failing ones are made into such boards too.
        let changed = failed.iter().rev().take(CHANGED).flat_map(|board| {
            let transposed = Symmetry::all().last().map(|turn| board.transformed(turn));
            [board.squared(true), board.squared(false)].into_iter().chain(transposed)
        });
        let tests = suite.tests().iter().map(|test| test.board).filter(is_control).take(CONTROLS);
        let controls = Vec::from_iter(changed.filter(is_control).chain(tests));
        if examiner.try_boards(&controls)?.is_none() || !is_confined(examiner) {
            continue;
        }
        // The boards of shrinking are all much alike, so only the tests count as samples.
        let is_test = |judged: &&JudgedRun| suite.has(&judged.case.board);
        let (inside, outside): (Vec<_>, Vec<_>) =
            examiner.history.iter().filter(is_test).partition(|judged| holds(&judged.case));
        let count = inside.iter().copied().filter(fails).count();
        let passing = 1.0 - count as f64 / (inside.len() + 1) as f64;
        if passing.powi(outside.len() as i32) < CHANCE {
            return Ok(Some(clue!(key, count = count, others = outside.len())));
        }
    }
    Ok(None)
}

/// A solution past the limit needs room, so a mistake in the limit also shows on large boards alone.
fn all_are_long(examiner: &Examiner, verdict: Verdict) -> bool {
    let is_long = |case: &Case| case.solution.is_none() && case.solution_without_limit().is_some();
    verdict == Verdict::WrongAnswer && examiner.failures().all(|judged| is_long(&judged.case))
}

/// Shrinking has tried the smaller boards, so if all that fail are large, their size is needed.
fn size(failed: &[Board], simulator: &mut Simulator) -> Option<Clue> {
    let positions = failed.iter().map(|board| simulator.queued(board)).min()?;
    let side = failed.iter().map(|board| board.height.max(board.width)).min()?;
    let long_side = if failed[0].game() == Game::Marbles { 9 } else { 11 };
    match (positions >= MANY_POSITIONS, side >= long_side) {
        (true, _) => Some(clue!("scope.many-positions", count = positions)),
        (_, true) => Some(clue!("scope.large-boards", side = side)),
        _ => None,
    }
}

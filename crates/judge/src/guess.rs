//! Names the known mistake, if there is one, that accounts for most of the wrong outputs.
//!
//! Real programs often have two mistakes, or a form of one that the simulator lacks. So a mistake
//! need not give every output. But a wrong guess misleads a learner. So it must give the output that
//! the report shows and most others that err in the same way, or else most wrong outputs of all.
//! And it must seldom predict a failure where the program was right.

use std::cmp::{Ordering, Reverse};

use super::board::Game;
use super::case::{JudgedRun, Termination, tokens};
use super::misprint::{Misprint, number};
use super::pace::ESSENTIAL;
use super::simulator::{Fault, Reply, Simulator};
use tiltwise_contest::Problem;
use tiltwise_core::level::Move;

/// How many wrong outputs a mistake must give.
const LEAST_EVIDENCE: usize = 3;
/// It must give so many for each right output that it does not.
const FOR_EACH_CONTRADICTION: usize = 4;
/// Where the first failure has no explanation, about so many are tried in all.
const OTHER_FAILURES: usize = 4;
/// An output weighs as much as this difference in the likelihood of two mistakes.
const OUTPUT_WEIGHT: i64 = 2;
const MISPRINT_LIKELIHOOD: u32 = 10;
/// Mistakes of logic shrink to boards with far fewer positions than this.
const MANY_POSITIONS: usize = 90;
const MANY_POSITIONS_MESSAGE: &str = "guess.many-positions";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Guess {
    /// The key of its message in the catalogues.
    pub(crate) message: &'static str,
    /// The number that the message names, if it names one.
    pub(crate) number: i64,
    /// The one direction that it affects.
    pub(crate) only: Option<Move>,
    /// How many of the failed tests it explains, and how many there are.
    pub(crate) explained: usize,
    pub(crate) failed: usize,
    /// Whether the failure that the report shows is among them.
    pub(crate) explains_board: bool,
}

#[derive(Clone, Copy)]
enum Suspect {
    Misprint(Misprint),
    Fault(Fault),
}

/// A suspect, and how it fares on the tests.
struct Evidence {
    suspect: Suspect,
    /// The failures that it gives, and those of them that err as the one to be explained does.
    explained: usize,
    explained_alike: usize,
    /// The right outputs that it does not give.
    contradicted: usize,
}

/// The guess for the failure on the `shrunk` board. `runs` are those on the tests, with `first`.
pub(crate) fn guess(runs: &[JudgedRun], first: &JudgedRun, shrunk: &JudgedRun) -> Option<Guess> {
    if shrunk.exceeds_a_limit() || runs.len() < ESSENTIAL {
        return None;
    }
    let simulator = &mut Simulator::new(first.case.variant);
    let is_alike = error(simulator, first) == error(simulator, shrunk);
    // Shrinking fits the board to the program's own form of a mistake, which may be a rare one.
    let known = known_mistake(simulator, runs, shrunk)
        .or_else(|| known_mistake(simulator, runs, first).filter(|_| is_alike))
        .or_else(|| {
            let others = failures(runs).step_by(failures(runs).count().div_ceil(OTHER_FAILURES));
            let mut guesses = others.skip(1).filter_map(|it| known_mistake(simulator, runs, it));
            let guess = guesses.find(|guess| 2 * guess.explained > guess.failed)?;
            Some(Guess { explains_board: false, ..guess })
        });
    // A program that loses positions fails most long solutions, much as one that gives up does.
    let is_beaten = |known: &Guess, size: &Guess| {
        known.explained < known.failed && size.message == MANY_POSITIONS_MESSAGE
    };
    match (known, mistake_of_size(simulator, runs, shrunk)) {
        (Some(known), Some(size)) if is_beaten(&known, &size) => Some(size),
        (known, size) => known.or(size),
    }
}

/// The faults that give the output of `failure`, by how well they give the others.
pub(crate) fn likeliest_faults(
    simulator: &mut Simulator,
    runs: &[JudgedRun],
    failure: &JudgedRun,
) -> Vec<Fault> {
    let fault = |evidence: Evidence| match evidence.suspect {
        Suspect::Fault(fault) => Some(fault),
        Suspect::Misprint(_) => None,
    };
    ranked(simulator, runs, failure).into_iter().filter_map(fault).collect()
}

fn known_mistake(
    simulator: &mut Simulator,
    runs: &[JudgedRun],
    failure: &JudgedRun,
) -> Option<Guess> {
    let (variant, kind) = (failure.case.variant, error(simulator, failure));
    let alike = failures(runs).filter(|judged| error(simulator, judged) == kind).count();
    let best = ranked(simulator, runs, failure).into_iter().next()?;
    let ((message, number), only, is_patchy) = match best.suspect {
        Suspect::Misprint(misprint) => (misprint.message(), None, false),
        Suspect::Fault(fault) => (fault.message(variant)?, fault.only, fault.is_patchy(variant)),
    };
    // This mistake's number is fitted to the outputs, so it would fit any loss of long solutions.
    let is_overfitted = message == "guess.gives-up" && best.contradicted > 0;
    let is_sound = best.explained >= LEAST_EVIDENCE
        && !is_overfitted
        && 2 * best.explained_alike > alike
        && (is_patchy || best.contradicted * FOR_EACH_CONTRADICTION <= best.explained);
    let (explained, failed) = (best.explained, failures(runs).count());
    is_sound.then_some(Guess { message, number, only, explained, failed, explains_board: true })
}

/// What a short array does is unforeseeable, so this goes only by which boards fail.
fn mistake_of_size(
    simulator: &mut Simulator,
    runs: &[JudgedRun],
    shrunk: &JudgedRun,
) -> Option<Guess> {
    let failed = || failures(runs).chain([shrunk]).map(|judged| judged.case.board);
    let positions = failed().map(|board| simulator.queued(&board)).min()?;
    let side = failed().map(|board| board.height.max(board.width)).min()?;
    let long_side = if shrunk.case.board.game() == Game::Marbles { 10 } else { 11 };
    let (message, number) = match (positions >= MANY_POSITIONS, side >= long_side) {
        (true, _) => (MANY_POSITIONS_MESSAGE, positions as i64),
        (_, true) => ("guess.large-boards", side.into()),
        _ => return None,
    };
    let failed = failures(runs).count();
    Some(Guess { message, number, only: None, explained: failed, failed, explains_board: true })
}

fn failures(runs: &[JudgedRun]) -> impl Iterator<Item = &JudgedRun> {
    runs.iter().filter(|judged| judged.is_failure())
}

/// The suspects that give the output of `failure`, the best first.
fn ranked(simulator: &mut Simulator, runs: &[JudgedRun], failure: &JudgedRun) -> Vec<Evidence> {
    let (board, reply, kind) = (&failure.case.board, observed(failure), error(simulator, failure));
    let mut faults = Fault::every(failure.case.variant);
    // The simulator predicts counts, so it cannot explain wrong letters.
    faults.retain(|fault| {
        kind != Some(Ordering::Equal) && reply == Some(simulator.reply(board, fault))
    });
    let suspects = Misprint::explaining(failure).map(Suspect::Misprint);
    let mut all: Vec<Evidence> = (suspects.chain(faults.into_iter().map(Suspect::Fault)))
        .map(|suspect| Evidence { suspect, explained: 0, explained_alike: 0, contradicted: 0 })
        .collect();
    for judged in runs {
        let (reply, own_kind) = (observed(judged), error(simulator, judged));
        for evidence in &mut all {
            let fits = match evidence.suspect {
                Suspect::Misprint(misprint) => misprint.fits(judged),
                Suspect::Fault(_) if judged.is_failure() && own_kind == Some(Ordering::Equal) => {
                    false
                }
                Suspect::Fault(fault) => reply == Some(simulator.reply(&judged.case.board, &fault)),
            };
            evidence.explained += usize::from(fits && judged.is_failure());
            evidence.explained_alike +=
                usize::from(fits && judged.is_failure() && own_kind == kind);
            evidence.contradicted += usize::from(!fits && !judged.is_failure());
        }
    }
    all.sort_by_cached_key(|evidence| {
        let likelihood = match evidence.suspect {
            Suspect::Misprint(_) => MISPRINT_LIKELIHOOD,
            Suspect::Fault(fault) => fault.likelihood(failure.case.variant),
        };
        let outputs = evidence.explained as i64 - evidence.contradicted as i64;
        Reverse(OUTPUT_WEIGHT * outputs + i64::from(likelihood))
    });
    all
}

/// The number that an entry answered, if its output has the form of an answer.
fn observed(judged: &JudgedRun) -> Option<Reply> {
    let words = tokens(&judged.run.stdout);
    let most = if judged.case.variant.problem == Problem::MarbleEscape3 { 2 } else { 1 };
    match judged.run.termination {
        Termination::Crashed(_) => Some(Reply::Broken),
        Termination::Finished if words.len() <= most => {
            Some(words.first().and_then(|word| number(word)).map_or(Reply::Broken, Reply::Number))
        }
        _ => None,
    }
}

/// `Less` if the entry claims a quicker win than there is, and `Greater` if it overlooks one.
fn error(simulator: &Simulator, judged: &JudgedRun) -> Option<Ordering> {
    let length = |reply| match (reply, judged.case.variant.problem) {
        (Reply::Broken, _) => None,
        (Reply::Number(0), Problem::MarbleEscape1) | (Reply::Number(-1), _) => Some(i64::MAX),
        (Reply::Number(number), _) => Some(number),
    };
    let right = simulator.right_reply(judged.case.solution.as_ref().map(Vec::len));
    Some(length(observed(judged)?)?.cmp(&length(right)?))
}

//! Names a known mistake, but only one that has stood every test.
//!
//! A suspect must give the entry's output on every board that was run, the right outputs too. It
//! then has to foretell wrong outputs on new boards, and each rival that is left gets boards on
//! which the two differ. If a rival cannot be ruled out, nothing is named.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::misprint::Misprint;
use crate::board::Board;
use crate::case::{JudgedRun, Termination};
use crate::clue::Clue;
use crate::examiner::Examiner;
use crate::simulator::{Fault, Reply, Simulator};
use crate::suite::{Suite, random};
use tiltwise_core::level::{Move, Symmetry};

/// How many wrong outputs a suspect must foretell, on boards that were not run before.
const FORETOLD: usize = 8;
/// How many boards are run to tell two suspects apart.
const DECIDING: usize = 2;
/// How many boards are made by changing those that failed.
const CHANGED: usize = 200;
/// With fewer runs than this, an unknown mistake could agree with a known one by chance.
const LEAST_RUNS: usize = 40;

/// A known mistake that gives every output of the entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    /// The mistake, and perhaps a second one in the limit.
    pub clues: Vec<Clue>,
    /// On how many boards the entry was run, and on how many of those it failed.
    pub(crate) boards: usize,
    pub(crate) failed: usize,
    /// The moves from the failing board that a program with this mistake makes wrongly.
    pub(crate) wrong_moves: Vec<Move>,
}

fn gives(simulator: &mut Simulator, fault: &Fault, judged: &JudgedRun) -> bool {
    let observed = match judged.run.termination {
        Termination::Crashed(_) => Some(Reply::Broken),
        _ => judged.number().map(Reply::Number),
    };
    observed.is_some() && observed == Some(simulator.reply(&judged.case.board, fault))
}

/// The faults that give the output of `failure` and of all `runs`, the likeliest first. Mistakes in
/// the limit are so common that they are also tried beside each of the others.
pub(crate) fn suspects(
    simulator: &mut Simulator,
    runs: &[JudgedRun],
    failure: &JudgedRun,
) -> Vec<Fault> {
    let variant = failure.case.variant;
    let mut fits = |fault: &Fault| {
        [failure].into_iter().chain(runs).all(|judged| gives(simulator, fault, judged))
    };
    let every = Fault::every(variant);
    let mut faults = Vec::from_iter(every.iter().copied().filter(&mut fits));
    if faults.is_empty() {
        faults.extend(every.iter().flat_map(|fault| fault.with_wrong_limits(variant)).filter(fits));
    }
    faults.sort_by_cached_key(|fault| Reverse(fault.likelihood(variant)));
    faults
}

pub(super) fn name(
    examiner: &mut Examiner,
    suite: &Suite,
    failure: &JudgedRun,
) -> io::Result<Option<Guess>> {
    let tests = suite.tests().iter().map(|test| test.board);
    let untried = tests.filter(|board| !examiner.has_run(board));
    let more = Vec::from_iter(untried.take(LEAST_RUNS.saturating_sub(examiner.history.len())));
    if examiner.try_boards(&more)?.is_none() {
        return Ok(None);
    }
    let simulator = &mut Simulator::new(suite.variant());
    let fits_all = |it: &Misprint| examiner.history.iter().all(|judged| it.fits(judged));
    let (clues, wrong_moves) = match Misprint::every(failure).find(fits_all) {
        Some(misprint) => (Some(vec![misprint.clue()]), Vec::new()),
        None => match tested_fault(examiner, simulator, suite, failure)? {
            Some(fault) => (fault.clues(suite.variant()), fault.wrong_moves(&failure.case.board)),
            None => (None, Vec::new()),
        },
    };
    let (boards, failed) = (examiner.history.len(), examiner.failures().count());
    Ok(clues.map(|clues| Guess { clues, boards, failed, wrong_moves }))
}

/// The boards from which experiments are chosen, all different. The suite exposes every known
/// mistake, and so do its boards when they are turned. For a mistake that seldom shows, the failing
/// boards with a small change follow.
fn pool(examiner: &Examiner, suite: &Suite) -> Vec<Board> {
    let turned = |turn| suite.tests().iter().map(move |test| test.board.transformed(turn));
    let failed = Vec::from_iter(examiner.failures().map(|judged| judged.case.board));
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let changed = failed.iter().cycle().take(CHANGED).map(|&board| random::changed(board, rng));
    let mut known = HashSet::new();
    Symmetry::all().flat_map(turned).chain(changed).filter(|&board| known.insert(board)).collect()
}

fn tested_fault(
    examiner: &mut Examiner,
    simulator: &mut Simulator,
    suite: &Suite,
    failure: &JudgedRun,
) -> io::Result<Option<Fault>> {
    let variant = suite.variant();
    let pool = pool(examiner, suite);
    let mut has_foretold = None;
    // Each round rules a suspect out, or lets the first one foretell, so the rounds come to an end.
    loop {
        let faults = suspects(simulator, &examiner.history, failure);
        let Some(&first) = faults.first() else { return Ok(None) };
        let new = pool.iter().copied().filter(|board| !examiner.has_run(board));
        let rival = faults.iter().find(|other| other.clues(variant) != first.clues(variant));
        let (wanted, boards): (usize, Vec<Board>) = match rival {
            Some(rival) => {
                let differ =
                    |board: &Board| simulator.reply(board, &first) != simulator.reply(board, rival);
                (1, new.filter(differ).take(DECIDING).collect())
            }
            None if has_foretold == Some(first.clues(variant)) => return Ok(Some(first)),
            None => {
                has_foretold = Some(first.clues(variant));
                let shows = |board: &Board| simulator.shows(board, &first);
                (FORETOLD, new.filter(shows).take(FORETOLD).collect())
            }
        };
        if boards.len() < wanted || examiner.try_boards(&boards)?.is_none() {
            return Ok(None);
        }
    }
}

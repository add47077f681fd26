//! Finds out what is wrong with an entry, by running it on boards that are chosen for the purpose.
//!
//! A false clue sends a learner to mend code that is right. So each clue states what some runs
//! showed, and a clue whose experiment was cut short is left out.

mod errors;
mod input;
mod misprint;
pub(crate) mod mistakes;
mod other_moves;
mod scope;
mod wrong_move;

use std::io;

use super::case::{JudgedRun, Termination, Verdict, tokens};
use super::clue::{Clue, clue};
use super::examiner::Examiner;
use super::reading::Reading;
use super::report::quoted;
use super::shrink::{Shrunk, shrink};
use super::source;
use super::suite::Suite;
pub use errors::{clues as clues_of_crash, place as place_of_error};
pub use mistakes::Guess;
use tiltwise_core::level::Move;

/// So many runs must agree before an entry is said to do the same on every board.
const EVERY_BOARD: usize = 12;

/// A failing board, and what was found out about the entry.
pub struct Diagnosis {
    /// The run on the shrunk board.
    pub judged: JudgedRun,
    /// Whether removing any one row, column or wall was seen to change the verdict.
    pub(crate) minimal: bool,
    pub ignored_input: Option<IgnoredInput>,
    /// What the runs have shown.
    pub facts: Vec<Clue>,
    pub guess: Option<Guess>,
}

impl Diagnosis {
    /// The moves from the board that the entry is seen or guessed to get wrong. A clue that shows
    /// every move blames none of them.
    pub fn wrong_moves(&self) -> &[Move] {
        let seen = self.facts.iter().map(|clue| &clue.moves);
        let mut all = seen.chain(self.guess.iter().map(|guess| &guess.wrong_moves));
        all.find(|moves| (1..Move::ALL.len()).contains(&moves.len())).map_or(&[], Vec::as_slice)
    }

    /// Whether the board is a clue, and so is shown.
    pub fn shows_board(&self) -> bool {
        self.ignored_input != Some(IgnoredInput::Unread)
    }
}

/// A sign that what an entry does has nothing to do with the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum IgnoredInput {
    /// The board is then no clue, and so is not shrunk.
    Unread,
    /// It printed the same, and ended in the same way, on every test that it was given.
    SameOutput,
}

/// For an entry that did not read its input.
pub(crate) fn unread(failure: &JudgedRun, source: Option<&str>) -> Diagnosis {
    let facts = if source.is_some_and(source::has_no_code) {
        vec![clue!("hint.no-code")]
    } else {
        let file = source.and_then(source::input_file);
        let file = file.map(|file| clue!("clue.opens-a-file", file = quoted(file)));
        let error = errors::clues(failure).into_iter();
        let error = error.filter(|clue| file.is_none() || clue.key != errors::MISSING_FILE);
        let error = Vec::from_iter(error);
        [clue!("clue.unread")].into_iter().chain(error).chain(file).collect()
    };
    let ignored_input = Some(IgnoredInput::Unread);
    Diagnosis { judged: failure.clone(), minimal: false, ignored_input, facts, guess: None }
}

/// The examiner has the runs on the tests, of which `first` is the first failure.
pub(crate) fn diagnose(
    examiner: &mut Examiner,
    suite: &Suite,
    first: &JudgedRun,
) -> io::Result<Diagnosis> {
    let same = same_on_every_board(&examiner.history);
    let ignored_input = same.as_ref().map(|_| IgnoredInput::SameOutput);
    let (reading, form) = Reading::find(&examiner.history);
    let second = (first.verdict == Verdict::WrongAnswer && reading != Reading::default())
        .then(|| examiner.read_as(&reading))
        .flatten();
    // Where the form is wrong and no second mistake shows, the experiments would find only the form.
    let is_form_alone = first.verdict == Verdict::WrongAnswer
        && second.is_none()
        && (!form.is_empty() || reading != Reading::default());
    let mut facts = Vec::from_iter(same.into_iter().chain(form));
    facts.extend(second.as_ref().map(|_| reading.clue()));

    let mut shrunk = shrink(examiner, second.as_ref().unwrap_or(first))?;
    let mut guess = None;
    if !is_form_alone {
        examiner.renew_deadline();
        guess = experiment(examiner, suite, &mut shrunk, &mut facts)?;
    }
    facts.retain(|clue| ignored_input.is_none() || clue.key != "clue.nothing");
    Ok(Diagnosis { judged: shrunk.judged, minimal: shrunk.minimal, ignored_input, facts, guess })
}

/// Adds to the `facts`, and may find a simpler failing board. The first cause that accounts for all
/// failures ends the experiments, since the later ones would only describe its effects.
fn experiment(
    examiner: &mut Examiner,
    suite: &Suite,
    shrunk: &mut Shrunk,
    facts: &mut Vec<Clue>,
) -> io::Result<Option<Guess>> {
    facts.extend(errors::clues(&shrunk.judged));
    if shrunk.judged.exceeds_a_limit() {
        facts.extend(scope::of_a_limit(shrunk));
        facts.extend(errors::endless_loop(examiner, &shrunk.judged)?);
        return Ok(None);
    }
    if examiner.varies_on(&shrunk.judged)? {
        facts.push(clue!("clue.varies"));
        facts.extend(errors::checked(examiner, &shrunk.judged)?);
        return Ok(None);
    }
    if let Some(misreading) = input::misreading(examiner, &shrunk.judged)? {
        facts.push(misreading);
        return Ok(None);
    }
    let mut wrong_move = wrong_move::find(examiner, shrunk)?;
    let guess = mistakes::name(examiner, suite, &shrunk.judged)?;
    let scope = match &guess {
        Some(_) => None,
        None => scope::find(examiner, suite, shrunk)?,
    };
    match &guess {
        None if scope.is_none() => {
            other_moves::compare(examiner, suite, &shrunk.judged.case, &mut wrong_move)?
        }
        Some(guess) if !guess.wrong_moves.is_empty() => {
            for clue in wrong_move.iter_mut().filter(|clue| clue.moves.len() > 1) {
                clue.moves.clone_from(&guess.wrong_moves);
            }
        }
        // The fault is elsewhere, so a move would be a false trail.
        _ => wrong_move.clear(),
    }
    // A build with checks takes as long as all the tests, so it is made only where it is likely to help.
    let may_be_of_size = scope.is_some() || wrong_move.is_empty();
    facts.extend(match shrunk.judged.verdict {
        _ if guess.is_some() => None,
        Verdict::WrongAnswer if may_be_of_size => {
            errors::checked_if_telling(examiner, &shrunk.judged)?
        }
        _ if errors::is_silent_crash(&shrunk.judged) => errors::checked(examiner, &shrunk.judged)?,
        _ => None,
    });
    facts.extend(scope.into_iter().chain(wrong_move));
    Ok(guess)
}

/// What the entry does, if enough runs with different right answers all did the same.
fn same_on_every_board(runs: &[JudgedRun]) -> Option<Clue> {
    let (first, printed) = (&runs[0], tokens(&runs[0].run.stdout));
    let is_alike = |other: &JudgedRun| {
        other.run.termination == first.run.termination && tokens(&other.run.stdout) == printed
    };
    let is_same = runs.len() >= EVERY_BOARD
        && runs.iter().all(is_alike)
        && runs.iter().any(|other| other.case.expected != first.case.expected);
    let key = match first.run.termination {
        Termination::Crashed(_) => "clue.always-crashes",
        Termination::Finished if printed.is_empty() => "clue.always-nothing",
        Termination::Finished => "clue.always-prints",
        _ => return None,
    };
    is_same.then(|| clue!(key, output = quoted(&String::from_utf8_lossy(&first.run.stdout))))
}

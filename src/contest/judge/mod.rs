//! Finds the smallest board on which an entry for a contest problem is wrong.
//!
//! [`Suite`] makes the tests from a seed, and [`judge`] tries an [`Entry`] on them, shrinks the
//! first failure and guesses at its cause. Right answers come from the solver alone. The
//! simulator of a learner's program only chooses boards and explains wrong outputs.

mod board;
mod case;
mod examiner;
mod guess;
mod pace;
mod shrink;
mod simulator;
mod suite;
#[cfg(test)]
mod tests;

use std::io;
use std::time::{Duration, Instant};

pub(crate) use case::{Case, JudgedRun, Run, Termination, Verdict};
pub(crate) use examiner::{Entry, Stage};
pub(crate) use suite::Suite;

use crate::runtime::{Options, Stop};
use examiner::Examiner;
use pace::Pace;

/// After this long, shrinking starts no more runs.
const SHRINKING_TIME: Duration = Duration::from_secs(45);

/// What judging found.
pub(crate) struct Judgement {
    /// How many tests the entry passed, before the first that failed.
    pub(crate) passed: usize,
    pub(crate) finding: Finding,
}

pub(crate) enum Finding {
    Accepted,
    Failed(Box<Counterexample>),
    /// The timeout or the caller ended the tests before any failed.
    Unknown(Stop),
}

pub(crate) struct Counterexample {
    /// The index in the suite of the test that failed first.
    pub(crate) test: usize,
    /// The run on the shrunk board.
    pub(crate) judged: JudgedRun,
    /// Whether removing any one row, column or wall was seen to change the verdict.
    pub(crate) minimal: bool,
    pub(crate) guess: Option<String>,
}

/// Judges an entry. `thorough` lifts the times allowed for testing and for shrinking. Unless a
/// clock ends it, the judgement of a deterministic entry is the same on any number of threads.
///
/// # Errors
///
/// If the entry cannot be started.
pub(crate) fn judge(
    suite: &Suite,
    entry: &dyn Entry,
    thorough: bool,
    options: &Options,
    progress: &(dyn Fn(Stage) + Sync),
) -> io::Result<Judgement> {
    let (started, pace) = (Instant::now(), Pace::default());
    let mut examiner = Examiner::new(suite.problem(), entry, &pace, options, progress);
    let boards: Vec<_> = suite.tests().iter().map(|test| test.board).collect();
    let batch = examiner.run(
        &boards,
        |index| Stage::Testing { test: index + 1, tests: boards.len() },
        |index| thorough || pace.allows(index, suite.tests()[index].is_deep, started.elapsed()),
        |judged| judged.verdict != Verdict::Accepted,
    )?;
    let finding = match (batch.found, examiner.stopped()) {
        (Some((test, first)), _) => {
            let shrinking_ends = (!thorough).then(|| Instant::now() + SHRINKING_TIME);
            let (judged, minimal) = shrink::shrink(&mut examiner, first, shrinking_ends)?;
            let guess = guess::guess(&mut examiner, &judged, &boards, shrinking_ends)?;
            Finding::Failed(Box::new(Counterexample { test, judged, minimal, guess }))
        }
        (None, Some(cause)) if batch.cleared < boards.len() => Finding::Unknown(cause),
        (None, _) => Finding::Accepted,
    };
    Ok(Judgement { passed: batch.cleared, finding })
}

fn is_before(deadline: Option<Instant>) -> bool {
    deadline.is_none_or(|deadline| Instant::now() < deadline)
}

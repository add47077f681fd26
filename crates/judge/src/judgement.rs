//! Tries an entry on the tests, shrinks its first failure and guesses at the cause.

use std::io;
use std::ops::Range;
use std::time::Duration;

use super::case::{JudgedRun, Run, tokens};
use super::examiner::{Batch, Entry, Examiner, Stage};
use super::guess::{self, Guess};
use super::pace::{ESSENTIAL, Pace};
use super::shrink;
use super::suite::Suite;
use tiltwise_core::runtime::{Instant, Options, Stop};

/// After this long, shrinking starts no more runs: for one entry, and for each of a class.
const SHRINKING_TIME: Duration = Duration::from_secs(45);
const SHRINKING_TIME_IN_A_CLASS: Duration = Duration::from_secs(15);
/// The entry's own time on the tests that follow a failure, as evidence for a guess.
const EVIDENCE_TIME: Duration = Duration::from_secs(10);
/// In marking, no more tests start once the runs that exceeded a limit have taken this long.
const WASTED_TIME: Duration = Duration::from_secs(18);

/// How far judging goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// Runs every test, also after a failure, to find the share that the entry passes.
    pub marks: bool,
    /// Lifts the times allowed for testing and for shrinking.
    pub thorough: bool,
}

/// What judging found.
pub struct Judgement {
    /// How many tests the entry passed. Without marks, those after a failure do not count.
    pub passed: usize,
    /// How many tests were run to a verdict.
    pub ran: usize,
    /// The greatest time of a run on a test, and the greatest processor time.
    pub slowest: Duration,
    pub(crate) most_processor_time: Duration,
    pub finding: Finding,
}

pub enum Finding {
    Accepted,
    Failed(Box<Counterexample>),
    /// The timeout or the caller ended the tests before any failed.
    Unknown(Stop),
}

pub struct Counterexample {
    /// The index in the suite of the test that failed first.
    pub(crate) test: usize,
    /// The run on the shrunk board.
    pub judged: JudgedRun,
    /// Whether removing any one row, column or wall was seen to change the verdict.
    pub(crate) minimal: bool,
    /// If this is set, the board is no clue, and so is not shrunk.
    pub ignored_input: Option<IgnoredInput>,
    pub(crate) guess: Option<Guess>,
}

/// A sign that what an entry does has nothing to do with the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum IgnoredInput {
    Unread,
    /// It printed the same, and ended in the same way, on every test that it was given.
    SameOutput,
}

/// Judges an entry. Unless a clock ends it, the judgement of a deterministic entry is the same on
/// any number of threads.
///
/// # Errors
///
/// If the entry cannot be started.
pub fn judge(
    suite: &Suite,
    entry: &dyn Entry,
    plan: Plan,
    options: &Options,
    progress: &(dyn Fn(Stage) + Sync),
) -> io::Result<Judgement> {
    let (pace, tests) = (Pace::default(), suite.tests());
    let examiner = &mut Examiner::new(suite.variant(), entry, &pace, options, progress);
    let may_start = |index: usize| {
        let is_required = plan.thorough || plan.marks || index < suite.own() + ESSENTIAL;
        is_required || pace.times().allow(index < suite.core, tests[index].is_deep)
    };
    let batch = run_tests(examiner, suite, 0..tests.len(), may_start, JudgedRun::is_failure)?;
    let Some((test, first)) = batch.found else {
        let stop = examiner.stopped().filter(|_| batch.cleared < tests.len());
        return Ok(tally(&examiner.history, stop.map_or(Finding::Accepted, Finding::Unknown)));
    };

    let is_unread = !entry.reads(&first.case.input, &|| examiner.stopped().is_some())?;
    if plan.marks {
        mark(examiner, suite, test, &first, plan.thorough)?;
    } else if !is_unread && !first.exceeds_a_limit() {
        let end = pace.times().total + EVIDENCE_TIME;
        let may_start = |index| plan.thorough || index < ESSENTIAL || pace.times().total < end;
        run_tests(examiner, suite, test + 1..suite.core, may_start, JudgedRun::exceeds_a_limit)?;
    }
    let runs = examiner.history.to_vec();
    let ignored_input = (is_unread.then_some(IgnoredInput::Unread))
        .or_else(|| is_constant(&runs).then_some(IgnoredInput::SameOutput));
    let mut found =
        Counterexample { test, judged: first.clone(), minimal: false, ignored_input, guess: None };
    if ignored_input.is_none() {
        let time = if plan.marks { SHRINKING_TIME_IN_A_CLASS } else { SHRINKING_TIME };
        let deadline = (!plan.thorough).then(|| Instant::now() + time);
        (found.judged, found.minimal) = shrink::shrink(examiner, &first, &runs, deadline)?;
        found.guess = guess::guess(&runs, &first, &found.judged);
    }
    let counted = if plan.marks { runs.len() } else { batch.cleared + 1 };
    Ok(tally(&runs[..counted], Finding::Failed(Box::new(found))))
}

/// Runs a range of the tests, until a run is `sought`. All indices are those of the suite.
fn run_tests(
    examiner: &mut Examiner,
    suite: &Suite,
    range: Range<usize>,
    may_start: impl Fn(usize) -> bool + Sync,
    sought: impl Fn(&JudgedRun) -> bool + Sync,
) -> io::Result<Batch> {
    let (start, tests) = (range.start, suite.tests());
    let boards = Vec::from_iter(range.map(|index| tests[index].board));
    let stage = |index| Stage::Testing { test: start + index + 1, tests: tests.len() };
    let batch = examiner.run(&boards, stage, |index| may_start(start + index), sought)?;
    Ok(Batch { found: batch.found.map(|(index, judged)| (start + index, judged)), ..batch })
}

/// Runs the tests after the `first` failure. Once a run has exceeded a limit, the later ones get a
/// short time limit, and those that it ends have no verdict.
fn mark(
    examiner: &mut Examiner,
    suite: &Suite,
    mut test: usize,
    first: &JudgedRun,
    thorough: bool,
) -> io::Result<()> {
    let is_costly = |judged: &JudgedRun| !thorough && judged.exceeds_a_limit();
    let (pace, end) = (examiner.pace, suite.tests().len());
    if !is_costly(first) {
        let batch = run_tests(examiner, suite, test + 1..end, |_| true, is_costly)?;
        test = batch.found.map_or(end, |found| found.0);
    }
    let mut hurried = examiner.with_time_limit(pace.times().short_limit());
    run_tests(
        &mut hurried,
        suite,
        test + 1..end,
        |_| pace.times().wasted < WASTED_TIME,
        |_| false,
    )?;
    examiner.adopt_finished(hurried);
    Ok(())
}

/// Whether enough runs, with different right answers, all did the same.
fn is_constant(runs: &[JudgedRun]) -> bool {
    let (first, printed) = (&runs[0], tokens(&runs[0].run.stdout));
    let is_alike = |other: &JudgedRun| {
        other.run.termination == first.run.termination && tokens(&other.run.stdout) == printed
    };
    runs.len() >= ESSENTIAL
        && !first.exceeds_a_limit()
        && runs.iter().all(is_alike)
        && runs.iter().any(|other| other.case.expected != first.case.expected)
}

fn tally(runs: &[JudgedRun], finding: Finding) -> Judgement {
    let most = |time: fn(&Run) -> Duration| {
        runs.iter().map(|judged| time(&judged.run)).max().unwrap_or_default()
    };
    Judgement {
        passed: runs.iter().filter(|judged| !judged.is_failure()).count(),
        ran: runs.len(),
        slowest: most(|run| run.time),
        most_processor_time: most(|run| run.processor_time),
        finding,
    }
}

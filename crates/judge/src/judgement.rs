//! Tries an entry on the tests, and has its first failure diagnosed.

use std::io;
use std::time::Duration;

use super::case::{JudgedRun, Run};
use super::diagnosis::{self, Diagnosis};
use super::examiner::{Batch, Entry, Examiner, Stage};
use super::pace::Pace;
use super::score::Score;
use super::suite::Suite;
use tiltwise_core::runtime::{Options, Stop};

/// After this long, shrinking starts no more runs: for one entry, and for each of a class. The
/// experiments that follow get as long again.
const SHRINKING_TIME: Duration = Duration::from_secs(45);
const SHRINKING_TIME_IN_A_CLASS: Duration = Duration::from_secs(15);
/// The entry's own time on the tests that follow a failure, as evidence for the diagnosis.
const EVIDENCE_TIME: Duration = Duration::from_secs(10);

/// How far judging goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// Goes on after a failure, to find the entry's score.
    pub marks: bool,
    /// Lifts the times allowed for testing, shrinking and experiments.
    pub thorough: bool,
    /// Runs all of the core however long that takes, so that a slow entry still gets a verdict.
    pub whole_core: bool,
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
    /// Whether a limit ended the slowest run, which would have taken longer.
    pub slowest_was_stopped: bool,
    /// If the plan has marks.
    pub score: Option<Score>,
    pub finding: Finding,
}

pub enum Finding {
    /// It passed all tests that ran, and those include the core.
    Accepted,
    /// With the index in the suite of the test that failed first.
    Failed(usize, Box<Diagnosis>),
    /// No test failed, but not all ran: because of the timeout or the caller, or else because the
    /// entry is too slow for the core.
    Unknown(Option<Stop>),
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
    let tally = |runs: &[JudgedRun], finding| tally(runs, suite, plan, finding);
    let is_required = |index| plan.thorough || index < suite.essential;
    let may_start = |index| {
        let is_core = index < suite.core;
        is_required(index)
            || plan.marks
            || plan.whole_core && is_core
            || pace.times().allow(is_core)
    };
    let batch = run_tests(examiner, suite, 0..tests.len(), may_start, JudgedRun::is_failure)?;
    let Some((test, first)) = batch.found else {
        let has_run_core = tests[..suite.core].iter().all(|test| examiner.has_run(&test.board));
        let stop = examiner.stopped().filter(|_| batch.cleared < tests.len());
        let is_accepted = has_run_core && stop.is_none();
        let finding = if is_accepted { Finding::Accepted } else { Finding::Unknown(stop) };
        return Ok(tally(&examiner.history, finding));
    };

    let is_unread = !entry.reads(&first.case.input, &|| examiner.stopped().is_some())?;
    if plan.marks {
        mark(examiner, suite, plan.thorough)?;
    } else if !is_unread && !first.exceeds_a_limit() {
        let end = pace.times().total + EVIDENCE_TIME;
        let may_start = |index| is_required(index) || pace.times().total < end;
        run_tests(examiner, suite, test + 1..suite.core, may_start, JudgedRun::exceeds_a_limit)?;
    }
    let counted = if plan.marks { examiner.history.len() } else { batch.cleared + 1 };
    let runs = examiner.history[..counted].to_vec();
    let time = if plan.marks { SHRINKING_TIME_IN_A_CLASS } else { SHRINKING_TIME };
    examiner.allow((!plan.thorough).then_some(time));
    let diagnosis = match is_unread {
        true => diagnosis::unread(&first, entry.source().map(String::from_utf8_lossy).as_deref()),
        false => diagnosis::diagnose(examiner, suite, &first)?,
    };
    Ok(tally(&runs, Finding::Failed(test, Box::new(diagnosis))))
}

/// Runs some of the tests, until a run is `sought`. All indices are those of the suite.
fn run_tests(
    examiner: &mut Examiner,
    suite: &Suite,
    indices: impl IntoIterator<Item = usize>,
    may_start: impl Fn(usize) -> bool + Sync,
    sought: impl Fn(&JudgedRun) -> bool + Sync,
) -> io::Result<Batch> {
    let (indices, tests) = (Vec::from_iter(indices), suite.tests());
    let boards = Vec::from_iter(indices.iter().map(|&index| tests[index].board));
    let stage = |place: usize| Stage::Testing { test: indices[place] + 1, tests: tests.len() };
    let batch = examiner.run(&boards, stage, |place| may_start(indices[place]), sought)?;
    Ok(Batch { found: batch.found.map(|(place, judged)| (indices[place], judged)), ..batch })
}

/// Runs the other tests. A run that exceeds a limit is costly and has lost its group, so it ends
/// that group's tests.
fn mark(examiner: &mut Examiner, suite: &Suite, thorough: bool) -> io::Result<()> {
    for group in suite.groups() {
        let is_costly = |judged: &JudgedRun| !thorough && judged.exceeds_a_limit();
        run_tests(examiner, suite, group.tests.iter().copied(), |_| true, is_costly)?;
    }
    Ok(())
}

fn tally(runs: &[JudgedRun], suite: &Suite, plan: Plan, finding: Finding) -> Judgement {
    let most = |time: fn(&Run) -> Duration| {
        runs.iter().map(|judged| time(&judged.run)).max().unwrap_or_default()
    };
    let slowest = most(|run| run.time);
    Judgement {
        passed: runs.iter().filter(|judged| !judged.is_failure()).count(),
        ran: runs.len(),
        slowest,
        most_processor_time: most(|run| run.processor_time),
        slowest_was_stopped: runs.iter().any(|it| it.run.time == slowest && it.exceeds_a_limit()),
        score: plan.marks.then(|| Score::new(suite, runs)),
        finding,
    }
}

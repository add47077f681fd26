//! An entry whose runs were made by the page, and are replayed from its record.
//!
//! The judge waits for each run, but a worker of a page from disk cannot wait for another worker.
//! So the judge starts again and again. Each *pass* gets the recorded runs at once, and ends at the
//! first that is missing. The page then makes that run and its likely followers. The judge is
//! deterministic, so each pass takes the way of the one before, and gets further.

use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use tiltwise_core::runtime::Instant;
use tiltwise_judge::{Entry, Limits, Run, Stage, Termination};

/// The command's limits for an interpreter. The page's interpreters are slower, and their pointers
/// are half as wide.
pub(crate) fn limits() -> Limits {
    let usual = Limits::new(false, None);
    Limits { time: usual.time * 2, memory: usual.memory / 2, ..usual }
}

/// A run that the judge asks for.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Task {
    input: String,
    milliseconds: u64,
    /// Whether it is to say where it is when its time runs out.
    is_inspected: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Ending {
    Exit(u8),
    Time,
    Memory,
    Output,
}

/// A run as the page reports it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Outcome {
    ending: Ending,
    milliseconds: f64,
    stdout: String,
    stderr: String,
    has_read: bool,
}

impl From<Outcome> for Run {
    fn from(Outcome { ending, milliseconds, stdout, stderr, .. }: Outcome) -> Run {
        let termination = match ending {
            Ending::Exit(0) => Termination::Finished,
            Ending::Exit(code) => Termination::Crashed(format!("exit status: {code}")),
            Ending::Time => Termination::OutOfTime,
            Ending::Memory => Termination::OutOfMemory,
            Ending::Output => Termination::TooMuchOutput,
        };
        Run {
            termination: termination.in_view_of(stderr.as_bytes()),
            time: Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default(),
            // It tells nothing of the time on an online judge, so no program is called slow for it.
            processor_time: Duration::ZERO,
            stdout: stdout.into_bytes(),
            stderr: stderr.into_bytes(),
        }
    }
}

pub(crate) struct Record {
    source: String,
    started: Instant,
    /// For each task its runs in order, and when each was recorded. The judge repeats a task to see
    /// whether the result varies.
    runs: HashMap<Task, Vec<(Run, Instant)>>,
    has_read: bool,
}

impl Record {
    pub(crate) fn new(source: String) -> Record {
        Record { source, started: Instant::now(), runs: HashMap::new(), has_read: false }
    }

    pub(crate) fn add(&mut self, task: Task, outcome: Outcome) {
        self.has_read |= outcome.has_read;
        self.runs.entry(task).or_default().push((outcome.into(), Instant::now()));
    }

    pub(crate) fn pass(&self) -> Pass<'_> {
        let state =
            State { replayed: HashMap::new(), now: self.started, wanted: Vec::new(), stage: None };
        Pass { record: self, state: Mutex::new(state) }
    }
}

pub(crate) struct Pass<'a> {
    record: &'a Record,
    state: Mutex<State>,
}

pub(crate) struct State {
    /// How often the pass has asked for each task.
    replayed: HashMap<Task, usize>,
    /// When the latest of the replayed runs was recorded. By this clock, a time that has run out in
    /// one pass runs out at the same place in the next.
    now: Instant,
    /// The missing runs. The judge cannot go on without the first.
    pub(crate) wanted: Vec<Task>,
    /// What that first one is for.
    pub(crate) stage: Option<Stage>,
}

impl Pass<'_> {
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note(&self, stage: Stage) {
        let mut state = self.state();
        if state.wanted.is_empty() {
            state.stage = Some(stage);
        }
    }

    fn replay(&self, input: &str, time: Duration, is_inspected: bool) -> io::Result<Option<Run>> {
        let milliseconds = time.min(limits().time).as_millis() as u64;
        let task = Task { input: input.to_owned(), milliseconds, is_inspected };
        let mut state = self.state();
        let count = state.replayed.entry(task.clone()).or_default();
        let recorded = self.record.runs.get(&task).and_then(|runs| runs.get(*count));
        *count += 1;
        let Some((run, when)) = recorded else {
            state.wanted.push(task);
            return Err(io::ErrorKind::WouldBlock.into());
        };
        state.now = state.now.max(*when);
        Ok(Some(run.clone()))
    }
}

impl Entry for Pass<'_> {
    fn run(&self, input: &str, time: Duration, _: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        self.replay(input, time, false)
    }

    fn reads(&self, _: &str, _: &dyn Fn() -> bool) -> io::Result<bool> {
        Ok(self.record.has_read)
    }

    fn source(&self) -> Option<&[u8]> {
        Some(self.record.source.as_bytes())
    }

    fn inspect(
        &self,
        input: &str,
        time: Duration,
        _: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>> {
        self.replay(input, time, true)
    }

    fn now(&self) -> Instant {
        self.state().now
    }
}

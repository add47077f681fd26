//! Runs work within its budgets, without the GIL, and so that Ctrl-C ends it.
//!
//! Python handles signals only on its main thread, while that holds the GIL. So long work goes to
//! another thread, and the caller looks for signals and reports progress while it waits.

use std::ops::RangeBounds;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use tiltwise::Options;
use tiltwise_core::runtime::{Context, first_try, measure_again};

use crate::errors::invalid;

const POLL: Duration = Duration::from_millis(50);
/// How long cancelled work is waited for. After that it ends on its own.
const ENDING: Duration = Duration::from_millis(200);
/// As much as a command's main thread has.
const STACK_BYTES: usize = 8 << 20;
const FIRST_TRY_MEMORY: u64 = 2 << 20;
const FIRST_TRY_TIME: Duration = Duration::from_millis(5);
/// With a smaller budget, the real search might have less memory than a first try, and find other moves.
const LEAST_BUDGET: u64 = 16 * FIRST_TRY_MEMORY;

/// The arguments `timeout`, `threads`, `memory`, `disk`, `scratch` and `progress`.
pub type Arguments<'py> =
    (Given<'py>, Given<'py>, Given<'py>, Given<'py>, Option<PathBuf>, Given<'py>);
type Given<'py> = Option<Bound<'py, PyAny>>;

/// The value of an argument, if it is given. `what` says which values are `allowed`.
fn number(given: Given, allowed: impl RangeBounds<f64>, what: &str) -> PyResult<Option<f64>> {
    let Some(given) = given else { return Ok(None) };
    let message = || format!("{what}, not {given:?}");
    let number = given.extract().map_err(|_| PyTypeError::new_err(message()))?;
    if allowed.contains(&number) { Ok(Some(number)) } else { Err(invalid(message())) }
}

type Figures = Vec<(&'static str, u64)>;

/// The newest figures of the work's progress that the caller has not yet heard of.
#[derive(Clone, Default)]
pub struct Reporter(Arc<Mutex<Option<Figures>>>);

impl Reporter {
    pub fn report(&self, figures: &[(&'static str, u64)]) {
        self.replace(Some(figures.to_vec()));
    }

    fn replace(&self, figures: Option<Figures>) -> Option<Figures> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), figures)
    }
}

pub struct Budget<'py> {
    py: Python<'py>,
    pub options: Options,
    progress: Option<Bound<'py, PyAny>>,
}

impl<'py> Budget<'py> {
    pub fn new(py: Python<'py>, arguments: Arguments<'py>) -> PyResult<Self> {
        let (timeout, threads, memory, disk, scratch, progress) = arguments;
        let mut options = Options::new();
        options.timeout = number(timeout, 0.0.., "timeout must be a number of seconds")?
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        if let Some(threads) = number(threads, 1.0..=1024.0, "threads must be from 1 to 1024")? {
            options = options.threads(threads as usize);
        }
        options.memory = number(memory, 1048576.0.., "memory must be 2**20 bytes or more")?
            .map(|bytes| bytes as u64);
        options.disk = number(disk, 0.0.., "disk must be a number of bytes")?.map(|it| it as u64);
        if scratch.as_ref().is_some_and(|folder| !folder.is_dir()) {
            return Err(invalid("scratch must be a folder that exists"));
        }
        options.scratch = scratch;
        if progress.as_ref().is_some_and(|progress| !progress.is_callable()) {
            return Err(PyTypeError::new_err("progress must be a function, such as print"));
        }
        Ok(Budget { py, options, progress })
    }

    pub fn of(py: Python<'py>, options: Options) -> Self {
        Budget { py, options, progress: None }
    }

    /// Like [`Budget::run`], after a first try on this thread. Starting a thread takes many times as
    /// long as solving a small level.
    pub fn try_then_run<T: Send + 'static>(
        self,
        work: impl Fn(&Context) -> T + Send + Sync + 'static,
    ) -> PyResult<T> {
        let is_ample = self.options.memory.is_none_or(|bytes| bytes >= LEAST_BUDGET);
        let (options, may_try) = (&self.options, is_ample && self.progress.is_none());
        let attempt = || first_try(options, FIRST_TRY_MEMORY, FIRST_TRY_TIME, &work);
        match may_try.then(|| self.py.detach(attempt)).flatten() {
            Some(result) => Ok(result),
            None => self.run(move |context, _| work(context)),
        }
    }

    /// Fails if a signal's handler or the `progress` function raises an exception.
    pub fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Context, &Reporter) -> T + Send + 'static,
    ) -> PyResult<T> {
        let (cancel, reporter) = (Arc::new(AtomicBool::new(false)), Reporter::default());
        let (own, observer) = (reporter.clone(), reporter.clone());
        let options = self.options.clone().cancel_on(cancel.clone()).on_progress(move |now| {
            observer.report(&[
                ("depth", now.depth() as u64),
                ("positions", now.positions()),
                ("memory", now.memory()),
                ("disk", now.disk()),
            ]);
        });
        measure_again();
        tiltwise::cli::be_frugal_if_limited();
        let (sender, mut receiver) = mpsc::sync_channel(1);
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || drop(sender.send(work(&Context::new(&options), &own))))
            .map_err(|error| PyMemoryError::new_err(format!("cannot start a thread: {error}")))?;
        let mut wait = |time| {
            let receiver = &mut receiver;
            self.py.detach(move || receiver.recv_timeout(time))
        };
        loop {
            let result = wait(POLL);
            if let Err(error) = self.py.check_signals().and_then(|()| self.tell(&reporter)) {
                cancel.store(true, Ordering::Relaxed);
                drop(wait(ENDING));
                return Err(error);
            }
            match result {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("tiltwise met a bug: see standard error"));
                }
            }
        }
    }

    fn tell(&self, reporter: &Reporter) -> PyResult<()> {
        let Some((progress, figures)) = self.progress.as_ref().zip(reporter.replace(None)) else {
            return Ok(());
        };
        let class = self.py.import("tiltwise._results")?.getattr("Progress")?;
        progress.call1((class.call((), Some(&figures.into_py_dict(self.py)?))?,)).map(drop)
    }
}

//! What both hosts of the page share: the budgets of each kind of work, and one try at a call.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::json;

use super::calls::{self, Queue, Reply};
use super::job::{CallError, Job, json_line};
use tiltwise_core::runtime::{Context, Instant, Options, first_try};

const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(86_400);
const QUICK_TIME: Duration = Duration::from_secs(5);
const FIRST_TRY_TIME: Duration = Duration::from_millis(200);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

const MOST_CELLS: u64 = 400 * 400;
/// The largest board has one cell for so many bytes of the budget. A quick job then needs at most a
/// tenth of the budget.
const MEMORY_PER_CELL: u64 = 2048;

/// One budget, shared out so that two jobs of each queue can run at once.
pub struct Host {
    options: Options,
    memory: u64,
    /// The longest that a request may wait and work.
    pub timeout: Duration,
}

impl Host {
    /// `options` are for the whole host.
    pub fn new(options: Options) -> Self {
        let timeout = options.timeout.unwrap_or(USUAL_TIMEOUT).min(LONGEST_TIMEOUT);
        Host { memory: options.memory_budget(), options, timeout }
    }

    /// The largest board that a call may read or make.
    pub fn most_cells(&self) -> usize {
        (self.memory / MEMORY_PER_CELL).min(MOST_CELLS) as usize
    }

    /// The budgets of one job.
    pub fn options(&self, queue: Queue) -> Options {
        let (threads, memory, time) = match queue {
            Queue::Quick => (1, self.memory / 16, QUICK_TIME),
            Queue::FirstTry => (1, (self.memory / 32).min(16 << 20), FIRST_TRY_TIME),
            Queue::Long => (self.options.thread_count().div_ceil(2), self.memory / 5, self.timeout),
        };
        self.options.clone().threads(threads).memory(memory).disk(0).timeout(time.min(self.timeout))
    }

    /// Answers a request, if `options` make no difference to the reply. They are those of
    /// [`Queue::FirstTry`], or less.
    pub fn first_try(
        &self,
        name: &str,
        request: &[u8],
        options: &Options,
    ) -> Option<Result<Reply, CallError>> {
        let work = |context: &Context| self.answer(name, request, context, &drop);
        first_try(options, options.memory_budget(), self.timeout, work)
    }

    /// Answers a request within `options`. A search sends lines of JSON to `notify` ahead of its reply.
    pub fn call(
        &self,
        name: &str,
        request: &[u8],
        options: Options,
        notify: impl Fn(Vec<u8>) + Clone + Send + Sync + 'static,
    ) -> Result<Reply, CallError> {
        self.answer(name, request, &Context::new(&with_progress(options, notify.clone())), &notify)
    }

    fn answer(
        &self,
        name: &str,
        request: &[u8],
        context: &Context,
        notify: &dyn Fn(Vec<u8>),
    ) -> Result<Reply, CallError> {
        let (most_cells, locale) = (self.most_cells(), calls::locale_of(request));
        calls::call(name, request, &Job { context: context.clone(), most_cells, locale, notify })
    }
}

fn with_progress(options: Options, notify: impl Fn(Vec<u8>) + Send + Sync + 'static) -> Options {
    let last = Mutex::new(Instant::now());
    options.on_progress(move |progress| {
        let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.elapsed() >= PROGRESS_EVERY {
            *last = Instant::now();
            let (depth, positions) = (progress.depth(), progress.positions());
            notify(json_line(&json!({ "depth": depth, "positions": positions })));
        }
    })
}

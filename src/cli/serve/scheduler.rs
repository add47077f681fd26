//! Shares the server's threads, memory and time among requests.
//!
//! A job waits in one of three queues, each of which runs two jobs at a time, so that hard levels
//! hold up neither editing nor easy levels. Running jobs and buffered bodies share one memory
//! budget.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use tokio::time::{Instant, timeout_at};

use super::bodies::BodyBudget;
use super::error::HttpError;
use super::semaphore::LifoSemaphore;
use crate::{Options, Stop};

const USUAL_MEMORY: u64 = 2 << 30;
const LEAST_MEMORY: u64 = 64 << 20;
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(86_400);
const QUICK_TIME: Duration = Duration::from_secs(5);
const FIRST_TRY_TIME: Duration = Duration::from_millis(200);
/// A search that has run out of time still has this long to say what it has proved.
const GRACE: Duration = Duration::from_millis(300);
const JOBS_PER_QUEUE: usize = 2;

const MOST_CELLS: u64 = 400 * 400;
/// The largest board has one cell for so many bytes of the budget. A quick job then needs at most a
/// tenth of the budget.
const MEMORY_PER_CELL: u64 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    /// Reading, editing and moving: no search.
    Quick,
    /// A first, brief try at a search.
    FirstTry,
    /// A search with its full budget, or a picture.
    Long,
}

struct QueueState {
    semaphore: LifoSemaphore,
    options: Options,
}

pub(super) struct Scheduler {
    pub(super) bodies: BodyBudget,
    pub(super) most_cells: usize,
    /// The most memory for the levels that the server starts with.
    pub(super) pack_bytes: usize,
    /// The longest that a request may wait and work.
    pub(super) timeout: Duration,
    queues: [QueueState; 3],
}

/// Sets its flag when the request is dropped, as it is when the client goes away.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Scheduler {
    pub(super) fn new(options: Options) -> Result<Scheduler, &'static str> {
        let memory = match options.memory {
            Some(_) => options.memory_budget(),
            None => options.memory_budget().clamp(LEAST_MEMORY, USUAL_MEMORY),
        };
        if memory < LEAST_MEMORY {
            return Err("the server needs `--memory 64M` or more");
        }
        let timeout = options.timeout.unwrap_or(USUAL_TIMEOUT).min(LONGEST_TIMEOUT);
        let state = |threads, memory, time| QueueState {
            semaphore: LifoSemaphore::new(JOBS_PER_QUEUE),
            options: options.clone().threads(threads).memory(memory).disk(0).timeout(time),
        };
        let queues = [
            state(1, memory / 16, timeout.min(QUICK_TIME)),
            state(1, (memory / 32).min(16 << 20), timeout.min(FIRST_TRY_TIME)),
            state(options.thread_count().div_ceil(JOBS_PER_QUEUE), memory / 5, timeout),
        ];
        let most_cells = (memory / MEMORY_PER_CELL).min(MOST_CELLS) as usize;
        let pack_bytes = (memory / 16) as usize;
        Ok(Scheduler {
            bodies: BodyBudget::new(memory / 8),
            most_cells,
            pack_bytes,
            timeout,
            queues,
        })
    }

    /// When a request that has come now must have its answer.
    pub(super) fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }

    /// Waits for a turn in the queue, and runs `job` on a thread, with the queue's budgets.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        queue: Queue,
        deadline: Instant,
        job: impl FnOnce(Options) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let state = &self.queues[queue as usize];
        let Ok(Some(permit)) = timeout_at(deadline, state.semaphore.acquire()).await else {
            return Err(HttpError::busy());
        };
        let options = state.options.clone().timeout_at_most(deadline - Instant::now());
        let cancel = CancelOnDrop::default();
        let options = options.cancel_on(cancel.0.clone());
        // The permit is released only when the job has really ended and freed its memory.
        let work = tokio::task::spawn_blocking(move || (job(options), drop(permit)).0);
        let done = timeout_at(deadline + GRACE, work)
            .await
            .map_err(|_| HttpError::unprocessable(Stop::Timeout))?;
        done.map_err(|_| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, "the server met a bug"))?
    }
}

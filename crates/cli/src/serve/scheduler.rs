//! Shares the server's threads, memory and time among requests.
//!
//! A job waits in one of three queues, each of which runs two jobs at a time. Running jobs and
//! buffered bodies share one memory budget.

use std::time::Duration;

use hyper::StatusCode;
use tokio::time::{Instant, timeout_at};

use super::bodies::BodyBudget;
use super::reply::HttpError;
use super::semaphore::LifoSemaphore;
use crate::budget::CancelOnDrop;
use tiltwise_core::runtime::{Options, Stop};
use tiltwise_workbench::{Host, Queue};

const USUAL_MEMORY: u64 = 2 << 30;
const LEAST_MEMORY: u64 = 64 << 20;
/// A search that has run out of time still has this long to say what it has proved.
const GRACE: Duration = Duration::from_millis(300);
const JOBS_PER_QUEUE: usize = 2;

pub(super) struct Scheduler {
    pub(super) bodies: BodyBudget,
    pub(super) host: Host,
    /// The most memory for the levels that the server starts with.
    pub(super) pack_bytes: usize,
    queues: [LifoSemaphore; 3],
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
        Ok(Scheduler {
            bodies: BodyBudget::new(memory / 8),
            host: Host::new(options.memory(memory)),
            pack_bytes: (memory / 16) as usize,
            queues: std::array::from_fn(|_| LifoSemaphore::new(JOBS_PER_QUEUE)),
        })
    }

    /// When a request that has come now must have its answer.
    pub(super) fn deadline(&self) -> Instant {
        Instant::now() + self.host.timeout
    }

    /// Waits for a turn in the queue, and runs `job` on a thread, with the queue's budgets.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        queue: Queue,
        deadline: Instant,
        job: impl FnOnce(Options) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let semaphore = &self.queues[queue as usize];
        let Ok(Some(permit)) = timeout_at(deadline, semaphore.acquire()).await else {
            return Err(HttpError::busy());
        };
        let options = self.host.options(queue).timeout_at_most(deadline - Instant::now());
        // The request is dropped when the client goes away.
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

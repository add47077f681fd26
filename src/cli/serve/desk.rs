//! Shares the server's threads, memory and time among requests.
//!
//! Work waits in one of three lanes, each with two seats, so that hard levels hold up neither
//! editing nor easy levels. The lanes and the mail together stay within the memory budget.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::http::StatusCode;

use tokio::time::{Instant, timeout_at};

use super::mail::{Mail, Refusal};
use super::seats::Seats;
use crate::{Options, Stop};

const USUAL_MEMORY: u64 = 2 << 30;
const LEAST_MEMORY: u64 = 64 << 20;
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(86_400);
const QUICK_TIME: Duration = Duration::from_secs(5);
/// A search that has run out of time still has this long to say what it has proved.
const GRACE: Duration = Duration::from_millis(300);
const SEATS: usize = 2;

const MOST_CELLS: u64 = 400 * 400;
/// The budget's bytes for each cell of the largest board. A quick job takes a tenth at worst.
const MEMORY_PER_CELL: u64 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    /// Reading, editing and moving: no search.
    Quick,
    /// A first, brief try at a search.
    Trial,
    Deep,
}

struct Counter {
    seats: Seats,
    options: Options,
}

pub(super) struct Desk {
    pub(super) mail: Mail,
    pub(super) most_cells: usize,
    /// The most memory for the levels that the server starts with.
    pub(super) shelf_bytes: usize,
    /// The longest that a request may wait and work.
    pub(super) timeout: Duration,
    counters: [Counter; 3],
}

/// Raises its flag when the request is dropped, as it is when the client goes away.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Desk {
    pub(super) fn new(options: Options) -> Result<Desk, &'static str> {
        let memory = match options.memory {
            Some(_) => options.memory_budget(),
            None => options.memory_budget().clamp(LEAST_MEMORY, USUAL_MEMORY),
        };
        if memory < LEAST_MEMORY {
            return Err("the server needs `--memory 64M` or more");
        }
        let timeout = options.timeout.unwrap_or(USUAL_TIMEOUT).min(LONGEST_TIMEOUT);
        let counter = |threads, memory, time| Counter {
            seats: Seats::new(SEATS),
            options: options.clone().threads(threads).memory(memory).disk(0).timeout(time),
        };
        let mut counters = [
            counter(1, memory / 16, timeout.min(QUICK_TIME)),
            counter(1, (memory / 32).min(16 << 20), timeout.min(Duration::from_millis(200))),
            counter(options.thread_count().div_ceil(SEATS), memory / 5, timeout),
        ];
        counters[Lane::Trial as usize].options.trial = true;
        let most_cells = (memory / MEMORY_PER_CELL).min(MOST_CELLS) as usize;
        let shelf_bytes = (memory / 16) as usize;
        Ok(Desk { mail: Mail::new(memory / 8), most_cells, shelf_bytes, timeout, counters })
    }

    /// When a request that has come now must have its answer.
    pub(super) fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }

    /// Waits for a seat in the lane, and does `job` there, with the lane's budgets.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        deadline: Instant,
        job: impl FnOnce(Options) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let counter = &self.counters[lane as usize];
        let Ok(Some(seat)) = timeout_at(deadline, counter.seats.take()).await else {
            return Err(Refusal::busy());
        };
        let options = counter.options.clone().timeout_at_most(deadline - Instant::now());
        let cancel = CancelOnDrop::default();
        let options = options.cancel_on(cancel.0.clone());
        // The seat is given up only when the job has really ended and freed its memory.
        let work = tokio::task::spawn_blocking(move || (job(options), drop(seat)).0);
        let done = timeout_at(deadline + GRACE, work).await.map_err(|_| Stop::Timeout)?;
        done.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the server met a bug"))?
    }
}

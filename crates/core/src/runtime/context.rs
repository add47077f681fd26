//! The budgets, the clock and the threads of one call.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Instant, Kernel, Options, Progress, Stop};

/// Any call may take this much without asking. Finding the default budget takes longer than most
/// small searches do.
const FREE_BYTES: u64 = 1 << 18;
const CHECKING_TIME: Duration = Duration::from_secs(5);

/// What one call may use. A clone shares its deadline and its threads.
#[derive(Clone)]
pub struct Context {
    options: Options,
    deadline: Option<Instant>,
    /// Until then, the work goes on even if it is cancelled.
    cancels_from: Option<Instant>,
    /// Found at the first need and then kept, since the default budget follows what is free.
    whole_memory: Arc<OnceLock<u64>>,
    /// Set once a part of the call has been given its own share of the memory.
    memory: Option<u64>,
    pub(super) most_threads: usize,
    is_silent: bool,
    /// Ends a part of the call whose result is no longer wanted.
    abandoned: Option<Arc<AtomicBool>>,
    /// Started at the first need, which small levels never have. `None` for one thread.
    pub(super) pool: Arc<OnceLock<Option<rayon_core::ThreadPool>>>,
    threshold_shift: u32,
}

impl Context {
    /// Starts the clock.
    pub fn new(options: &Options) -> Self {
        Context::start(options.clone())
    }

    /// Starts the clock, with none of `memory` set aside for the process.
    pub(super) fn with_own_memory(options: Options, memory: u64) -> Self {
        Context { memory: Some(memory.max(FREE_BYTES)), ..Context::start(options) }
    }

    fn start(options: Options) -> Self {
        Context {
            deadline: options.deadline(),
            cancels_from: None,
            whole_memory: Arc::default(),
            memory: None,
            most_threads: usize::MAX,
            is_silent: false,
            abandoned: None,
            pool: Arc::default(),
            threshold_shift: 0,
            options,
        }
    }

    /// What the caller asked for. Take memory, threads and time from the context, not from these.
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn kernel(&self) -> Kernel {
        self.options.chosen_kernel()
    }

    pub fn report(&self, progress: Progress) {
        if let Some(observer) = self.options.observer.as_ref().filter(|_| !self.is_silent) {
            observer(&progress);
        }
    }

    /// The same context for work on the side, whose progress would mislead the caller.
    pub fn silent(&self) -> Self {
        Context { is_silent: true, ..self.clone() }
    }

    /// Fails once the time is up or the call is cancelled. Long work calls it often.
    pub fn check(&self) -> Result<(), Stop> {
        let is_set = |flag: &Arc<AtomicBool>| flag.load(Ordering::Relaxed);
        let is_cancelled = self.options.cancel.iter().chain(&self.abandoned).any(is_set)
            && self.cancels_from.is_none_or(|time| Instant::now() >= time);
        if is_cancelled || self.options.felt.as_ref().is_some_and(is_set) {
            Err(self.feel(Stop::Cancelled))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(self.feel(Stop::Timeout))
        } else {
            Ok(())
        }
    }

    /// Every refusal passes through here, so that a first try hears of it.
    #[cold]
    fn feel(&self, stop: Stop) -> Stop {
        self.options.felt.iter().for_each(|felt| felt.store(true, Ordering::Relaxed));
        stop
    }

    /// Comes before work whose result depends on how much memory or time it has. It fails only in a
    /// [first try](super::first_try()), which has just a part of the budget.
    pub fn require_whole_budget(&self) -> Result<(), Stop> {
        if self.options.felt.is_some() { Err(self.feel(Stop::Memory)) } else { Ok(()) }
    }

    /// For work that cannot call [`Context::check`], but takes a time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same context, which from now on has `timeout` if the caller set none.
    pub fn with_default_timeout(&self, timeout: Duration) -> Self {
        if self.options.timeout.is_some() {
            return self.clone();
        }
        self.with_timeout_at_most(timeout)
    }

    /// The same context, which ends after `most` from now unless its own deadline comes first.
    pub fn with_timeout_at_most(&self, most: Duration) -> Self {
        let options = self.options.clone().timeout_at_most(most);
        let deadline = self.deadline.into_iter().chain(options.deadline()).min();
        Context { deadline, options, ..self.clone() }
    }

    /// For checking the results of a call, even if it was stopped: the same memory and threads, and
    /// no timeout. A cancelled call is still checked for [`CHECKING_TIME`], so that it keeps its work.
    pub fn for_checking(&self) -> Self {
        let cancels_from = Some(Instant::now() + CHECKING_TIME);
        Context { deadline: None, cancels_from, ..self.silent() }
    }

    /// The same context, which is also cancelled when `flag` becomes true.
    pub fn abandoned_on(&self, flag: Arc<AtomicBool>) -> Self {
        Context { abandoned: Some(flag), ..self.clone() }
    }

    /// The bytes that the call may hold.
    pub fn memory(&self) -> u64 {
        let whole = || self.options.working_memory().max(FREE_BYTES);
        self.memory.unwrap_or_else(|| *self.whole_memory.get_or_init(whole))
    }

    /// Fails unless the call may hold `bytes`.
    pub fn require(&self, bytes: u64) -> Result<(), Stop> {
        let is_free = self.memory.is_none() && bytes <= FREE_BYTES;
        if is_free || bytes <= self.memory() { Ok(()) } else { Err(self.feel(Stop::Memory)) }
    }

    /// Whether the call may hold `bytes`, for a caller that has another method if not. A first try
    /// fails instead of hearing no.
    pub fn affords(&self, bytes: u64) -> Result<bool, Stop> {
        match self.require(bytes) {
            Ok(()) => Ok(true),
            Err(_) => self.require_whole_budget().map(|()| false),
        }
    }

    /// The same context with exactly this much memory.
    pub fn with_memory(&self, bytes: u64) -> Self {
        Context { memory: Some(bytes), ..self.clone() }
    }

    /// The same context, less the memory that the caller keeps meanwhile.
    pub fn reserve(&self, bytes: u64) -> Result<Self, Stop> {
        let rest = self.memory().checked_sub(bytes).ok_or_else(|| self.feel(Stop::Memory))?;
        Ok(self.with_memory(rest))
    }

    /// The same context with no scratch space.
    pub fn without_disk(&self) -> Self {
        Context { options: self.options.clone().disk(0), ..self.clone() }
    }

    pub fn threads(&self) -> usize {
        self.options.thread_count().min(self.most_threads)
    }

    /// The same context with no more than so many threads at work.
    pub fn with_threads_at_most(&self, most: usize) -> Self {
        Context { most_threads: self.most_threads.min(most.max(1)), ..self.clone() }
    }

    /// A size at which work changes its method or goes parallel: `usual`, except in tests.
    #[inline]
    pub fn threshold(&self, usual: usize) -> usize {
        (usual >> self.threshold_shift).max(1)
    }

    /// For tests: halves every threshold so many times, so that small random levels cross them.
    pub fn with_lower_thresholds(self, halvings: u32) -> Self {
        Context { threshold_shift: halvings, ..self }
    }
}

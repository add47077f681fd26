//! The threads, the clock and the memory of one call.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock};

use rayon::prelude::*;

use crate::runtime::Kernel;
use crate::runtime::{Deadline, Options, Stop};

/// How many jobs for each thread may be begun past one that is still running.
const LEAD: u64 = 256;

pub(super) struct Crew<'a> {
    pub(super) options: &'a Options,
    pub(super) kernel: Kernel,
    pub(super) threads: usize,
    memory: u64,
    deadline: Deadline,
    /// Raised when the work of one thread among several is no longer wanted.
    dismissed: Option<&'a AtomicBool>,
    /// Started at the first need, which small levels never have.
    pool: OnceLock<rayon::ThreadPool>,
}

/// What a budget left of [`Crew::in_order`]: the results that were waiting for an earlier one.
pub(super) struct Cut<T> {
    pub(super) cause: Stop,
    pub(super) waiting: Vec<T>,
}

struct Line<T, Take> {
    not_begun: Range<u64>,
    /// The first job whose result is not yet taken.
    due: u64,
    waiting: BTreeMap<u64, T>,
    take: Take,
    end: Option<Result<(), Stop>>,
}

impl<'a> Crew<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Crew {
            options,
            kernel: options.chosen_kernel(),
            threads: options.thread_count(),
            memory: options.working_memory(),
            deadline: options.deadline(),
            dismissed: None,
            pool: OnceLock::new(),
        }
    }

    pub(super) fn check(&self) -> Result<(), Stop> {
        if self.dismissed.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Stop::Cancelled);
        }
        self.deadline.check()
    }

    pub(super) fn memory(&self) -> u64 {
        self.memory
    }

    pub(super) fn afford(&self, bytes: usize) -> Result<(), Stop> {
        if bytes as u64 <= self.memory { Ok(()) } else { Err(Stop::Memory) }
    }

    /// The same crew, with so many bytes of its memory set aside.
    pub(super) fn less(&self, bytes: usize) -> Result<Crew<'a>, Stop> {
        let memory = self.memory.checked_sub(bytes as u64).ok_or(Stop::Memory)?;
        Ok(Crew { memory, deadline: self.deadline.clone(), pool: OnceLock::new(), ..*self })
    }

    fn pool(&self) -> &rayon::ThreadPool {
        self.pool.get_or_init(|| self.options.pool())
    }

    /// Does every job, side by side if there are several, and returns their results in order.
    pub(super) fn map<Job: Send, Scratch: Default, T: Send>(
        &self,
        jobs: Vec<Job>,
        work: impl Fn(&mut Scratch, Job) -> T + Sync + Send,
    ) -> Vec<T> {
        if self.threads == 1 || jobs.len() < 2 {
            let mut scratch = Scratch::default();
            return jobs.into_iter().map(|job| work(&mut scratch, job)).collect();
        }
        self.pool().install(|| jobs.into_par_iter().map_init(Scratch::default, work).collect())
    }

    /// Does numbered jobs side by side, and gives their results to `take` in order until it has
    /// enough. Each thread has its own `tools` and a share of the memory. If that is too little,
    /// the jobs go on one at a time with all of it, so the number of threads changes no result.
    pub(super) fn in_order<Tools, T: Send>(
        &self,
        jobs: Range<u64>,
        tools: impl Fn() -> Tools + Sync,
        work: impl Fn(&mut Tools, u64, &Crew) -> Result<T, Stop> + Sync,
        take: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<(), Cut<T>> {
        let (due, waiting) = (jobs.start, BTreeMap::new());
        let line = Mutex::new(Line { not_begun: jobs.clone(), due, waiting, take, end: None });
        let (moved, dismissed) = (Condvar::new(), AtomicBool::new(false));
        let lock = || line.lock().expect("no thread has panicked");
        let serve = |sharers: usize| {
            let crew = Crew {
                threads: self.threads / sharers,
                memory: self.memory / sharers as u64,
                deadline: self.deadline.clone(),
                dismissed: Some(&dismissed),
                pool: OnceLock::new(),
                ..*self
            };
            let (mut tools, _alarm) = (tools(), Alarm(&dismissed, &moved));
            let must_wait = |line: &mut Line<_, _>| {
                line.not_begun.start - line.due > LEAD * sharers as u64 && !dismissed.load(Relaxed)
            };
            loop {
                let job = moved.wait_while(lock(), must_wait).expect("no panic").not_begun.next();
                let Some(job) = job.filter(|_| !dismissed.load(Relaxed)) else { return };
                let result = crew.check().and_then(|()| work(&mut tools, job, &crew));
                let mut line = lock();
                line.receive(job, result);
                dismissed.fetch_or(line.end.is_some(), Relaxed);
                moved.notify_all();
            }
        };
        if self.threads > 1 && jobs.end - jobs.start > 1 {
            self.pool().broadcast(|_| serve(self.threads));
            let mut line = lock();
            if line.end == Some(Err(Stop::Memory)) {
                (line.not_begun, line.end) = (line.due..jobs.end, None);
                line.waiting.clear();
                dismissed.store(false, Relaxed);
            }
        }
        serve(1);
        let mut line = lock();
        let end = line.end.unwrap_or(Ok(()));
        let waiting = std::mem::take(&mut line.waiting).into_values().collect();
        end.map_err(|cause| Cut { cause, waiting })
    }
}

impl<T, Take: FnMut(T) -> ControlFlow<()>> Line<T, Take> {
    fn receive(&mut self, job: u64, result: Result<T, Stop>) {
        match result {
            Ok(result) => drop(self.waiting.insert(job, result)),
            Err(cause) => drop(self.end.get_or_insert(Err(cause))),
        }
        while self.end != Some(Ok(()))
            && let Some(result) = self.waiting.remove(&self.due)
        {
            self.due += 1;
            if (self.take)(result).is_break() {
                self.end = Some(Ok(()));
            }
        }
    }
}

/// Dismisses the other threads if this one panics, so that none waits for it.
struct Alarm<'a>(&'a AtomicBool, &'a Condvar);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
            self.1.notify_all();
        }
    }
}

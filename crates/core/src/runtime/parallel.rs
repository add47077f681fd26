//! The one way in which the library uses threads: a parallel map that keeps its results in order.
//!
//! With one thread, no pool is made and the caller does the work. Rayon's global pool is never used.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::Context;

/// How many jobs for each thread may start past the oldest unfinished one. It bounds the results
/// that wait for their turn.
const LEAD: usize = 256;

thread_local! {
    /// A map within a parallel job runs on that job's thread. The others are busy, and a worker that
    /// waited for them could be handed the outer map and wait for itself.
    static IS_IN_A_JOB: Cell<bool> = const { Cell::new(false) };
}

impl Context {
    /// Does `jobs` side by side, and gives their results to `take` in the order of the jobs, until
    /// it breaks. So the number of threads changes nothing that `take` sees.
    ///
    /// Each thread keeps one item of `scratch` for its own use. Unless its size hint says that it is
    /// at its end, `jobs` is asked again after each result, so `take` may add to it by a channel.
    pub fn in_order<Job, Scratch: Default + Send, T: Send>(
        &self,
        jobs: impl IntoIterator<Item = Job, IntoIter: Send>,
        scratch: &mut Vec<Scratch>,
        work: impl Fn(&mut Scratch, Job) -> T + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()> + Send,
    ) {
        let mut jobs = jobs.into_iter();
        let most = jobs.size_hint().1.unwrap_or(usize::MAX).min(self.most_threads);
        let pool = if most > 1 && !IS_IN_A_JOB.get() { self.pool() } else { None };
        let workers = pool.map_or(1, |pool| pool.current_num_threads().min(most));
        scratch.resize_with(scratch.len().max(workers), Scratch::default);
        if workers == 1 {
            let _ = jobs.try_for_each(|job| take(work(&mut scratch[0], job)));
            return;
        }
        let state =
            State { jobs, take, taken: 0, results: VecDeque::new(), idle: 0, is_over: false };
        let queue = Queue { state: Mutex::new(state), changed: Condvar::new() };
        let unused = Mutex::new(scratch.iter_mut());
        self.on_workers(workers, &|| {
            let shared = lock(&unused).next().expect("each worker has its scratch");
            // Neighbours in `scratch` may share a cache line, so each works on its own stack.
            let mut own = std::mem::take(shared);
            queue.serve(LEAD * workers, |job| work(&mut own, job));
            *shared = own;
        });
    }

    /// This and [`Context::install`] are not generic, so that rayon is compiled once for all callers.
    fn on_workers(&self, workers: usize, run: &(dyn Fn() + Sync)) {
        self.install(&mut || {
            rayon_core::in_place_scope(|scope| {
                (1..workers).for_each(|_| scope.spawn(|_| run()));
                run();
            });
        });
    }

    /// The results of all `jobs`, in order.
    pub fn map<Job, Scratch: Default + Send, T: Send>(
        &self,
        jobs: impl IntoIterator<Item = Job, IntoIter: Send>,
        scratch: &mut Vec<Scratch>,
        work: impl Fn(&mut Scratch, Job) -> T + Sync,
    ) -> Vec<T> {
        let mut results = Vec::new();
        self.in_order(jobs, scratch, work, |result| {
            results.push(result);
            ControlFlow::Continue(())
        });
        results
    }

    /// The results of all `jobs`, or the error of the first that fails.
    pub fn try_map<Job, Scratch: Default + Send, T: Send, E: Send>(
        &self,
        jobs: impl IntoIterator<Item = Job, IntoIter: Send>,
        scratch: &mut Vec<Scratch>,
        work: impl Fn(&mut Scratch, Job) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let (mut results, mut failure) = (Vec::new(), None);
        self.in_order(jobs, scratch, work, |result| {
            failure = result.map(|result| results.push(result)).err();
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        failure.map_or(Ok(results), Err)
    }

    /// The result of the first job that has one. Later jobs may have run too.
    pub fn find_first<Job, Scratch: Default + Send, T: Send>(
        &self,
        jobs: impl IntoIterator<Item = Job, IntoIter: Send>,
        work: impl Fn(&mut Scratch, Job) -> Option<T> + Sync,
    ) -> Option<T> {
        let mut found = None;
        self.in_order(jobs, &mut Vec::new(), work, |result| {
            found = result;
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    /// Does two things side by side, such as reading the next batch and mapping this one.
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if IS_IN_A_JOB.get() || self.pool().is_none() {
            return (first(), second());
        }
        let (mut a, mut b, mut first, mut second) = (None, None, Some(first), Some(second));
        let mut halves: [&mut (dyn FnMut() + Send); 2] =
            [&mut || a = first.take().map(|work| work()), &mut || {
                b = second.take().map(|work| work())
            }];
        self.join_both(&mut halves);
        a.zip(b).expect("both have run")
    }

    fn join_both(&self, [first, second]: &mut [&mut (dyn FnMut() + Send); 2]) {
        self.install(&mut || _ = rayon_core::join(&mut *first, &mut *second));
    }

    /// Runs `work` on one of the context's threads. Many short maps in a row are faster there, since
    /// the threads do not go to sleep between them.
    pub fn on_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (mut work, mut result) = (Some(work), None);
        self.install(&mut || result = work.take().map(|work| work()));
        result.expect("it has run")
    }

    fn install(&self, work: &mut (dyn FnMut() + Send)) {
        let Some(pool) = self.pool() else { return work() };
        if rayon_core::current_thread_index().is_none() || pool.current_thread_index().is_some() {
            return pool.install(work);
        }
        // This is a worker of the caller's own pool. If it waited in `install`, rayon would run the
        // caller's other jobs on it meanwhile. So a plain thread waits there instead.
        let work = Mutex::new(work);
        let run = || pool.install(&mut **lock(&work));
        std::thread::scope(|scope| match std::thread::Builder::new().spawn_scoped(scope, run) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => run(),
        })
    }

    /// As many threads as are allowed, or as the system will start. `None` if that is one.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let halves = std::iter::successors(Some(self.options().thread_count()), |threads| {
                Some(threads / 2)
            });
            let mut counts = halves.take_while(|&threads| threads > 1);
            counts.find_map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().ok())
        };
        (self.most_threads > 1).then(|| self.pool.get_or_init(start).as_ref())?
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the workers of one map share.
struct Queue<Jobs, Take, T> {
    state: Mutex<State<Jobs, Take, T>>,
    changed: Condvar,
}

struct State<Jobs, Take, T> {
    jobs: Jobs,
    take: Take,
    /// The number of results that have been taken.
    taken: usize,
    /// A place for each later job that has started, filled when it ends.
    results: VecDeque<Option<T>>,
    /// The workers that wait for a result to be taken.
    idle: usize,
    is_over: bool,
}

impl<Jobs: Iterator, Take: FnMut(T) -> ControlFlow<()>, T> Queue<Jobs, Take, T> {
    fn serve(&self, lead: usize, mut work: impl FnMut(Jobs::Item) -> T) {
        IS_IN_A_JOB.set(true);
        let _guard = Serving(self);
        let mut state = lock(&self.state);
        while !state.is_over {
            let job = if state.results.len() < lead { state.jobs.next() } else { None };
            let Some(job) = job else {
                if state.results.is_empty() || state.jobs.size_hint().1 == Some(0) {
                    return;
                }
                state.idle += 1;
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.idle -= 1;
                continue;
            };
            let number = state.taken + state.results.len();
            state.results.push_back(None);
            drop(state);
            let result = work(job);
            state = lock(&self.state);
            let place = number - state.taken;
            state.results[place] = Some(result);
            while !state.is_over
                && let Some(result) = state.results.front_mut().and_then(Option::take)
            {
                state.results.pop_front();
                state.taken += 1;
                state.is_over = (state.take)(result).is_break();
            }
            if place == 0 && state.idle > 0 {
                self.changed.notify_all();
            }
        }
    }
}

/// Marks the thread as being in a job. If it panics, this ends the map, so that no worker waits for it.
struct Serving<'a, Jobs, Take, T>(&'a Queue<Jobs, Take, T>);

impl<Jobs, Take, T> Drop for Serving<'_, Jobs, Take, T> {
    fn drop(&mut self) {
        IS_IN_A_JOB.set(false);
        if std::thread::panicking() {
            lock(&self.0.state).is_over = true;
            self.0.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    use crate::runtime::{Context, Options};

    fn context(threads: usize) -> Context {
        Context::new(&Options::new().threads(threads))
    }

    #[test]
    fn results_come_in_order_on_any_number_of_threads() {
        for context in [1, 2, 5].map(context) {
            let uneven = |(): &mut (), job: u64| {
                thread::sleep(Duration::from_micros(if job.is_multiple_of(1500) {
                    20_000
                } else {
                    0
                }));
                context.map(0..3, &mut Vec::new(), |(): &mut (), inner| job + inner)[2]
            };
            assert_eq!(context.map(0..4000, &mut Vec::new(), uneven), Vec::from_iter(2..4002));
            let found =
                context.find_first(0.., |(): &mut (), job| (job % 700 == 699).then_some(job));
            assert_eq!(found, Some(699));
        }
    }

    #[test]
    fn a_result_may_add_jobs() {
        for context in [1, 3].map(context) {
            let ((sender, receiver), mut taken) = (mpsc::channel(), Vec::new());
            sender.send(1).unwrap();
            let jobs = std::iter::from_fn(move || receiver.try_recv().ok());
            context.in_order(
                jobs,
                &mut Vec::new(),
                |(): &mut (), job| job,
                |job| {
                    taken.push(job);
                    (2 * job..(2 * job + 2).min(100)).for_each(|next| sender.send(next).unwrap());
                    ControlFlow::Continue(())
                },
            );
            assert_eq!(taken, Vec::from_iter(1..100));
        }
    }

    #[test]
    #[should_panic = "job 0"]
    fn a_panic_reaches_the_caller_and_leaves_no_worker_waiting() {
        context(3).map(0.., &mut Vec::new(), |(): &mut (), job: u64| {
            thread::sleep(Duration::from_millis(if job == 0 { 50 } else { 0 }));
            assert!(job > 0, "job 0");
        });
    }

    #[test]
    fn with_one_thread_the_caller_does_the_work() {
        let (context, id) = (context(1), || thread::current().id());
        let ids = context.on_pool(|| context.map(0..9, &mut Vec::new(), |(): &mut (), _| id()));
        assert_eq!((ids, context.join(id, id)), (vec![id(); 9], (id(), id())));
        assert!(context.pool().is_none());
    }

    #[test]
    fn a_worker_of_the_callers_pool_starts_no_other_job_while_it_waits() {
        let callers = rayon_core::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let has_started = AtomicBool::new(false);
        callers.scope(|scope| {
            scope.spawn(|_| has_started.store(true, Ordering::SeqCst));
            let nap = |(): &mut (), _| thread::sleep(Duration::from_millis(20));
            context(2).map(0..4, &mut Vec::new(), nap);
            assert!(!has_started.load(Ordering::SeqCst));
        });
    }
}

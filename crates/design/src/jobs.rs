//! Numbered jobs that share one memory budget, on the context's parallel map.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tiltwise_core::runtime::{Context, Stop};

/// How a budget ended [`run`].
pub(crate) struct Stopped<T> {
    pub(crate) cause: Stop,
    /// The results of jobs that come after the first unfinished one.
    pub(crate) later: Vec<T>,
}

/// Does `jobs` side by side, and gives their results to `take` in order, until it breaks.
///
/// Each thread has its own `scratch` and a share of the memory. If that is too little, the jobs go
/// on one at a time with all of it, so the number of threads changes no result.
pub(crate) fn run<Scratch: Send, T: Send>(
    context: &Context,
    mut jobs: Range<u64>,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, u64, &Context) -> Result<T, Stop> + Sync,
    mut take: impl FnMut(T) -> ControlFlow<()> + Send,
) -> Result<(), Stopped<T>> {
    let attempt = |own: &mut Option<Scratch>, job, context: &Context| {
        context.check().and_then(|()| work(own.get_or_insert_with(&scratch), job, context))
    };
    let threads = context.threads() as u64;
    if threads > 1 && jobs.end - jobs.start > 1 {
        let is_over = Arc::new(AtomicBool::new(false));
        let share = context.with_memory(context.memory() / threads).abandoned_on(is_over.clone());
        let mut stopped: Option<Stopped<T>> = None;
        let numbers = jobs.clone().take_while(|_| !is_over.load(Relaxed));
        let receive = |result| {
            let mut flow = ControlFlow::Continue(());
            match (&mut stopped, result) {
                (Some(stopped), result) => stopped.later.extend(result),
                (None, Err(cause)) => stopped = Some(Stopped { cause, later: Vec::new() }),
                (None, Ok(result)) => {
                    jobs.start += 1;
                    flow = take(result);
                }
            }
            is_over.store(stopped.is_some() || flow.is_break(), Relaxed);
            flow
        };
        context.in_order(numbers, &mut Vec::new(), |own, job| attempt(own, job, &share), receive);
        match stopped {
            Some(Stopped { cause: Stop::Memory, .. }) => {}
            stopped => return stopped.map_or(Ok(()), Err),
        }
    }
    let mut own = None;
    for job in jobs {
        let result = attempt(&mut own, job, context);
        if take(result.map_err(|cause| Stopped { cause, later: Vec::new() })?).is_break() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use tiltwise_core::runtime::Options;

    #[test]
    fn a_job_that_needs_more_than_its_share_changes_no_result() {
        for threads in [1, 3] {
            let context = Context::new(&Options::new().threads(threads)).with_memory(90);
            let work = |(): &mut (), job, context: &Context| context.require(job).map(|()| job);
            let mut taken = Vec::new();
            let take = |job| {
                taken.push(job);
                ControlFlow::Continue(())
            };
            let cause = run(&context, 0..u64::MAX, || (), work, take).err().map(|it| it.cause);
            assert_eq!((cause, taken), (Some(Stop::Memory), Vec::from_iter(0..=90)));
        }
    }
}

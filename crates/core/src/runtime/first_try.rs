//! A *first try* runs a job in a small budget. Many such tries can run side by side, or on a thread
//! that must not be held up, and only the jobs that need more are run again with the whole budget.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Context, Options};

/// Runs `work` on this thread, with `memory` bytes, no disk and at most `time`.
///
/// There is a result only if the work never felt a budget, so it is the one that any larger budget
/// gives. Once a budget is felt, every later check fails, and the work ends at once. Both hold for
/// contexts that the work makes from [`Context::options`] too.
pub fn first_try<T>(
    options: &Options,
    memory: u64,
    time: Duration,
    work: impl FnOnce(&Context) -> T,
) -> Option<T> {
    let felt = Arc::new(AtomicBool::new(false));
    let mut options = options.clone().threads(1).memory(memory).disk(0).timeout_at_most(time);
    // The figures of its progress would soon start again from zero.
    (options.held, options.observer, options.felt) = (0, None, Some(felt.clone()));
    let result = work(&Context::with_own_memory(options, memory));
    (!felt.load(Ordering::Relaxed)).then_some(result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Stop;

    const MEMORY: u64 = 1 << 20;
    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn work_within_the_budget_has_its_result() {
        let work =
            |context: &Context| (context.check(), context.affords(MEMORY), context.threads());
        assert_eq!(first_try(&Options::new(), MEMORY, HOUR, work), Some((Ok(()), Ok(true), 1)));
    }

    #[test]
    fn a_budget_that_was_felt_ends_the_work_and_voids_its_result() {
        let ways: [fn(&Context) -> bool; 7] = [
            |context| context.require(MEMORY + 1).is_err(),
            |context| context.affords(MEMORY + 1).is_err(),
            |context| context.reserve(MEMORY + 1).is_err(),
            |context| context.require_whole_budget().is_err(),
            |context| context.with_timeout_at_most(Duration::ZERO).check().is_err(),
            |context| Context::new(context.options()).require(MEMORY + 1).is_err(),
            |context| Context::new(context.options()).require_whole_budget().is_err(),
        ];
        for (number, fails) in ways.into_iter().enumerate() {
            let work = |context: &Context| {
                assert!(fails(context), "{number}");
                assert_eq!(context.for_checking().check(), Err(Stop::Cancelled), "{number}");
            };
            assert_eq!(first_try(&Options::new(), MEMORY, HOUR, work), None, "{number}");
        }
    }

    #[test]
    fn the_whole_budget_goes_on_after_a_refusal() {
        let context = Context::new(&Options::new()).with_memory(MEMORY);
        assert_eq!(context.affords(MEMORY + 1), Ok(false));
        assert_eq!(context.require_whole_budget().and(context.check()), Ok(()));
    }

    #[test]
    fn a_try_within_a_try_fails_alone() {
        let inner = |context: &Context| context.require_whole_budget();
        let outer = |context: &Context| first_try(context.options(), MEMORY, HOUR, inner);
        assert_eq!(first_try(&Options::new(), MEMORY, HOUR, outer), Some(None));
    }
}

//! Decides which tests to skip for a slow entry, so that judging ends in good time.
//!
//! Only the entry's own time counts here, so a busy machine skips nothing.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::case::JudgedRun;

/// Once the runs have taken this long together, only the core tests still start.
const TESTING_TIME: Duration = Duration::from_secs(30);
/// After this long, a brute-force entry is spared the rest of the core too, and gets no verdict.
const BRUTE_FORCE_TIME: Duration = Duration::from_secs(90);
/// An entry counts as brute force once a run takes this long, and `SPREAD` times its quickest.
const SLOW_RUN: Duration = Duration::from_millis(500);
const SPREAD: u32 = 5;
/// The short time limit is this, plus three times the slowest accepted run.
const SHORT_LIMIT_BASE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default)]
pub(crate) struct Times {
    /// Of the runs that passed.
    quickest: Option<Duration>,
    slowest: Duration,
    /// Of all runs together.
    pub(crate) total: Duration,
}

#[derive(Default)]
pub(crate) struct Pace(Mutex<Times>);

impl Pace {
    fn lock(&self) -> MutexGuard<'_, Times> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note(&self, judged: &JudgedRun) {
        let (mut times, time) = (self.lock(), judged.run.time);
        times.total += time;
        if !judged.is_failure() {
            times.quickest = Some(times.quickest.map_or(time, |quickest| quickest.min(time)));
            times.slowest = times.slowest.max(time);
        }
    }

    pub(crate) fn times(&self) -> Times {
        *self.lock()
    }
}

impl Times {
    /// A run that takes this long will probably not end at all.
    pub(crate) fn short_limit(self) -> Duration {
        SHORT_LIMIT_BASE + 3 * self.slowest
    }

    /// An entry that is only slow to start gets all the core tests.
    pub(crate) fn allow(self, is_core: bool) -> bool {
        let is_brute_force =
            self.slowest >= SLOW_RUN.max(self.quickest.unwrap_or_default() * SPREAD);
        self.total < TESTING_TIME || is_core && (!is_brute_force || self.total < BRUTE_FORCE_TIME)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(total: Duration, milliseconds: [u64; 2]) -> Times {
        let [quickest, slowest] = milliseconds.map(Duration::from_millis);
        Times { quickest: Some(quickest), slowest, total }
    }

    #[test]
    fn a_slow_starter_gets_the_whole_core_and_brute_force_a_time_for_it() {
        assert!(after(Duration::MAX, [900, 1200]).allow(true));
        assert!(!after(TESTING_TIME, [900, 1200]).allow(false));
        assert!(after(TESTING_TIME, [20, 3000]).allow(true));
        assert!(!after(BRUTE_FORCE_TIME, [20, 3000]).allow(true));
    }
}

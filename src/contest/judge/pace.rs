//! Decides which tests to skip for a slow entry, so that judging ends in good time.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::suite::CORE;

/// So many tests are run whatever they cost.
pub(super) const ESSENTIAL: usize = 12;
/// After this long, only the tests that are always run still start.
const TESTING_TIME: Duration = Duration::from_secs(15);
/// The same, for a brute-force entry on a test that needs a deep search.
const DEEP_TESTING_TIME: Duration = Duration::from_secs(9);
/// An entry counts as brute force once a run takes this long, and `SPREAD` times its quickest.
const SLOW_RUN: Duration = Duration::from_millis(500);
const SPREAD: u32 = 5;

/// The quickest and the slowest of the runs that an entry has passed.
#[derive(Default)]
pub(super) struct Pace(Mutex<Option<(Duration, Duration)>>);

impl Pace {
    pub(super) fn note(&self, time: Duration) {
        let mut span = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (quickest, slowest) = span.unwrap_or((time, time));
        *span = Some((quickest.min(time), slowest.max(time)));
    }

    fn span(&self) -> (Duration, Duration) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).unwrap_or_default()
    }

    pub(super) fn slowest(&self) -> Duration {
        self.span().1
    }

    /// An entry that is only slow to start, or is on a busy machine, gets all the core tests. Brute
    /// force would take too long, and needs fewer: its bugs show whatever its order of moves.
    pub(super) fn allows(&self, index: usize, is_deep: bool, elapsed: Duration) -> bool {
        let (quickest, slowest) = self.span();
        let is_brute_force = slowest >= SLOW_RUN && slowest >= quickest * SPREAD;
        let needed = if is_brute_force { ESSENTIAL } else { CORE };
        let allowed = if is_brute_force && is_deep { DEEP_TESTING_TIME } else { TESTING_TIME };
        index < needed || elapsed < allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pace(milliseconds: [u64; 2]) -> Pace {
        let pace = Pace::default();
        milliseconds.into_iter().for_each(|time| pace.note(Duration::from_millis(time)));
        pace
    }

    #[test]
    fn a_slow_starter_gets_the_whole_core() {
        let pace = pace([900, 1200]);
        assert!(pace.allows(CORE - 1, true, Duration::MAX));
        assert!(pace.allows(CORE, true, DEEP_TESTING_TIME));
        assert!(!pace.allows(CORE, false, TESTING_TIME));
    }

    #[test]
    fn brute_force_is_spared_the_deep_tests_first() {
        let pace = pace([3000, 20]);
        assert!(pace.allows(ESSENTIAL - 1, true, Duration::MAX));
        assert!(!pace.allows(ESSENTIAL, true, DEEP_TESTING_TIME));
        assert!(pace.allows(CORE, false, DEEP_TESTING_TIME));
        assert!(!pace.allows(ESSENTIAL, false, TESTING_TIME));
    }
}

//! An entry's mark: the share of the groups of tests that it passes whole.

use serde::Serialize;

use super::case::JudgedRun;
use super::suite::{Group, Suite};

#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Score {
    pub groups: Vec<GroupResult>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct GroupResult {
    pub name: &'static str,
    /// The key of a message that says what its tests are.
    #[serde(skip)]
    pub about: &'static str,
    pub tests: usize,
    /// `None` if no test failed, but not all ran.
    pub passed: Option<bool>,
}

impl Score {
    pub(crate) fn new(suite: &Suite, runs: &[JudgedRun]) -> Score {
        let passes = |&test: &usize| {
            let own = runs.iter().find(|judged| judged.case.board == suite.tests()[test].board);
            own.map(|judged| !judged.is_failure())
        };
        Score::of(suite, |group| {
            let results = Vec::from_iter(group.tests.iter().map(passes));
            let has_failed = results.contains(&Some(false));
            (has_failed || !results.contains(&None)).then_some(!has_failed)
        })
    }

    /// For an entry that fails every test, as one that does not compile does.
    pub fn zero(suite: &Suite) -> Score {
        Score::of(suite, |_| Some(false))
    }

    fn of(suite: &Suite, passed: impl Fn(&Group) -> Option<bool>) -> Score {
        let result = |group: &Group| GroupResult {
            name: group.name,
            about: group.about,
            tests: group.tests.len(),
            passed: passed(group),
        };
        Score { groups: suite.groups().iter().map(result).collect() }
    }

    /// How many groups it is known to pass.
    pub fn passed(&self) -> usize {
        self.groups.iter().filter(|group| group.passed == Some(true)).count()
    }

    /// Whether every group has a result. Otherwise the mark is only a lower bound.
    pub fn is_exact(&self) -> bool {
        self.groups.iter().all(|group| group.passed.is_some())
    }
}

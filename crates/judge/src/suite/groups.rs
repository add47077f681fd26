//! The named groups of tests that a score is made of. A group is passed whole or not at all.

use super::{Suite, Test};
use crate::board::Game;

/// Tests of one kind, with at least two different answers: no constant output passes them.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) name: &'static str,
    /// The key of a message that says what its tests are.
    pub(crate) about: &'static str,
    /// Their places in the suite, in order.
    pub(crate) tests: Vec<usize>,
}

const OWN: &str = "group.own";
const BASICS: &str = "group.basics";
const SHORT: &str = "group.short";
const LONG: &str = "group.long";
const LIMIT: &str = "group.limit";
const SIZE: &str = "group.size";

/// The most moves of a test among the basics, and of a short one.
const BASIC_MOVES: usize = 2;
const SHORT_MOVES: usize = 5;

impl Suite {
    /// Each test is in one group.
    pub(crate) fn groups(&self) -> &[Group] {
        self.groups.get_or_init(|| self.divide())
    }

    /// A group whose tests all have one answer joins the one before it.
    fn divide(&self) -> Vec<Group> {
        let names = Vec::from_iter(self.tests.iter().map(|test| self.group_of(test)));
        let answer = |index: usize| self.case(&self.tests[index]).answer();
        let is_constant = |tests: &[usize]| tests.iter().all(|&it| answer(it) == answer(tests[0]));
        let mut groups = Vec::<Group>::new();
        for about in [BASICS, SHORT, LONG, LIMIT, SIZE, OWN] {
            let name = about.rsplit('.').next().unwrap_or_default();
            let tests = Vec::from_iter((0..names.len()).filter(|&index| names[index] == about));
            match groups.last_mut() {
                Some(earlier) if is_constant(&tests) => {
                    earlier.tests.extend(tests);
                    earlier.tests.sort_unstable();
                }
                _ => groups.push(Group { name, about, tests }),
            }
        }
        groups
    }

    /// A mistake in the limit should cost one group alone, and so should a mistake of size.
    fn group_of(&self, test: &Test) -> &'static str {
        let (board, case) = (test.board, self.case(test));
        let length = case.length_without_limit();
        let longest_side = board.height.max(board.width);
        let is_large = longest_side >= if board.game() == Game::Marbles { 10 } else { 11 };
        match length {
            _ if test.family == "own" => OWN,
            Some(length) if length >= self.variant.critical_length().max(BASIC_MOVES + 1) => LIMIT,
            _ if is_large => SIZE,
            // Without a solution, what counts is how deep the search goes before it ends.
            _ => match length.unwrap_or_else(|| case.depth()) {
                moves if moves <= BASIC_MOVES => BASICS,
                moves if moves <= SHORT_MOVES => SHORT,
                _ => LONG,
            },
        }
    }
}

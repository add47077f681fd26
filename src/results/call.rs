//! Runs a search for a host that wants the fields of its result.

use std::time::Duration;

use super::fields;
use super::object::Object;
use crate::design::{self, IdleEffort};
use crate::format::ReadOptions;
use crate::gather::{self, Request, RequestError};
use crate::level::{AfterError, Level, Move};
use crate::runtime::{self, Context, Options, Stop};
use crate::search::{self, Unfinished};

const FIRST_TRY_MEMORY: u64 = 2 << 20;
const FIRST_TRY_TIME: Duration = Duration::from_millis(5);
/// With a smaller budget, the real search might have less memory than a first try, and find other moves.
const LEAST_BUDGET: u64 = 16 * FIRST_TRY_MEMORY;

/// The same options, which refuse a level that the memory now free cannot hold.
pub fn within_free_memory(mut options: ReadOptions) -> ReadOptions {
    runtime::measure_again();
    options.memory = Some(Options::new().allowance());
    options
}

/// About the memory that a level takes.
pub fn level_bytes(level: &Level) -> usize {
    level.bytes()
}

/// The budgets of one search. Its clock is running.
pub struct Call(Context);

impl Call {
    /// With the whole budget, whose default follows the memory that is free now.
    pub fn new(options: &Options) -> Self {
        runtime::measure_again();
        Call(Context::new(options))
    }

    /// On this thread, and for a few milliseconds at most. If the result is not "unknown", it is the
    /// one that the whole budget gives. `None` if that budget is too small for a first try.
    pub fn first_try(options: &Options) -> Option<Self> {
        let is_ample = options.memory.is_none_or(|bytes| bytes >= LEAST_BUDGET);
        is_ample.then(|| Call(Context::first_try(options, FIRST_TRY_MEMORY, FIRST_TRY_TIME)))
    }

    /// The budgets, for the library's other functions.
    pub fn options(&self) -> &Options {
        self.0.options()
    }

    /// As the command `solve`.
    pub fn solve(&self, level: &Level, is_quick: bool) -> Object {
        let solve = if is_quick { search::solve_quick_in } else { search::solve_in };
        fields::outcome(level, &solve(level, &self.0)).with_warnings(&level.warnings())
    }

    /// As the command `count`.
    pub fn count(&self, level: &Level) -> Object {
        match search::count_in(level, &self.0) {
            Ok(count) => fields::count(&count),
            Err((unfinished, by_depth)) => fields::unfinished_count(&unfinished, &by_depth),
        }
        .with_warnings(&level.warnings())
    }

    /// As the command `analyze`.
    pub fn analyze(&self, level: &Level, is_thorough: bool) -> Object {
        let effort = if is_thorough { IdleEffort::Thorough } else { IdleEffort::Bounded };
        match design::analyze_in(level, effort, &self.0) {
            Ok(analysis) => fields::analysis(&analysis),
            Err(unfinished) => fields::unknown(&unfinished),
        }
        .with_warnings(&level.warnings())
    }

    /// As the command `gather`, for a level that is a swarm already.
    pub fn gather(&self, swarm: &Level, request: &Request) -> Result<Object, RequestError> {
        let gathering = gather::gather_in(swarm, request, &self.0)?;
        let fields = fields::gathering(swarm, &gathering, request, self.options());
        Ok(fields.with_warnings(gathering.warnings()))
    }

    /// As [`Level::after`], within the budgets.
    pub fn after(&self, level: &Level, moves: &[Move]) -> Result<Result<Level, AfterError>, Stop> {
        level.after_while(moves, || self.0.check())
    }

    /// As the command `verify`. With a request, the level is a swarm and the moves are its plan.
    pub fn verify(
        &self,
        level: &Level,
        moves: &[Move],
        request: Option<&Request>,
    ) -> Result<Object, RequestError> {
        let verdict = match request {
            Some(request) => gather::verify_plan(level, request, moves, &self.0)?,
            None => level.verify_while(moves, || self.0.check()),
        };
        Ok(match verdict {
            Ok(verdict) => fields::verdict(&verdict, moves),
            Err(cause) => fields::unknown(&Unfinished { cause, lower_bound: 0 }),
        }
        .with_warnings(&level.warnings()))
    }
}

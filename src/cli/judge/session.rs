//! What all entries of one call share: the tests, the tools and the flags.

use std::path::Path;

use super::compile::{self, BuildError};
use super::limits::LimitArgs;
use super::messages::{Locale, say};
use super::program::{Contestant, Program};
use super::report::Report;
use super::stack;
use super::toolchain::Toolchain;
use crate::Options;
use crate::cli::{Exit, Failure, output};
use crate::contest::{self, Finding, Plan, Stage, Suite, Termination, Verdict};

pub(super) struct Session<'a> {
    pub(super) suite: &'a Suite,
    pub(super) seed: u64,
    pub(super) plan: Plan,
    pub(super) limits: LimitArgs,
    pub(super) options: Options,
    pub(super) locale: Locale,
    pub(super) toolchain: Toolchain,
}

pub(super) fn exit(verdict: Option<Verdict>) -> Exit {
    match verdict {
        Some(Verdict::Accepted) => Exit::Answered,
        Some(_) => Exit::CheckFailed,
        None => Exit::BudgetSpent,
    }
}

impl<'a> Session<'a> {
    pub(super) fn build(&self, file: &Path) -> Result<Program, BuildError> {
        compile::prepare(file, &self.toolchain, self.locale)
    }

    /// The options, with no more threads than programs fit in the memory budget.
    pub(super) fn options_for(&self, is_native: bool) -> Options {
        let room = self.options.memory_budget() / self.limits.for_program(is_native).memory;
        let room = usize::try_from(room).unwrap_or(usize::MAX);
        self.options.clone().threads(self.options.thread_count().min(room))
    }

    pub(super) fn judge(
        &self,
        program: &Program,
        progress: &(dyn Fn(Stage) + Sync),
    ) -> Result<Report<'a>, Failure> {
        let Session { suite, seed, plan, locale, .. } = *self;
        let limits = self.limits.for_program(program.is_native);
        let contestant = Contestant::new(program, &self.toolchain.runner, limits);
        let options = self.options_for(program.is_native);
        let judgement = contest::judge(suite, &contestant, plan, &options, progress)
            .map_err(|error| program.cannot_start(&error, locale))?;
        if let Finding::Failed(found) = &judgement.finding {
            program.check_for_missing_source(&found.judged, locale)?;
            if let Termination::Crashed(_) = found.judged.run.termination
                && let Some(bytes) = stack::if_too_small(program.is_native)
            {
                output::warning(say!(locale, "report.small-stack", size = bytes >> 20));
            }
        }
        Ok(Report { suite, judgement, limits, seed, locale })
    }
}

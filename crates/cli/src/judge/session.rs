//! What all entries of one call share: the tests, the tools and the flags.

use std::path::PathBuf;

use super::limits::LimitArgs;
use super::submission::files::Item;
use super::submission::{Entry, Finder, may_hold_source};
use crate::{Exit, Failure, output};
use tiltwise_core::runtime::Options;
use tiltwise_judge::process::{self, BuildError, Contestant, Program, Toolchain};
use tiltwise_judge::{
    Finding, Locale, Plan, Report, Stage, Suite, Termination, Verdict, judge, say,
};

pub(super) struct Session<'a> {
    pub(super) suite: &'a Suite,
    pub(super) seed: u64,
    pub(super) plan: Plan,
    pub(super) limits: LimitArgs,
    pub(super) options: Options,
    pub(super) locale: Locale,
    pub(super) finder: Finder,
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
    pub(super) fn interrupted(&self) -> Failure {
        Failure::new(Exit::BudgetSpent, say!(self.locale, "build.interrupted"))
    }

    /// The options, with no more threads than programs fit in the memory budget.
    pub(super) fn options_for(&self, is_native: bool) -> Options {
        let room = self.options.memory_budget() / self.limits.for_program(is_native).memory;
        let room = usize::try_from(room).unwrap_or(usize::MAX);
        self.options.clone().threads(self.options.thread_count().min(room))
    }

    /// The program in one person's files, with the source that was found. A file that the user `named`
    /// may be an executable.
    pub(super) fn build(
        &self,
        items: &[Item],
        named: Option<&PathBuf>,
    ) -> (Option<Entry>, Result<Program, BuildError>) {
        match (named, items) {
            (Some(file), [item]) if !may_hold_source(&item.path) => {
                (None, process::executable(file, !self.plan.marks, self.locale))
            }
            _ => match self.finder.entry(items) {
                Ok(entry) => {
                    let built = process::prepare(&entry.sources, &self.toolchain, self.locale);
                    (Some(entry), built)
                }
                Err(reason) => (None, Err(BuildError::Unusable(reason))),
            },
        }
    }

    pub(super) fn judge(
        &self,
        program: &Program,
        progress: &(dyn Fn(Stage) + Sync),
    ) -> Result<Report<'a>, Failure> {
        let Session { suite, seed, plan, locale, .. } = *self;
        let limits = self.limits.for_program(program.is_native);
        let contestant = Contestant::new(program, &self.toolchain, limits);
        let options = self.options_for(program.is_native);
        let judgement = judge(suite, &contestant, plan, &options, progress)
            .map_err(|error| Failure::usage(program.cannot_start(&error, locale)))?;
        if let Finding::Failed(_, found) = &judgement.finding {
            program.check_for_missing_source(&found.judged, locale).map_err(Failure::usage)?;
            if let Termination::Crashed(_) = found.judged.run.termination
                && let Some(bytes) = process::stack_if_too_small(program.is_native)
            {
                output::warning(say!(locale, "report.small-stack", size = bytes >> 20));
            }
        }
        Ok(Report { suite, judgement, limits, seed, locale })
    }
}

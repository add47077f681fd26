//! The `judge` command.

mod compile;
mod java;
mod language;
mod limits;
mod process;
mod program;
mod report;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use super::budget::BudgetArgs;
use super::output::{self, Paint};
use super::progress::ProgressLine;
use super::{Exit, Failure, interrupt};
use crate::contest::{self, Finding, Problem, Stage, Suite};
use limits::LimitArgs;
use process::Runner;
use program::{Contestant, Program};
use report::Report;

/// Test a program for a contest problem, and find the smallest board that it gets wrong
///
/// The program reads one board from standard input and writes its answer. It runs with all your
/// rights: this is no sandbox.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltwise judge 15653 mine.py
  tiltwise judge 13460 --time-limit 2 -- pypy3 mine.py")]
pub(super) struct Args {
    /// 13459, 13460, 15644, 15653 or 16197
    #[arg(value_parser = super::answer::parse_problem)]
    problem: Problem,
    /// A .py, .cpp, .c, .rs, .java or .js file, or an executable
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,
    /// The program and its arguments, which no shell sees
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Chooses the tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run every test and shrink to the end, however slow the program is
    #[arg(long)]
    thorough: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args) -> Result<Exit, Failure> {
    let catcher = interrupt::catch();
    let runner = Runner::new();
    let program = match &args.file {
        Some(file) => compile::prepare(file, &runner)?,
        None => Program::given(args.command),
    };
    let limits = args.limits.for_program(program.is_native);
    let options = args.budget.options();
    let room = usize::try_from(options.memory_budget() / limits.memory).unwrap_or(usize::MAX);
    let options = options.clone().threads(options.thread_count().min(room));
    let suite = Suite::new(args.problem, args.seed);

    let line = ProgressLine::new();
    let contestant = Contestant { program: &program, runner: &runner, limits };
    let progress = |stage| line.show(|| describe(stage));
    let judgement = contest::judge(&suite, &contestant, args.thorough, &options, &progress)
        .map_err(|error| program.cannot_start(&error))?;
    if let Finding::Failed(found) = &judgement.finding {
        program.check_for_missing_source(&found.judged)?;
    }
    // No process or temporary file is left, so Ctrl-C may end the process again.
    drop((line, runner, program, catcher));

    let report = Report { suite: &suite, judgement: &judgement, limits, seed: args.seed };
    let paint = Paint::for_stream(io::stdout());
    output::print(if args.json { output::json_line(&report.json()) } else { report.text(paint) })?;
    Ok(match judgement.finding {
        Finding::Accepted => Exit::Answered,
        Finding::Failed(_) => Exit::CheckFailed,
        Finding::Unknown(_) => Exit::BudgetSpent,
    })
}

fn describe(stage: Stage) -> String {
    match stage {
        Stage::Testing { test, tests } => format!("test {test} of {tests}"),
        Stage::Shrinking { rows, columns } => {
            format!("shrinking a {rows}x{columns} board that fails")
        }
        Stage::Guessing => "looking for a known mistake".to_owned(),
    }
}

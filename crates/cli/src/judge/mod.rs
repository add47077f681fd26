//! The `judge` command.

mod class;
mod limits;
mod session;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::budget::BudgetArgs;
use super::progress::ProgressLine;
use super::suite::{LanguageArgs, SuiteArgs};
use super::{Exit, Failure, interrupt, output};
use limits::LimitArgs;
use session::Session;
use tiltwise_judge::process::{BuildError, Program, Toolchain, prepare};
use tiltwise_judge::{Language, Locale, Plan, Stage, say};

/// Test a program for a contest problem, and find the smallest board that it gets wrong
///
/// The program reads one board from standard input and writes its answer. It runs with all your
/// rights: this is no sandbox. Several files, or a folder, are judged as a class.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltwise judge 15653 mine.py
  tiltwise judge 13460 --time-limit 2 -- pypy3 mine.py
  tiltwise judge 16197 entries --csv marks.csv --lang ko")]
pub(crate) struct Args {
    #[command(flatten)]
    suite: SuiteArgs,
    /// A .py, .cpp, .c, .java, .kt, .js, .go, .cs or .rs file, an executable, or a folder of entries
    #[arg(value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    files: Vec<PathBuf>,
    /// The program and its arguments, which no shell sees
    #[arg(last = true, conflicts_with_all = ["csv", "reports"])]
    command: Vec<OsString>,
    #[command(flatten)]
    language: LanguageArgs,
    /// Run every test and shrink to the end, however slow the program is
    #[arg(long)]
    thorough: bool,
    /// Print one JSON object for each entry
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    class: class::Args,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let is_class =
        args.class.wants_files() || args.files.len() > 1 || args.files.iter().any(|it| it.is_dir());
    let locale = args.language.locale();
    let options = args.budget.options();
    let suite = args.suite.suite(&options)?;
    let catcher = interrupt::catch();
    let session = Session {
        suite: &suite,
        seed: args.suite.seed,
        plan: Plan { marks: is_class, thorough: args.thorough },
        limits: args.limits,
        options,
        locale,
        toolchain: Toolchain::new(interrupt::requested),
    };
    if is_class {
        return class::run(&session, &args.files, &args.class, args.json);
    }

    let program = match args.files.first().map(PathBuf::as_path).or(go_source(&args.command)) {
        None => Program::given(args.command),
        Some(file) => prepare(file, &session.toolchain, locale).map_err(|error| match error {
            BuildError::Source(error) => {
                Failure::usage(error.describe(&file.to_string_lossy(), locale))
            }
            BuildError::Unusable(cause) => Failure::usage(cause),
            BuildError::Interrupted => session.interrupted(),
        })?,
    };
    let line = ProgressLine::new();
    let report = session.judge(&program, &|stage| line.show(|| describe(stage, locale)))?;
    // No process or temporary file is left, so Ctrl-C may end the process again.
    drop((line, session, program, catcher));

    let paint = output::paint();
    output::print(if args.json { output::json_line(&report.json()) } else { report.text(paint) })?;
    Ok(session::exit(report.verdict()))
}

/// `go run FILE` would compile the file for every test, in the entry's time.
fn go_source(command: &[OsString]) -> Option<&Path> {
    let [go, run, file] = command else { return None };
    let is_go = go == "go" && run == "run" && Language::of(file.as_ref()) == Some(Language::Go);
    is_go.then_some(file.as_ref())
}

fn describe(stage: Stage, locale: Locale) -> String {
    match stage {
        Stage::Testing { test, tests } => {
            say!(locale, "report.testing", test = test, tests = tests)
        }
        Stage::Experimenting => say!(locale, "report.experimenting"),
        Stage::Shrinking { rows, columns } => {
            say!(locale, "report.shrinking", size = format!("{rows}x{columns}"))
        }
    }
}

//! The `judge` command.

mod class;
mod limits;
mod session;
mod submission;

use std::ffi::OsString;
use std::path::PathBuf;

use super::budget::BudgetArgs;
use super::progress::ProgressLine;
use super::suite::{LanguageArgs, SuiteArgs};
use super::{Exit, Failure, interrupt, output};
use limits::LimitArgs;
use session::Session;
use submission::Finder;
use submission::files::{Item, has_ending};
use tiltwise_judge::process::{BuildError, Confining, Program, Toolchain, can_confine};
use tiltwise_judge::{Language, Plan, say};

/// Test a program for a contest problem, and find the smallest board that it gets wrong
///
/// The program reads one board from standard input and writes its answer. On Linux, a source
/// file is confined to its own folder. Elsewhere it has all your rights, as a command after `--`
/// always does. Several files, a folder or a .zip are marked as a class.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltwise judge 15653 mine.py
  tiltwise judge 13460 --time-limit 2 -- pypy3 mine.py
  tiltwise judge 16197 class.zip --csv marks.csv --lang ko")]
pub(crate) struct Args {
    #[command(flatten)]
    suite: SuiteArgs,
    /// A .py, .cpp, .c, .java, .kt, .js, .go, .cs or .rs file, an executable, or a class's folder or .zip
    #[arg(value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    files: Vec<PathBuf>,
    /// The program and its arguments, which no shell sees and nothing confines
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
    let holds_many = |path: &PathBuf| path.is_dir() || has_ending(path, &["zip"]);
    let is_class =
        args.class.wants_files() || args.files.len() > 1 || args.files.iter().any(holds_many);
    let (locale, encoding) = (args.language.locale(), args.suite.encoding.encoding);
    let options = args.budget.options();
    let suite = args.suite.suite(&options)?;
    let confining = match () {
        _ if args.files.is_empty() => Confining::Never,
        _ if is_class && !args.class.trust => Confining::Always,
        _ => Confining::WherePossible,
    };
    let catcher = interrupt::catch();
    let session = Session {
        suite: &suite,
        seed: args.suite.seed,
        plan: Plan { marks: is_class, thorough: args.thorough, ..Plan::default() },
        limits: args.limits,
        options,
        locale,
        finder: Finder { problem: suite.variant().problem, encoding, locale },
        toolchain: Toolchain::new(interrupt::requested, confining),
    };
    if is_class {
        return class::run(&session, &args.files, &args.class, args.json);
    }

    let program = match args.files.first().or(go_source(&args.command).as_ref()) {
        None => Program::given(args.command),
        Some(file) => build(&session, file)?,
    };
    let line = ProgressLine::new();
    let report = session.judge(&program, &|stage| line.show(|| stage.text(locale)))?;
    // No process or temporary file is left, so Ctrl-C may end the process again.
    drop((line, session, program, catcher));

    let paint = output::paint();
    output::print(if args.json { output::json_line(&report.json()) } else { report.text(paint) })?;
    Ok(session::exit(report.verdict()))
}

fn build(session: &Session, file: &PathBuf) -> Result<Program, Failure> {
    let (locale, item) = (session.locale, Item::named(file, session.finder.encoding));
    let (source, built) = session.build(&[item], Some(file));
    let program = built.map_err(|error| match error {
        BuildError::Source(error) => {
            Failure::usage(error.describe(&file.to_string_lossy(), locale))
        }
        BuildError::Unusable(cause) => Failure::usage(cause),
        BuildError::Interrupted => session.interrupted(),
    })?;
    let is_meant_to_be = source.is_some() && session.toolchain.confining != Confining::Never;
    if is_meant_to_be && can_confine() && !program.is_confined() {
        output::warning(say!(locale, "build.unconfined"));
    }
    Ok(program)
}

/// `go run FILE` would compile the file for every test, in the entry's time.
fn go_source(command: &[OsString]) -> Option<PathBuf> {
    let [go, run, file] = command else { return None };
    let is_go = go == "go" && run == "run" && Language::of(file.as_ref()) == Some(Language::Go);
    is_go.then(|| file.into())
}

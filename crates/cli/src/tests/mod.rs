//! The `tests` command.

mod package;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::destination::{self, FileSet};
use super::shell::Shell;
use super::suite::{LanguageArgs, SuiteArgs};
use super::{Exit, Failure, output};
use tiltwise_contest::Problem;
use tiltwise_core::runtime::Options;
use tiltwise_judge::{Case, Locale, Statement, Variant};
use tiltwise_results::Answer;

/// Checks an output of 15644, for `oj`.
const CHECKER: &str = include_str!("kit/check.py");
/// These have no extension, since `oj` refuses a folder that has files with unknown ones.
const CHECKER_NAME: &str = "check";
const STATEMENT_NAME: &str = "statement";

/// Write the judge's tests as files, for `oj test` or as a Kattis problem package
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltwise tests 13460 --out test
  oj test -c \"python3 mine.py\"
  tiltwise tests 15644 --limit 14 --package --out marbles")]
pub(crate) struct Args {
    /// The folder to write to; it is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write a Kattis problem package: statement, validators, a solution and the tests
    #[arg(long)]
    package: bool,
    /// Replace files that are already there, and remove numbered tests that are not among these
    #[arg(long)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    language: LanguageArgs,
}

/// A path within the folder, and the file's text.
type Files = Vec<(PathBuf, String)>;

/// A test, with the name of its files.
type Named = (String, Case);

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let (variant, locale) = (args.suite.variant(), args.language.locale());
    let files = |tests: &[Named]| match args.package {
        true => package::files(variant, tests, locale),
        false => oj_files(variant, tests, locale),
    };
    let folders: &[&str] = if args.package { &[package::SAMPLES, package::SECRET] } else { &[""] };
    let present = folders.iter().flat_map(|folder| destination::files_in(&args.out.join(folder)));
    let others = files(&[]).into_iter().map(|file| file.0);
    // A statement in another language would go on stating an earlier problem.
    let others = others.chain(args.package.then(|| package::KOREAN_STATEMENT.into()));
    let others = others.map(|path| args.out.join(path));
    let members = present.filter(|path| is_numbered_test(path)).chain(others);
    let mut written = FileSet::new(members, args.force)?;

    let suite = args.suite.suite(&Options::new())?;
    let count = suite.tests().len();
    let (problem, digits) = (variant.problem, count.to_string().len().max(3));
    let tests: Vec<Named> = (1..)
        .zip(suite.tests())
        .map(|(number, test)| (format!("{number:0digits$}-{}", test.family), suite.case(test)))
        .collect();
    for (path, text) in files(&tests) {
        written.add(&args.out.join(path))?.write(text)?;
    }
    written.finish()?;
    if args.package {
        package::warn_of_name(&args.out);
    }
    output::print(if args.json {
        output::result_line(
            &problem.to_string(),
            Answer::Complete(BTreeMap::from([("tests", count)])),
        )
    } else {
        let folder = output::printable(&args.out.to_string_lossy());
        format!("Wrote {count} tests for {problem} to {folder}. {}\n", next_step(&args, problem))
    })?;
    Ok(Exit::Answered)
}

fn next_step(args: &Args, problem: Problem) -> String {
    let shell = Shell::of_user();
    let folder = shell.quote(&args.out.to_string_lossy());
    // Windows does not say which of its shells the user has.
    let place = if shell == Shell::Cmd { ", in Command Prompt" } else { "" };
    output::printable(&if args.package {
        format!("To check the package{place}: verifyproblem {folder}")
    } else if problem == Problem::MarbleEscape3 {
        // `oj` splits the checker's command as the system does, whatever the user's shell.
        let (python, system) =
            if cfg!(windows) { ("python", Shell::Cmd) } else { ("python3", Shell::Posix) };
        let script = system.quote(&args.out.join(CHECKER_NAME).to_string_lossy());
        let checker = shell.quote(&format!("{python} {script}"));
        format!("To run them{place}: oj test -d {folder} --judge-command {checker} -c COMMAND")
    } else {
        format!("To run them{place}: oj test -d {folder} -c COMMAND")
    })
}

fn pair(folder: &str, (name, case): &Named, extension: &str) -> [(PathBuf, String); 2] {
    [("in", &case.input), (extension, &case.expected)].map(|(extension, text)| {
        (Path::new(folder).join(format!("{name}.{extension}")), text.clone())
    })
}

fn oj_files(variant: Variant, tests: &[Named], locale: Locale) -> Files {
    let checker =
        (variant.problem == Problem::MarbleEscape3).then(|| (CHECKER_NAME.into(), CHECKER.into()));
    let statement = [(STATEMENT_NAME.into(), Statement::new(variant, locale).text())];
    tests.iter().flat_map(|test| pair("", test, "out")).chain(checker).chain(statement).collect()
}

/// Whether a file is named as this command names its tests.
fn is_numbered_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let digits = name.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits >= 3
        && matches!(name[digits..], [b'-', b'a'..=b'z', ..])
        && path
            .extension()
            .is_some_and(|found| ["in", "out", "ans"].iter().any(|&own| own == found))
}

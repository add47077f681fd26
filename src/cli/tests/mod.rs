//! The `tests` command.

mod package;
mod statement;

use std::fs;
use std::path::{Path, PathBuf};

use super::output::object;
use super::shell::Shell;
use super::suite::SuiteArgs;
use super::{Exit, Failure, destination, output};
use crate::Options;
use crate::contest::{Case, Problem, Variant};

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
pub(super) struct Args {
    /// The folder to write to; it is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write a Kattis problem package: statement, validators, a solution and the tests
    #[arg(long)]
    package: bool,
    /// Replace files that differ, and remove numbered tests that are not among these
    #[arg(long)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

/// A path within the folder, and the file's text.
type Files = Vec<(PathBuf, String)>;

/// A test, with the name of its files.
type Named = (String, Case);

pub(super) fn run(args: Args) -> Result<Exit, Failure> {
    let suite = args.suite.suite(&Options::new())?;
    let (variant, count) = (suite.variant(), suite.tests().len());
    let (problem, digits) = (variant.problem, count.to_string().len().max(3));
    let tests: Vec<Named> = (1..)
        .zip(suite.tests())
        .map(|(number, test)| (format!("{number:0digits$}-{}", test.family), suite.case(test)))
        .collect();
    let files = if args.package {
        package::files(variant, &tests, suite.own())
    } else {
        oj_files(variant, &tests)
    };
    write_all(&args.out, files, args.force)?;
    if args.package {
        package::warn_of_name(&args.out);
    }
    output::print(if args.json {
        output::json_line(
            &object!({ "level": problem.to_string(), "status": "complete", "tests": count }),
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
    output::printable(&if args.package {
        format!("To check the package: verifyproblem {folder}")
    } else if problem == Problem::MarbleEscape3 {
        // `oj` splits the checker's command as the system does, whatever the user's shell.
        let (python, system) =
            if cfg!(windows) { ("python", Shell::Cmd) } else { ("python3", Shell::Posix) };
        let script = system.quote(&args.out.join(CHECKER_NAME).to_string_lossy());
        let checker = shell.quote(&format!("{python} {script}"));
        format!("To run them: oj test -d {folder} --judge-command {checker} -c COMMAND")
    } else {
        format!("To run them: oj test -d {folder} -c COMMAND")
    })
}

fn pair(folder: &str, (name, case): &Named, extension: &str) -> [(PathBuf, String); 2] {
    [("in", &case.input), (extension, &case.expected)].map(|(extension, text)| {
        (Path::new(folder).join(format!("{name}.{extension}")), text.clone())
    })
}

fn oj_files(variant: Variant, tests: &[Named]) -> Files {
    let checker =
        (variant.problem == Problem::MarbleEscape3).then(|| (CHECKER_NAME.into(), CHECKER.into()));
    // The site has the statement of an original.
    let statement =
        (!variant.is_original()).then(|| (STATEMENT_NAME.into(), statement::plain(variant)));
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

/// Removes what would contradict the new files: other numbered tests, and another variant's
/// statement. Without `force`, writes nothing if a file would be replaced or removed.
fn write_all(out: &Path, mut files: Files, force: bool) -> Result<(), Failure> {
    let cannot = |verb, path: &Path, error| {
        Failure::usage(format_args!("cannot {verb} {}: {error}", path.display()))
    };
    files.iter_mut().for_each(|file| file.0 = out.join(&file.0));
    let mut folders: Vec<PathBuf> =
        files.iter().filter_map(|file| file.0.parent()).map(Into::into).collect();
    folders.sort();
    folders.dedup();
    let present =
        folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let is_statement = |path: &Path| {
        path.ends_with(STATEMENT_NAME) && fs::read_to_string(path).is_ok_and(statement::is_plain)
    };
    let stale: Vec<PathBuf> = present
        .filter(|path| is_numbered_test(path) || is_statement(path))
        .filter(|path| files.iter().all(|file| file.0 != *path))
        .collect();
    files.retain(|(path, text)| !fs::read(path).is_ok_and(|old| old == text.as_bytes()));
    let differing = files.iter().map(|file| &file.0).filter(|path| path.exists());
    if let Some(path) = differing.chain(&stale).min().filter(|_| !force) {
        return Err(Failure::usage(format_args!(
            "{} is in the way: choose another folder, or add --force to replace the tests in it",
            path.display()
        )));
    }
    for folder in &folders {
        fs::create_dir_all(folder).map_err(|error| cannot("make", folder, error))?;
    }
    for (path, text) in &files {
        destination::check_signal()?;
        destination::write(path, text)?;
    }
    stale
        .iter()
        .try_for_each(|path| fs::remove_file(path).map_err(|error| cannot("remove", path, error)))
}

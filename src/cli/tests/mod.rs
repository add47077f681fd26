//! The `tests` command.

mod package;

use std::fs;
use std::path::{Path, PathBuf};

use super::output::object;
use super::shell::Shell;
use super::{Exit, Failure, destination, output};
use crate::contest::{Case, Problem, Suite};

/// Checks an output of 15644, for `oj`.
const CHECKER: &str = include_str!("kit/check.py");
/// It has no extension, since `oj` refuses a folder that has files with unknown ones.
const CHECKER_NAME: &str = "check";

/// Write the judge's tests as files, for `oj test` or as a Kattis problem package
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltwise tests 13460 --out test
  oj test -c \"python3 mine.py\"
  tiltwise tests 15644 --package --out marbles")]
pub(super) struct Args {
    /// 13459, 13460, 15644, 15653 or 16197
    #[arg(value_parser = super::answer::parse_problem)]
    problem: Problem,
    /// The folder to write to; it is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write a Kattis problem package: statement, validators, a solution and the tests
    #[arg(long)]
    package: bool,
    /// Chooses the tests, as for `judge`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Replace files that differ, and remove numbered tests that are not among these
    #[arg(long)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// A path within the folder, and the file's text.
type Files = Vec<(PathBuf, String)>;

/// A test, with the name of its files.
type Named = (String, Case);

pub(super) fn run(args: Args) -> Result<Exit, Failure> {
    let suite = Suite::new(args.problem, args.seed);
    let tests: Vec<Named> = (1..)
        .zip(suite.tests())
        .map(|(number, test)| (format!("{number:03}-{}", test.family), suite.case(test)))
        .collect();
    let files = if args.package {
        package::files(args.problem, args.seed, &tests)
    } else {
        oj_files(args.problem, &tests)
    };
    write_all(&args.out, files, args.force)?;
    let (count, problem) = (tests.len(), args.problem);
    output::print(if args.json {
        output::json_line(
            &object!({ "level": problem.to_string(), "status": "complete", "tests": count }),
        )
    } else {
        let folder = output::printable(&args.out.to_string_lossy());
        format!("Wrote {count} tests for {problem} to {folder}. {}\n", next_step(&args))
    })?;
    Ok(Exit::Answered)
}

fn next_step(args: &Args) -> String {
    let shell = Shell::of_user();
    let folder = shell.quote(&args.out.to_string_lossy());
    output::printable(&if args.package {
        format!("To check the package: verifyproblem {folder}")
    } else if args.problem == Problem::MarbleEscape3 {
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

fn oj_files(problem: Problem, tests: &[Named]) -> Files {
    let checker =
        (problem == Problem::MarbleEscape3).then(|| (CHECKER_NAME.into(), CHECKER.into()));
    tests.iter().flat_map(|test| pair("", test, "out")).chain(checker).collect()
}

/// Whether a file is named as this command names its tests.
fn is_numbered_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(name, [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'-', b'a'..=b'z', ..])
        && path
            .extension()
            .is_some_and(|found| ["in", "out", "ans"].iter().any(|&own| own == found))
}

/// Without `force`, writes nothing if a file would be replaced or a stale test removed.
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
    let stale: Vec<PathBuf> = present
        .filter(|path| is_numbered_test(path) && files.iter().all(|file| file.0 != *path))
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

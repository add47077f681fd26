//! The `answer` command.

use std::ffi::OsString;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use super::budget::BudgetArgs;
use super::input::{self, EncodingArgs, InputError};
use super::{Exit, Failure, interrupt, output};
use tiltwise_contest::{self as contest, AnswerError, Problem};
use tiltwise_core::runtime::Options;

/// Print just what an accepted entry for a contest problem prints
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise answer 15653 levels/marbles.txt")]
pub(crate) struct Args {
    /// 13459, 13460, 15644 or 15653 (Marble Escape), or 16197 (Two Coins)
    #[arg(value_parser = parse_problem)]
    problem: Problem,
    /// One input, or several one after another [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// The problem with this number, or a message that lists them.
pub fn parse_problem(number: &str) -> Result<Problem, String> {
    let all = || Problem::ALL.map(|problem| problem.to_string()).join(", ");
    let problem = number.parse().ok().and_then(Problem::from_number);
    problem.ok_or_else(|| format!("the problems are {}", all()))
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    answer(args.problem, args.file.as_deref(), &args.encoding, &args.budget.options())
}

/// Runs `answer PROBLEM [FILE]` if that is the whole command line. Parsing flags in general takes
/// longer than answering a board.
pub(crate) fn run_if_flagless(words: &[OsString]) -> Option<Result<Exit, Failure>> {
    let mut words = words.iter().skip(1);
    words.next().filter(|&word| word == "answer")?;
    let problem = parse_problem(words.next()?.to_str()?).ok()?;
    let file = words.next();
    let is_flagless = words.next().is_none()
        && file.iter().all(|file| !file.as_encoded_bytes().starts_with(b"-"));
    is_flagless.then(interrupt::install)?;
    Some(answer(problem, file.map(Path::new), &EncodingArgs::default(), &Options::new()))
}

#[deny(clippy::wildcard_enum_match_arm)]
fn answer(
    problem: Problem,
    file: Option<&Path>,
    text: &EncodingArgs,
    options: &Options,
) -> Result<Exit, Failure> {
    let path = file.unwrap_or(Path::new("-"));
    let name = input::file_name(path);
    let input = input::open(path).map_err(|cause| InputError::whole_file(&name, cause))?;
    let mut out = BufWriter::new(io::stdout());
    let warn = |doubts: &[String]| output::warnings(&name, doubts);
    let answered =
        contest::answer_encoded(problem, (input, text.encoding), &mut out, options, warn);
    output::unless_closed(io::Write::flush(&mut out))?;
    answered.map(|()| Exit::Answered).map_err(|error| match error {
        AnswerError::Invalid(error) => InputError::new(&name, error).into(),
        AnswerError::Read(_) => InputError::whole_file(&name, error).into(),
        AnswerError::Write(error) => error.into(),
        AnswerError::Unfinished(cause) => Failure::new(Exit::BudgetSpent, cause),
        _ => unreachable!(),
    })
}

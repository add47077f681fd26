//! The `tiltwise` command: one module for each subcommand, and the parts that they share.
//!
//! What is public here is for the binary and `bindings/python` alone.
#![allow(clippy::disallowed_methods, clippy::print_stderr)]

mod allocator;
mod analyze;
mod answer;
mod batch;
mod budget;
mod census;
mod completions;
mod convert;
mod count;
mod destination;
mod failure;
mod gather;
mod generate;
mod help;
mod input;
mod interrupt;
mod judge;
mod licences;
mod man;
mod output;
mod pack;
mod play;
mod problem;
mod progress;
mod render;
mod serve;
mod shell;
mod solve;
mod suite;
mod template;
mod tests;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use allocator::{Allocator, be_frugal_if_limited};
pub use answer::parse_problem;
use failure::{Exit, Failure};

/// An exact solver for puzzles in which one move shifts every piece.
#[derive(Parser)]
#[command(name = "tiltwise", version, max_term_width = 100)]
#[command(after_help = "Example:\n  tiltwise solve --steps board.txt")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Each command's help is the comment on its `Args`.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    Solve(solve::Args),
    Answer(answer::Args),
    Verify(verify::Args),
    Count(count::Args),
    Convert(convert::Args),
    Analyze(analyze::Args),
    Generate(generate::Args),
    Census(census::Args),
    Problem(problem::Args),
    Judge(judge::Args),
    Tests(tests::Args),
    Gather(gather::Args),
    Render(render::Args),
    Play(play::Args),
    Serve(serve::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[command(alias = "licenses")]
    Licences(licences::Args),
}

impl Command {
    fn run(self) -> Result<Exit, Failure> {
        // These two have no answer to give, and end by a signal as any program does.
        if !matches!(self, Command::Play(_) | Command::Serve(_)) {
            interrupt::install();
        }
        match self {
            Command::Solve(args) => solve::run(args),
            Command::Answer(args) => answer::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Count(args) => count::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Analyze(args) => analyze::run(args),
            Command::Generate(args) => generate::run(args),
            Command::Census(args) => census::run(args),
            Command::Problem(args) => problem::run(args),
            Command::Judge(args) => judge::run(args),
            Command::Tests(args) => tests::run(args),
            Command::Gather(args) => gather::run(args),
            Command::Render(args) => render::run(args),
            Command::Play(args) => play::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Man(args) => man::run(args),
            Command::Licences(args) => licences::run(args),
        }
    }
}

/// Describing every command's flags takes longer than solving a contest board, so that is deferred.
/// The general help needs them all.
fn parse(words: &[OsString]) -> Cli {
    let mut command = Cli::command();
    if words.get(1).is_none_or(|name| command.find_subcommand(name).is_none()) {
        command.build();
    }
    Cli::from_arg_matches(&command.get_matches_from(words)).unwrap_or_else(|error| error.exit())
}

/// Runs a command line, whose first word is the program, and gives its exit code. It takes over the
/// signals of the process, and may end it.
pub fn run(words: &[OsString]) -> u8 {
    allocator::begin_command();
    let result = answer::run_if_flagless(words).unwrap_or_else(|| parse(words).command.run());
    let exit = result.unwrap_or_else(|Failure { exit, message }| {
        message.iter().for_each(output::error);
        exit
    });
    exit.code()
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    run(&Vec::from_iter(std::env::args_os())).into()
}

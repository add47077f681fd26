//! The `completions` command.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, Failure, output};

/// Print the script that lets a shell complete tiltwise's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(tiltwise completions bash)")]
pub(crate) struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tiltwise", &mut script);
    output::print(script)?;
    Ok(Exit::Answered)
}

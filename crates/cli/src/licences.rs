//! The `licences` command.

use super::{Exit, Failure, output};

/// Print the licences of tiltwise, and of the libraries and the font that it contains
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise licences > NOTICES.txt")]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Result<Exit, Failure> {
    output::print(include_str!("../../../NOTICES.txt"))?;
    Ok(Exit::Answered)
}

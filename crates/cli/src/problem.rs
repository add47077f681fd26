//! The `problem` command.

use super::suite::{LanguageArgs, VariantArgs};
use super::{Exit, Failure, output};
use tiltwise_judge::Statement;
use tiltwise_results::Answer;

/// Print the statement of a contest problem, with samples
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltwise problem 15653
  tiltwise problem 16197 --limit 14 --lang ko")]
pub(crate) struct Args {
    #[command(flatten)]
    variant: VariantArgs,
    #[command(flatten)]
    language: LanguageArgs,
    /// Print the statement as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let variant = args.variant.variant();
    let statement = Statement::new(variant, args.language.locale());
    output::print(match args.json {
        true => output::result_line(&variant.problem.to_string(), Answer::Complete(statement)),
        false => statement.text(),
    })?;
    Ok(Exit::Answered)
}

//! The flags that choose the tests of `judge` and `tests`.

use std::path::{Path, PathBuf};

use super::input::{EncodingArgs, InputArgs};
use super::solve::{Limit, parse_limit};
use super::{Failure, output};
use tiltwise_contest::Problem;
use tiltwise_core::runtime::Options;
use tiltwise_judge::{Board, Suite, Variant};

/// No board has so many positions.
const GREATEST_LIMIT: usize = 1_000_000;
/// Each test is a run of every entry, and is kept in memory with its output.
const MOST_OWN_BOARDS: usize = 10_000;

// A doc comment here would become the help of the commands that include these flags.
#[derive(clap::Args)]
pub(crate) struct SuiteArgs {
    /// 13459, 13460, 15644, 15653 or 16197
    #[arg(value_parser = super::answer::parse_problem)]
    problem: Problem,
    /// Chooses the tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// The most moves that a solution may take, in place of the problem's own limit
    #[arg(long, value_name = "N|none", value_parser = parse_variant_limit)]
    limit: Option<Limit>,
    /// Your own boards, as contest inputs or levels; they become the first tests
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingArgs,
}

fn parse_variant_limit(text: &str) -> Result<Limit, String> {
    let limit = parse_limit(text)?;
    let is_usable = limit.0.is_none_or(|limit| (1..=GREATEST_LIMIT).contains(&limit));
    is_usable.then_some(limit).ok_or(format!("expected 1 to {GREATEST_LIMIT} moves, or `none`"))
}

impl SuiteArgs {
    pub(crate) fn variant(&self) -> Variant {
        let limit = self.limit.map_or(self.problem.limit(), |limit| limit.0);
        Variant { problem: self.problem, limit }
    }

    pub(crate) fn suite(&self, options: &Options) -> Result<Suite, Failure> {
        let variant = self.variant();
        let own = self.boards.as_deref().map(|file| self.read(file, options)).transpose()?;
        let suite = Suite::new(variant, self.seed, &own.unwrap_or_default());
        let passes_limit = |test| {
            let solution = suite.case(test).solution_without_limit();
            solution.is_some_and(|moves| !variant.allows(moves.len()))
        };
        if let Some(limit) = variant.limit.filter(|_| !variant.is_original())
            && !suite.tests().iter().any(passes_limit)
        {
            output::warning(format_args!(
                "no test needs more than {limit} moves, so a program with no limit passes too"
            ));
        }
        Ok(suite)
    }

    fn read(&self, file: &Path, options: &Options) -> Result<Vec<Board>, Failure> {
        let mut input = InputArgs::default().within(options);
        input.options.encoding = self.encoding.encoding;
        let mut boards = Vec::new();
        for entry in input.entries(&[file.to_owned()]).map(|raw| raw.parse()) {
            let (name, level) = (entry.name, entry.level?);
            let refuse = |cause| Failure::usage(format_args!("--boards: {name}: {cause}"));
            if boards.len() == MOST_OWN_BOARDS {
                return Err(refuse(format!("there may be {MOST_OWN_BOARDS} boards at most")));
            }
            output::warnings(&name, &level.draft().doubts.0);
            boards.push(Board::of_level(&level, self.problem).map_err(refuse)?);
        }
        Ok(boards)
    }
}

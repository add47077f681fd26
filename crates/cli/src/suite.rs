//! The flags that `problem`, `judge` and `tests` share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::{EncodingArgs, InputArgs};
use super::solve::{Limit, parse_limit};
use super::{Failure, output};
use tiltwise_contest::Problem;
use tiltwise_core::runtime::Options;
use tiltwise_judge::{Board, Locale, Suite, Variant};

/// No board has so many positions.
const GREATEST_LIMIT: usize = 1_000_000;
/// Each test is a run of every entry, and is kept in memory with its output.
const MOST_OWN_BOARDS: usize = 10_000;

// Doc comments on these would become the help of the commands that include the flags.
#[derive(clap::Args)]
pub(crate) struct VariantArgs {
    /// 13459, 13460, 15644, 15653 or 16197
    #[arg(value_parser = super::answer::parse_problem)]
    problem: Problem,
    /// The most moves that a solution may take, in place of the problem's own limit
    #[arg(long, value_name = "N|none", value_parser = parse_variant_limit)]
    limit: Option<Limit>,
}

#[derive(clap::Args)]
pub(crate) struct LanguageArgs {
    /// The language of statements and reports [default: the locale's]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["en", "ko"]).map(locale))]
    lang: Option<Locale>,
}

#[derive(clap::Args)]
pub(crate) struct SuiteArgs {
    #[command(flatten)]
    variant: VariantArgs,
    /// Chooses the tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Your own boards, as contest inputs or levels; they become the first tests
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) encoding: EncodingArgs,
}

/// `tag` is such as `ko-KR`.
fn locale(tag: String) -> Locale {
    if tag.to_lowercase().split('-').next() == Some("ko") { Locale::Ko } else { Locale::En }
}

impl LanguageArgs {
    pub(crate) fn locale(&self) -> Locale {
        self.lang.unwrap_or_else(|| locale(sys_locale::get_locale().unwrap_or_default()))
    }
}

fn parse_variant_limit(text: &str) -> Result<Limit, String> {
    let limit = parse_limit(text)?;
    let is_usable = limit.0.is_none_or(|limit| (1..=GREATEST_LIMIT).contains(&limit));
    is_usable.then_some(limit).ok_or(format!("expected 1 to {GREATEST_LIMIT} moves, or `none`"))
}

impl VariantArgs {
    pub(crate) fn variant(&self) -> Variant {
        let limit = self.limit.map_or(self.problem.limit(), |limit| limit.0);
        Variant { problem: self.problem, limit }
    }
}

impl SuiteArgs {
    pub(crate) fn variant(&self) -> Variant {
        self.variant.variant()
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
            boards.push(Board::of_level(&level, self.variant.problem).map_err(refuse)?);
        }
        Ok(boards)
    }
}

//! The `count` command.

use std::fmt::Write;
use std::path::PathBuf;

use super::budget::SearchArgs;
use super::input::InputArgs;
use super::output::grouped;
use super::pack::{self, Body, Report};
use super::{Exit, Failure};
use tiltwise_core::level::counted;
use tiltwise_results::CountResult;
use tiltwise_search::{Count, Unfinished, count_in};

const BAR_WIDTH: u64 = 40;

/// Visit every reachable position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise count --by-depth levels/first-steps.tilt")]
pub(crate) struct Args {
    /// Levels, packs or contest inputs [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List the number of positions at each depth
    #[arg(long)]
    by_depth: bool,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: SearchArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let options = args.budget.options()?;
    let entries = args.input.within(&options).entries(&args.files);
    pack::answer_all(entries, &options, args.json, |level, context| {
        let counted = count_in(level, context);
        let exit = if counted.is_ok() { Exit::Answered } else { Exit::BudgetSpent };
        let body = match &counted {
            _ if args.json => Body::json(CountResult::new(counted)),
            Ok(count) => args.with_table(complete(count), count.by_depth()),
            Err((end, by_depth)) => args.with_table(unknown(end, by_depth), by_depth),
        };
        Report::new(exit, body)
    })
}

fn complete(count: &Count) -> String {
    let deepest = counted(count.depth(), "move");
    match count.positions() {
        1 => "1 position: the start.\n".to_owned(),
        all => format!("{} positions, the deepest {deepest} from the start.\n", grouped(all)),
    }
}

fn unknown(unfinished: &Unfinished, by_depth: &[u64]) -> String {
    let (depth, all) = (counted(by_depth.len() - 1, "move"), grouped(by_depth.iter().sum()));
    format!("Unknown: {unfinished}. The positions within {depth} of the start number {all}.\n")
}

impl Args {
    fn with_table(&self, mut text: String, by_depth: &[u64]) -> Body {
        if self.by_depth {
            let most = by_depth.iter().copied().max().unwrap_or(1);
            let width = grouped(most).len().max("positions".len());
            let _ = writeln!(text, "depth  {:>width$}", "positions");
            for (depth, &count) in by_depth.iter().enumerate() {
                let bar = "#".repeat((count * BAR_WIDTH).div_ceil(most) as usize);
                let _ = writeln!(text, "{depth:>5}  {:>width$}  {bar}", grouped(count));
            }
        }
        Body::Text(text)
    }
}

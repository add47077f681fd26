//! The `generate` command.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::budget::BudgetArgs;
use super::output::{self, grouped};
use super::progress::ProgressLine;
use super::template::TemplateArgs;
use super::{Exit, Failure, interrupt};
use tiltwise_core::level::counted;
use tiltwise_design::{self as design, GenerateProgress, Generated, Request, parse_range};
use tiltwise_results::Answer;

/// Make new levels from a template, as a .tilt pack with par
///
/// Any two levels differ in a tenth of the cells that the kit may fill, even when turned or
/// mirrored; if too few can, a warning says so. Unless the clock ends the search, the same command
/// gives the same pack. If too few levels are found, it prints those and exits 3.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tiltwise generate thinkfun --unique --tight --curve --count 40"
)]
#[command(mut_arg("timeout", |arg| arg.help(
    "The most time to take in all [default: 10 with --hardest, or else 10 without a new level]"
)))]
pub(crate) struct Args {
    /// marble-escape, two-coins, thinkfun, or a file with a level that may lack its pieces
    #[arg(value_name = "TEMPLATE", default_value = "-", hide_default_value = true)]
    source: PathBuf,
    /// The moves of a shortest solution: N, A..B, A.. or ..B
    #[arg(long, value_name = "A..B", value_parser = parse_lengths, default_value = "1..")]
    length: RangeInclusive<usize>,
    /// Only levels with exactly one shortest solution
    #[arg(long)]
    unique: bool,
    /// Only levels with no idle part: every piece, wall and other tile matters
    #[arg(long)]
    tight: bool,
    /// Spread the levels evenly over the range of difficulty, the easiest first
    #[arg(long)]
    curve: bool,
    /// How many levels to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Another seed gives other levels
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Seek the longest levels, until the timeout or a proof that none is longer
    #[arg(long)]
    hardest: bool,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    template: TemplateArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// A level that is won at the start is made only where 0 is asked for.
fn parse_lengths(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = parse_range(text)?.into_inner();
    Ok(if text.trim_start().starts_with("..") { most.min(1) } else { least }..=most)
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let (name, template) = args.template.read(&args.source, &args.budget.options())?;
    let count = args.count as usize;
    let request = Request::new().length(args.length.clone()).unique(args.unique).count(count);
    let request = request.seed(args.seed).hardest(args.hardest).tight(args.tight).curve(args.curve);
    let longest = AtomicUsize::new(0);
    let made = {
        let (_catcher, line) = (interrupt::catch(), ProgressLine::new());
        design::generate_with_progress(&template, &request, &args.budget.options(), |progress| {
            longest.fetch_max(progress.longest(), Relaxed);
            line.show(|| describe(progress, count));
        })
    };
    output::print(text(&made, &args))?;
    if let Some(warning) = made.variety_warning() {
        output::warning(format_args!("{warning}; `analyze --require distinct` may name them"));
    }
    let found = made.levels().len();
    if found == count {
        return Ok(Exit::Answered);
    }
    let mut reason = made.stop().map_or("there are no more".to_owned(), |stop| stop.to_string());
    if args.json {
        output::print(output::result_line(&name, Answer::unknown(&reason)))?;
    }
    match (template.level().limit(), longest.into_inner()) {
        (Some(limit), _) if limit < *args.length.start() => {
            reason += &format!("; the template's limit is {}", counted(limit, "move"));
        }
        (_, longest) if found == 0 && args.tight && longest >= *args.length.start() => {
            reason += "; with --tight, the template's own parts and all that the kit must lay have \
                to matter too, but for a ring of walls and `outside` cells";
        }
        (_, longest @ 1..) if found == 0 => {
            reason += &format!("; the longest that it saw takes {}", counted(longest, "move"));
        }
        _ => {}
    }
    let message = format!("found {found} of {}: {reason}", counted(count, "level"));
    Err(Failure::new(Exit::BudgetSpent, message))
}

fn describe(progress: &GenerateProgress, count: usize) -> String {
    format!(
        "{} of {count} levels, {} layouts solved, the longest {}",
        progress.levels(),
        grouped(progress.layouts()),
        counted(progress.longest(), "move")
    )
}

#[derive(serde::Serialize)]
struct MadeLevel {
    length: Option<usize>,
    tilt: String,
    varied: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved_hardest: Option<bool>,
}

fn text(made: &Generated, args: &Args) -> String {
    if !args.json {
        let pack = Vec::from_iter(made.levels().iter().map(ToString::to_string)).join("---\n");
        let is_proved = made.is_proved_hardest() && !pack.is_empty();
        let note = "; Proved: no other board that meets the request takes more moves.\n";
        return if is_proved { note.to_owned() + &pack } else { pack };
    }
    let objects = made.levels().iter().map(|level| {
        let (length, tilt, varied) = (level.par(), level.to_string(), made.is_varied());
        let proved_hardest = args.hardest.then(|| made.is_proved_hardest());
        let result = Answer::Complete(MadeLevel { length, tilt, varied, proved_hardest });
        output::result_line(level.title().expect("each is named"), result)
    });
    objects.collect()
}

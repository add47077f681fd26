//! The `generate` command.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::budget::BudgetArgs;
use super::output::{self, grouped};
use super::progress::ProgressLine;
use super::template::TemplateArgs;
use super::{Exit, Failure, interrupt};
use tiltwise_core::level::{Level, counted};
use tiltwise_core::runtime::Context;
use tiltwise_design::{
    self as design, GenerateProgress, Generated, Mechanics, Request, Sample, Split, parse_range,
};
use tiltwise_results::Answer;

const CELLS_PER_PART: usize = 4096;

/// Make new levels from a template, as a .tilt pack with par
///
/// Any two levels differ in a tenth of the cells that the kit may fill, even when turned or
/// mirrored; if too few can, a warning says so. Unless the clock ends the search, the same command
/// gives the same pack. If too few levels are found, it prints those and exits 3.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltwise generate thinkfun --unique --tight --curve --count 40\n  \
        tiltwise generate thinkfun --sample --split train --length 3..15 --count 1000000"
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
    /// Only levels in which these tiles and kinds of piece act in every shortest solution, as in
    /// door,portal
    #[arg(long, value_name = "WORDS", value_parser = Mechanics::parse)]
    uses: Vec<Mechanics>,
    /// Draw independent random levels, which need not be varied: much faster
    #[arg(long, conflicts_with_all = ["curve", "hardest"])]
    sample: bool,
    /// With --sample: train or test, which share no layout of walls under any seed
    #[arg(long, value_name = "SPLIT", requires = "sample", value_parser = parse_split)]
    split: Option<Split>,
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

fn parse_split(text: &str) -> Result<Split, &'static str> {
    Split::named(text).ok_or("expected train or test")
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let (name, template) = args.template.read(&args.source, &args.budget.options())?;
    let count = args.count as usize;
    let request = Request::new().length(args.length.clone()).unique(args.unique).count(count);
    let request = request.seed(args.seed).hardest(args.hardest).tight(args.tight).curve(args.curve);
    let request = request.uses(args.uses.iter().flat_map(|it| it.iter())).split(args.split);
    request.check(&template).map_err(Failure::usage)?;
    output::warnings(&name, &template.warnings());
    let (longest, context) = (AtomicUsize::new(0), &Context::new(&args.budget.options()));
    let (catcher, line) = (interrupt::catch(), ProgressLine::new());
    let observer = &|progress: &GenerateProgress| {
        longest.fetch_max(progress.longest(), Relaxed);
        line.show(|| describe(progress, count));
    };
    let (found, stop) = if args.sample {
        let drawn = design::sample_in(&template, &request, context, observer);
        drop((catcher, line));
        print_sample(&drawn, args.json, context)?;
        (drawn.len(), drawn.stop())
    } else {
        let made = design::generate_in(&template, &request, context, observer);
        drop((catcher, line));
        print_pack(&made, &args)?;
        (made.levels().len(), made.stop())
    };
    if found == count {
        return Ok(Exit::Answered);
    }
    let mut reason = stop.map_or("there are no more".to_owned(), |stop| stop.to_string());
    if args.json {
        output::print(output::result_line(&name, Answer::unknown(&reason)))?;
    }
    match (template.level().limit(), longest.into_inner()) {
        (Some(limit), _) if limit < *args.length.start() => {
            reason += &format!("; the template's limit is {}", counted(limit, "move"));
        }
        _ if found == 0 && !args.uses.is_empty() => {
            reason += "; no board was found in which all of --uses act";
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
        "{} of {count} levels, {} layouts tried, the longest {}",
        progress.levels(),
        grouped(progress.layouts()),
        counted(progress.longest(), "move")
    )
}

#[derive(serde::Serialize)]
struct MadeLevel {
    length: Option<usize>,
    tilt: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    varied: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved_hardest: Option<bool>,
}

/// Level number `index` of a pack, from 0, as it is printed.
fn entry(level: &Level, index: usize, json: bool, pack: Option<(&Generated, &Args)>) -> String {
    if !json {
        return format!("{}{level}", if index > 0 { "---\n" } else { "" });
    }
    let (length, tilt, varied) = (level.par(), level.to_string(), pack.map(|it| it.0.is_varied()));
    let proved_hardest = pack.filter(|it| it.1.hardest).map(|it| it.0.is_proved_hardest());
    let result = Answer::Complete(MadeLevel { length, tilt, varied, proved_hardest });
    output::result_line(level.title().expect("each is named"), result)
}

fn print_pack(made: &Generated, args: &Args) -> Result<(), Failure> {
    let mut text = String::new();
    if !args.json && made.is_proved_hardest() && !made.levels().is_empty() {
        text += "; Proved: no other board that meets the request takes more moves.\n";
    }
    let levels = made.levels().iter().enumerate();
    text.extend(levels.map(|(index, level)| entry(level, index, args.json, Some((made, args)))));
    output::print(text)?;
    if let Some(warning) = made.variety_warning() {
        output::warning(format_args!("{warning}; `analyze --require distinct` may name them"));
    }
    Ok(())
}

/// The text is many times as large as the sample, so it is written a part at a time.
fn print_sample(drawn: &Sample, json: bool, context: &Context) -> Result<(), Failure> {
    let cells = drawn.template().level().width() * drawn.template().level().height();
    let (step, mut written) = (CELLS_PER_PART.div_ceil(cells), Ok(()));
    let part = |(): &mut (), first: usize| -> String {
        let levels = (first..first + step).map_while(|index| Some((index, drawn.get(index)?)));
        levels.map(|(index, level)| entry(&level, index, json, None)).collect()
    };
    context.in_order((0..drawn.len()).step_by(step), &mut Vec::new(), part, |text| {
        written = output::write(text);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    output::unless_closed(written)
}

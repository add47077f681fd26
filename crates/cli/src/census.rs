//! The `census` command.

mod report;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use super::budget::BudgetArgs;
use super::output::{self, grouped, printable};
use super::progress::ProgressLine;
use super::template::TemplateArgs;
use super::{Exit, Failure, interrupt};
use tiltwise_design::{Census, CensusRecord, MOST_SHARDS, Totals};
use tiltwise_results::Answer;

/// Solve every board that a kit can make, and find the hardest
///
/// Rotations and mirror images count apart. With --out, a run that is stopped or killed goes on
/// from its last save when the same command is given again.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise census thinkfun --kit \"#=0..3,G=1..2,B=0..2\"")]
#[command(mut_arg("timeout", |arg| arg.help("The most time to take in all")))]
pub(crate) struct Args {
    /// marble-escape, two-coins, thinkfun, or a file with a level that may lack its pieces
    #[arg(value_name = "TEMPLATE", default_value = "-", hide_default_value = true)]
    source: PathBuf,
    /// Do only part I of N, from 0
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(u64, u64)>,
    /// Keep finished work in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Sum the shards in this folder, if all are there and sound
    #[arg(long, value_name = "DIR", conflicts_with_all = ["source", "kit", "size", "shard", "out"])]
    merge: Option<PathBuf>,
    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    template: TemplateArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

fn parse_shard(text: &str) -> Result<(u64, u64), String> {
    let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
    match numbers {
        Some((Ok(index), Ok(count @ 1..=MOST_SHARDS))) if index < count => Ok((index, count)),
        Some((Ok(_), Ok(count @ 1..=MOST_SHARDS))) => {
            Err(format!("the shards of {count} are numbered from 0 to {}", count - 1))
        }
        _ => Err(format!("expected I/N, such as 0/8, with N from 1 to {MOST_SHARDS}")),
    }
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let record = match &args.merge {
        Some(folder) => CensusRecord::merge(folder).map_err(Failure::usage)?,
        None => work(&args)?,
    };
    let Some(stop) = record.stop else {
        return report::print(&record, args.json).map(|()| Exit::Answered);
    };
    let advice = match args.out {
        Some(_) => "give the same command to go on",
        None => "with --out DIR, finished work is kept",
    };
    let done = grouped(record.totals.boards());
    Err(unfinished(&args, &record.name, format!("{stop} after {done} boards; {advice}")))
}

fn unfinished(args: &Args, name: &str, reason: String) -> Failure {
    let line = output::result_line(name, Answer::unknown(&reason));
    let unwritten = args.json.then(|| output::print(line).err()).flatten();
    unwritten.unwrap_or_else(|| Failure::new(Exit::BudgetSpent, reason))
}

fn work(args: &Args) -> Result<CensusRecord, Failure> {
    let (options, (index, shards)) = (args.budget.options(), args.shard.unwrap_or((0, 1)));
    let (name, template) = args.template.read(&args.source, &options)?;
    output::warnings(&name, &template.warnings());
    let whole = Census::new(&template)
        .map_err(|error| unfinished(args, &name, format!("{error}: narrow it with --kit")))?;
    let census = whole.shard(index, shards).map_err(Failure::usage)?;
    let (mut record, mut start) = (CensusRecord::new(&census, &name), None);
    let (_catcher, line) = (interrupt::catch(), ProgressLine::new());
    let mut observe = |totals: &Totals| match start {
        Some(start) => line.show(|| progress(census.boards() / shards, start, totals)),
        None => {
            announce(&record, census.boards(), totals);
            start = Some((totals.boards(), Instant::now()));
        }
    };
    if let Some(folder) = &args.out {
        return census.run_in(folder, &name, &options, observe).map_err(Failure::usage);
    }
    let mut totals = Totals::default();
    observe(&totals);
    let ending = census.resume(&mut totals, &options, |totals| {
        observe(totals);
        ControlFlow::Continue(())
    });
    (record.totals, record.stop) = (totals, ending.err());
    Ok(record)
}

fn announce(record: &CensusRecord, boards: u64, done: &Totals) {
    let mut line = format!("{} with {}: {} boards", record.name, record.kit(), grouped(boards));
    if let (index, shards @ 2..) = record.shard() {
        line += &format!(", about {} in shard {index}/{shards}", grouped(boards / shards));
    }
    if done.layouts() > 0 {
        line += &format!("; {} are done already", grouped(done.boards()));
    }
    // The census is of use even if nobody reads this.
    let _ = writeln!(io::stderr(), "{}", printable(&line));
}

/// The run began at `started`, when `before` of about `all` boards were done.
fn progress(all: u64, (before, started): (u64, Instant), totals: &Totals) -> String {
    let all = all.max(totals.boards()).max(1);
    let rate = (totals.boards() - before) as f64 / started.elapsed().as_secs_f64();
    let left = Duration::try_from_secs_f64((all - totals.boards()) as f64 / rate);
    format!(
        "{:.1}% done, {} left, {:.0} million boards a second, the hardest so far {}",
        (1000.0 * totals.boards() as f64 / all as f64).floor() / 10.0,
        left.map_or("ages".to_owned(), |left| HumanDuration(left).to_string()),
        rate / 1e6,
        totals.hardest().unwrap_or(0),
    )
}

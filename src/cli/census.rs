//! The `census` command.

mod merge;
mod report;
mod store;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use super::budget::BudgetArgs;
use super::output::{self, grouped, object, printable};
use super::progress::ProgressLine;
use super::template::TemplateArgs;
use super::{Exit, Failure, interrupt};
use crate::Stop;
use crate::design::{Census, Totals};
use store::{MOST_SHARDS, Record, Shard, Subject};

/// The first pause between saves. It grows with the run, to spare a cluster's file system.
const SAVE_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_SAVE_PAUSE: Duration = Duration::from_secs(10);

/// Solve every board that a kit can make, and find the hardest
///
/// Rotations and mirror images count apart. With --out, a run that is stopped or killed goes on
/// from its last save when the same command is given again.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise census thinkfun --kit \"#=0..3,G=1..2,B=0..2\"")]
#[command(mut_arg("timeout", |arg| arg.help("The most time to take in all")))]
pub(super) struct Args {
    /// marble-escape, two-coins, thinkfun, or a file with a level that may lack its pieces
    #[arg(value_name = "TEMPLATE", default_value = "-", hide_default_value = true)]
    source: PathBuf,
    /// Do only part I of N, from 0
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,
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

fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
    match numbers {
        Some((Ok(index), Ok(count @ 1..=MOST_SHARDS))) if index < count => {
            Ok(Shard { index, count })
        }
        Some((Ok(_), Ok(count @ 1..=MOST_SHARDS))) => {
            Err(format!("the shards of {count} are numbered from 0 to {}", count - 1))
        }
        _ => Err(format!("expected I/N, such as 0/8, with N from 1 to {MOST_SHARDS}")),
    }
}

pub(super) fn run(args: Args) -> Result<Exit, Failure> {
    if let Some(folder) = &args.merge {
        report::print(&merge::sum(folder)?, args.json)?;
        return Ok(Exit::Answered);
    }
    let (name, template) = args.template.read(&args.source, &args.budget.options())?;
    let shard = args.shard.unwrap_or(Shard { index: 0, count: 1 });
    let whole = Census::new(&template)
        .map_err(|error| unfinished(&args, &name, format!("{error}: narrow it with --kit")))?;
    let census = whole.shard(shard.index, shard.count).map_err(Failure::usage)?;
    let subject = Subject::new(&template, &census, shard.count);
    let layouts = census.layouts();
    let mut record =
        Record { name, subject, index: shard.index, layouts, totals: Totals::default() };
    if let Some(folder) = &args.out {
        record.totals = store::resume(folder, &record)?;
    }
    announce(&record);
    match work(&census, &mut record, &args)? {
        None => report::print(&record, args.json).map(|()| Exit::Answered),
        Some(stop) => {
            let advice = match args.out {
                Some(_) => "give the same command to go on",
                None => "with --out DIR, finished work is kept",
            };
            let done = grouped(record.totals.boards());
            Err(unfinished(&args, &record.name, format!("{stop} after {done} boards; {advice}")))
        }
    }
}

fn unfinished(args: &Args, name: &str, reason: String) -> Failure {
    let object = object!({ "level": name, "status": "unknown", "reason": reason });
    let unwritten = args.json.then(|| output::print(output::json_line(&object)).err()).flatten();
    unwritten.unwrap_or_else(|| Failure::new(Exit::BudgetSpent, reason))
}

fn announce(record: &Record) {
    let Subject { kit, boards, shards, .. } = &record.subject;
    let mut line = format!("{} with {kit}: {} boards", record.name, grouped(*boards));
    if *shards > 1 {
        line += &format!(", about {} in shard {}/{shards}", grouped(boards / shards), record.index);
    }
    if record.totals.layouts() > 0 {
        line += &format!("; {} are done already", grouped(record.totals.boards()));
    }
    // The census is of use even if nobody reads this.
    let _ = writeln!(io::stderr(), "{}", printable(&line));
}

/// Runs and saves the rest of the shard. Returns the budget that ended it early, if one did.
fn work(census: &Census, record: &mut Record, args: &Args) -> Result<Option<Stop>, Failure> {
    let (_catcher, line) = (interrupt::catch(), ProgressLine::new());
    let before = record.clone();
    let save = |totals: &Totals| {
        let record = Record { totals: totals.clone(), ..before.clone() };
        args.out.as_ref().map_or(Ok(()), |folder| store::write(folder, &record))
    };
    // A folder that cannot be written to should fail now, not after hours.
    save(&before.totals)?;
    let (started, mut next_save, mut saved) = (Instant::now(), SAVE_PAUSE, Ok(()));
    let observe = |totals: &Totals| {
        let spent = started.elapsed();
        line.show(|| progress(&before, totals, spent));
        if spent >= next_save {
            saved = save(totals);
            next_save = started.elapsed() + (spent / 20).clamp(SAVE_PAUSE, LONGEST_SAVE_PAUSE);
        }
        if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let stop = census.resume(&mut record.totals, &args.budget.options(), observe).err();
    saved.and_then(|()| save(&record.totals)).map(|()| stop)
}

fn progress(before: &Record, totals: &Totals, spent: Duration) -> String {
    let all = (before.subject.boards / before.subject.shards).max(totals.boards()).max(1);
    let rate = (totals.boards() - before.totals.boards()) as f64 / spent.as_secs_f64();
    let left = Duration::try_from_secs_f64((all - totals.boards()) as f64 / rate);
    format!(
        "{:.1}% done, {} left, {:.0} million boards a second, the hardest so far {}",
        (1000.0 * totals.boards() as f64 / all as f64).floor() / 10.0,
        left.map_or("ages".to_owned(), |left| HumanDuration(left).to_string()),
        rate / 1e6,
        totals.hardest().unwrap_or(0),
    )
}

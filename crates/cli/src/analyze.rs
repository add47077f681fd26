//! The `analyze` command.

mod dot;
mod require;
mod text;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::budget::BudgetArgs;
use super::destination::Destination;
use super::input::{AfterArgs, Entries, InputArgs};
use super::pack::{self, Body, Report};
use super::{Exit, Failure, output};
use require::{PackCheck, Quality, QualityParser};
use tiltwise_core::level::{AfterError, Condition, Level, Move, counted};
use tiltwise_core::runtime::Context;
use tiltwise_design::{self as design, Findings, IdleEffort};
use tiltwise_results::AnalysisResult;

/// Past this, Graphviz takes too long and draws a tangle.
const MOST_NODES: u64 = 5000;

/// Report how a level plays: its solutions, dead ends, difficulty and idle parts
///
/// Every reachable position is visited. The level's `limit` plays no part. If the time or the
/// memory runs out, the report has the par and all else that was finished.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltwise analyze --level 3 --graph positions.dot levels/graded.tilt\n  \
        tiltwise analyze --require unique,tight,distinct levels/graded.tilt"
)]
pub(crate) struct Args {
    /// Levels to analyze; `-` or none is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    after: AfterArgs,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    /// Write the graph of one level's positions, for Graphviz; at most 5,000 of them
    #[arg(long, value_name = "FILE.dot")]
    graph: Option<PathBuf>,
    /// Replace a file that is not empty
    #[arg(long, requires = "graph")]
    force: bool,
    /// Exit 1, and end with a list of them, if levels lack these qualities; `tight` implies
    /// --thorough
    #[arg(long, value_name = "QUALITIES", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = QualityParser)]
    require: Vec<Quality>,
    /// Test every part for being idle, however long that takes
    #[arg(long)]
    thorough: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let options = args.budget.options();
    let input = args.input.within(&options);
    let played = args.after.moves(&input, &args.files)?;
    let options = options.holding(played.len());
    let analyzed = OnceLock::new();
    let is_thorough = args.thorough || args.require.contains(&Quality::Tight);
    let analyze = |level: &Level, context: &Context| match args.start(level, &played, context) {
        Ok((level, loss)) => {
            let effort = if is_thorough { IdleEffort::Thorough } else { IdleEffort::Bounded };
            let found = design::findings_in(&level, effort, context, &|_| {});
            if let (None, Some(positions), Some(_)) = (found.stop(), found.positions(), &args.graph)
            {
                analyzed.get_or_init(|| (Level::clone(&level), positions));
            }
            args.report(&level, played.len(), loss, &found)
        }
        Err(report) => report,
    };
    let answer = |level: &Level, context: &Context| {
        let report = analyze(level, context);
        let kept = args.require.contains(&Quality::Distinct).then(|| Box::new(level.clone()));
        Report { kept, ..report }
    };
    let answer_all = |entries: Entries| {
        if args.require.is_empty() {
            return pack::answer_all(entries, &options, args.json, answer);
        }
        let mut check = PackCheck::new(&args.require, &options);
        pack::answer_each(entries, &options, args.json, &answer, &mut |it, level| {
            check.add(it, level)
        })?;
        check.finish(args.json)
    };
    let mut entries = input.entries(&args.files);
    let Some(path) = &args.graph else {
        return answer_all(entries);
    };
    let file = Destination::new(path, args.force)?;
    let only = entries.next();
    if entries.next().is_some() {
        return Err(Failure::usage("--graph draws one level: pick it with `--level N|TITLE`"));
    }
    let exit = answer_all(Box::new(only.into_iter()))?;
    let Some((level, positions)) = analyzed.get() else { return Ok(exit) };
    if *positions > MOST_NODES {
        let most = output::grouped(MOST_NODES);
        let cause = format!("--graph draws at most {most} positions, and this level has more");
        return Err(Failure::usage(cause));
    }
    let table = design::table(level, &options.holding_level(level.bytes()))
        .map_err(|unfinished| Failure::new(Exit::BudgetSpent, format!("no graph: {unfinished}")))?;
    file.write(dot::graph(level, &table))?;
    Ok(exit)
}

impl Args {
    /// The level to analyze, and why it is lost if `played` loses it.
    fn start<'a>(
        &self,
        level: &'a Level,
        played: &[Move],
        context: &Context,
    ) -> Result<(Cow<'a, Level>, Option<String>), Report> {
        if played.is_empty() {
            return Ok((Cow::Borrowed(level), None));
        }
        let limit = level.limit().map(|limit| limit.saturating_sub(played.len()));
        let rest = level.clone().with_limit(None).after_while(played, || context.check());
        match rest.map_err(|stop| Report::stopped(stop, self.json))? {
            Ok(rest) => Ok((Cow::Owned(rest.with_limit(limit)), None)),
            Err(AfterError::Lost { played: count, reason, .. }) => {
                Ok((Cow::Owned(lost_at_start(level, &played[..count])), Some(reason)))
            }
            Err(ending) => Err(Report::invalid(format_args!("--after: {ending}"))),
        }
    }

    fn report(
        &self,
        level: &Level,
        played: usize,
        loss: Option<String>,
        found: &Findings,
    ) -> Report {
        let (exit, faults) = require::judge(&self.require, found);
        let body = if self.json {
            Body::json(AnalysisResult::new(found, usize::MAX).with_loss(loss))
        } else {
            let start = loss.or((played > 0).then(|| format!("after {}", counted(played, "move"))));
            Body::Text(text::describe(level, found, start))
        };
        Report { faults, ..Report::new(exit, body) }
    }
}

/// The position that losing moves reach, as a level. No level can start with the cause of that loss,
/// so this one is lost because its goal needs more pieces than it has.
fn lost_at_start(level: &Level, moves: &[Move]) -> Level {
    let position = moves.iter().fold(level.start(), |at, &direction| level.play(&at, direction).0);
    let mut draft = level.draft().clone();
    for &cell in position.spent.iter() {
        draft.tiles[cell.index()] = level.tile_in(&position, cell);
    }
    draft.rules.goal = vec![Condition::Left(position.pieces.len() + 1)];
    (draft.pieces, draft.par) = (position.pieces, None);
    draft.finish().expect("pieces come to rest only where they may start")
}

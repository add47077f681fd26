//! The `analyze` command.

mod dot;
mod text;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::budget::BudgetArgs;
use super::destination::{self, Guard};
use super::input::{AfterArgs, InputArgs};
use super::pack::{self, Body, Report};
use super::solve::refuse_after;
use super::{Exit, Failure, output};
use crate::design::{self, Analysis, IdleEffort};
use crate::level::{AfterError, Condition, Level, Move, counted};
use crate::runtime::Context;
use crate::{Unfinished, results};

/// Past this, Graphviz takes too long and draws a tangle.
const MOST_NODES: u64 = 5000;

/// Report how a level plays: its solutions, dead ends, difficulty and idle parts
///
/// Every reachable position is visited. The level's `limit` plays no part.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tiltwise analyze --level 30 --graph positions.dot levels/graded.tilt"
)]
pub(super) struct Args {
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
    /// Write the graph even where that would lose a file's contents
    #[arg(long, requires = "graph")]
    force: bool,
    /// Test every wall and piece for being idle, however long that takes
    #[arg(long)]
    thorough: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub(super) fn run(args: Args) -> Result<Exit, Failure> {
    let options = args.budget.options();
    let input = args.input.within(&options);
    let played = args.after.moves(&input, &args.files)?;
    let options = options.holding(played.len());
    let analyzed = OnceLock::new();
    let answer = |level: &Level, context: &Context| match args.start(level, &played, context) {
        Ok((level, loss)) => {
            let effort = if args.thorough { IdleEffort::Thorough } else { IdleEffort::Bounded };
            let result = design::analyze_in(&level, effort, context);
            if let (Ok(analysis), Some(_)) = (&result, &args.graph) {
                analyzed.get_or_init(|| (Level::clone(&level), analysis.positions()));
            }
            args.report(&level, played.len(), loss, result)
        }
        Err(report) => report,
    };
    let mut entries = input.entries(&args.files);
    let Some(path) = &args.graph else {
        return pack::answer_all(entries, &options, args.json, answer);
    };
    Guard::new(&args.files, args.force)
        .check(path, "a graph", |start| start.starts_with(b"digraph "))?;
    let only = entries.next();
    if entries.next().is_some() {
        return Err(Failure::usage("--graph draws one level: pick it with `--level N|TITLE`"));
    }
    let exit = pack::answer_all(only.into_iter(), &options, args.json, answer)?;
    let Some((level, positions)) = analyzed.get() else { return Ok(exit) };
    if *positions > MOST_NODES {
        let most = output::grouped(MOST_NODES);
        let cause = format!("--graph draws at most {most} positions, and this level has more");
        return Err(Failure::usage(cause));
    }
    let table = design::table(level, &options.holding_level(level.bytes()))
        .map_err(|unfinished| Failure::new(Exit::BudgetSpent, format!("no graph: {unfinished}")))?;
    destination::write(path, dot::graph(level, &table))?;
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
            Err(ending) => Err(refuse_after(&ending)),
        }
    }

    fn report(
        &self,
        level: &Level,
        played: usize,
        loss: Option<String>,
        result: Result<Analysis, Unfinished>,
    ) -> Report {
        let exit = if result.is_ok() { Exit::Answered } else { Exit::BudgetSpent };
        let body = match result {
            Ok(analysis) if self.json => {
                Body::Object(results::analysis(&analysis).with_some("reason", loss))
            }
            Ok(analysis) => {
                let start =
                    loss.or((played > 0).then(|| format!("after {}", counted(played, "move"))));
                Body::Text(text::describe(level, &analysis, start))
            }
            Err(unfinished) if self.json => Body::Object(results::unknown(&unfinished)),
            Err(unfinished) => Body::Text(format!("unknown: {unfinished}\n")),
        };
        Report::new(exit, body)
    }
}

/// The position that losing moves reach, as a level. No level can start with the cause of that loss,
/// so this one is lost because its goal needs more pieces than it has.
fn lost_at_start(level: &Level, moves: &[Move]) -> Level {
    let position = moves.iter().fold(level.start(), |at, &direction| level.play(&at, direction).0);
    let mut draft = level.draft().clone();
    position
        .spent
        .iter()
        .for_each(|cell| draft.tiles[cell.index()] = level.tile_in(&position, *cell));
    draft.rules.goal = vec![Condition::Left(position.pieces.len() + 1)];
    (draft.pieces, draft.par) = (position.pieces, None);
    draft.finish().expect("pieces come to rest only where they may start")
}

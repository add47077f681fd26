//! The `analyze` command.

mod dot;
mod text;

use std::path::{Path, PathBuf};

use serde_json::{Number, Value, json};

use super::budget::BudgetArgs;
use super::destination::{self, Guard};
use super::input::InputArgs;
use super::pack::{self, Body, Report};
use super::{Exit, Failure, output};
use crate::design::{self, Analysis, IdleEffort, Part};
use crate::level::{Level, Move, letters};
use crate::{Options, Unfinished};

/// Past this, Graphviz takes too long and draws a tangle.
const MOST_NODES: usize = 5000;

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
    let effort = if args.thorough { IdleEffort::Thorough } else { IdleEffort::Bounded };
    let answer = |level: &Level, context: &crate::runtime::Context| {
        let options = context.options();
        report(level, design::analyze_with(level, effort, options), args.json)
    };
    let mut entries = args.input.within(&options).entries(&args.files);
    let Some(path) = &args.graph else {
        return pack::answer_all(entries, &options, args.json, answer);
    };
    Guard::new(&args.files, args.force)
        .check(path, "a graph", |start| start.starts_with(b"digraph "))?;
    let only = entries.next();
    if entries.next().is_some() {
        return Err(Failure::usage("--graph draws one level: pick it with `--level N|TITLE`"));
    }
    let seen = std::sync::OnceLock::new();
    let exit = pack::answer_all(only.into_iter(), &options, args.json, |level, context| {
        answer(seen.get_or_init(|| level.clone()), context)
    })?;
    if let Some(level) = seen.get().filter(|_| exit == Exit::Answered) {
        write_graph(level, path, &options.clone().holding_level(level.bytes()))?;
    }
    Ok(exit)
}

fn write_graph(level: &Level, path: &Path, options: &Options) -> Result<(), Failure> {
    match design::graph(level, MOST_NODES, options) {
        Ok(Some(nodes)) => destination::write(path, dot::graph(level, &nodes)),
        Ok(None) => Err(Failure::usage(format_args!(
            "--graph draws at most {} positions, and this level has more",
            output::grouped(MOST_NODES as u64)
        ))),
        Err(unfinished) => Err(Failure::new(Exit::BudgetSpent, format!("no graph: {unfinished}"))),
    }
}

fn report(level: &Level, result: Result<Analysis, Unfinished>, json: bool) -> Report {
    let exit = if result.is_ok() { Exit::Answered } else { Exit::BudgetSpent };
    let body = match result {
        Ok(analysis) if json => Body::Json(fields(level, &analysis)),
        Ok(analysis) => Body::Text(text::describe(level, &analysis)),
        Err(unfinished) if json => Body::Json(pack::unknown_json(&unfinished)),
        Err(unfinished) => Body::Text(format!("unknown: {unfinished}\n")),
    };
    Report::new(exit, body)
}

/// The object that `--json` prints, without the level's name.
pub(super) fn fields(level: &Level, analysis: &Analysis) -> Value {
    let solutions: Number =
        analysis.shortest_solutions.to_string().parse().expect("digits are a JSON number");
    let (random, idle) = (&analysis.random_play, analysis.idle());
    json!({
        "status": "complete",
        "positions": analysis.positions(),
        "depth": analysis.depth(),
        "length": analysis.length(),
        "moves": analysis.solution().map(letters),
        "shortest_solutions": solutions,
        "unique": analysis.is_unique(),
        "dead_positions": analysis.dead_positions(),
        "first_dead_end": analysis.first_dead_end().map(letters),
        "traps": analysis.traps,
        "random_play": {
            "moves": random.moves,
            "wins": random.wins,
            "loses": random.loses,
            "gets_stuck": random.gets_stuck,
            "games": random.games,
        },
        "difficulty": analysis.difficulty(),
        "idle": Vec::from_iter(idle.parts.iter().map(|&part| part_json(level, part))),
        "idle_untested": idle.untested,
        "by_depth": analysis.by_depth(),
    })
}

fn part_json(level: &Level, part: Part) -> Value {
    let (kind, cell, side): (_, _, Option<Move>) = match part {
        Part::Wall(cell) => ("wall", cell, None),
        Part::ThinWall(cell, side) => ("thin-wall", cell, Some(side)),
        Part::Piece(cell) => ("piece", cell, None),
    };
    let (row, column) = level.row_column(cell);
    let mut object = json!({ "part": kind, "row": row, "column": column });
    if let Some(side) = side {
        object["side"] = side.to_string().into();
    }
    object
}

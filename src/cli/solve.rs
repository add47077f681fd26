//! The `solve` command.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::budget::SearchArgs;
use super::input::InputArgs;
use super::output::Paint;
use super::pack::{self, Body, Report};
use super::{Exit, Failure, board};
use crate::level::counted;
use crate::search;
use crate::{Level, Options, Outcome, Solution};

/// Enough to tell whether a contest board, or any small level, is solvable beyond its limit.
const BEYOND_LIMIT_MEMORY: u64 = 32 << 20;
const BEYOND_LIMIT_TIME: Duration = Duration::from_millis(500);

/// Find a shortest solution, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise solve --steps levels/first-steps.tilt")]
pub(super) struct Args {
    /// Levels, packs or contest inputs [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show the board after each move
    #[arg(long)]
    steps: bool,
    /// Take the best solution found within the timeout (10 seconds by default), even if it is not
    /// proved shortest
    #[arg(long)]
    quick: bool,
    /// The most moves that a solution may take, in place of the level's own limit
    #[arg(long, value_name = "N|none", value_parser = parse_limit)]
    limit: Option<Limit>,
    /// Exit 1 if a level is unsolvable, or its par is not the shortest length
    #[arg(long)]
    check: bool,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: SearchArgs,
}

#[derive(Clone, Copy)]
pub(super) struct Limit(Option<usize>);

pub(super) fn parse_limit(text: &str) -> Result<Limit, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Limit(None));
    }
    let limit = text.parse().map_err(|_| "expected a number of moves, or `none`")?;
    Ok(Limit(Some(limit)))
}

impl Limit {
    pub(super) fn applied_to(self, level: &Level) -> Level {
        level.clone().with_limit(self.0)
    }
}

pub(super) fn run(args: Args) -> Result<Exit, Failure> {
    let (options, paint) = (args.budget.options()?, Paint::for_stream(&io::stdout()));
    let entries = args.input.within(&options).entries(&args.files);
    pack::answer_all(entries, &options, args.json, |level, context| {
        let options = context.options();
        let limited = args.limit.map(|limit| limit.applied_to(level));
        let level = limited.as_ref().unwrap_or(level);
        let outcome =
            if args.quick { search::solve_quick_in } else { search::solve_in }(level, context);
        let mut exit = args.exit(level, &outcome);
        let body = if args.json {
            Body::Json(fields(level, &outcome))
        } else {
            let mut text = describe_outcome(level, &outcome, options, paint);
            if let Some(solution) = outcome.solution().filter(|_| args.steps) {
                exit =
                    exit.max(board::add_steps(&mut text, level, solution.moves(), options, paint));
            }
            Body::Text(text)
        };
        Report::new(exit, body).cut_short_if(matches!(outcome, Outcome::Unknown(_)))
    })
}

/// The JSON for an outcome.
pub(super) fn fields(level: &Level, outcome: &Outcome) -> Value {
    let mut fields = match outcome {
        Outcome::Solved(solution) => json!({
            "status": "solved",
            "length": solution.moves().len(),
            "moves": solution.to_string(),
            "optimal": solution.is_optimal(),
            "lower_bound": solution.lower_bound(),
        }),
        Outcome::Unsolvable => json!({ "status": "unsolvable" }),
        Outcome::Unknown(unfinished) => pack::unknown_json(unfinished),
    };
    for (key, value) in [("limit", level.limit()), ("par", level.par())] {
        if let Some(value) = value {
            fields[key] = value.into();
        }
    }
    fields
}

/// Whether it is proved that the level's par is not the shortest length.
fn is_par_wrong(level: &Level, outcome: &Outcome) -> bool {
    level.par().is_some_and(|par| match outcome {
        Outcome::Solved(solution) => {
            !(solution.lower_bound()..=solution.moves().len()).contains(&par)
        }
        Outcome::Unsolvable => level.limit().is_none_or(|limit| par <= limit),
        Outcome::Unknown(unfinished) => par < unfinished.lower_bound(),
    })
}

impl Args {
    fn exit(&self, level: &Level, outcome: &Outcome) -> Exit {
        match outcome {
            Outcome::Unsolvable if self.check => Exit::CheckFailed,
            _ if self.check && is_par_wrong(level, outcome) => Exit::CheckFailed,
            Outcome::Unknown(_) => Exit::BudgetSpent,
            Outcome::Solved(solution)
                if self.check && level.par().is_some() && !solution.is_optimal() =>
            {
                Exit::BudgetSpent
            }
            _ => Exit::Answered,
        }
    }
}

fn describe_outcome(level: &Level, outcome: &Outcome, options: &Options, paint: Paint) -> String {
    let mut text = match outcome {
        Outcome::Solved(solution) => describe(solution, paint),
        Outcome::Unsolvable => describe_unsolvable(level, options),
        Outcome::Unknown(unfinished) => format!(
            "Unknown: {unfinished}. No solution has fewer than {}.\n",
            counted(unfinished.lower_bound(), "move")
        ),
    };
    if let Some(par) = level.par().filter(|_| is_par_wrong(level, outcome)) {
        text += &format!("The level's par of {par} is wrong.\n");
    }
    text
}

fn describe(solution: &Solution, paint: Paint) -> String {
    let (length, moves) = (counted(solution.moves().len(), "move"), paint.bold(solution));
    match solution.moves() {
        [] => "Solved in 0 moves: the goal holds at the start.\n".to_owned(),
        _ if solution.is_optimal() => format!("Solved in {length}, the fewest possible: {moves}\n"),
        _ => format!(
            "Solved in {length}, not proved shortest (at least {} are needed): {moves}\n",
            solution.lower_bound()
        ),
    }
}

fn describe_unsolvable(level: &Level, options: &Options) -> String {
    let Some(limit) = level.limit() else { return "Unsolvable: no moves win.\n".to_owned() };
    let within = format!("Unsolvable within the limit of {}", counted(limit, "move"));
    let memory = options.memory_budget().min(BEYOND_LIMIT_MEMORY);
    let brief = options.clone().memory(memory).disk(0).timeout_at_most(BEYOND_LIMIT_TIME);
    match crate::solve(&Limit(None).applied_to(level), &brief) {
        Outcome::Solved(solution) => format!(
            "{within}. The limit alone is why: {} would win. `--limit none` lifts it.\n",
            counted(solution.moves().len(), "move")
        ),
        Outcome::Unsolvable => format!("{within}, and without it too: no moves win.\n"),
        Outcome::Unknown(_) => {
            format!("{within}. More moves might win: `--limit none` lifts it.\n")
        }
    }
}

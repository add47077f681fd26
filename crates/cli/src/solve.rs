//! The `solve` command.

mod frames;
mod steps;
mod verbose;

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use frames::with_frames;
pub(crate) use steps::add_steps;

use super::budget::SearchArgs;
use super::input::{AfterArgs, InputArgs};
use super::output::{Paint, printable};
use super::pack::{self, Body, Report, Summary};
use super::{Exit, Failure};
use tiltwise_core::level::{AfterError, Level, Move, counted};
use tiltwise_core::runtime::{Context, Options};
use tiltwise_judge::{Locale, Trace, parse_order};
use tiltwise_results::{Answer, SolveResult};
use tiltwise_search::{self as search, Accept, Outcome, Solution};

/// Enough to tell whether a contest board, or any small level, is solvable beyond its limit.
const BEYOND_LIMIT_MEMORY: u64 = 32 << 20;
const BEYOND_LIMIT_TIME: Duration = Duration::from_millis(500);

/// Find a shortest solution, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise solve --steps levels/first-steps.tilt")]
pub(crate) struct Args {
    /// Levels, packs or contest inputs [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    after: AfterArgs,
    /// Show the board after each move, or with --json add the pieces as `frames`
    #[arg(long)]
    steps: bool,
    /// Show the queue of the textbook breadth-first search; --trace=RLDU tries the moves in that
    /// order
    #[arg(long, value_name = "ORDER", value_parser = parse_order, conflicts_with = "json")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "UDLR")]
    trace: Option<[Move; 4]>,
    /// Take the best solution found within the timeout (10 seconds by default), even if it is not
    /// proved shortest
    #[arg(long)]
    quick: bool,
    /// Say on standard error which engines ran, for how long, and what each found
    #[arg(long)]
    verbose: bool,
    /// The most moves that a solution may take, in place of the level's own limit
    #[arg(long, value_name = "N|none", value_parser = parse_limit)]
    limit: Option<Limit>,
    /// Exit 1 if a level is unsolvable, or its par is not the shortest length, and end with a summary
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
pub(crate) struct Limit(pub(crate) Option<usize>);

pub(crate) fn parse_limit(text: &str) -> Result<Limit, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Limit(None));
    }
    let limit = text.parse().map_err(|_| "expected a number of moves, or `none`")?;
    Ok(Limit(Some(limit)))
}

/// The level with the limit that `--limit` gives, if it gives one.
pub(crate) fn limited(level: &Level, limit: Option<Limit>) -> Cow<'_, Level> {
    limit.map_or(Cow::Borrowed(level), |limit| Cow::Owned(level.clone().with_limit(limit.0)))
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let (options, paint) = (args.budget.options()?, crate::output::paint());
    let input = args.input.within(&options);
    let played = args.after.moves(&input, &args.files)?;
    let options = options.holding(played.len());
    let answer = |level: &Level, context: &Context| {
        args.answer(limited(level, args.limit), &played, context, paint)
    };
    let entries = input.entries(&args.files);
    if !args.check {
        return pack::answer_all(entries, &options, args.json, answer);
    }
    let mut summary = Summary::default();
    pack::answer_each(entries, &options, args.json, &answer, &mut |level, _| {
        _ = summary.add(level)
    })?;
    summary.print("a solution and a true par", args.json)
}

/// Why a level fails `--check`, if it does.
fn fault(level: &Level, outcome: &Outcome) -> Option<String> {
    let wrong_par = level.par().filter(|_| is_par_wrong(level, outcome));
    match (outcome, level.limit()) {
        (Outcome::Unsolvable, None) => Some("unsolvable".to_owned()),
        (Outcome::Unsolvable, Some(limit)) => {
            Some(format!("unsolvable within its limit of {limit}"))
        }
        (Outcome::Solved(solution), _) if solution.is_optimal() => {
            let length = counted(solution.moves().len(), "move");
            wrong_par.map(|par| format!("its par is {par}, but it takes {length}"))
        }
        _ => wrong_par.map(|par| format!("its par of {par} is wrong")),
    }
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
    fn answer(
        &self,
        mut level: Cow<Level>,
        played: &[Move],
        context: &Context,
        paint: Paint,
    ) -> Report {
        if !played.is_empty() {
            level = match level.after_while(played, || context.check()) {
                Ok(Ok(rest)) => Cow::Owned(rest),
                Ok(Err(ending)) => return self.already_ended(&ending),
                Err(stop) => return Report::stopped(stop, self.json),
            };
        }
        let (level, options) = (&*level, context.options());
        let (accept, mut turns) =
            (if self.quick { Accept::Best } else { Accept::Proof }, Vec::new());
        let outcome = search::solve_as(level, context, accept, self.verbose.then_some(&mut turns));
        let steps = outcome.solution().filter(|_| self.steps).map(Solution::moves);
        let (body, steps_exit) = if self.json {
            let result = SolveResult::new(level, &outcome);
            match steps {
                Some(moves) => with_frames(result, level, moves, true, context),
                None => (Body::json(result), Exit::Answered),
            }
        } else {
            let mut text = describe_outcome(level, &outcome, options, paint);
            if !played.is_empty() {
                text.insert_str(0, &format!("After {}:\n", counted(played.len(), "move")));
            }
            let steps_exit = steps.map(|moves| add_steps(&mut text, level, moves, options, paint));
            let trace_exit = self.trace.map(|order| add_trace(&mut text, level, order, context));
            (Body::Text(text), steps_exit.max(trace_exit).unwrap_or(Exit::Answered))
        };
        let faults = Vec::from_iter(fault(level, &outcome).filter(|_| self.check));
        let needs_proof = self.check && level.par().is_some();
        let exit = match &outcome {
            _ if !faults.is_empty() => Exit::CheckFailed,
            Outcome::Unknown(_) => Exit::BudgetSpent,
            Outcome::Solved(solution) if needs_proof && !solution.is_optimal() => Exit::BudgetSpent,
            _ => Exit::Answered,
        };
        let remarks = self.verbose.then(|| verbose::describe(&turns));
        Report { faults, remarks, ..Report::new(exit.max(steps_exit), body) }
    }

    /// The report for a game that the moves of `--after` leave no way to go on with.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn already_ended(&self, ending: &AfterError) -> Report {
        let limit = match ending {
            AfterError::Won { .. } => return Report::invalid(format_args!("--after: {ending}")),
            AfterError::Lost { .. } => None,
            AfterError::OverLimit(_) => Some(0),
            _ => unreachable!(),
        };
        let reason = ending.to_string();
        let body = if self.json {
            let answer = Answer::Unsolvable { reason: Some(reason.clone()) };
            Body::json(SolveResult { answer, limit, par: None })
        } else {
            Body::Text(format!("Unsolvable: {}.\n", printable(&reason)))
        };
        let exit = if self.check { Exit::CheckFailed } else { Exit::Answered };
        Report { faults: vec![format!("unsolvable: {reason}")], ..Report::new(exit, body) }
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
    match tiltwise_search::solve(&level.clone().with_limit(None), &brief) {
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

fn add_trace(text: &mut String, level: &Level, order: [Move; 4], context: &Context) -> Exit {
    let trace = Trace {
        level,
        order,
        locale: Locale::En,
        colour: &|colour| level.colour_name(colour),
        loss: &|loss| format!("loses: {}", level.describe_loss(loss)),
    };
    trace.add_to(text, context).map_or(Exit::BudgetSpent, |()| Exit::Answered)
}

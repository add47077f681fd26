//! The `verify` command.

use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser};

use super::gather::SwarmArgs;
use super::input::InputArgs;
use super::output::printable;
use super::pack::{self, Body, Report};
use super::solve::{Limit, add_steps, limited, parse_limit, with_frames};
use super::{Exit, Failure};
use tiltwise_core::format::Purpose;
use tiltwise_core::level::{Level, Move, Preset, Verdict};
use tiltwise_core::runtime::Context;
use tiltwise_gather::verify_plan;
use tiltwise_results::{Answer, VerifyResult};

/// Check that moves win a level
///
/// With `--at`, `--radius` or `--largest`, it checks a plan that `gather` made with the same flags,
/// in which no particle may leave the board.
#[derive(clap::Args)]
#[command(override_usage = "tiltwise verify [OPTIONS] [FILE] <MOVES>")]
#[command(
    after_help = "Example:\n  tiltwise verify levels/first-steps.tilt \"right, down, right\""
)]
pub(crate) struct Args {
    /// A level or a contest input [default: standard input]
    #[arg(value_parser = OsStringValueParser::new().map(PathBuf::from))]
    file: Option<PathBuf>,
    /// Such as LDR, `left, down, right` or R3; or @PATH, a file that holds them
    #[arg(required_unless_present = "file")]
    moves: Option<String>,
    /// Show the board after each move, or with --json add the pieces as `frames`
    #[arg(long)]
    steps: bool,
    /// The most moves allowed, in place of the level's own limit
    #[arg(long, value_name = "N|none", value_parser = parse_limit)]
    limit: Option<Limit>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    swarm: SwarmArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: super::budget::BudgetArgs,
}

pub(crate) fn run(mut args: Args) -> Result<Exit, Failure> {
    // A lone argument is the moves, which may be empty. clap can do that itself, but then allows
    // no flag between the two.
    let lone = args.file.take_if(|_| args.moves.is_none());
    let typed = args.moves.take().or(lone.as_ref().map(|it| it.to_string_lossy().into()));
    let typed = typed.expect("one of the two is required");
    if lone.is_some_and(|path| path.is_file())
        && tiltwise_core::format::parse_moves(&typed).is_err()
    {
        return Err(Failure::usage("the moves are missing: `tiltwise verify FILE MOVES`"));
    }
    let options = args.budget.options();
    let mut input = args.input.within(&options);
    // A swarm without particles is filled, as `gather` fills it.
    input.options.purpose = Purpose::Swarm;
    if args.swarm.is_given() || input.options.rules == Some(Preset::Gather) {
        input = args.swarm.part.reading(input);
    }
    let moves = input.moves_for(args.file.as_slice(), &typed)?;
    let mut entries = input.entries(args.file.as_slice());
    let first = entries.next();
    if entries.next().is_some() {
        return Err(Failure::usage(
            "the input holds more than one level: pick one with `--level N` or `--level TITLE`",
        ));
    }
    let options = options.holding(moves.len());
    pack::answer_all(Box::new(first.into_iter()), &options, args.json, |level, context| {
        let level = &*limited(level, args.limit);
        let verdict = if args.swarm.is_given() {
            match verify_plan(level, &args.swarm.request(), &moves, context) {
                Ok(verdict) => verdict,
                Err(error) => return Report::invalid(error),
            }
        } else {
            level.verify_while(&moves, || context.check())
        };
        match verdict {
            Ok(verdict) => args.report(level, &moves, &verdict, context),
            Err(stop) => Report::stopped(stop, args.json),
        }
    })
}

impl Args {
    fn report(
        &self,
        level: &Level,
        moves: &[Move],
        verdict: &Verdict,
        context: &Context,
    ) -> Report {
        let (wins, reason) = (verdict.wins(), verdict.to_string());
        let mut exit = if wins { Exit::Answered } else { Exit::CheckFailed };
        if self.json {
            let result = Answer::Complete(VerifyResult::new(verdict, moves));
            if !self.steps {
                return Report::new(exit, Body::json(result));
            }
            // With `--at`, a swarm that is gathered elsewhere must still move on.
            let (body, frames_exit) =
                with_frames(result, level, moves, !self.swarm.is_given(), context);
            return Report::new(exit.max(frames_exit), body);
        }
        let mut text = format!("{}: {}.\n", if wins { "Yes" } else { "No" }, printable(&reason));
        if self.steps {
            let paint = crate::output::paint();
            exit = exit.max(add_steps(&mut text, level, moves, context.options(), paint));
        }
        Report::new(exit, Body::Text(text))
    }
}

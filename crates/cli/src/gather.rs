//! The `gather` command.

use std::path::PathBuf;

use super::budget::BudgetArgs;
use super::input::{Input, InputArgs};
use super::pack::{self, Body, Report};
use super::progress::ProgressLine;
use super::{Exit, Failure};
use tiltwise_core::format::{Purpose, missing_keep};
use tiltwise_core::level::{Level, Preset, counted};
use tiltwise_core::runtime::{Context, Options};
use tiltwise_gather::{Gathering, Request, gather_in};
use tiltwise_results::{GatherResult, UNCONNECTED_HINT};
use tiltwise_search::Outcome;

/// Plan moves that bring a swarm of particles into one cell
///
/// A particle starts on every free cell, or on the level's pieces if it has some, and none may leave
/// the board. The plan improves until it is proved shortest or the timeout passes (10 seconds by
/// default). Ctrl-C prints the best plan so far. A level whose rules are not a swarm's needs
/// `--rules gather`, which makes its pieces particles on the same ground.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tiltwise gather levels/mazes/rooms.tilt --at 1,1 --radius 3 --timeout 2"
)]
pub(crate) struct Args {
    /// Levels, bare grids, pictures, maps or matrices of 0 and 1 [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    swarm: SwarmArgs,
    /// Make N attempts at a shorter plan in place of a timeout, for the same plan on every run
    #[arg(long, value_name = "N")]
    effort: Option<usize>,
    /// Another seed makes other attempts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

// The flags that say what is to be gathered, which `verify` shares.
#[derive(clap::Args)]
pub(crate) struct SwarmArgs {
    /// Gather at this cell, counted from 0 [default: anywhere]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    at: Option<(usize, usize)>,
    /// It is enough that all particles are within N steps of that cell
    #[arg(long, value_name = "N")]
    radius: Option<usize>,
    #[command(flatten)]
    pub(crate) part: LargestArgs,
}

#[derive(clap::Args)]
pub(crate) struct LargestArgs {
    /// Keep only the largest connected part of the maze, as a swarm to gather
    #[arg(long)]
    pub(crate) largest: bool,
}

impl LargestArgs {
    /// Reads swarms. Only `--rules gather` makes one of a level that has other rules.
    pub(crate) fn reading(&self, mut input: Input) -> Input {
        let options = &mut input.options;
        let is_asked = options.rules == Some(Preset::Gather);
        options.purpose = if is_asked { Purpose::Ground } else { Purpose::Swarm };
        (options.largest, options.rules) = (self.largest, options.rules.or(Some(Preset::Gather)));
        input
    }
}

impl SwarmArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.at.is_some() || self.radius.is_some() || self.part.largest
    }

    pub(crate) fn request(&self) -> Request {
        let request = Request::new().radius(self.radius.unwrap_or(0));
        self.at.into_iter().fold(request, |request, (row, column)| request.at(row, column))
    }
}

fn parse_cell(text: &str) -> Result<(usize, usize), String> {
    let number = |text: &str| text.trim().parse().ok();
    let cell = text.split_once(',').and_then(|(row, column)| number(row).zip(number(column)));
    cell.ok_or_else(|| "expected a row and a column from 0, such as 12,40".to_owned())
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let options = args.budget.options();
    let entries = args.swarm.part.reading(args.input.within(&options)).entries(&args.files);
    pack::answer_all(entries, &options, args.json, |level, context| args.answer(level, context))
}

impl Args {
    fn request(&self) -> Request {
        self.effort.into_iter().fold(self.swarm.request().seed(self.seed), Request::effort)
    }

    fn answer(&self, level: &Level, context: &Context) -> Report {
        let line = ProgressLine::new();
        let request = self.request().on_plan(move |plan| {
            line.show(|| {
                format!("{} so far; Ctrl-C keeps them", counted(plan.moves().len(), "move"))
            });
        });
        let gathering = gather_in(level, &request, context);
        drop(request);
        let gathering = match gathering {
            Ok(gathering) => gathering,
            Err(error) => return Report::invalid(error),
        };
        let is_unknown = matches!(gathering.outcome(), Outcome::Unknown(_));
        let body = if self.json {
            Body::json(GatherResult::new(level, &gathering, &self.request(), context.options()))
        } else {
            Body::Text(self.text(level, &gathering, context.options()))
        };
        Report::new(if is_unknown { Exit::BudgetSpent } else { Exit::Answered }, body)
    }

    fn text(&self, level: &Level, gathering: &Gathering, options: &Options) -> String {
        // `solve` may do better, where the level's goal lets particles go.
        let proviso = missing_keep(level.draft()).map_or("", |_| " without losing a particle");
        match (gathering.outcome(), gathering.obstacle()) {
            (Outcome::Solved(plan), _) => {
                let particles = counted(level.pieces().len(), "particle");
                let summary =
                    format!("Gathered {particles} in {}", counted(plan.moves().len(), "move"));
                let moves = crate::output::paint().bold(plan);
                match plan.moves() {
                    [] => format!("{summary}: the goal holds at the start.\n"),
                    _ if plan.is_optimal() => {
                        format!("{summary}, the fewest possible{proviso}:\n{moves}\n")
                    }
                    _ => format!(
                        "{summary}, not proved shortest (at least {} are needed{proviso}):\n{moves}\n",
                        plan.lower_bound()
                    ),
                }
            }
            (Outcome::Unknown(unfinished), _) => format!(
                "Unknown: {} before there was a plan{}. None has fewer than {}.\n",
                self.request().describe_stop(unfinished.cause(), options),
                level
                    .limit()
                    .map(|limit| format!(" within the limit of {limit}"))
                    .unwrap_or_default(),
                counted(unfinished.lower_bound(), "move")
            ),
            (_, Some(obstacle)) if obstacle.is_unconnected() => {
                format!("Unsolvable{proviso}: {obstacle}.\n{UNCONNECTED_HINT}\n")
            }
            (_, Some(obstacle)) => format!("Unsolvable{proviso}: {obstacle}.\n"),
            (_, None) => "Unsolvable.\n".to_owned(),
        }
    }
}

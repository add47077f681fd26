//! The `render` command.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::budget::BudgetArgs;
use super::destination::Destination;
use super::input::{Input, InputArgs};
use super::progress::ProgressLine;
use super::{Exit, Failure, output};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Options, Stop};
use tiltwise_render::{
    self as render, Exercise, FileType, Picture, RenderError, SheetLayout, Style, Theme,
};
use tiltwise_search::Outcome;
use tiltwise_workbench::winning_moves;

const MOST_EXERCISES: usize = 2000;
/// Enough to draw a small board, whatever the budget.
const LEAST_MEMORY: u64 = 1 << 20;

/// Draw a level, an animation of moves, or a pack as a sheet to print
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise render board.tilt --solve --out board.gif")]
pub(crate) struct Args {
    /// A level, or the levels and packs of one sheet; `-` or none is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write; its ending gives its type [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that is not empty
    #[arg(long, requires = "out")]
    force: bool,
    /// The type of the picture [default: by the ending of --out, or else svg]
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(FileType::NAMES).try_map(|name| name.parse::<FileType>()))]
    to: Option<FileType>,
    /// Show these moves, such as LDRDL; @PATH reads them from a file
    #[arg(long, group = "play")]
    moves: Option<String>,
    /// Show a shortest solution, or for a swarm a short one
    #[arg(long, group = "play")]
    solve: bool,
    /// Lay the moves out side by side; without --moves, those of a solution
    #[arg(long)]
    steps: bool,
    /// Make a sheet with its answers, even of one level
    #[arg(long, conflicts_with_all = ["play", "steps"])]
    sheet: bool,
    /// Only this page of the sheet
    #[arg(long, value_name = "N", conflicts_with_all = ["play", "steps"])]
    page: Option<usize>,
    /// The heading of each page of a sheet [default: Tilt puzzles]
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["play", "steps"])]
    heading: Option<String>,
    /// Put a line for the solver's name on each page of puzzles
    #[arg(long, conflicts_with_all = ["play", "steps"])]
    name_line: bool,
    /// Leave the par off a sheet's puzzles; its answers still have it
    #[arg(long, conflicts_with_all = ["play", "steps"])]
    hide_par: bool,
    /// The colours
    #[arg(long, default_value = "light", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Theme::NAMES).try_map(|name| name.parse::<Theme>()))]
    theme: Theme,
    /// How many times larger than usual
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_factor)]
    scale: f32,
    /// How many times faster than usual
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_factor)]
    speed: f32,
    /// Print one JSON object for each level that was drawn
    #[arg(long, requires = "out")]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
    #[arg(skip)]
    file: Option<Destination>,
}

fn parse_factor(text: &str) -> Result<f32, String> {
    let factor = text.parse().ok().filter(|factor| render::FACTORS.contains(factor));
    factor.ok_or_else(|| "expected a number from 0.1 to 20".to_owned())
}

pub(crate) fn run(mut args: Args) -> Result<Exit, Failure> {
    let style = Style::new(args.file_type()?).theme(args.theme).scale(args.scale).speed(args.speed);
    let (options, began) = (args.budget.options(), Instant::now());
    args.file = args.path().map(|path| Destination::new(path, args.force)).transpose()?;
    let mut input = args.input.within(&options);
    // A larger board is refused before it takes any memory.
    input.options.most_cells = Some(render::MOST_CELLS);
    if args.solve || args.steps || args.moves.is_some() {
        return draw_moves(&args, &input, style, options);
    }
    let mut levels = input.all(input.joined(&args.files).take(MOST_EXERCISES + 1))?;
    let options = options.holding_level(levels.iter().map(|(_, level)| level.bytes()).sum());
    let has_sheet_flag =
        args.page.is_some() || args.heading.is_some() || args.name_line || args.hide_par;
    if levels.len() > 1 || args.sheet || has_sheet_flag {
        return draw_sheet(&args, levels, style, &options);
    }
    let (name, level) = levels.remove(0);
    let draw = move |options: &Options| drawn(Picture::start(&level), style, options);
    args.write(&[&name], draw, &options, began)?;
    args.report(&name, true)
}

fn draw_moves(args: &Args, input: &Input, style: Style, options: Options) -> Result<Exit, Failure> {
    let began = Instant::now();
    if args.files.len() > 1 {
        return Err(Failure::usage("moves are drawn for one level: give one file"));
    }
    let (name, level) = input.one(args.files.first().map(PathBuf::as_path))?;
    let options = &options.holding_level(level.bytes());
    let moves = match &args.moves {
        Some(moves) => input.moves(moves)?,
        None => match solve(&level, options) {
            Outcome::Solved(solution) => solution.moves().to_vec(),
            Outcome::Unsolvable => {
                output::warning(format_args!("{name} is unsolvable: the picture shows its start"));
                Vec::new()
            }
            Outcome::Unknown(unfinished) => {
                let exit = args.report(&name, false)?;
                let message = format!("no picture, as no solution was found: {unfinished}");
                return Err(Failure::new(exit, message));
            }
        },
    };
    let (as_steps, options) = (args.steps, options.clone().holding(moves.len()));
    let draw = move |options: &Options| {
        let picture = if as_steps { Picture::steps } else { Picture::animation };
        drawn(picture(&level, &moves), style, options)
    };
    args.write(&[&name], draw, &options, began)?;
    args.report(&name, true)
}

fn draw_sheet(
    args: &Args,
    levels: Vec<(String, Level)>,
    style: Style,
    options: &Options,
) -> Result<Exit, Failure> {
    if levels.len() > MOST_EXERCISES {
        return Err(Failure::usage(format_args!("a sheet holds at most {MOST_EXERCISES} levels")));
    }
    let (mut names, mut exercises) = (Vec::new(), Vec::new());
    for (number, (name, level)) in (1..).zip(levels) {
        output::warnings(&name, &Picture::start(&level).warnings(style.file_type));
        let answer = solve(&level, options);
        if let Outcome::Unknown(unfinished) = answer {
            output::warning(format_args!("{name} has no answer on the sheet: {unfinished}"));
        }
        names.push(name);
        exercises.push(Exercise { level, number, answer });
    }
    let is_known = |exercise: &Exercise| !matches!(exercise.answer, Outcome::Unknown(_));
    let known = Vec::from_iter(exercises.iter().map(is_known));
    let Args { page, name_line, hide_par, .. } = *args;
    let heading = args.heading.as_deref().map(output::printable);
    heading
        .iter()
        .flat_map(|it| render::font_warning(it, style.file_type))
        .for_each(output::warning);
    let layout = SheetLayout { heading, has_name_line: name_line, hides_par: hide_par, page };
    let draw = move |options: &Options| render::render_sheet(&exercises, &layout, style, options);
    // The clock starts again, so that the sheet is drawn even if a search used up its time.
    args.write(&Vec::from_iter(&names), draw, options, Instant::now())?;
    let mut reports = names.iter().zip(known);
    reports.try_fold(Exit::Answered, |exit, (name, known)| Ok(exit.max(args.report(name, known)?)))
}

fn solve(level: &Level, options: &Options) -> Outcome {
    winning_moves(level, &Context::new(&ProgressLine::following(options)))
}

fn drawn(picture: Picture, style: Style, options: &Options) -> Result<Vec<u8>, RenderError> {
    picture.warnings(style.file_type).iter().for_each(output::warning);
    picture.render(style, options)
}

impl Args {
    fn path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| *path != Path::new("-"))
    }

    fn file_type(&self) -> Result<FileType, Failure> {
        let Some(path) = self.path() else {
            if self.json || io::stdout().is_terminal() {
                return Err(Failure::usage("name the picture's file, as in `--out board.svg`"));
            }
            return Ok(self.to.unwrap_or(FileType::Svg));
        };
        let by_ending = || path.extension()?.to_str()?.parse().ok();
        self.to.or_else(by_ending).ok_or_else(|| {
            let endings = FileType::NAMES.map(|name| format!(".{name}"));
            Failure::usage(format_args!(
                "cannot tell the type of {}: end its name with one of {}, or give `--to`",
                path.display(),
                endings.join(", ")
            ))
        })
    }

    /// Draws and writes the picture. The time allowed is the timeout for each level, from `began`.
    fn write(
        &self,
        names: &[&String],
        draw: impl FnOnce(&Options) -> Result<Vec<u8>, RenderError> + Send + 'static,
        options: &Options,
        began: Instant,
    ) -> Result<(), Failure> {
        let time = options.timeout.unwrap_or(Duration::MAX).saturating_mul(names.len() as u32);
        let left = time.saturating_sub(began.elapsed());
        let options =
            Options::new().memory(options.working_memory().max(LEAST_MEMORY)).timeout(left);
        // Rasterising cannot be stopped half way, so it runs on a thread that can be abandoned.
        let (sender, receiver) = mpsc::channel();
        let started = std::thread::Builder::new().spawn(move || sender.send(draw(&options)));
        let drawn = match started.map(|_| receiver.recv_timeout(left)) {
            Ok(Ok(drawn)) => drawn,
            Ok(Err(mpsc::RecvTimeoutError::Timeout)) => Err(Stop::Timeout.into()),
            Ok(Err(mpsc::RecvTimeoutError::Disconnected)) => panic!("drawing met a bug"),
            Err(_) => Err(Stop::Memory.into()),
        };
        match (drawn, &self.file) {
            (Ok(bytes), Some(file)) => file.write(bytes),
            (Ok(bytes), None) => output::print(bytes),
            (Err(RenderError::Stopped(stop)), _) => {
                names.iter().try_for_each(|name| self.report(name, false).map(drop))?;
                Err(Failure::new(Exit::BudgetSpent, format_args!("no picture: {stop}")))
            }
            (Err(error), _) => Err(Failure::usage(error)),
        }
    }

    fn report(&self, name: &str, is_complete: bool) -> Result<Exit, Failure> {
        if self.json {
            let status = if is_complete { "complete" } else { "unknown" };
            output::print(output::result_line(name, BTreeMap::from([("status", status)])))?;
        }
        Ok(if is_complete { Exit::Answered } else { Exit::BudgetSpent })
    }
}

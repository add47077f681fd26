//! The `convert` command.

mod folder;
mod metered;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::batch::{Batches, Item};
use super::budget::BudgetArgs;
use super::destination::Destination;
use super::gather::LargestArgs;
use super::input::{Entry, Input, InputArgs, RawEntry};
use super::{Exit, Failure, destination, interrupt, output};
use folder::Folder;
use metered::{text_within, write_within};
use tiltwise_core::format::{
    Comments, MAX_LEVEL_BYTES, NAME_THE_ENCODING, PDDL_DOMAIN, contest_text, json_text,
    pddl_problem,
};
use tiltwise_core::level::{Level, Preset};
use tiltwise_core::runtime::{Context, Options, Stop};
use tiltwise_results::Answer;

/// With `--json`, a result is held three times: as a field, in its object, and in its escaped line.
const JSON_COPIES: usize = 3;

/// Write levels of any readable format as .tilt, JSON, contest inputs or PDDL
///
/// Several files make one pack, in which a title that is repeated gets a number. .tilt keeps its comments.
/// With `--rules gather`, each level is written as the swarm that `gather` plans for.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tiltwise convert board.txt > board.tilt")]
pub(crate) struct Args {
    /// Files of levels; `-` or none is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t, ignore_case = true)]
    to: Target,
    /// The file to write, or for PDDL the folder [default: standard output]
    #[arg(long, value_name = "PATH", conflicts_with = "json")]
    out: Option<PathBuf>,
    /// Replace a file that is not empty, and remove the PDDL problems of an earlier run
    #[arg(long, requires = "out")]
    force: bool,
    /// Print one JSON object for each level, with the result as its `text`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    part: LargestArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    #[default]
    Tilt,
    Json,
    Contest,
    Pddl,
}

impl Target {
    /// The level in this format, or why it has no such form.
    fn display(self, level: &Level) -> Result<Box<dyn Display + '_>, String> {
        match self {
            Target::Tilt => Ok(Box::new(level) as Box<dyn Display>),
            Target::Json => Ok(Box::new(json_text(level)) as _),
            Target::Contest => contest_text(level).map(|text| Box::new(text) as _),
            Target::Pddl => pddl_problem(level).map(|task| Box::new(task) as _),
        }
        .map_err(|error| error.to_string())
    }

    /// What goes before a level, in one stream of them.
    fn prefix(self, is_first: bool) -> String {
        match self {
            Target::Tilt if !is_first => "---\n".to_owned(),
            Target::Pddl if is_first => format!("{PDDL_DOMAIN}\n"),
            Target::Pddl => "\n".to_owned(),
            Target::Tilt | Target::Json | Target::Contest => String::new(),
        }
    }
}

/// One level on its way to the new format.
struct Converted {
    name: String,
    result: Result<Form, (Exit, String)>,
    warnings: Vec<String>,
}

enum Form {
    Text(String),
    /// The comments after a file's last `---`.
    Comments(String),
    /// PDDL is too long to hold, so it is made as it is written, within the level's timeout.
    Later(Box<(Level, Context)>),
}

fn not_converted(name: &str, stop: Stop) -> (Exit, String) {
    (Exit::BudgetSpent, format!("{name} is not converted: {stop}"))
}

/// Refuses a result that has lost letters of the input, or that no command could read back.
/// Where the user says that the input `is_utf8`, the mark of a lost letter was there before.
fn check_whole(text: String, is_utf8: bool) -> Result<String, String> {
    if !is_utf8 && text.contains(char::REPLACEMENT_CHARACTER) {
        Err(format!("the result would lose what cannot be decoded; {NAME_THE_ENCODING}"))
    } else if text.len() > MAX_LEVEL_BYTES {
        let limit = MAX_LEVEL_BYTES >> 20;
        Err(format!("the result would pass the level size limit of {limit} MiB in this format"))
    } else {
        Ok(text)
    }
}

impl Args {
    fn convert(&self, raw: RawEntry, options: &Options, room: usize) -> Converted {
        let (context, is_level) = (Context::new(options), !raw.is_only_comments());
        let comments = if self.to == Target::Tilt { raw.comments() } else { Comments::default() };
        let is_utf8 = raw.options.encoding == Some(encoding_rs::UTF_8);
        let Entry { name, level } = raw.parse();
        let warnings = level.as_ref().map(Level::warnings).unwrap_or_default();
        let invalid = |cause| (Exit::BadInput, format!("{name}: {cause}"));
        let whole = |text| check_whole(text, is_utf8).map_err(invalid);
        let form = |level: Level| {
            let form = self.to.display(&level).map_err(invalid)?;
            if self.to == Target::Pddl {
                drop(form);
                return Ok(Form::Later(Box::new((level, context))));
            }
            let text = text_within(form, &context, room).map_err(|it| not_converted(&name, it))?;
            whole(comments.put_into(text)).map(Form::Text)
        };
        let result = match level {
            _ if !is_level => whole(comments.put_into(String::new())).map(Form::Comments),
            Ok(level) => form(level),
            Err(error) => Err((error.exit, error.message)),
        };
        Converted { name, result, warnings }
    }

    fn reading(&self, options: &Options) -> Input {
        let mut input = self.input.within(options);
        input.options.keeps_lone_comments = self.to == Target::Tilt && input.wanted.is_none();
        if self.part.largest {
            input.options.rules = Some(Preset::Gather);
        }
        if input.options.rules == Some(Preset::Gather) { self.part.reading(input) } else { input }
    }
}

pub(crate) fn run(args: Args) -> Result<Exit, Failure> {
    let options = args.budget.options();
    let input = args.reading(&options);
    let room = 3 * options.memory_for_a_level() / if args.json { JSON_COPIES } else { 1 };
    let sink = match &args.out {
        None => Sink::Stdout(BufWriter::new(io::stdout())),
        Some(path) if args.to == Target::Pddl => Sink::Folder(Folder::open(path, args.force)?),
        Some(path) => {
            let file = Destination::new(path, args.force)?;
            let staged = BufWriter::new(file.staging()?);
            Sink::File(file, staged)
        }
    };
    let makes_a_pack = matches!(args.to, Target::Tilt | Target::Json) && !args.json;
    let entries = if makes_a_pack { input.joined(&args.files) } else { input.entries(&args.files) };
    let mut batches = Batches::new(entries, &options);
    let (is_pack, exit) = (batches.is_pack, Exit::Answered);
    let mut writer = Writer { args: &args, sink, room, is_pack, seen: 0, written: 0, exit };
    let convert = |raw| args.convert(raw, &options, room);
    while let Some(item) = batches.next(convert) {
        let level = match item {
            Item::Done(level) => level,
            Item::Large(raw) => convert(raw),
        };
        let mut added = writer.add(level);
        if batches.is_between() {
            added = added.and_then(|()| writer.flush());
        }
        match added {
            Err(failure) if failure.is_closed_pipe() && batches.is_finished() => {}
            added => added.map_err(|failure| failure.after(writer.exit))?,
        }
    }
    writer.finish()
}

enum Sink<'a> {
    Stdout(BufWriter<io::Stdout>),
    File(Destination, BufWriter<File>),
    Folder(Folder<'a>),
}

struct Writer<'a> {
    args: &'a Args,
    sink: Sink<'a>,
    /// The most bytes of a result that may be held.
    room: usize,
    is_pack: bool,
    seen: usize,
    written: usize,
    exit: Exit,
}

impl Writer<'_> {
    fn add(&mut self, Converted { name, result, warnings }: Converted) -> Result<(), Failure> {
        self.seen += 1;
        if !warnings.is_empty() {
            self.flush()?;
            output::warnings(&name, &warnings);
        }
        let (exit, message) = match result {
            Ok(form) => match self.put(&name, form)? {
                Ok(()) => {
                    self.written += 1;
                    return Ok(());
                }
                Err(stop) => not_converted(&name, stop),
            },
            Err(fault) => fault,
        };
        self.exit = self.exit.max(exit);
        interrupt::exit_at_least(exit);
        if self.args.json {
            let answer = match exit {
                Exit::BudgetSpent => Answer::unknown(&message),
                _ => Answer::Invalid { error: message.clone() },
            };
            self.print(format_args!("{}", output::result_line(&name, answer)))?;
        }
        let flushed = self.flush();
        output::error(message);
        flushed
    }

    fn put(&mut self, name: &str, form: Form) -> Result<Result<(), Stop>, Failure> {
        let prefix = self.args.to.prefix(self.written == 0);
        let (level, context) = match form {
            Form::Text(text) if self.args.json => return self.put_json(name, text).map(Ok),
            Form::Text(text) => return self.print(format_args!("{prefix}{text}")).map(Ok),
            Form::Comments(_) if self.args.json => return Ok(Ok(())),
            Form::Comments(text) => return self.print(format_args!("{text}")).map(Ok),
            Form::Later(task) => *task,
        };
        let task = self.args.to.display(&level).expect("it had this form before");
        match &mut self.sink {
            _ if self.args.json => match text_within(task, &context, self.room) {
                Ok(text) => self.put_json(name, text).map(Ok),
                Err(stop) => Ok(Err(stop)),
            },
            Sink::Folder(folder) => {
                let number = self.is_pack.then_some(self.seen);
                folder.write(number, |file| {
                    write_within(BufWriter::new(file), task, &context, usize::MAX)
                })
            }
            _ => {
                self.flush()?;
                let out = BufWriter::new(io::stdout());
                Ok(write_within(out, format_args!("{prefix}{task}"), &context, usize::MAX)?)
            }
        }
    }

    fn put_json(&mut self, name: &str, text: String) -> Result<(), Failure> {
        let line = output::result_line(name, Answer::Complete(BTreeMap::from([("text", text)])));
        self.print(format_args!("{line}"))
    }

    fn print(&mut self, text: fmt::Arguments) -> Result<(), Failure> {
        match &mut self.sink {
            Sink::Stdout(out) => Ok(out.write_fmt(text)?),
            Sink::File(file, out) => {
                out.write_fmt(text).map_err(|it| destination::cannot_write(&file.path, it))
            }
            Sink::Folder(_) => unreachable!("a folder takes only problems, each in its own file"),
        }
    }

    fn flush(&mut self) -> Result<(), Failure> {
        if let Sink::Stdout(out) = &mut self.sink { Ok(out.flush()?) } else { Ok(()) }
    }

    fn finish(self) -> Result<Exit, Failure> {
        match self.sink {
            Sink::File(file, _) if self.exit != Exit::Answered => {
                let message = format!("{} is not written", file.path.display());
                return Err(Failure::new(self.exit, message));
            }
            Sink::File(file, out) => {
                let failed = |it: io::IntoInnerError<_>| destination::cannot_write(&file.path, it);
                file.commit(out.into_inner().map_err(failed)?)?;
            }
            Sink::Folder(folder) => folder.close()?,
            Sink::Stdout(_) => {}
        }
        Ok(self.exit)
    }
}

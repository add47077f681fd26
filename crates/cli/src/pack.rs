//! Answers every level of the input, on all cores, and prints the answers in order.

mod summary;

use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use super::batch::{Batches, Item};
use super::input::{Entries, Entry, InputError, RawEntry};
use super::output::{self, Paint};
use super::progress::ProgressLine;
use super::{Exit, Failure, interrupt};
pub(crate) use summary::{Checked, Summary};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Options, Stop, first_try};
use tiltwise_results::{Answer, Named};
use tiltwise_search::Unfinished;

/// A level that needs more memory than this is answered faster alone, on every core.
const FIRST_TRY_MEMORY: u64 = 8 << 20;
/// A first try's time comes on top of the level's own timeout.
const FIRST_TRY_TIME: Duration = Duration::from_millis(250);
/// Answers wait in the buffer only while they come faster than this.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

/// The answer for one level.
pub(crate) struct Report {
    pub(crate) exit: Exit,
    pub(crate) body: Body,
    /// For the summary of a check: why the level does not pass, and the level if that is needed.
    pub(crate) faults: Vec<String>,
    pub(crate) kept: Option<Box<Level>>,
    /// Whole lines for standard error, which go under the level's name.
    pub(crate) remarks: Option<String>,
}

impl Report {
    pub(crate) fn new(exit: Exit, body: Body) -> Self {
        Report { exit, body, faults: Vec::new(), kept: None, remarks: None }
    }

    /// For flags that make no sense for a level.
    pub(crate) fn invalid(cause: impl ToString) -> Self {
        Report::new(Exit::BadInput, Body::Invalid(cause.to_string()))
    }

    /// For a level whose answer a budget ended before any search.
    pub(crate) fn stopped(stop: Stop, json: bool) -> Self {
        let body = if json {
            Body::json(Answer::<()>::from(Unfinished { cause: stop, lower_bound: 0 }))
        } else {
            Body::Text(format!("Unknown: {stop}.\n"))
        };
        Report::new(Exit::BudgetSpent, body)
    }
}

pub(crate) enum Body {
    /// Makes the line of JSON from the level's name and warnings.
    Json(Box<JsonLine>),
    /// The flags make no sense for this level.
    Invalid(String),
    /// Whole lines for people. In a pack, the level's name goes above them.
    Text(String),
}

type JsonLine = dyn FnOnce(&str, &[String]) -> String;

impl Body {
    pub(crate) fn json(result: impl serde::Serialize + 'static) -> Body {
        Body::Json(Box::new(|level, warnings| {
            output::json_line(&Named { level, result, warnings })
        }))
    }
}

/// Prints what `answer` reports for each level, and returns the exit code of them all.
///
/// The levels of a pack are first tried side by side, each on one thread and in little memory.
/// Those that need more are then answered one at a time with the whole budget.
pub(crate) fn answer_all(
    entries: Entries,
    options: &Options,
    json: bool,
    answer: impl Fn(&Level, &Context) -> Report + Sync,
) -> Result<Exit, Failure> {
    answer_each(entries, options, json, &answer, &mut |_, _| {})
}

/// Like [`answer_all`], but it also tells `observe` of each level, in order.
pub(crate) fn answer_each(
    entries: Entries,
    options: &Options,
    json: bool,
    answer: &(dyn Fn(&Level, &Context) -> Report + Sync),
    observe: &mut dyn FnMut(Checked, Option<Box<Level>>),
) -> Result<Exit, Failure> {
    let mut batches = Batches::new(entries, options);
    let layout = Layout { json, names: batches.is_pack, paint: crate::output::paint() };
    let mut printer = Printer::new();
    let share = batches.is_parallel().then(|| Share::new(options));
    let attempt = |raw: RawEntry| layout.attempt(raw.parse(), share.as_ref(), answer);
    while let Some(item) = batches.next(attempt) {
        let tried = match item {
            Item::Done(tried) => tried,
            Item::Large(raw) => layout.attempt(raw.parse(), None, answer),
        };
        let done = match tried {
            Tried::Done(done) => done,
            Tried::Waiting(name, level) => {
                if share.is_some() || !json || printer.flushed.elapsed() > FLUSH_INTERVAL {
                    printer.flush().map_err(|error| Failure::from(error).after(printer.exit))?;
                }
                let _catcher = interrupt::catch();
                let options = ProgressLine::following(options).holding(batches.held());
                let context = Context::new(&options.holding_level(level.bytes()));
                layout.finish(name, &level, answer(&level, &context))
            }
        };
        let mut written = printer.print(&done, &layout);
        observe(done.checked, done.kept);
        if batches.is_between() || interrupt::requested() {
            written = written.and_then(|()| printer.flush());
        }
        let failure = match written {
            _ if batches.is_finished() => output::unless_closed(written).err(),
            Err(error) => Some(error.into()),
            Ok(()) => interrupt::requested().then(|| {
                Failure::new(Exit::BudgetSpent, "interrupted: the other levels are not answered")
            }),
        };
        failure.map_or(Ok(()), |failure| Err(failure.after(printer.exit)))?;
    }
    Ok(printer.exit)
}

/// The budgets of a level's first try.
struct Share<'a> {
    options: &'a Options,
    memory: u64,
    /// A larger level would leave its real search less memory than a first try has, and then the two
    /// could find different moves.
    most_level_bytes: usize,
}

impl<'a> Share<'a> {
    fn new(options: &'a Options) -> Self {
        let most_level_bytes = (options.working_memory() / 32) as usize;
        let fullest = options.clone().holding_level(most_level_bytes);
        let shared = fullest.holding(options.memory_for_a_level()).working_memory() / 2;
        let memory = FIRST_TRY_MEMORY.min(shared / options.thread_count() as u64);
        Share { options, memory, most_level_bytes }
    }
}

enum Tried {
    Done(Done),
    Waiting(String, Box<Level>),
}

struct Done {
    checked: Checked,
    kept: Option<Box<Level>>,
    text: String,
    warnings: Vec<String>,
    remarks: Option<String>,
    error: Option<String>,
}

struct Layout {
    json: bool,
    names: bool,
    paint: Paint,
}

impl Layout {
    fn attempt(
        &self,
        entry: Entry,
        share: Option<&Share>,
        answer: impl Fn(&Level, &Context) -> Report,
    ) -> Tried {
        let level = match entry.level {
            Ok(level) => level,
            Err(error) => return Tried::Done(self.invalid(entry.name, &error)),
        };
        let share = share.filter(|share| level.bytes() <= share.most_level_bytes);
        let work = |context: &Context| answer(&level, context);
        match share.and_then(|share| first_try(share.options, share.memory, FIRST_TRY_TIME, work)) {
            Some(report) => Tried::Done(self.finish(entry.name, &level, report)),
            None => Tried::Waiting(entry.name, Box::new(level)),
        }
    }

    fn invalid(&self, name: String, error: &InputError) -> Done {
        let message = error.message.clone();
        let answer: Answer = match error.exit {
            Exit::BudgetSpent => Answer::Unknown { lower_bound: Some(0), reason: message },
            _ => Answer::Invalid { error: message },
        };
        let text = if self.json { output::result_line(&name, answer) } else { String::new() };
        let checked = Checked { name, exit: error.exit, faults: Vec::new() };
        Done {
            checked,
            kept: None,
            text,
            warnings: Vec::new(),
            remarks: None,
            error: Some(error.long_form()),
        }
    }

    fn finish(&self, name: String, level: &Level, report: Report) -> Done {
        let (Report { exit, body, faults, kept, remarks }, warnings) = (report, level.warnings());
        let error = match &body {
            Body::Invalid(cause) => Some(format!("{name}: {cause}")),
            _ => None,
        };
        let text = match body {
            Body::Json(line) => line(&name, &warnings),
            Body::Invalid(error) if self.json => {
                output::result_line(&name, Answer::<()>::Invalid { error })
            }
            Body::Invalid(_) => String::new(),
            Body::Text(text) if self.names => {
                self.paint.bold(output::printable(&name)) + "\n" + &text
            }
            Body::Text(text) => text,
        };
        Done { checked: Checked { name, exit, faults }, kept, text, warnings, remarks, error }
    }
}

struct Printer {
    out: BufWriter<io::Stdout>,
    exit: Exit,
    started: bool,
    flushed: Instant,
}

impl Printer {
    fn new() -> Self {
        let (out, flushed) = (BufWriter::new(io::stdout()), Instant::now());
        Printer { out, exit: Exit::Answered, started: false, flushed }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flushed = Instant::now();
        self.out.flush()
    }

    fn print(&mut self, done: &Done, layout: &Layout) -> io::Result<()> {
        if done.checked.exit > self.exit {
            self.exit = done.checked.exit;
            interrupt::exit_at_least(self.exit);
        }
        if done.error.is_some() || !done.warnings.is_empty() || done.remarks.is_some() {
            let flushed = self.flush();
            output::warnings(&done.checked.name, &done.warnings);
            done.remarks.iter().for_each(|lines| output::remarks(&done.checked.name, lines));
            done.error.iter().for_each(output::error);
            flushed?;
        }
        if !layout.json && !done.text.is_empty() && std::mem::replace(&mut self.started, true) {
            self.out.write_all(b"\n")?;
        }
        self.out.write_all(done.text.as_bytes())
    }
}

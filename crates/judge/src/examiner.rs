//! Runs an entry on many boards at once, with the result that running them in turn would have.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::board::Board;
use super::case::{Case, JudgedRun, Run, Verdict};
use super::pace::Pace;
use super::reading::Reading;
use super::variant::Variant;
use crate::{Locale, say};
use tiltwise_core::runtime::{Context, Instant, Options, Stop};

/// Someone's program.
pub trait Entry: Sync {
    /// Runs it on one input, under its own time limit or `most_time`, whichever is less. Returns
    /// `None` soon after `abandon` returns true.
    ///
    /// An entry that cannot wait for a run fails with [`io::ErrorKind::WouldBlock`]. Before judging
    /// ends with that error, the entry is asked for the other runs that are likely to come next.
    fn run(
        &self,
        input: &str,
        most_time: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>>;

    /// Whether it reads its standard input. It may be run on `input` to find out.
    fn reads(&self, input: &str, abandon: &dyn Fn() -> bool) -> io::Result<bool>;

    /// The text of its main file, if that is known.
    fn source(&self) -> Option<&[u8]> {
        None
    }

    /// Like [`Entry::run`], but in a way that has it name on standard error the line at which it
    /// crashes, or is when its time runs out. Returns `None` where there is no such way.
    fn inspect(&self, _: &str, _: Duration, _: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        Ok(None)
    }

    /// The clock by which shrinking and the experiments end.
    fn now(&self) -> Instant {
        Instant::now()
    }
}

/// What the run that is about to start is for.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Testing { test: usize, tests: usize },
    Shrinking { rows: usize, columns: usize },
    Experimenting,
}

impl Stage {
    pub fn text(self, locale: Locale) -> String {
        match self {
            Stage::Testing { test, tests } => {
                say!(locale, "report.testing", test = test, tests = tests)
            }
            Stage::Experimenting => say!(locale, "report.experimenting"),
            Stage::Shrinking { rows, columns } => {
                say!(locale, "report.shrinking", size = format!("{rows}x{columns}"))
            }
        }
    }
}

pub(crate) struct Examiner<'a> {
    variant: Variant,
    entry: &'a dyn Entry,
    most_time: Duration,
    reading: Reading,
    /// How long shrinking or the experiments may take, and when that time ends.
    allowance: Option<(Duration, Instant)>,
    pub(crate) pace: &'a Pace,
    context: Context,
    progress: &'a (dyn Fn(Stage) + Sync),
    /// Every run so far, one for each board. Runs past a sought one are left out, so that the
    /// history is the same on any number of threads.
    pub(crate) history: Vec<JudgedRun>,
}

pub(crate) struct Batch {
    /// How many boards were run, before the one that was found if there is one.
    pub(crate) cleared: usize,
    /// The first run that was sought, with its board's place.
    pub(crate) found: Option<(usize, JudgedRun)>,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(
        variant: Variant,
        entry: &'a dyn Entry,
        pace: &'a Pace,
        options: &Options,
        progress: &'a (dyn Fn(Stage) + Sync),
    ) -> Self {
        let context = Context::new(options);
        let (most_time, (reading, allowance, history)) = (Duration::MAX, Default::default());
        Examiner { variant, entry, most_time, reading, allowance, pace, context, progress, history }
    }

    /// An examiner under the same clock, whose runs are out of time after `most_time`.
    pub(crate) fn with_time_limit(&self, most_time: Duration) -> Self {
        let (context, reading) = (self.context.clone(), self.reading.clone());
        Examiner { most_time, reading, context, history: Vec::new(), ..*self }
    }

    /// Starts the time for shrinking, if it is to have an end.
    pub(crate) fn allow(&mut self, time: Option<Duration>) {
        self.allowance = time.map(|time| (time, self.entry.now() + time));
    }

    pub(crate) fn renew_deadline(&mut self) {
        self.allow(self.allowance.map(|allowance| allowance.0));
    }

    /// What says whether a run for shrinking or for an experiment may still start.
    pub(crate) fn is_in_time(&self) -> impl Fn() -> bool + Sync + use<'a> {
        let (allowance, entry) = (self.allowance, self.entry);
        move || allowance.is_none_or(|(_, deadline)| entry.now() < deadline)
    }

    /// Judges all runs by this reading from now on, if that leaves a wrong answer. Gives the first.
    pub(crate) fn read_as(&mut self, reading: &Reading) -> Option<JudgedRun> {
        let again = |old: &JudgedRun| reading.judge(old.case.clone(), old.run.clone());
        let history = Vec::from_iter(self.history.iter().map(again));
        let wrong = history.iter().find(|judged| judged.verdict == Verdict::WrongAnswer)?.clone();
        (self.history, self.reading) = (history, reading.clone());
        Some(wrong)
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &JudgedRun> {
        self.history.iter().filter(|judged| judged.is_failure())
    }

    pub(crate) fn has_run(&self, board: &Board) -> bool {
        self.recall(board).is_some()
    }

    fn recall(&self, board: &Board) -> Option<&JudgedRun> {
        self.history.iter().find(|judged| judged.case.board == *board)
    }

    pub(crate) fn stopped(&self) -> Option<Stop> {
        self.context.check().err()
    }

    /// Runs the boards in order, until a run is `sought`. It leaves out those that may not start.
    pub(crate) fn run(
        &mut self,
        boards: &[Board],
        stage: impl Fn(usize) -> Stage + Sync,
        may_start: impl Fn(usize) -> bool + Sync,
        sought: impl Fn(&JudgedRun) -> bool + Sync,
    ) -> io::Result<Batch> {
        // Once a board is found, the runs on later boards are killed rather than waited for.
        let end = AtomicUsize::new(boards.len());
        let work = |(): &mut (), (index, &board)| {
            let abandon = || index >= end.load(Ordering::Relaxed) || self.stopped().is_some();
            if abandon() || !may_start(index) {
                return None;
            }
            (self.progress)(stage(index));
            let result = self.run_one(board, &abandon).transpose()?;
            let is_fatal = |error: &io::Error| error.kind() != io::ErrorKind::WouldBlock;
            if result.as_ref().map_or_else(is_fatal, &sought) {
                end.fetch_min(index, Ordering::Relaxed);
            }
            Some(result)
        };
        let results = self.context.map(boards.iter().enumerate(), &mut Vec::new(), work);
        let mut cleared = 0;
        for (index, result) in results.into_iter().enumerate() {
            let Some(judged) = result.transpose()? else { continue };
            if self.recall(&judged.case.board).is_none() {
                self.history.push(judged.clone());
            }
            if sought(&judged) {
                return Ok(Batch { cleared, found: Some((index, judged)) });
            }
            cleared += 1;
        }
        Ok(Batch { cleared, found: None })
    }

    fn run_one(&self, board: Board, abandon: &dyn Fn() -> bool) -> io::Result<Option<JudgedRun>> {
        if let Some(known) = self.recall(&board) {
            return Ok(Some(known.clone()));
        }
        let case = Case::new(self.variant, board);
        let run = self.entry.run(&case.input, self.most_time, abandon)?;
        let judged = run.map(|run| self.reading.judge(case, run));
        Ok(judged.inspect(|judged| self.pace.note(judged)))
    }

    /// The run on each board, unless time ran out before the last.
    pub(crate) fn try_boards(&mut self, boards: &[Board]) -> io::Result<Option<Vec<JudgedRun>>> {
        let is_in_time = self.is_in_time();
        self.run(boards, |_| Stage::Experimenting, |_| is_in_time(), |_| false)?;
        Ok(boards.iter().map(|board| self.recall(board).cloned()).collect())
    }

    /// A run on any text, which is kept nowhere. There is none if time has run out.
    fn try_input(&self, case: &Case, input: &str, time: Duration) -> io::Result<Option<JudgedRun>> {
        if !self.is_in_time()() {
            return Ok(None);
        }
        (self.progress)(Stage::Experimenting);
        let run = self.entry.run(input, time, &|| self.stopped().is_some())?;
        Ok(run.map(|run| self.reading.judge(case.clone(), run)))
    }

    /// Whether the entry gives the case's answer when it is given another input. That input may be
    /// one on which it never ends, so the run is cut short.
    pub(crate) fn is_right_on(&self, case: &Case, input: &str) -> io::Result<bool> {
        let slowest = self.history.iter().filter(|it| !it.exceeds_a_limit()).map(|it| it.run.time);
        let time = self.pace.times().short_limit() + slowest.max().unwrap_or_default();
        Ok(self.try_input(case, input, time)?.is_some_and(|judged| !judged.is_failure()))
    }

    /// See [`Entry::inspect`].
    pub(crate) fn inspect(&self, case: &Case, time: Duration) -> io::Result<Option<Run>> {
        (self.progress)(Stage::Experimenting);
        match self.is_in_time()() {
            true => self.entry.inspect(&case.input, time, &|| self.stopped().is_some()),
            false => Ok(None),
        }
    }

    /// Whether another run on the same board gives another answer.
    pub(crate) fn varies_on(&self, judged: &JudgedRun) -> io::Result<bool> {
        let again = self.try_input(&judged.case, &judged.case.input, self.most_time)?;
        Ok(again.filter(|again| !again.exceeds_a_limit()).is_some_and(|again| {
            (again.verdict, again.number()) != (judged.verdict, judged.number())
        }))
    }
}

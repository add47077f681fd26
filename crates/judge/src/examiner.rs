//! Runs an entry on many boards at once, with the result that running them in turn would have.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::board::Board;
use super::case::{Case, JudgedRun, Run, Termination};
use super::pace::Pace;
use super::variant::Variant;
use tiltwise_core::runtime::{Context, Options, Stop};

/// Someone's program.
pub trait Entry: Sync {
    /// Runs it on one input, under its own time limit or `most_time`, whichever is less. Returns
    /// `None` soon after `abandon` returns true.
    fn run(
        &self,
        input: &str,
        most_time: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>>;

    /// Whether it reads its standard input. It may be run on `input` to find out.
    fn reads(&self, input: &str, abandon: &dyn Fn() -> bool) -> io::Result<bool>;
}

/// What the run that is about to start is for.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Testing { test: usize, tests: usize },
    Shrinking { rows: usize, columns: usize },
}

pub(crate) struct Examiner<'a> {
    variant: Variant,
    entry: &'a dyn Entry,
    most_time: Duration,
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
        let (most_time, history) = (Duration::MAX, Vec::new());
        Examiner { variant, entry, most_time, pace, context, progress, history }
    }

    /// An examiner under the same clock, whose runs are out of time after `most_time`.
    pub(crate) fn with_time_limit(&self, most_time: Duration) -> Self {
        Examiner { most_time, context: self.context.clone(), history: Vec::new(), ..*self }
    }

    /// Takes over those runs of `other` that its shorter time limit did not end.
    pub(crate) fn adopt_finished(&mut self, other: Examiner) {
        let is_finished = |judged: &JudgedRun| judged.run.termination != Termination::OutOfTime;
        self.history.extend(other.history.into_iter().filter(is_finished));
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
            if result.as_ref().map_or(true, &sought) {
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
        Ok(run.map(|run| JudgedRun::new(case, run)).inspect(|judged| self.pace.note(judged)))
    }
}

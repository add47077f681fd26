//! Solves every board that a kit can make.

mod merge;
mod store;

use std::iter::Sum;
use std::ops::{AddAssign, ControlFlow};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

pub use store::{CensusRecord, MOST_SHARDS};

use super::jobs;
use super::proof::check_par;
use super::retrograde::{Filter, Solver};
use super::template::{Layouts, Template};
use tiltwise_core::runtime::{Context, Options, Stop};

/// The work of solving every board that a template and its kit can make, or one shard of it.
///
/// Rotations and mirror images count apart. The results are the same on any number of threads, and
/// those of all the shards add up to the result of the whole.
///
/// ```
/// use tiltwise::design::{Census, Template, Totals};
///
/// let template = Template::built_in("thinkfun").unwrap().with_kit("#=0..1,G=1,B=0..1")?;
/// let (census, options) = (Census::new(&template)?, tiltwise::Options::new());
/// let whole = census.run(&options)?;
/// assert_eq!((whole.boards(), whole.unsolvable(), whole.hardest()), (13_272, 3_580, Some(9)));
///
/// let halves = [census.shard(0, 2)?.run(&options)?, census.shard(1, 2)?.run(&options)?];
/// assert_eq!(halves.into_iter().sum::<Totals>(), whole);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Census {
    template: Template,
    layouts: Layouts,
    /// The shard has every `shards`th layout, from number `shard` on.
    shard: u64,
    shards: u64,
}

/// Why there can be no such [`Census`], or why its folder cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CensusError(String);

/// The result of a [`Census`] or of its first layouts. Add those of several shards with `+=` or
/// [`Iterator::sum`]. The default is the result of no work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    layouts: u64,
    boards: u64,
    by_length: Vec<u64>,
    example: Option<Example>,
}

/// A hardest board, of the lowest layout that has one. It is the same however the work is shared.
/// These are its length, the number of its layout, and its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Example(usize, u64, String);

impl Totals {
    /// The layouts that are done, to compare with [`Census::layouts`].
    pub fn layouts(&self) -> u64 {
        self.layouts
    }

    /// The boards that were solved or found unsolvable.
    pub fn boards(&self) -> u64 {
        self.boards
    }

    /// The boards that no moves win, within the template's limit if it has one.
    pub fn unsolvable(&self) -> u64 {
        self.boards - self.by_length.iter().sum::<u64>()
    }

    /// How many boards have a shortest solution of each length, from 0 to the greatest.
    pub fn by_length(&self) -> &[u64] {
        &self.by_length
    }

    /// The greatest length, or `None` if no board is solvable.
    pub fn hardest(&self) -> Option<usize> {
        self.by_length.len().checked_sub(1)
    }

    /// A board of the greatest length, as `.tilt` text.
    pub fn example(&self) -> Option<&str> {
        self.example.as_ref().map(|example| &*example.2)
    }

    fn count(&mut self, length: usize, boards: u64) {
        self.by_length.resize(self.by_length.len().max(length + 1), 0);
        self.by_length[length] += boards;
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Totals) {
        self.layouts += other.layouts;
        self.boards += other.boards;
        other.by_length.into_iter().enumerate().for_each(|(length, more)| self.count(length, more));
        let examples = self.example.take().into_iter().chain(other.example);
        self.example = examples.min_by_key(|it| (std::cmp::Reverse(it.0), it.1));
    }
}

impl Sum for Totals {
    fn sum<Parts: Iterator<Item = Totals>>(parts: Parts) -> Self {
        let mut sum = Totals::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

impl Census {
    /// The whole census of a template.
    ///
    /// # Errors
    ///
    /// If the boards are too many to number.
    pub fn new(template: &Template) -> Result<Self, CensusError> {
        let layouts = Layouts::new(template).ok_or_else(|| {
            let boards = template.boards().map(|all| format!("{:.2e}", all as f64));
            let boards = boards.as_deref().unwrap_or("over 1e30");
            CensusError(format!("the kit makes {boards} boards, too many for a census"))
        })?;
        Ok(Census { template: template.clone(), layouts, shard: 0, shards: 1 })
    }

    /// Part `index` of the whole census in `count` parts, from 0. The parts take about equally long.
    ///
    /// # Errors
    ///
    /// Unless `index` is less than `count`.
    pub fn shard(&self, index: u64, count: u64) -> Result<Self, CensusError> {
        if index >= count {
            return Err(CensusError(format!(
                "there is no shard {index} of {count}, counted from 0"
            )));
        }
        Ok(Census { shard: index, shards: count, ..self.clone() })
    }

    /// The boards in all the shards together.
    pub fn boards(&self) -> u64 {
        self.layouts.boards
    }

    /// The layouts in this shard. A layout is a board without the kit's pieces.
    pub fn layouts(&self) -> u64 {
        self.layouts.len().saturating_sub(self.shard).div_ceil(self.shards)
    }

    /// Solves every board of this shard.
    ///
    /// # Errors
    ///
    /// If the time or the memory runs out, or the call is cancelled. [`Census::resume`] keeps the
    /// work that was done by then.
    pub fn run(&self, options: &Options) -> Result<Totals, Stop> {
        let mut totals = Totals::default();
        self.resume(&mut totals, options, |_| ControlFlow::Continue(())).map(|()| totals)
    }

    /// Goes on from `totals`, which are the default or were left by this shard, to its end.
    /// `observe` sees them whenever they grow, from any thread, and may end the call early.
    ///
    /// # Errors
    ///
    /// As for [`Census::run`]. However the call ends, another can go on from `totals`.
    pub fn resume(
        &self,
        totals: &mut Totals,
        options: &Options,
        mut observe: impl FnMut(&Totals) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        let context = &Context::new(options);
        let (first, end, step) = (totals.layouts, self.layouts(), self.layouts.per_job());
        let lengths_seen = AtomicUsize::new(totals.by_length.len());
        let job = |solver: &mut Solver, job: u64, context: &Context| {
            let mut part = Totals::default();
            for place in (first + job * step..end).take(step as usize) {
                let number = self.shard + place * self.shards;
                self.add_layout(number, solver, lengths_seen.load(Relaxed), &mut part, context)?;
            }
            Ok(part)
        };
        let take = |part| {
            *totals += part;
            lengths_seen.store(totals.by_length.len(), Relaxed);
            observe(totals)
        };
        let numbers = 0..end.saturating_sub(first).div_ceil(step);
        let solver = || Solver::new(&self.template, context.kernel());
        jobs::run(context, numbers, solver, job, take).map_err(|stopped| stopped.cause)
    }

    /// Earlier layouts have an example for any length below `lengths_seen`.
    fn add_layout(
        &self,
        number: u64,
        solver: &mut Solver,
        lengths_seen: usize,
        totals: &mut Totals,
        context: &Context,
    ) -> Result<(), Stop> {
        totals.layouts += 1;
        let assignment = self.layouts.get(number);
        let weight = self.layouts.weight(&assignment);
        if weight == 0 {
            return Ok(());
        }
        let lengths_seen = lengths_seen.max(totals.by_length.len());
        totals.boards += weight * self.layouts.starts(number);
        let solvable = Filter::solvable(self.template.level());
        for (length, starts) in solver.solve(&assignment, context)?.lengths(&solvable) {
            totals.count(length, weight * starts);
        }
        if let Some(length) = totals.hardest().filter(|&length| length >= lengths_seen) {
            let (wanted, mut is_first) = (Filter { lengths: length..=length, unique: false }, true);
            let levels = solver.levels(&wanted, context, |_| std::mem::take(&mut is_first))?;
            // A search forwards may need more memory than the engine did. That fails no census.
            check_par(&levels[0], context)
                .or_else(|stop| if stop == Stop::Memory { Ok(()) } else { Err(stop) })?;
            totals.example = Some(Example(length, number, levels[0].to_string()));
        }
        Ok(())
    }
}

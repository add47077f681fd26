//! Solves every board that a kit can make.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::crew::Crew;
use super::survey::{Survey, Wanted};
use super::template::{Layouts, Template};
use crate::runtime::{Options, Stop};

/// Every `count`th layout, from number `index` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 0, count: 1 };
}

/// The result for a shard's first layouts, or a sum of such results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    pub(crate) layouts: u64,
    pub(crate) boards: u64,
    /// The solvable boards, from length 0 to the greatest.
    pub(crate) by_length: Vec<u64>,
    pub(crate) example: Option<Example>,
}

/// A hardest board, of the lowest layout that has one. It is the same however the work is shared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Example {
    pub(crate) length: usize,
    pub(crate) layout: u64,
    pub(crate) text: String,
}

impl Totals {
    pub(crate) fn unsolvable(&self) -> u64 {
        self.boards - self.by_length.iter().sum::<u64>()
    }

    pub(crate) fn hardest(&self) -> Option<usize> {
        self.by_length.len().checked_sub(1)
    }

    pub(crate) fn add(&mut self, other: Totals) {
        self.layouts += other.layouts;
        self.boards += other.boards;
        other.by_length.into_iter().enumerate().for_each(|(length, more)| self.count(length, more));
        let examples = self.example.take().into_iter().chain(other.example);
        self.example = examples.min_by_key(|it| (std::cmp::Reverse(it.length), it.layout));
    }

    fn count(&mut self, length: usize, boards: u64) {
        self.by_length.resize(self.by_length.len().max(length + 1), 0);
        self.by_length[length] += boards;
    }
}

pub(crate) struct Census<'a> {
    template: &'a Template,
    layouts: Layouts,
}

impl<'a> Census<'a> {
    /// `None` if the boards are too many to count in 64 bits.
    pub(crate) fn new(template: &'a Template) -> Option<Self> {
        Some(Census { template, layouts: Layouts::new(template)? })
    }

    /// In all shards.
    pub(crate) fn boards(&self) -> u64 {
        self.layouts.boards()
    }

    pub(crate) fn layouts_in(&self, shard: Shard) -> u64 {
        self.layouts.len().saturating_sub(shard.index).div_ceil(shard.count)
    }

    /// Goes on from `totals` to the end of the shard. `observe` sees them whenever they grow, and
    /// may end the run. They always cover the shard's first `totals.layouts` layouts exactly.
    pub(crate) fn run(
        &self,
        shard: Shard,
        totals: &mut Totals,
        options: &Options,
        mut observe: impl FnMut(&Totals) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        let crew = Crew::new(options);
        let (first, end, step) = (totals.layouts, self.layouts_in(shard), self.layouts.per_job());
        let lengths_seen = AtomicUsize::new(totals.by_length.len());
        let job = |survey: &mut Survey, job: u64, crew: &Crew| {
            let mut part = Totals::default();
            for place in (first + job * step..end).take(step as usize) {
                let number = shard.index + place * shard.count;
                self.add_layout(number, survey, lengths_seen.load(Relaxed), &mut part, crew)?;
            }
            Ok(part)
        };
        let take = |part| {
            totals.add(part);
            lengths_seen.store(totals.by_length.len(), Relaxed);
            observe(totals)
        };
        let jobs = 0..end.saturating_sub(first).div_ceil(step);
        let survey = || Survey::new(self.template, crew.kernel);
        crew.in_order(jobs, survey, job, take).map_err(|cut| cut.cause)
    }

    /// Earlier layouts have an example for any length below `lengths_seen`.
    fn add_layout(
        &self,
        number: u64,
        survey: &mut Survey,
        lengths_seen: usize,
        totals: &mut Totals,
        crew: &Crew,
    ) -> Result<(), Stop> {
        totals.layouts += 1;
        let marks = self.layouts.get(number);
        let weight = self.layouts.weight(&marks);
        if weight == 0 {
            return Ok(());
        }
        let lengths_seen = lengths_seen.max(totals.by_length.len());
        totals.boards += weight * self.layouts.starts(number);
        let solvable = Wanted::solvable(self.template.level());
        for (length, starts) in survey.solve(&marks, crew)?.lengths(&solvable) {
            totals.count(length, weight * starts);
        }
        if let Some(length) = totals.hardest().filter(|&length| length >= lengths_seen) {
            let (wanted, mut is_first) = (Wanted { lengths: length..=length, unique: false }, true);
            let levels = survey.levels(&wanted, crew, |_| std::mem::take(&mut is_first))?;
            totals.example = Some(Example { length, layout: number, text: levels[0].to_string() });
        }
        Ok(())
    }
}

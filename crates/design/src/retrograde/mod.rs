//! Retrograde analysis: solves every start of one layout at once, backwards from the wins.
//!
//! `general` does that for any rules. `pairs` and `runs` are much faster where they apply.
//! `refinement` and `estimate` give only the greatest length of a layout, to guide `generate`.

mod estimate;
mod general;
mod lone;
mod pairs;
mod refinement;
mod runs;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub(crate) use estimate::Estimator;
use general::{General, Nearby};
use pairs::Pairs;
pub(crate) use refinement::Refinement;

use super::graph::Distance;
use super::template::{Assignment, Layout, Template};
use tiltwise_core::level::{Level, Piece};
use tiltwise_core::runtime::{Context, Kernel, Stop};

/// How many starts have each distance. Those from which no win follows are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Histogram(Vec<u64>);

impl Histogram {
    #[inline(always)]
    fn add(&mut self, distance: Distance, starts: u64) {
        if distance != Distance::NO_WIN {
            if self.0.len() <= distance.index() {
                self.0.resize((distance.index() | 1) + 1, 0);
            }
            self.0[distance.index()] += starts;
        }
    }

    /// Each length that `wanted` accepts and that some start has, with the number of those starts.
    pub(crate) fn lengths(&self, wanted: &Filter) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        let starts = |both: &[u64]| both[0] + if wanted.unique { 0 } else { both[1] };
        (self.0.chunks(2).map(starts).enumerate())
            .filter(|(length, starts)| *starts > 0 && wanted.lengths.contains(length))
    }
}

/// Selects starts by their shortest solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Filter {
    pub(crate) lengths: RangeInclusive<usize>,
    pub(crate) unique: bool,
}

impl Filter {
    /// Every start that can be won within the level's limit.
    pub(crate) fn solvable(level: &Level) -> Self {
        Filter { lengths: 0..=level.limit().unwrap_or(usize::MAX), unique: false }
    }

    #[inline(always)]
    fn accepts(&self, distance: Distance) -> bool {
        distance.length().is_some_and(|length| self.lengths.contains(&length))
            && (distance.is_unique() || !self.unique)
    }
}

/// Is called with a start's length, and a function that lists its pieces.
type Visit<'a> = &'a mut dyn FnMut(usize, &dyn Fn() -> Vec<Piece>);

/// The layout that an engine works on, and the limits of that work.
#[derive(Clone, Copy)]
struct Job<'a> {
    layout: &'a Layout,
    context: &'a Context,
}

trait Engine: Send {
    /// Adds every start to the histogram. False, with nothing added, if it declines this layout.
    fn solve(&mut self, job: Job, histogram: &mut Histogram) -> Result<bool, Stop>;

    /// Visits the wanted starts of the last layout, always in the same order.
    fn each(&self, job: Job, wanted: &Filter, visit: Visit) -> Result<(), Stop>;
}

/// Solves layouts of one template, and keeps its memory from one to the next.
pub(crate) struct Solver<'a> {
    template: &'a Template,
    /// The fastest first.
    engines: Vec<Box<dyn Engine + 'a>>,
    solved: Option<Solved>,
    histogram: Histogram,
}

struct Solved {
    assignment: Assignment,
    layout: Layout,
    engine: usize,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(template: &'a Template, kernel: Kernel) -> Self {
        let pairs = Pairs::new(template).map(|pairs| Box::new(pairs) as Box<dyn Engine>);
        let mut engines = Vec::from_iter(pairs.or_else(|| runs::engine(template, kernel)));
        engines.push(Box::new(General::new(template)));
        Solver { template, engines, solved: None, histogram: Histogram::default() }
    }

    /// A solver whose assignments place the pieces too. It solves only the starts that moves from
    /// that one board reach.
    pub(crate) fn nearby(template: &'a Template, most_positions: usize, most_moves: usize) -> Self {
        let nearby = Nearby::new(template, most_positions, most_moves);
        let engines: Vec<Box<dyn Engine>> = vec![Box::new(nearby)];
        Solver { template, engines, solved: None, histogram: Histogram::default() }
    }

    /// Whether solving the layout with the most starts takes at most about `times` × 20 ms.
    pub(crate) fn is_quick(template: &Template, times: u128) -> bool {
        Self::most_work(template) <= 20_000 * times
    }

    /// The [work](Solver::work) of the layout with the most starts.
    pub(crate) fn most_work(template: &Template) -> u128 {
        let laid: usize = template.split_kit().0.iter().map(|entry| entry.least).sum();
        Self::work(template, template.floor.len() - laid)
    }

    /// Roughly the microseconds that solving a layout with so many free cells takes. It is the same
    /// on every machine, so it may decide how long a search goes on.
    pub(crate) fn work(template: &Template, free: usize) -> u128 {
        let starts_per_microsecond = match (Pairs::new(template), runs::applies(template)) {
            (Some(_), _) => 50,
            (None, true) if free < runs::MOST_CELLS => 500,
            (None, _) => 5,
        };
        template.starts(free).map_or(u128::MAX, |starts| starts.div_ceil(starts_per_microsecond))
    }

    pub(crate) fn solve(
        &mut self,
        assignment: &[u8],
        context: &Context,
    ) -> Result<&Histogram, Stop> {
        if self.solved.as_ref().is_none_or(|solved| solved.assignment != assignment) {
            self.solved = None;
            self.histogram.0.clear();
            let (layout, mut engine) = (self.template.layout(assignment), 0);
            let job = Job { layout: &layout, context };
            while !self.engines[engine].solve(job, &mut self.histogram)? {
                engine += 1;
            }
            self.solved = Some(Solved { assignment: assignment.to_vec(), layout, engine });
        }
        Ok(&self.histogram)
    }

    /// The wanted starts of the last layout that `pick` chooses, as levels with their `par`. It is
    /// told each start's length, in an order that depends only on the template and the layout.
    pub(crate) fn levels(
        &self,
        wanted: &Filter,
        context: &Context,
        mut pick: impl FnMut(usize) -> bool,
    ) -> Result<Vec<Level>, Stop> {
        let mut levels = Vec::new();
        self.each(wanted, context, |length, level| {
            if pick(length) {
                levels.push(level());
            }
        })?;
        Ok(levels)
    }

    /// Like [`Solver::levels`]: `visit` gets each start's length, and a function that makes its level.
    pub(crate) fn each(
        &self,
        wanted: &Filter,
        context: &Context,
        mut visit: impl FnMut(usize, &dyn Fn() -> Level),
    ) -> Result<(), Stop> {
        let Solved { layout, engine, .. } = self.solved.as_ref().expect("a layout is solved");
        self.engines[*engine].each(Job { layout, context }, wanted, &mut |length, pieces| {
            visit(length, &|| {
                let mut draft = layout.level.draft().clone();
                (draft.pieces, draft.par) = (pieces(), Some(length));
                draft.finish().expect("a start stands on free cells")
            });
        })
    }
}

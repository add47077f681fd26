//! Solves every start of one layout at once, backwards from the wins.
//!
//! `general` does that for any rules. `pairs` and `runs` are much faster where they apply.

mod general;
mod pairs;
mod rough;
mod runs;
#[cfg(test)]
mod tests;
mod twins;
mod ways;

use std::ops::RangeInclusive;

use general::General;
pub(super) use general::Nearby;
use pairs::Pairs;
pub(super) use rough::Rough;
pub(super) use twins::Twins;

use super::crew::Crew;
use super::graph::Grade;
use super::template::{Ground, Marks, Template};
use crate::level::{Level, Piece};
use crate::runtime::Kernel;
use crate::runtime::Stop;

/// How many starts have each grade. Those from which no win follows are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(Vec<u64>);

impl Tally {
    #[inline(always)]
    fn add(&mut self, grade: Grade, starts: u64) {
        if grade != Grade::NO_WIN {
            if self.0.len() <= grade.index() {
                self.0.resize((grade.index() | 1) + 1, 0);
            }
            self.0[grade.index()] += starts;
        }
    }

    /// Each length that `wanted` accepts and that some start has, with the number of those starts.
    pub(super) fn lengths(&self, wanted: &Wanted) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        let starts = |both: &[u64]| both[0] + if wanted.unique { 0 } else { both[1] };
        (self.0.chunks(2).map(starts).enumerate())
            .filter(|(length, starts)| *starts > 0 && wanted.lengths.contains(length))
    }
}

/// Which starts count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Wanted {
    pub(super) lengths: RangeInclusive<usize>,
    pub(super) unique: bool,
}

impl Wanted {
    /// Every start that can be won within the level's limit.
    pub(super) fn solvable(level: &Level) -> Self {
        Wanted { lengths: 0..=level.limit().unwrap_or(usize::MAX), unique: false }
    }

    #[inline(always)]
    fn accepts(&self, grade: Grade) -> bool {
        grade.length().is_some_and(|length| self.lengths.contains(&length))
            && (grade.is_unique() || !self.unique)
    }
}

/// Is told a start's length, and how to get its pieces.
type Visit<'a> = &'a mut dyn FnMut(usize, &dyn Fn() -> Vec<Piece>);

trait Engine {
    /// Adds every start to the tally. False, with nothing added, if this layout is beyond it.
    fn solve(&mut self, ground: &Ground, tally: &mut Tally, crew: &Crew) -> Result<bool, Stop>;

    /// Visits the wanted starts of the last layout, always in the same order.
    fn each(&self, ground: &Ground, wanted: &Wanted, visit: Visit, crew: &Crew)
    -> Result<(), Stop>;
}

/// Solves layouts of one template, and keeps its memory from one to the next.
pub(super) struct Survey<'a> {
    template: &'a Template,
    /// The fastest first.
    engines: Vec<Box<dyn Engine + 'a>>,
    solved: Option<Solved>,
    tally: Tally,
}

struct Solved {
    marks: Marks,
    ground: Ground,
    engine: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn new(template: &'a Template, kernel: Kernel) -> Self {
        let pairs = Pairs::new(template).map(|pairs| Box::new(pairs) as Box<dyn Engine>);
        let mut engines = Vec::from_iter(pairs.or_else(|| runs::engine(template, kernel)));
        engines.push(Box::new(General::new(template)));
        Survey { template, engines, solved: None, tally: Tally::default() }
    }

    /// Takes whole boards for layouts, and solves only the starts that follow from a board's own.
    pub(super) fn nearby(template: &'a Template, engine: Nearby<'a>) -> Self {
        Survey { template, engines: vec![Box::new(engine)], solved: None, tally: Tally::default() }
    }

    /// Whether the layout with the most starts takes no more than about so many times 20 ms.
    pub(super) fn is_quick(template: &Template, times: u128) -> bool {
        let laid: usize = template.split_kit().0.iter().map(|stock| stock.least).sum();
        let free = template.floor().len() - laid;
        let pace = match (Pairs::new(template), runs::applies(template)) {
            (Some(_), _) => 1_000_000,
            (None, true) if free < runs::MOST_CELLS => 10_000_000,
            (None, _) => 100_000,
        };
        template.starts(free).is_some_and(|starts| starts <= pace * times)
    }

    pub(super) fn solve(&mut self, marks: &[u8], crew: &Crew) -> Result<&Tally, Stop> {
        if self.solved.as_ref().is_none_or(|solved| solved.marks != marks) {
            self.solved = None;
            self.tally.0.clear();
            let (ground, mut engine) = (self.template.ground(marks), 0);
            while !self.engines[engine].solve(&ground, &mut self.tally, crew)? {
                engine += 1;
            }
            self.solved = Some(Solved { marks: marks.to_vec(), ground, engine });
        }
        Ok(&self.tally)
    }

    /// The wanted starts of the last layout that `pick` chooses, as levels with their `par`. It is
    /// told each start's length, in an order that depends only on the template and the layout.
    pub(super) fn levels(
        &self,
        wanted: &Wanted,
        crew: &Crew,
        mut pick: impl FnMut(usize) -> bool,
    ) -> Result<Vec<Level>, Stop> {
        let Solved { ground, engine, .. } = self.solved.as_ref().expect("a layout is solved");
        let mut levels = Vec::new();
        let mut visit = |length, pieces: &dyn Fn() -> Vec<Piece>| {
            if pick(length) {
                let mut draft = ground.level.draft().clone();
                (draft.pieces, draft.par) = (pieces(), Some(length));
                levels.push(draft.finish().expect("a start stands on free cells"));
            }
        };
        self.engines[*engine].each(ground, wanted, &mut visit, crew)?;
        Ok(levels)
    }
}

//! Solves single boards, and tells whether they are wanted.

use super::Generator;
use super::candidate::Candidate;
use crate::analyze::Shortest;
use crate::mechanic::Mechanics;
use crate::retrograde::Filter;
use crate::template::Template;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop};

/// A changed board may be unsolvable and vast, so its search may grow only so much.
const GROWTH: usize = 4;
pub(super) const EXTRA_POSITIONS: usize = 10_000;

pub(super) struct Trials<'a> {
    pub(super) template: &'a Template,
    pub(super) wanted: &'a Filter,
    pub(super) uses: Mechanics,
    pub(super) context: &'a Context,
    /// The rough microseconds that the searches have taken.
    pub(super) work: u64,
}

/// A board with no warning, the mechanics that must act, and a solution that is not too long.
#[derive(Clone)]
pub(super) struct Solved<'a> {
    pub(super) candidate: Candidate<'a>,
    pub(super) level: Level,
    pub(super) shortest: Shortest,
}

impl Solved<'_> {
    /// The most positions to visit on a board that differs a little from this one.
    pub(super) fn reach(&self) -> usize {
        GROWTH * self.shortest.positions + EXTRA_POSITIONS
    }

    pub(super) fn into_level(self) -> Level {
        self.level.with_par(self.shortest.moves.len())
    }
}

impl<'a> Trials<'a> {
    pub(super) fn new(generator: &'a Generator, context: &'a Context) -> Self {
        let Generator { template, ref wanted, uses, .. } = *generator;
        Trials { template, wanted, uses, context, work: 0 }
    }

    pub(super) fn solve(
        &mut self,
        candidate: Candidate<'a>,
        most_positions: usize,
    ) -> Result<Option<Solved<'a>>, Stop> {
        let level = self.template.layout(&candidate.assignment).level;
        let shortest = self.search(&level, most_positions)?;
        Ok(shortest.map(|shortest| Solved { candidate, level, shortest }))
    }

    /// Like [`Trials::solve`], but only for a board that meets the request, tightness aside.
    pub(super) fn accept(
        &mut self,
        candidate: Candidate<'a>,
        most_positions: usize,
    ) -> Result<Option<Solved<'a>>, Stop> {
        Ok(self.solve(candidate, most_positions)?.filter(|it| self.is_wanted(&it.shortest)))
    }

    /// Whether a level meets what a [`Filter`] does not test: it has no warning, and its mechanics act.
    pub(super) fn allows(&mut self, level: &Level) -> Result<bool, Stop> {
        if self.uses.is_empty() {
            return Ok(level.warnings().is_empty());
        }
        Ok(self.search(level, usize::MAX)?.is_some_and(|it| it.unused.is_empty()))
    }

    pub(super) fn is_wanted(&self, shortest: &Shortest) -> bool {
        self.wanted.lengths.contains(&shortest.moves.len())
            && (shortest.is_unique || !self.wanted.unique)
            && shortest.unused.is_empty()
    }

    pub(super) fn search(
        &mut self,
        level: &Level,
        most_positions: usize,
    ) -> Result<Option<Shortest>, Stop> {
        let most_moves = *self.wanted.lengths.end();
        let has_parts =
            self.uses.is_empty() || self.uses.without(Mechanics::of_level(level)).is_empty();
        let shortest = match has_parts && level.warnings().is_empty() {
            true => Shortest::find(level, most_moves, most_positions, self.uses, self.context)?,
            false => Err(0),
        };
        self.note_searches(1, shortest.as_ref().map_or_else(|&visited| visited, |it| it.positions));
        Ok(shortest.ok())
    }

    pub(super) fn note_searches(&mut self, searches: usize, positions: usize) {
        self.work += (searches * (20 + (self.template.floor.len() + positions) / 10)) as u64;
    }
}

//! Turns a level into one with no idle part.
//!
//! Idle parts are taken off as far as the kit allows. If some must stay, a local search moves them
//! and changes the rest, until all matter. The template's own parts are never touched.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::candidate::Candidate;
use super::trials::{Solved, Trials};
use crate::analyze::idle_cells;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::Stop;

/// The local search gives up after so many changes without progress, at the least effort.
const CHANGES_PER_EFFORT: u64 = 60;
/// The share of the changes that move an idle part.
const MOVING_SHARE: f64 = 0.6;

pub(super) struct Tightener<'a, 't> {
    pub(super) trials: &'t mut Trials<'a>,
    pub(super) rng: &'t mut ChaCha8Rng,
}

impl<'a> Tightener<'a, '_> {
    /// A tight level that is wanted, starting from `level`, which the template and its kit made.
    pub(super) fn tighten(&mut self, level: &Level, effort: u64) -> Result<Option<Level>, Stop> {
        let candidate = Candidate::of(self.trials.template, level);
        let Some(solved) = self.trials.accept(candidate, usize::MAX)? else { return Ok(None) };
        let (mut best, mut idle) = self.strip(solved)?;
        let mut fruitless = 0;
        while !idle.is_empty() {
            fruitless += 1;
            let mut candidate = best.candidate.clone();
            let has_changed = match idle.choose(self.rng) {
                Some(&Some(place)) if self.rng.random_bool(MOVING_SHARE) => {
                    candidate.relocate(place, self.rng)
                }
                _ => false,
            } || candidate.change(self.rng);
            if !has_changed || fruitless > CHANGES_PER_EFFORT * effort {
                return Ok(None);
            }
            let Some(solved) = self.trials.accept(candidate, best.reach())? else { continue };
            let (stripped, still_idle) = self.strip(solved)?;
            if still_idle.len() < idle.len() {
                fruitless = 0;
            }
            if still_idle.len() <= idle.len() {
                (best, idle) = (stripped, still_idle);
            }
        }
        Ok(Some(best.into_level()))
    }

    /// Takes off what the solution can do without. Returns the parts that are still idle, each as
    /// its place on the floor, or `None` if it is the template's.
    fn strip(&mut self, mut solved: Solved<'a>) -> Result<(Solved<'a>, Vec<Option<usize>>), Stop> {
        let mut places = Vec::from_iter(0..self.trials.template.floor.len());
        loop {
            // Without one part another may become idle, so `analyze`'s own test has the last word.
            let has_changed = self.take_off(&mut solved, places)?;
            let cells = idle_cells(&solved.level, &solved.shortest, self.trials.context)?;
            self.trials.note_searches(
                cells.len() + solved.shortest.moves.len(),
                solved.shortest.positions,
            );
            let place = |cell| self.trials.template.floor.binary_search(cell).ok();
            let idle = Vec::from_iter(cells.iter().map(place));
            places = idle.iter().flatten().copied().collect();
            places.retain(|&place| solved.candidate.can_clear(place));
            if places.is_empty() || !has_changed {
                return Ok((solved, idle));
            }
        }
    }

    /// Clears those of `places` without which the solution is still a shortest. On a large board
    /// most can go, so it tries twice as many at once after each success.
    fn take_off(&mut self, solved: &mut Solved<'a>, mut places: Vec<usize>) -> Result<bool, Stop> {
        places.retain(|&place| solved.candidate.can_clear(place));
        places.shuffle(self.rng);
        let laid_kinds = self.trials.template.split_kit().0.len() as u8;
        // Tiles go first, since pieces that get in each other's way make the better puzzle.
        places.sort_by_key(|&place| solved.candidate.assignment[place] > laid_kinds);
        let (mut rest, mut batch, mut has_changed) = (&places[..], 1, false);
        while !rest.is_empty() {
            self.trials.context.check()?;
            batch = batch.min(rest.len());
            let mut candidate = solved.candidate.clone();
            let cleared = rest[..batch].iter().filter(|&&place| candidate.clear(place)).count();
            let moves = &solved.shortest.moves;
            let still_wins = cleared > 0
                && self.trials.template.layout(&candidate.assignment).level.verify(moves).wins();
            let barer = if still_wins { self.trials.accept(candidate, usize::MAX)? } else { None };
            match barer.filter(|barer| barer.shortest.moves.len() == moves.len()) {
                Some(barer) => {
                    (*solved, has_changed) = (barer, true);
                    (rest, batch) = (&rest[batch..], 2 * batch);
                }
                None if batch > 1 => batch /= 2,
                None => rest = &rest[1..],
            }
        }
        Ok(has_changed)
    }
}

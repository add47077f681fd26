//! Turns a level into one with no idle part.
//!
//! Idle parts are taken off as far as the kit allows. If some must stay, a local search moves them
//! and changes the rest, until all matter. The template's own parts are never touched.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::candidate::Candidate;
use crate::analyze::{Shortest, idle_cells};
use crate::retrograde::Filter;
use crate::template::Template;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop};

/// The local search gives up after so many changes without progress, at the least effort.
const CHANGES_PER_EFFORT: u64 = 60;
/// The share of the changes that move an idle part.
const MOVING_SHARE: f64 = 0.6;
/// A changed board may be unsolvable and vast, so its search may grow only so much.
const GROWTH: usize = 4;
const EXTRA_POSITIONS: usize = 10_000;

pub(super) struct Tightener<'a> {
    pub(super) template: &'a Template,
    pub(super) wanted: &'a Filter,
    pub(super) rng: &'a mut ChaCha8Rng,
    pub(super) context: &'a Context,
    /// Grows by the rough microseconds that the searches take.
    pub(super) work: &'a mut u64,
}

/// A board that meets the request, tightness aside.
struct Solved<'a> {
    candidate: Candidate<'a>,
    level: Level,
    shortest: Shortest,
}

impl<'a> Tightener<'a> {
    /// A tight level that is wanted, starting from `level`, which the template and its kit made.
    pub(super) fn tighten(&mut self, level: &Level, effort: u64) -> Result<Option<Level>, Stop> {
        let candidate = Candidate::of(self.template, level);
        let Some(solved) = self.solve(candidate, usize::MAX)? else { return Ok(None) };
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
            let most_positions = GROWTH * best.shortest.positions + EXTRA_POSITIONS;
            let Some(solved) = self.solve(candidate, most_positions)? else { continue };
            let (stripped, still_idle) = self.strip(solved)?;
            if still_idle.len() < idle.len() {
                fruitless = 0;
            }
            if still_idle.len() <= idle.len() {
                (best, idle) = (stripped, still_idle);
            }
        }
        let mut draft = best.level.draft().clone();
        draft.par = Some(best.shortest.moves.len());
        Ok(Some(draft.finish().expect("any par is legal")))
    }

    fn solve(
        &mut self,
        candidate: Candidate<'a>,
        most_positions: usize,
    ) -> Result<Option<Solved<'a>>, Stop> {
        let level = self.template.layout(&candidate.assignment).level;
        let Filter { lengths, unique } = self.wanted;
        let shortest = Shortest::find(&level, *lengths.end(), most_positions, self.context)?;
        self.note_searches(1, shortest.as_ref().map_or(0, |it| it.positions));
        let is_wanted =
            |it: &Shortest| lengths.contains(&it.moves.len()) && (it.is_unique || !unique);
        Ok(shortest.filter(is_wanted).map(|shortest| Solved { candidate, level, shortest }))
    }

    fn note_searches(&mut self, searches: usize, positions: usize) {
        *self.work += (searches * (20 + (self.template.floor.len() + positions) / 10)) as u64;
    }

    /// Takes off what the solution can do without. Returns the parts that are still idle, each as
    /// its place on the floor, or `None` if it is the template's.
    fn strip(&mut self, mut solved: Solved<'a>) -> Result<(Solved<'a>, Vec<Option<usize>>), Stop> {
        let mut places = Vec::from_iter(0..self.template.floor.len());
        loop {
            // Without one part another may become idle, so `analyze`'s own test has the last word.
            let has_changed = self.take_off(&mut solved, places)?;
            let cells = idle_cells(&solved.level, &solved.shortest, self.context)?;
            self.note_searches(
                cells.len() + solved.shortest.moves.len(),
                solved.shortest.positions,
            );
            let place = |cell| self.template.floor.binary_search(cell).ok();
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
        let laid_kinds = self.template.split_kit().0.len() as u8;
        // Tiles go first, since pieces that get in each other's way make the better puzzle.
        places.sort_by_key(|&place| solved.candidate.assignment[place] > laid_kinds);
        let (mut rest, mut batch, mut has_changed) = (&places[..], 1, false);
        while !rest.is_empty() {
            self.context.check()?;
            batch = batch.min(rest.len());
            let mut candidate = solved.candidate.clone();
            let cleared = rest[..batch].iter().filter(|&&place| candidate.clear(place)).count();
            let moves = &solved.shortest.moves;
            let still_wins = cleared > 0
                && self.template.layout(&candidate.assignment).level.verify(moves).wins();
            let barer = if still_wins { self.solve(candidate, usize::MAX)? } else { None };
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

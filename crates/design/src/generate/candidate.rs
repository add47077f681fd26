//! A random layout or board, and small random changes to it that keep to the kit.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::template::{Assignment, Entry, Template};
use tiltwise_core::level::{Level, Move, Symbol};

#[derive(Clone)]
pub(super) struct Candidate<'a> {
    template: &'a Template,
    /// The entries of the kit that it places.
    kit: &'a [Entry],
    pub(super) assignment: Assignment,
    /// How often each choice occurs, and the fewest and most times that it may.
    counts: Vec<usize>,
    bounds: Vec<(usize, usize)>,
    /// The places and choices that the last change replaced.
    replaced: Vec<(usize, u8)>,
}

impl<'a> Candidate<'a> {
    /// With `pieces`, it places the kit's pieces too. Unless it is `crowded`, it leaves about two
    /// thirds of the floor bare where the kit allows, since full boards make dull levels.
    pub(super) fn new(
        template: &'a Template,
        pieces: bool,
        crowded: bool,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let cells = template.floor.len();
        let kit = if pieces { &template.kit } else { template.split_kit().0 };
        let least = |kit: &[Entry]| kit.iter().map(|entry| entry.least).sum::<usize>();
        let mut spare = cells - least(&template.kit);
        let mut kinds = Vec::from_iter((1..).zip(kit));
        kinds.shuffle(rng);
        let mut assignment = Vec::with_capacity(cells);
        for (kind, entry) in kinds {
            let most = (entry.most - entry.least).min(if crowded { spare } else { spare / 3 });
            let extra = rng.random_range(if crowded { 0 } else { most / 2 }..=most);
            assignment.resize(assignment.len() + entry.least + extra, kind);
            spare -= extra;
        }
        assignment.resize(cells, 0);
        assignment.shuffle(rng);
        Candidate::placing(template, kit, assignment)
    }

    /// The whole board of a level that the template and its kit made.
    pub(super) fn of(template: &'a Template, level: &Level) -> Self {
        let start = level.start();
        let choice = |&cell| {
            let symbol = Symbol { tile: level.tile(cell), piece: start.colour_at(cell) };
            let kind = template.kit.iter().position(|entry| entry.symbol == symbol);
            kind.map_or(0, |kind| kind as u8 + 1)
        };
        Candidate::placing(template, &template.kit, template.floor.iter().map(choice).collect())
    }

    fn placing(template: &'a Template, kit: &'a [Entry], assignment: Assignment) -> Self {
        let mut counts = vec![0; kit.len() + 1];
        assignment.iter().for_each(|&choice| counts[usize::from(choice)] += 1);
        let unplaced = template.kit[kit.len()..].iter().map(|entry| entry.least).sum();
        let mut bounds = vec![(unplaced, assignment.len())];
        bounds.extend(kit.iter().map(|entry| (entry.least, entry.most)));
        Candidate { template, kit, assignment, counts, bounds, replaced: Vec::new() }
    }

    /// Makes a small change. False if it finds none to make.
    pub(super) fn change(&mut self, rng: &mut ChaCha8Rng) -> bool {
        self.replaced.clear();
        if self.kit.is_empty() || self.assignment.is_empty() {
            return false;
        }
        for _ in 0..8 * self.assignment.len() {
            let mut place = rng.random_range(0..self.assignment.len());
            self.change_at(place, rng);
            if !self.replaced.is_empty() {
                while rng.random_bool(0.25) {
                    place = self.near(place, rng);
                    self.change_at(place, rng);
                }
                return true;
            }
        }
        false
    }

    pub(super) fn bare_cells(&self) -> usize {
        self.counts[0]
    }

    /// Whether something is on `place` that the kit need not lay.
    pub(super) fn can_clear(&self, place: usize) -> bool {
        let choice = usize::from(self.assignment[place]);
        choice > 0 && self.counts[choice] > self.bounds[choice].0
    }

    /// Leaves `place` bare. False if it is so already, or the kit forbids that.
    pub(super) fn clear(&mut self, place: usize) -> bool {
        self.replaced.clear();
        self.can_clear(place).then(|| self.set(place, 0)).is_some()
    }

    /// Swaps what is on `place` with a random cell. False if that changes nothing.
    pub(super) fn relocate(&mut self, place: usize, rng: &mut ChaCha8Rng) -> bool {
        let other = rng.random_range(0..self.assignment.len());
        self.assignment.swap(place, other);
        self.assignment[place] != self.assignment[other]
    }

    pub(super) fn undo(&mut self) {
        for (place, choice) in std::mem::take(&mut self.replaced).into_iter().rev() {
            self.set(place, choice);
        }
    }

    fn change_at(&mut self, place: usize, rng: &mut ChaCha8Rng) {
        let old = self.assignment[place];
        let other = match rng.random_range(0..10) {
            0..4 => self.near(place, rng),
            4 => rng.random_range(0..self.assignment.len()),
            _ => {
                let can_grow = |&choice: &usize| self.counts[choice] < self.bounds[choice].1;
                let others = (0..self.counts.len()).filter(|&choice| choice != usize::from(old));
                if self.counts[usize::from(old)] > self.bounds[usize::from(old)].0
                    && let Some(&new) = Vec::from_iter(others.filter(can_grow)).choose(rng)
                {
                    self.set(place, new as u8);
                }
                return;
            }
        };
        if self.assignment[other] != old {
            self.set(place, self.assignment[other]);
            self.set(other, old);
        }
    }

    /// One of the floor cells around `place`, or itself.
    fn near(&self, place: usize, rng: &mut ChaCha8Rng) -> usize {
        let (draft, floor) = (self.template.level().draft(), &self.template.floor);
        let mut cell = Some(floor[place]);
        for _ in 0..rng.random_range(1..=2) {
            cell = cell.and_then(|cell| draft.neighbour(cell, Move::ALL[rng.random_range(0..4)]));
        }
        cell.and_then(|cell| floor.binary_search(&cell).ok()).unwrap_or(place)
    }

    fn set(&mut self, place: usize, choice: u8) {
        let old = std::mem::replace(&mut self.assignment[place], choice);
        self.counts[usize::from(old)] -= 1;
        self.counts[usize::from(choice)] += 1;
        self.replaced.push((place, old));
    }
}

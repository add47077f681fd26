//! A random layout or board, and small random changes to it that keep to the kit.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::template::{Assignment, Entry, Template};
use tiltwise_core::level::{Level, Move, Symbol, Tile};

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

/// How much of what the kit may lay, beyond what it must, goes on a new board.
#[derive(Clone, Copy)]
pub(super) enum Fill {
    /// For each entry, every number that fits is as likely.
    Any,
    /// At most this share of the usual, which leaves about two thirds of the floor bare where the
    /// kit allows, since full boards make dull levels.
    Share(f64),
}

impl Fill {
    pub(super) const USUAL: Fill = Fill::Share(1.0);
}

impl<'a> Candidate<'a> {
    /// With `pieces`, it places the kit's pieces too.
    pub(super) fn new(
        template: &'a Template,
        pieces: bool,
        fill: Fill,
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
            let room = |cells: usize| (entry.most - entry.least).min(cells) / entry.step();
            let extra = entry.step()
                * match fill {
                    Fill::Any => rng.random_range(0..=room(spare)),
                    Fill::Share(share) => {
                        let most = (room(spare / 3) as f64 * share).ceil() as usize;
                        rng.random_range(most / 2..=most)
                    }
                };
            assignment.resize(assignment.len() + entry.least + extra, kind);
            spare -= extra;
        }
        // A shuffle of the bare cells would change nothing, so only the others are dealt in among them.
        let bare = cells - assignment.len();
        assignment.splice(..0, std::iter::repeat_n(0, bare));
        (bare..cells).for_each(|last| assignment.swap(last, rng.random_range(0..=last)));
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

    /// Leaves `place` bare, and takes off what is of no use without it, as far as the kit allows.
    /// False if it is bare already, or the kit forbids that.
    pub(super) fn clear(&mut self, place: usize) -> bool {
        self.replaced.clear();
        if !self.can_clear(place) {
            return false;
        }
        let tile = self.tile(place);
        self.replace(place, 0);
        if let Some(name) = tile.name() {
            let (doors, openers) =
                (&[Tile::Door(name)][..], &[Tile::Button(name), Tile::Key(name)][..]);
            for (needed, needing) in [(doors, openers), (openers, doors)] {
                if needed.contains(&tile) && !self.has_any(needed) {
                    for place in 0..self.assignment.len() {
                        if needing.contains(&self.tile(place)) && self.can_clear(place) {
                            self.set(place, 0);
                        }
                    }
                }
            }
        }
        true
    }

    pub(super) fn tile(&self, place: usize) -> Tile {
        self.entry(self.assignment[place]).map_or(Tile::Floor, |entry| entry.symbol.tile)
    }

    fn entry(&self, choice: u8) -> Option<&'a Entry> {
        self.kit.get(usize::from(choice.checked_sub(1)?))
    }

    fn has_any(&self, tiles: &[Tile]) -> bool {
        let laid = (0..self.assignment.len()).map(|place| self.tile(place));
        laid.chain(self.template.level().tiles().map(|it| it.1)).any(|tile| tiles.contains(&tile))
    }

    fn is_portal(&self, choice: u8) -> bool {
        self.entry(choice).is_some_and(|entry| entry.step() == 2)
    }

    /// Sets one place. A portal that was there takes its partner with it.
    fn replace(&mut self, place: usize, choice: u8) {
        let old = self.assignment[place];
        self.set(place, choice);
        if self.is_portal(old) {
            let partner = self.assignment.iter().position(|&other| other == old);
            self.set(partner.expect("portals come in pairs"), 0);
        }
    }

    /// Like [`Candidate::replace`], but a new portal gets a partner, or stays away if that has no room.
    fn lay(&mut self, place: usize, choice: u8, rng: &mut ChaCha8Rng) {
        if self.is_portal(choice) {
            let is_spare = |&other: &usize| other != place && self.assignment[other] == 0;
            let bare = Vec::from_iter((0..self.assignment.len()).filter(is_spare));
            if bare.len() <= self.bounds[0].0 {
                return;
            }
            self.set(*bare.choose(rng).expect("it is not empty"), choice);
        }
        self.replace(place, choice);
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
                    self.lay(place, new as u8, rng);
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

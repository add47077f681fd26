//! Retrograde analysis for ThinkFun's rules: pieces slide, one colour must leave and one must stay.
//!
//! A *run* is a stretch of a row or column between walls or holes. What a tilt does depends only
//! on how many pieces each run along it holds, which is the position's *class* on that axis, and
//! on the order of their colours. So distances are found only for classes, each for the best
//! solution that begins along its axis, and for all its colourings at once. The distance of a start
//! is the lesser of those of its two classes.
//!
//! ```text
//! G.B#..G     .GB#G..     both tilt left to GB.#G.. and right to .GB#..G
//! ```
//!
//! If no piece leaves, a tilt keeps the class, so a second along that axis could have been made at
//! once. A shortest solution therefore turns to the other axis.

mod classes;
mod lanes;

use std::ops::RangeInclusive;

use classes::{Axes, Placing, Spot};
use lanes::{Colourings, Lanes};

use super::{Engine, Filter, Histogram, Job, Visit};
use crate::template::{Combinations, Layout, Template};
use tiltwise_core::level::{Colour, Condition, Piece};
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::{Context, Kernel, Stop};
use tiltwise_kernel::{PortableShuffle, Shuffle, VectorShuffle};

/// Under these, a tilt packs the pieces of each run against one end, or they all leave by it. A
/// target is floor, since the goal does not ask for `cover`.
const COVERS: Features = {
    use Feature::*;
    Features::list(&[Slide, Block, WalledEdge, OpenEdge, Clear, Keep])
        .with(&[Floor, Wall, ThinWall, Hole, Target])
};
pub(super) const MOST_CELLS: usize = 64;
const MOST_PIECES: usize = 8;
/// An upper bound on the bytes that a class takes for its number, its pieces and its tilts.
const CLASS_BYTES: usize = 160;

/// The two colours, and how many pieces of each the kit may place.
struct Roles {
    /// The colour that is kept, then the one that must leave.
    colours: [Colour; 2],
    keepers: RangeInclusive<usize>,
    leavers: RangeInclusive<usize>,
}

impl Roles {
    fn of(template: &Template) -> Option<Self> {
        let rules = template.level().rules();
        let mut aims = rules.goal.iter().filter(|part| !matches!(part, Condition::Keep(_)));
        let (Some(&Condition::Clear(leaver)), None) = (aims.next(), aims.next()) else {
            return None;
        };
        let mut roles = Roles { colours: [leaver; 2], keepers: 0..=0, leavers: 0..=0 };
        for entry in template.split_kit().1.iter().filter(|entry| entry.most > 0) {
            let (colour, counts) = (entry.symbol.piece?, entry.least..=entry.most);
            match (colour == leaver, rules.wants(Condition::Keep(colour))) {
                (true, false) => roles.leavers = counts,
                (false, true) if roles.keepers == (0..=0) => {
                    (roles.colours[0], roles.keepers) = (colour, counts);
                }
                _ => return None,
            }
        }
        let applies = COVERS.covers(template.features)
            && !template.has_fixed_pieces()
            && *roles.leavers.end() > 0
            && roles.most_pieces() <= MOST_PIECES;
        applies.then_some(roles)
    }

    fn most_pieces(&self) -> usize {
        self.keepers.end() + self.leavers.end()
    }
}

pub(super) fn applies(template: &Template) -> bool {
    Roles::of(template).is_some()
}

pub(super) fn engine(template: &Template, kernel: Kernel) -> Option<Box<dyn Engine>> {
    fn sized(roles: Roles, with: impl Shuffle + Send + 'static) -> Box<dyn Engine> {
        let choose = |ways, taken| ways * (roles.most_pieces() - taken) / (taken + 1);
        match (0..*roles.leavers.end()).fold(1, choose) {
            ..=16 => Box::new(Runs::<1, _>::new(roles, with)),
            17..=32 => Box::new(Runs::<2, _>::new(roles, with)),
            _ => Box::new(Runs::<5, _>::new(roles, with)),
        }
    }
    let roles = Roles::of(template)?;
    Some(match VectorShuffle::new(kernel) {
        Some(with) => sized(roles, with),
        None => sized(roles, PortableShuffle),
    })
}

/// The distances of all positions with so many pieces of each colour.
struct SolvedSet<const BLOCKS: usize> {
    pieces: usize,
    leavers: usize,
    /// Whether the kit makes starts with these pieces. Other sets arise when pieces leave.
    is_in_kit: bool,
    colourings: Colourings<BLOCKS>,
    /// By axis, then by class.
    distances: [Vec<Lanes<BLOCKS>>; 2],
}

struct Runs<const BLOCKS: usize, S> {
    roles: Roles,
    with: S,
    axes: Axes,
    /// Each comes straight after the set with one leaver fewer.
    sets: Vec<SolvedSet<BLOCKS>>,
    /// By axis, then by class: the best of the tilts by which pieces leave.
    by_exits: [Vec<Lanes<BLOCKS>>; 2],
}

impl<const BLOCKS: usize, S: Shuffle> Runs<BLOCKS, S> {
    fn new(roles: Roles, with: S) -> Self {
        let mut sets = Vec::new();
        for keepers in roles.keepers.clone() {
            sets.extend((0..=*roles.leavers.end()).map(|leavers| SolvedSet {
                pieces: keepers + leavers,
                leavers,
                is_in_kit: roles.leavers.contains(&leavers),
                colourings: Colourings::new(keepers + leavers, leavers),
                distances: Default::default(),
            }));
        }
        let (axes, by_exits) = Default::default();
        Runs { roles, with, axes, sets, by_exits }
    }

    /// Finds the distances of the classes of one set. False if a byte cannot hold some length.
    ///
    /// After `k` passes, every distance of up to `k` moves is right, and none is too small.
    #[inline(always)]
    fn solve_set(&mut self, set: usize, context: &Context) -> Result<bool, Stop> {
        let (smaller, sets) = self.sets.split_at_mut(set);
        let SolvedSet { pieces, leavers, colourings, distances, .. } = &mut sets[0];
        let (classes, with) = (&self.axes.classes[*pieces], self.with);
        for axis in 0..2 {
            for lanes in [&mut distances[axis], &mut self.by_exits[axis]] {
                lanes.clear();
                lanes.resize(classes[axis].turns.len(), Lanes::LOST);
            }
            for exit in &classes[axis].exits {
                let leaving = exit.leaving.count_ones() as usize;
                let after = if leaving < *leavers {
                    let rest = &smaller[set - leaving];
                    let turned = rest.colourings.turned[exit.turn.order as usize];
                    let across = rest.distances[1 - axis][exit.turn.class as usize];
                    rest.distances[axis][exit.class as usize].or(across.through(turned, with))
                } else {
                    Lanes::WON
                };
                let after = after.through(colourings.after_leaving[exit.leaving as usize], with);
                let best = &mut self.by_exits[axis][exit.from as usize];
                *best = best.or(after);
            }
        }
        let [mut own, mut other] = distances.each_mut();
        for pass in 0.. {
            if own.len() > 1 << 14 {
                context.check()?;
            }
            let (turns, by_exits) = (&classes[pass % 2].turns, &self.by_exits[pass % 2]);
            let (across, turned) = (&other[..], &colourings.turned[..]);
            let mut changes = Lanes::LOST;
            for ((distance, turns), &by_exit) in own.iter_mut().zip(turns).zip(by_exits) {
                let mut best = by_exit;
                for turn in turns {
                    let after = across[turn.class as usize];
                    best = best.or(after.through(turned[turn.order as usize], with));
                }
                changes = changes.zip(distance.zip(best.before(), |a, b| a ^ b), u8::max);
                *distance = best.before();
            }
            if std::hint::black_box(changes) == Lanes::LOST && pass > 0 {
                break;
            }
            std::mem::swap(&mut own, &mut other);
        }
        let mut least = Lanes::WON;
        for &lanes in distances.iter().flatten() {
            least = least.zip(lanes, |least, byte| least.min(byte.wrapping_sub(2)));
        }
        Ok(least.bytes().iter().all(|&byte| byte >= 2))
    }

    /// Visits the starts: the places in `free` of all pieces but the last, the place of that, the
    /// set, and the distances of its colourings along the rows. Spare lanes hold no win.
    #[inline(always)]
    fn starts(
        &self,
        free: &[Spot],
        context: &Context,
        mut visit: impl FnMut(&[usize], usize, &SolvedSet<BLOCKS>, Lanes<BLOCKS>),
    ) -> Result<(), Stop> {
        for set in self.sets.iter().filter(|set| set.is_in_kit && set.pieces <= free.len()) {
            let Some(last_slot) = set.pieces.checked_sub(1) else {
                visit(&[], 0, set, Lanes::WON_ALONE);
                continue;
            };
            let ([along, down], turned) = (&set.distances, &set.colourings.turned[..]);
            let (along, down, numbers) = (&along[..], &down[..], &self.axes.numbers);
            let mut placings = [Placing::default(); MOST_PIECES];
            let (mut combinations, mut changed) =
                (Combinations::new(last_slot, free.len() - 1), Some(0));
            while let Some(first_changed) = changed {
                if first_changed + 3 < last_slot {
                    context.check()?;
                }
                let chosen = combinations.chosen();
                for slot in first_changed..last_slot {
                    placings[slot + 1] = placings[slot].with(&free[chosen[slot]], slot);
                }
                let (first, before) = (chosen.last().map_or(0, |it| it + 1), placings[last_slot]);
                for (last, spot) in (first..).zip(&free[first..]) {
                    let Placing { codes, order, .. } = before.with(spot, last_slot);
                    let mut distances = Lanes::WON_ALONE;
                    if set.leavers > 0 {
                        let down = down[numbers[1].get(codes[1]) as usize];
                        let down = down.through(turned[order as usize], self.with);
                        distances = along[numbers[0].get(codes[0]) as usize].or(down);
                    }
                    visit(chosen, last, set, distances);
                }
                changed = combinations.advance();
            }
        }
        Ok(())
    }

    fn free_spots(&self, layout: &Layout) -> Vec<Spot> {
        let spots = self.axes.cells.iter().zip(&self.axes.spots[0]);
        spots.filter(|(cell, _)| layout.free.binary_search(cell).is_ok()).map(|it| *it.1).collect()
    }

    #[inline(always)]
    fn solve_layout(&mut self, job: Job, histogram: &mut Histogram) -> Result<bool, Stop> {
        let Job { layout, context } = job;
        let (fewest, most) = (*self.roles.keepers.start(), self.roles.most_pieces());
        for pieces in fewest + 1..=most {
            let most_leaving = (pieces - fewest).min(*self.roles.leavers.end());
            self.axes.link(pieces, most_leaving as u32, context)?;
        }
        for set in 0..self.sets.len() {
            if self.sets[set].leavers > 0 && !self.solve_set(set, context)? {
                return Ok(false);
            }
        }
        let free = self.free_spots(layout);
        // With one count for all lanes, each addition would wait for the last.
        let mut counts = [[0; 264]; 16];
        self.starts(
            &free,
            context,
            #[inline(always)]
            |_, _, set, distances| {
                for block in 0..BLOCKS {
                    for first in [0, 4, 8, 12] {
                        if 16 * block + first < set.colourings.masks.len() {
                            for lane in first..first + 4 {
                                counts[lane][usize::from(distances.bytes()[16 * block + lane])] +=
                                    1;
                            }
                        }
                    }
                }
            },
        )?;
        for byte in (2..=lanes::WON).rev() {
            let starts = counts.iter().map(|lane| lane[usize::from(byte)]).sum();
            if starts > 0 {
                histogram.add(lanes::distance(byte), starts);
            }
        }
        Ok(true)
    }
}

impl<const BLOCKS: usize, S: Shuffle + Send> Engine for Runs<BLOCKS, S> {
    fn solve(&mut self, job: Job, histogram: &mut Histogram) -> Result<bool, Stop> {
        let Job { layout, context } = job;
        if !self.axes.set(&layout.level) {
            return Ok(false);
        }
        let class_bytes = CLASS_BYTES + (self.roles.leavers.end() + 1) * size_of::<Lanes<BLOCKS>>();
        context.require(
            (self.axes.count(self.roles.most_pieces()).saturating_mul(class_bytes)) as u64,
        )?;
        self.with.dispatch(
            #[inline(always)]
            || self.solve_layout(job, histogram),
        )
    }

    fn each(&self, job: Job, wanted: &Filter, visit: Visit) -> Result<(), Stop> {
        let Job { layout, context } = job;
        let is_wanted: [bool; 256] =
            std::array::from_fn(|at| wanted.accepts(lanes::distance(at as u8)));
        let free = self.free_spots(layout);
        let mut report =
            |places: &[usize], last: usize, set: &SolvedSet<BLOCKS>, lane: usize, byte| {
                let mask = set.colourings.masks[lane] as usize;
                let piece = |(slot, &place): (usize, &usize)| Piece {
                    cell: layout.free[place],
                    colour: self.roles.colours[mask >> slot & 1],
                };
                let places = places.iter().chain([&last]).take(set.pieces).enumerate();
                let length = lanes::distance(byte).length().expect("a wanted start wins");
                visit(length, &|| places.clone().map(piece).collect());
            };
        self.with.dispatch(
            #[inline(always)]
            || {
                self.starts(
                    &free,
                    context,
                    #[inline(always)]
                    |places, last, set, distances| {
                        for (lane, &byte) in
                            distances.bytes()[..set.colourings.masks.len()].iter().enumerate()
                        {
                            if is_wanted[usize::from(byte)] {
                                report(places, last, set, lane, byte);
                            }
                        }
                    },
                )
            },
        )
    }
}

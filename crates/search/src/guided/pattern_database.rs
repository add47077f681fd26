//! Pattern databases: for each placing of up to four pieces, the fewest relaxed moves to their goal.

use super::demands::Standing;
use super::relaxed::{Leg, Relaxed};
use tiltwise_core::level::{Collision, Colour, Move};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::Pages;

pub(super) const LARGEST_GROUP: usize = 4;
/// The distance of a placing from which the goal is out of reach.
pub(super) const DEAD: u16 = u16::MAX;

/// Whether a group is where it should be. If so, each part of the group must be too.
pub(super) type GroupGoal<'a> = dyn Fn(&[Standing]) -> bool + Sync + 'a;

/// A placing's index has its slots as digits. Pieces of one colour come in the order of their slots.
pub(super) struct PatternDatabase {
    /// One more than the distance, so that untouched memory means [`DEAD`].
    stored: Pages<u16>,
}

impl PatternDatabase {
    /// The bytes and the work that a table for these colours takes, about.
    pub(super) fn cost(relaxed: &Relaxed, colours: &[Colour]) -> (u64, u64) {
        let power = |base: u64| base.saturating_pow(colours.len() as u32);
        let runs = colours.chunk_by(|one, other| one == other);
        let orders: u64 = runs.map(|run| (1..=run.len() as u64).product::<u64>()).product();
        let (placings, legs) = (power(u64::from(relaxed.gone()) + 1), power(relaxed.legs() as u64));
        if placings > u64::from(u32::MAX) {
            return (u64::MAX, u64::MAX);
        }
        (
            placings * 9 / 4 + placings * 2 / orders,
            (legs / orders).saturating_mul(8).saturating_add(4 * placings),
        )
    }

    /// `colours` are in order.
    pub(super) fn new(
        relaxed: &Relaxed,
        colours: &[Colour],
        goal: &GroupGoal,
        context: &Context,
    ) -> Result<Self, Stop> {
        let stored = match *colours {
            [a] => Flood::new(relaxed, [a])?.run(goal, context),
            [a, b] => Flood::new(relaxed, [a, b])?.run(goal, context),
            [a, b, c] => Flood::new(relaxed, [a, b, c])?.run(goal, context),
            [a, b, c, d] => Flood::new(relaxed, [a, b, c, d])?.run(goal, context),
            _ => unreachable!("a group has one to four pieces"),
        }?;
        Ok(PatternDatabase { stored })
    }

    pub(super) fn bytes(&self) -> u64 {
        2 * self.stored.len() as u64
    }

    #[inline(always)]
    pub(super) fn look_up(&self, indices: &[u32], distances: &mut [u16]) {
        let stored = &self.stored[..];
        for (distance, &index) in distances.iter_mut().zip(indices) {
            *distance = stored[index as usize].wrapping_sub(1);
        }
    }
}

/// Breadth-first search backwards from the goal.
struct Flood<'a, const N: usize> {
    relaxed: &'a Relaxed<'a>,
    colours: [Colour; N],
    side: u32,
    /// The orders of the group that swap only pieces of one colour.
    orders: Vec<[usize; N]>,
    stored: Pages<u16>,
    /// A bit for each index, in every order. It stays in the cache, as `stored` does not.
    seen: Vec<u64>,
    next: Vec<u32>,
    mark: u16,
}

impl<'a, const N: usize> Flood<'a, N> {
    fn new(relaxed: &'a Relaxed<'a>, colours: [Colour; N]) -> Result<Self, Stop> {
        let side = relaxed.gone() + 1;
        let placings = (side as usize).pow(N as u32);
        let is_order = |order: &[usize; N]| {
            (0..N).all(|piece| order.contains(&piece) && colours[order[piece]] == colours[piece])
        };
        let orders = (0..(N as u32).pow(N as u32))
            .map(|index| digits(index, N as u32).map(|digit| digit as usize));
        Ok(Flood {
            relaxed,
            colours,
            side,
            orders: orders.filter(is_order).collect(),
            stored: Pages::zeroed(placings)?,
            seen: vec![0; placings.div_ceil(64)],
            next: Vec::new(),
            mark: 1,
        })
    }

    fn run(mut self, goal: &GroupGoal, context: &Context) -> Result<Pages<u16>, Stop> {
        self.seed(&mut Vec::new(), goal, context)?;
        let relaxed = self.relaxed;
        let departures =
            Move::ALL.map(|way| self.colours.map(|colour| relaxed.departures(colour, way)));
        let mut tried = 0;
        while !self.next.is_empty() {
            let mut layer = std::mem::take(&mut self.next);
            layer.sort_unstable();
            // A distance that is too small is still a bound.
            self.mark = self.mark.saturating_add(1);
            for index in layer {
                let slots: [u32; N] = digits(index, self.side);
                let is_gone = slots.map(|slot| slot == relaxed.gone());
                for direction in Move::ALL {
                    let choices = std::array::from_fn(|piece| match is_gone[piece] {
                        true => &departures[direction.index()][piece][..],
                        false => relaxed.arrivals(slots[piece], direction),
                    });
                    tried += 1 + self.step_back(choices, is_gone);
                }
                if tried > 1 << 16 {
                    context.check()?;
                    tried = 0;
                }
            }
        }
        Ok(self.stored)
    }

    /// Adds every placing that meets the goal and begins with `group`.
    fn seed(
        &mut self,
        group: &mut Vec<Standing>,
        goal: &GroupGoal,
        context: &Context,
    ) -> Result<(), Stop> {
        let relaxed = self.relaxed;
        let slot =
            |standing: &Standing| standing.1.map_or(relaxed.gone(), |cell| relaxed.slot(cell));
        let Some(&colour) = self.colours.get(group.len()) else {
            self.add(std::array::from_fn(|piece| slot(&group[piece])));
            return Ok(());
        };
        context.check()?;
        let first = group.last().filter(|last| last.0 == colour).map_or(0, slot);
        let merges = relaxed.level().rules().collision == Collision::Merge;
        for cell in (first..self.side).map(|slot| relaxed.cell(slot)) {
            let is_in_the_way =
                |other: &Standing| other.1 == cell && !(merges && other.0 == colour);
            let is_hole = |cell| relaxed.level().tile(cell).is_bottomless();
            if cell.is_some_and(|cell| is_hole(cell) || group.iter().any(is_in_the_way)) {
                continue;
            }
            group.push((colour, cell));
            if goal(group) {
                self.seed(group, goal, context)?;
            }
            group.pop();
        }
        Ok(())
    }

    /// Tries every choice of one leg for each piece, and tells how many there were.
    #[inline(always)]
    fn step_back(&mut self, choices: [&[Leg]; N], is_gone: [bool; N]) -> usize {
        let none = [Leg::default()];
        let of = |back: usize| N.checked_sub(back).map_or(&none[..], |piece| choices[piece]);
        for a in of(4) {
            for b in of(3) {
                let above = (a.from_slot * self.side + b.from_slot) * self.side;
                for c in of(2) {
                    let above = (above + c.from_slot) * self.side;
                    for d in of(1) {
                        let index = (above + d.from_slot) as usize;
                        if self.seen[index / 64] >> (index % 64) & 1 == 0 {
                            let legs = std::array::from_fn(|piece| {
                                *[a, b, c, d][piece + LARGEST_GROUP - N]
                            });
                            if self.relaxed.allows(legs, self.colours, is_gone) {
                                self.add(legs.map(|leg| leg.from_slot));
                            }
                        }
                    }
                }
            }
        }
        choices.iter().map(|legs| legs.len()).product()
    }

    fn add(&mut self, slots: [u32; N]) {
        let mut least = u32::MAX;
        for order in &self.orders {
            let index = order.iter().fold(0, |index, &piece| index * self.side + slots[piece]);
            self.seen[index as usize / 64] |= 1 << (index % 64);
            least = least.min(index);
        }
        self.stored[least as usize] = self.mark;
        self.next.push(least);
    }
}

#[inline(always)]
fn digits<const N: usize>(mut number: u32, base: u32) -> [u32; N] {
    let mut digits = [0; N];
    for digit in digits.iter_mut().rev() {
        (*digit, number) = (number % base, number / base);
    }
    digits
}

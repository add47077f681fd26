//! The distances of every colouring of some pieces, side by side in a few vectors.
//!
//! A colouring says which pieces, counted along the rows or along the columns, must leave. Its byte
//! is 0 where no win follows, 254 at a win and two less for each move, plus one if several
//! solutions are shortest.

use crate::graph::Distance;
use tiltwise_kernel::Shuffle;

pub(super) const WON: u8 = 254;
/// As an index: no colouring, so that the result is 0.
const NOWHERE: u8 = 255;

pub(super) fn distance(byte: u8) -> Distance {
    match byte {
        0 | 1 => Distance::NO_WIN,
        _ => Distance::new(usize::from(WON / 2 - byte / 2), byte & 1 == 0),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(16))]
pub(super) struct Lanes<const BLOCKS: usize>([[u8; 16]; BLOCKS]);

impl<const BLOCKS: usize> Lanes<BLOCKS> {
    pub(super) const LOST: Self = Lanes([[0; 16]; BLOCKS]);
    pub(super) const WON: Self = Lanes([[WON; 16]; BLOCKS]);
    /// A win for the only colouring of pieces of which none must leave.
    pub(super) const WON_ALONE: Self = {
        let mut lanes = Self::LOST;
        lanes.0[0][0] = WON;
        lanes
    };

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub(super) fn zip(mut self, other: Self, join: impl Fn(u8, u8) -> u8) -> Self {
        for block in 0..BLOCKS {
            for lane in 0..16 {
                self.0[block][lane] = join(self.0[block][lane], other.0[block][lane]);
            }
        }
        self
    }

    /// The better of two choices of move. Where neither wins, the result may be 1.
    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a.max(b) | u8::from(a ^ b < 2))
    }

    /// One move earlier.
    #[inline(always)]
    pub(super) fn before(self) -> Self {
        self.zip(self, |byte, _| byte.saturating_sub(2))
    }

    /// For each colouring, the distance of the one that `indices` turns it into.
    #[inline(always)]
    pub(super) fn through(self, indices: Self, with: impl Shuffle) -> Self {
        let mut result = Self::LOST;
        for source in 0..BLOCKS {
            // Indices into other blocks get their high bit set.
            let within = |index: u8, _| index.wrapping_sub(16 * source as u8).saturating_add(0x70);
            let mut part = if BLOCKS == 1 { indices } else { indices.zip(indices, within) };
            for block in 0..BLOCKS {
                part.0[block] = with.shuffle(self.0[source], part.0[block]);
            }
            result = result.zip(part, |a, b| a | b);
        }
        result
    }
}

/// The colourings of so many pieces, and what moves do to them. No layout plays a part in this.
pub(super) struct Colourings<const BLOCKS: usize> {
    /// For each lane, a bit for each piece that must leave.
    pub(super) masks: Vec<u32>,
    /// By the number of an order: the colouring along the other axis.
    pub(super) turned: Vec<Lanes<BLOCKS>>,
    /// By the set of pieces that leave: the colouring of the rest, unless a kept piece left.
    pub(super) after_leaving: Vec<Lanes<BLOCKS>>,
}

impl<const BLOCKS: usize> Colourings<BLOCKS> {
    pub(super) fn new(pieces: usize, leavers: usize) -> Self {
        let all = 0..1u32 << pieces;
        let masks =
            Vec::from_iter(all.clone().filter(|mask| mask.count_ones() as usize == leavers));
        let peers =
            |mask: u32| (0..mask).filter(move |less| less.count_ones() == mask.count_ones());
        let lanes_of = Vec::from_iter(all.clone().map(|mask| peers(mask).count() as u8));
        // The colourings of the pieces in `slots`, taken in that order.
        let read = |slots: &[usize], leaving: u32| {
            let mut indices = Lanes([[NOWHERE; 16]; BLOCKS]);
            for (index, &mask) in indices.0.as_flattened_mut().iter_mut().zip(&masks) {
                if mask & leaving == leaving {
                    let rest =
                        slots.iter().rev().fold(0, |rest, slot| rest << 1 | mask >> slot & 1);
                    *index = lanes_of[rest as usize];
                }
            }
            indices
        };
        let turn = |mut order: usize| {
            let mut slots = Vec::with_capacity(pieces);
            for slot in 0..pieces {
                slots.insert(order % (slot + 1), slot);
                order /= slot + 1;
            }
            read(&slots, 0)
        };
        let leave = |leaving: u32| {
            read(&Vec::from_iter((0..pieces).filter(|slot| leaving >> slot & 1 == 0)), leaving)
        };
        let turned = (0..(1..=pieces).product()).map(turn).collect();
        let after_leaving = all.map(leave).collect();
        Colourings { masks, turned, after_leaving }
    }
}

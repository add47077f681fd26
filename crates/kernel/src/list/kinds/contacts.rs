//! Which pieces of one colour touch.

use super::colours::Colours;
use crate::lanes::{Lanes, keep_loop};
use crate::list::{List, Numbers};
use crate::tracks::Tracks;
use tiltwise_core::level::{Level, Move};

/// For a numbering of the cells that goes line by line, the two higher numbers that each may touch:
/// in the lowest bit whether it touches the next, and above that its neighbour in the next line, or 0.
pub(super) struct Neighbours(Vec<u32>);

impl Neighbours {
    /// The numbers are the ranks of a direction on a board without jumps, or else the slots.
    pub(super) fn new(level: &Level, tracks: &Tracks, ranked: Option<Move>) -> Self {
        let number = |cell| {
            let slot = tracks.slot(cell);
            ranked.map_or(slot, |way| tracks.tracks[way.index()].rank[slot as usize])
        };
        let direction = ranked.unwrap_or(Move::Left);
        let sides = [direction.opposite(), direction.across()[usize::from(!direction.ascends())]];
        let mut table = vec![0; tracks.cells.len() + 1];
        for &cell in &tracks.cells {
            let beside = |side| level.beside(cell, side).filter(|&it| level.tile(it).is_ground());
            let [next, across] = sides.map(beside);
            table[number(cell) as usize] =
                across.map_or(0, number) << 1 | u32::from(next.is_some());
        }
        Neighbours(table)
    }
}

/// The pairs of tokens that touch in some lane.
#[derive(Default)]
pub(super) struct Contacts {
    /// Each with all ones in the lanes where it touches. Only the first `count` are in use.
    pairs: Vec<(Numbers, usize, usize)>,
    count: usize,
}

impl Contacts {
    /// The tokens rise, but for those that are gone.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        list: &List,
        tokens: &[Numbers],
        table: &Neighbours,
        colours: Colours,
    ) {
        self.pairs.resize(tokens.len() * tokens.len() / 2 + 1, (Lanes::zero(), 0, 0));
        let (mut count, nowhere) = (0, !Numbers::zero());
        for (one, &token) in tokens.iter().enumerate() {
            let entry = list.lookup.of(&table.0, token >> list.colour_bits);
            let (colour_id, across) = (list.colour_id(token), entry >> 1);
            let counts = colours.has(colour_id);
            let across =
                (counts & across.nonzero()).select(across << list.colour_bits | colour_id, nowhere);
            let next =
                (counts & (entry & 1).nonzero()).select(token + (1 << list.colour_bits), nowhere);
            for (other, &later) in tokens.iter().enumerate().skip(one + 1) {
                let touch = (later ^ across).equals(0) | (later ^ next).equals(0);
                self.pairs[count] = (touch, one, other);
                count += usize::from(touch.any());
                keep_loop();
            }
        }
        self.count = count;
    }

    #[inline(always)]
    pub(super) fn pairs(&self) -> &[(Numbers, usize, usize)] {
        &self.pairs[..self.count]
    }
}

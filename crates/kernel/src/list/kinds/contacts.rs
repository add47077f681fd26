//! Which pieces of one colour touch.

use super::colours::Colours;
use crate::lanes::{Lanes, keep_loop};
use crate::list::{List, Numbers};
use crate::tracks::Tracks;
use tiltwise_core::level::{Level, Move};

/// For a numbering of the cells that goes line by line, the two higher numbers that each may touch:
/// in the lowest bit whether it touches the next, and above that its neighbour in the next line, or 0.
pub(super) struct Neighbours {
    table: Vec<u32>,
    window: usize,
}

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
        Neighbours { table, window: window(level) }
    }
}

/// How many of the pieces after one may touch it. A line of the board has no more between the two.
pub(super) fn window(level: &Level) -> usize {
    level.width().max(level.height()).min(level.pieces().len().saturating_sub(1))
}

impl Neighbours {
    /// Gives each piece of these colours its *contacts*: bit `n` is set if it touches the piece that
    /// is `n + 1` after it, and has its colour. The tokens rise, but for those that are gone.
    #[inline(always)]
    pub(super) fn find(
        &self,
        list: &List,
        tokens: &[Numbers],
        colours: Colours,
        contacts: &mut [Numbers],
    ) {
        let bits = list.colour_bits;
        for (piece, (&token, contacts)) in tokens.iter().zip(contacts).enumerate() {
            let later = &tokens[piece + 1..tokens.len().min(piece + 1 + self.window)];
            let Some(&next) = later.first() else { return *contacts = Lanes::zero() };
            let (entry, colour_id) =
                (list.lookup.of(&self.table, token >> bits), list.colour_id(token));
            let across = (entry >> 1) << bits | colour_id;
            let mut found = (next ^ (token + (1 << bits))).equals(0) & entry & 1;
            for (distance, &other) in later.iter().enumerate() {
                found |= (other ^ across).equals(0) & 1u32.wrapping_shl(distance as u32);
                keep_loop();
            }
            *contacts = found & colours.has(colour_id) & entry.nonzero();
        }
    }
}

/// Calls `visit` with each two pieces that touch in some lane, and all ones in those lanes.
#[inline(always)]
pub(super) fn for_each_pair(contacts: &[Numbers], mut visit: impl FnMut(usize, usize, Numbers)) {
    for (piece, &contacts) in contacts.iter().enumerate() {
        for distance in crate::bits(contacts.union().into()) {
            visit(piece, piece + 1 + distance, (contacts & (1 << distance)).nonzero());
        }
    }
}

//! The moves of a lone piece, indexed both ways: where it ends, and from where it can have come.

use tiltwise_core::level::{Cell, Level, Move};
use tiltwise_core::model::lone_moves;

/// A cell on which a piece can stand, numbered row by row. The number after the last means gone.
pub(super) type Spot = u32;

/// The moves of one layout without pits, pickups or coloured holes.
#[derive(Default)]
pub(super) struct LoneTables {
    pub(super) cells: Vec<Cell>,
    /// In the order of `Move::ALL`.
    pub(super) by_move: [LoneTable; 4],
    spots: Vec<Spot>,
}

#[derive(Default)]
pub(super) struct LoneTable {
    /// For each spot, where a lone piece ends.
    pub(super) ends: Vec<Spot>,
    /// For each spot, the one from which a piece enters it, or else itself.
    pub(super) behind: Vec<Spot>,
    firsts: Vec<u32>,
    sources: Vec<Spot>,
}

impl LoneTable {
    /// The spots from which a lone piece ends at `spot`, the furthest along first.
    #[inline(always)]
    pub(super) fn sources(&self, spot: Spot) -> &[Spot] {
        &self.sources[self.firsts[spot as usize] as usize..self.firsts[spot as usize + 1] as usize]
    }

    /// `spots` has the spot of each cell, or `gone`.
    #[inline(always)]
    fn set(&mut self, level: &Level, direction: Move, spots: &[Spot], gone: Spot) {
        let count = gone as usize;
        self.ends.resize(count, 0);
        self.sources.resize(count, 0);
        self.behind.clear();
        self.behind.extend(0..gone + 1);
        self.firsts.clear();
        self.firsts.resize(count + 2, 0);
        let (ends, behind) = (&mut self.ends[..], &mut self.behind[..]);
        let (firsts, sources) = (&mut self.firsts[..], &mut self.sources[..]);
        lone_moves(level, direction, |lone| {
            let spot = spots[lone.from.index()];
            if let Some(end) = ends.get_mut(spot as usize) {
                *end = if lone.leaves { gone } else { spots[lone.to.index()] };
                firsts[*end as usize] += 1;
                if let Some(next) = lone.next {
                    behind[spots[next.index()] as usize] = spot;
                }
            }
        });
        let mut total = 0;
        for first in firsts.iter_mut() {
            total += *first;
            *first = total;
        }
        // Each list is filled from its back, so the spot that is furthest along is entered last.
        for turn in 0..count {
            let spot = if direction.ascends() { turn } else { count - 1 - turn };
            let first = &mut firsts[ends[spot] as usize];
            *first -= 1;
            sources[*first as usize] = spot as Spot;
        }
    }
}

impl LoneTables {
    pub(super) fn gone(&self) -> Spot {
        self.cells.len() as Spot
    }

    pub(super) fn spot(&self, cell: Cell) -> Spot {
        self.spots[cell.index()]
    }

    pub(super) fn set(&mut self, level: &Level) {
        self.cells.clear();
        self.cells.extend(level.tiles().filter(|it| it.1.holds_a_piece()).map(|it| it.0));
        let gone = self.gone();
        self.spots.clear();
        self.spots.resize(level.width() * level.height(), gone);
        (0..).zip(&self.cells).for_each(|(spot, cell)| self.spots[cell.index()] = spot);
        // A climb does this for every layout, and it is much faster with constant directions.
        let [up, down, left, right] = &mut self.by_move;
        up.set(level, Move::Up, &self.spots, gone);
        down.set(level, Move::Down, &self.spots, gone);
        left.set(level, Move::Left, &self.spots, gone);
        right.set(level, Move::Right, &self.spots, gone);
    }
}

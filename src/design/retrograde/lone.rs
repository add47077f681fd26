//! The moves of a lone piece, indexed both ways: where it ends, and from where it can have come.

use crate::level::{Cell, Level, Move};
use crate::model::lone_moves;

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
        let (count, gone) = (self.cells.len(), self.gone());
        self.spots.clear();
        self.spots.resize(level.width() * level.height(), gone);
        (0..).zip(&self.cells).for_each(|(spot, cell)| self.spots[cell.index()] = spot);
        for (direction, table) in Move::ALL.into_iter().zip(&mut self.by_move) {
            let furthest_first = |turn| if direction.ascends() { count - 1 - turn } else { turn };
            table.ends.resize(count, 0);
            table.sources.resize(count, 0);
            table.behind.clear();
            table.behind.extend(0..=gone);
            table.firsts.clear();
            table.firsts.resize(count + 2, 0);
            lone_moves(level, direction, |lone| {
                let spot = self.spots[lone.from.index()];
                if spot != gone {
                    let end = if lone.leaves { gone } else { self.spots[lone.to.index()] };
                    table.ends[spot as usize] = end;
                    table.firsts[end as usize] += 1;
                    if let Some(next) = lone.next {
                        table.behind[self.spots[next.index()] as usize] = spot;
                    }
                }
            });
            (1..count + 2).for_each(|spot| table.firsts[spot] += table.firsts[spot - 1]);
            for spot in (0..count).rev().map(furthest_first) {
                let first = &mut table.firsts[table.ends[spot] as usize];
                *first -= 1;
                table.sources[*first as usize] = spot as Spot;
            }
        }
    }
}

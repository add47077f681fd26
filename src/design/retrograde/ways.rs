//! Where a lone piece comes to rest, and from where it can have come.

use crate::level::{Ahead, Cell, Level, Motion, Move, Tile};

/// A cell on which a piece can stand, numbered row by row. The number after the last means gone.
pub(super) type Spot = u32;

/// The moves of one layout without pits, pickups or coloured holes.
#[derive(Default)]
pub(super) struct Ways {
    pub(super) cells: Vec<Cell>,
    /// In the order of `Move::ALL`.
    pub(super) by_move: [Way; 4],
    spots: Vec<Spot>,
}

#[derive(Default)]
pub(super) struct Way {
    /// For each spot, where a lone piece ends.
    pub(super) ends: Vec<Spot>,
    /// For each spot, the one from which a piece enters it, or else itself.
    pub(super) behind: Vec<Spot>,
    firsts: Vec<u32>,
    sources: Vec<Spot>,
}

impl Way {
    /// The spots from which a lone piece ends at `spot`, the furthest along first.
    #[inline(always)]
    pub(super) fn sources(&self, spot: Spot) -> &[Spot] {
        &self.sources[self.firsts[spot as usize] as usize..self.firsts[spot as usize + 1] as usize]
    }
}

impl Ways {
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
        let slides = level.rules().motion == Motion::Slide;
        for (direction, way) in Move::ALL.into_iter().zip(&mut self.by_move) {
            let furthest_first = |turn| if direction.ascends() { count - 1 - turn } else { turn };
            way.ends.resize(count, 0);
            way.sources.resize(count, 0);
            way.behind.clear();
            way.behind.extend(0..=gone);
            way.firsts.clear();
            way.firsts.resize(count + 2, 0);
            for spot in (0..count).map(furthest_first) {
                let end = match level.ahead(self.cells[spot], direction) {
                    Ahead::Blocked => spot as Spot,
                    Ahead::Off => gone,
                    Ahead::Cell(cell) => {
                        let next = self.spots[cell.index()];
                        way.behind[next as usize] = spot as Spot;
                        let goes_on = slides && next != gone && level.tile(cell) != Tile::Stop;
                        if goes_on { way.ends[next as usize] } else { next }
                    }
                };
                way.ends[spot] = end;
                way.firsts[end as usize] += 1;
            }
            (1..count + 2).for_each(|spot| way.firsts[spot] += way.firsts[spot - 1]);
            for spot in (0..count).rev().map(furthest_first) {
                let first = &mut way.firsts[way.ends[spot] as usize];
                *first -= 1;
                way.sources[*first as usize] = spot as Spot;
            }
        }
    }
}

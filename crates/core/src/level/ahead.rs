//! Where a step leads: past thin walls, over the edge and through portals.
//!
//! No two cells lead to the same cell in one direction. So the cells form separate *tracks*, each
//! either a path or a *ring*, and a piece keeps to its track throughout a move.

use super::{Cell, Edge, Level, Move, Tile};

/// What lies next to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ahead {
    /// A thin wall, a walled edge, or a tile that never admits a piece from here.
    Blocked,
    /// An edge that pieces fall over.
    Off,
    /// Never a portal. It may be a door or a gate, whose state the position decides.
    Cell(Cell),
}

/// How a piece comes to a cell from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    Step,
    /// Out over one edge, and in over the other.
    Wrap,
    /// From this portal's partner.
    Portal,
}

/// A cell of a piece's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waypoint {
    pub cell: Cell,
    pub via: Via,
}

#[doc(hidden)]
impl Level {
    /// Whether a step may lead to another cell than the next of the grid. Only then are there rings.
    pub fn has_jumps(&self) -> bool {
        self.rules().edge == Edge::Wrap || !self.portals.is_empty()
    }

    /// What a piece on `cell` meets in `direction`, other pieces aside.
    #[inline]
    pub fn ahead(&self, cell: Cell, direction: Move) -> Ahead {
        if self.has_jumps() {
            return self.ahead_with_jumps(cell, direction);
        }
        match self.inside(cell, direction) {
            _ if self.draft.has_thin_wall(cell, direction) => Ahead::Blocked,
            Some(next) if self.tile(next).admits(direction) => Ahead::Cell(next),
            None if self.rules().edge == Edge::Fall => Ahead::Off,
            _ => Ahead::Blocked,
        }
    }

    /// It serves every level, but its loop takes three times as long as a step to the next cell.
    #[inline(never)]
    fn ahead_with_jumps(&self, cell: Cell, direction: Move) -> Ahead {
        match self.follow(cell, direction, |_| {}) {
            Ahead::Cell(next) if !self.tile(next).admits(direction) => Ahead::Blocked,
            ahead => ahead,
        }
    }

    /// The tile ahead of `cell`, if it never admits a piece that moves in `direction`.
    pub fn obstacle(&self, cell: Cell, direction: Move) -> Option<Tile> {
        let Ahead::Cell(next) = self.follow(cell, direction, |_| {}) else { return None };
        Some(self.tile(next)).filter(|tile| !tile.admits(direction))
    }

    /// The cell from which a piece that moves in `direction` enters `cell`.
    pub fn behind(&self, cell: Cell, direction: Move) -> Option<Cell> {
        let Ahead::Cell(before) = self.follow(cell, direction.opposite(), |_| {}) else {
            return None;
        };
        (self.tile(before).is_ground() && self.tile(cell).admits(direction)).then_some(before)
    }

    /// The next cell that is no portal, whatever its tile. `pass` is told each cell up to that one.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        from: Cell,
        direction: Move,
        mut pass: impl FnMut(Waypoint),
    ) -> Ahead {
        let mut at = from;
        loop {
            if self.draft.has_thin_wall(at, direction) {
                return Ahead::Blocked;
            }
            let (next, via) = match (self.inside(at, direction), self.rules().edge) {
                (Some(next), _) => (next, Via::Step),
                (None, Edge::Wall) => return Ahead::Blocked,
                (None, Edge::Fall) => return Ahead::Off,
                (None, Edge::Wrap) => match self.far_end(at, direction) {
                    Some(far) => (far, Via::Wrap),
                    None => return Ahead::Blocked,
                },
            };
            pass(Waypoint { cell: next, via });
            let Tile::Portal(name) = self.tile(next) else { return Ahead::Cell(next) };
            // Only a way that starts where no piece can be may run through portals for ever.
            if !self.tile(from).is_ground() {
                return Ahead::Blocked;
            }
            // Only in a sketch can a portal lack its partner.
            let [one, other] = self.portals[name.index()][..] else { return Ahead::Blocked };
            at = if one == next { other } else { one };
            pass(Waypoint { cell: at, via: Via::Portal });
        }
    }

    /// The next cell of the grid, if that is part of the board.
    #[inline(always)]
    fn inside(&self, cell: Cell, direction: Move) -> Option<Cell> {
        self.draft.neighbour(cell, direction).filter(|&next| self.tile(next) != Tile::Outside)
    }

    /// Where a piece that leaves `cell` over the edge comes in, unless a thin wall is in the way.
    #[cold]
    pub fn far_end(&self, cell: Cell, direction: Move) -> Option<Cell> {
        let back = direction.opposite();
        let far = std::iter::successors(Some(cell), |&at| self.inside(at, back)).last()?;
        (!self.draft.has_thin_wall(far, back)).then_some(far)
    }
}

#[cfg(test)]
mod tests {
    use crate::level::Move;
    use crate::testing::random;

    #[test]
    fn without_jumps_a_track_leads_to_the_next_cell_of_the_grid() {
        let levels = (0..500).map(|seed| random::level(seed, 1..=7, 1..=4));
        let plain = Vec::from_iter(levels.filter(|level| !level.has_jumps()));
        assert!(plain.len() > 100, "{}", plain.len());
        for level in plain {
            for (cell, _) in level.tiles() {
                let followed = Move::ALL.map(|way| level.ahead_with_jumps(cell, way));
                assert_eq!(Move::ALL.map(|way| level.ahead(cell, way)), followed, "{level}");
            }
        }
    }
}

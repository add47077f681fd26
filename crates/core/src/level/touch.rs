//! Which pieces touch. Nothing does through a thin wall, a wrapping edge or a portal.

use super::{Cell, Colour, Level, Move, Piece};

#[doc(hidden)]
impl Level {
    /// The cell on one side of `cell`, if pieces on the two would touch.
    #[inline]
    pub fn beside(&self, cell: Cell, side: Move) -> Option<Cell> {
        self.draft.neighbour(cell, side).filter(|_| !self.draft.has_thin_wall(cell, side))
    }

    /// The *groups* of the colours that are `wanted`: pieces of one colour that are linked by touch,
    /// as indices into `pieces`. These must be in the order of their cells. A lone piece is a group.
    pub fn groups(&self, pieces: &[Piece], wanted: impl Fn(Colour) -> bool) -> Vec<Vec<usize>> {
        let (mut groups, mut is_listed) = (Vec::new(), vec![false; pieces.len()]);
        for (first, &Piece { colour, .. }) in pieces.iter().enumerate() {
            if !wanted(colour) || std::mem::replace(&mut is_listed[first], true) {
                continue;
            }
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&member) = group.get(next) {
                next += 1;
                let cells = Move::ALL.map(|side| self.beside(pieces[member].cell, side));
                let like =
                    |cell: Option<_>| pieces.binary_search(&Piece { cell: cell?, colour }).ok();
                let found = cells.into_iter().filter_map(like);
                group.extend(found.filter(|&it| !std::mem::replace(&mut is_listed[it], true)));
            }
            groups.push(group);
        }
        groups
    }
}

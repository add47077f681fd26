//! Where a move takes a piece that is alone on the board. Every table of that is filled from here.

use std::convert::Infallible;

use super::{Features, Place, in_order};
use crate::level::{Ahead, Cell, Colour, Level, Motion, Move, Tile};

/// A piece that enters a cell and goes on ends where one that starts there does, so each cell takes
/// its end from the cell ahead. A caller's own `COVERS` must lie within this.
const COVERS: Features = {
    use super::Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
        .with(&[Cancel, Swap, Match, Stick, Boxes, Mirror, Reverse, Join])
};

/// One move of a lone piece of no special kind. Doors count as floor, and so does all that can be used up. On a ring it
/// is the move along the cut track, which may differ unless the ring is like a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoneMove {
    pub from: Cell,
    /// The first cell that it enters, unless it stays or falls off at once.
    pub next: Option<Cell>,
    /// Where it rests, or the hole that it drops into, or the cell from which it falls off.
    pub to: Cell,
    /// The cells that it enters, up to `to`.
    pub steps: u32,
    pub leaves: bool,
    /// If it leaves by a hole for one colour, that colour.
    pub hole_colour: Option<Colour>,
}

/// Calls `visit` for each cell [`in_order`]. The head of a ring comes twice, and its move is the second.
#[inline(always)]
pub fn lone_moves(level: &Level, direction: Move, mut visit: impl FnMut(LoneMove)) {
    debug_assert!(direction != Move::Up || COVERS.covers(level.features()));
    let resting = |cell| LoneMove {
        from: cell,
        next: None,
        to: cell,
        steps: 0,
        leaves: false,
        hole_colour: None,
    };
    let (slides, mut last) = (level.rules().motion == Motion::Slide, resting(Cell::new(0)));
    let Ok(()) = in_order::<Infallible>(
        level,
        direction,
        #[inline(always)]
        |Place { cell: from, ahead, .. }| {
            last = match ahead {
                Ahead::Blocked => resting(from),
                Ahead::Off => LoneMove { leaves: true, ..resting(from) },
                Ahead::Cell(next) => {
                    let rest = match level.tile(next) {
                        Tile::Hole(hole_colour) => {
                            LoneMove { leaves: true, hole_colour, ..resting(next) }
                        }
                        Tile::Spike(_) => LoneMove { leaves: true, ..resting(next) },
                        tile if slides && tile != Tile::Stop => last,
                        _ => resting(next),
                    };
                    LoneMove { from, next: Some(next), steps: rest.steps + 1, ..rest }
                }
            };
            visit(last);
            Ok(())
        },
    );
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::lone_moves;
    use crate::level::{Colour, Fate, Move, Piece, Position, Tile};
    use crate::testing::random;

    #[test]
    fn a_lone_piece_goes_where_the_plain_move_takes_it() {
        let mut compared = 0;
        for level in (0..400).map(|seed| random::ordinary(seed, 1..=7, 0..=0)) {
            let mut bare = level.draft().clone();
            let is_floor = |tile: &&mut Tile| tile.can_be_spent() || tile.can_be_shut();
            bare.tiles.iter_mut().filter(is_floor).for_each(|tile| *tile = Tile::Floor);
            let bare = bare.finish().unwrap();
            for direction in Move::ALL {
                let rings = crate::model::rings(&level, direction);
                let unlike = rings.filter(|ring| !ring.is_like_a_path).flat_map(|ring| ring.cells);
                let mut moves = BTreeMap::new();
                lone_moves(&level, direction, |lone| _ = moves.insert(lone.from, lone));
                unlike.for_each(|cell| _ = moves.remove(&cell));
                for (cell, lone) in moves {
                    let piece = Piece { cell, colour: Colour::RED };
                    bare.travel(&Position::new(vec![piece], vec![]), direction, |plain| {
                        if plain.fate != Fate::Endless {
                            assert_eq!((lone.to, lone.steps), (plain.to, plain.steps), "{level}");
                        }
                        assert_eq!(lone.leaves, plain.fate != Fate::Halted, "{level}");
                        assert_eq!(
                            !piece.colour.fits(lone.hole_colour),
                            plain.fate == Fate::WrongHole
                        );
                        compared += 1;
                    });
                }
            }
        }
        assert!(compared > 10_000, "{compared}");
    }
}

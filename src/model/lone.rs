//! Where a move takes a piece that is alone on the board. Every table of that is filled from here.

use super::Features;
use crate::level::{Ahead, Cell, Colour, Level, Motion, Move, Tile};

/// A piece that enters a cell and goes on ends where one that starts there does, so each cell takes
/// its end from the cell ahead. A caller's own `COVERS` must lie within this.
const COVERS: Features = Features::CLASSIC;

/// One move of a lone piece. Pits and pickups count as floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LoneMove {
    pub(crate) from: Cell,
    /// The first cell that it enters, unless it stays or falls off at once.
    pub(crate) next: Option<Cell>,
    /// Where it rests, or the hole that it drops into, or the cell from which it falls off.
    pub(crate) to: Cell,
    /// The cells that it enters, up to `to`.
    pub(crate) steps: u32,
    pub(crate) leaves: bool,
    /// If it leaves by a hole for one colour, that colour.
    pub(crate) hole_colour: Option<Colour>,
}

/// The cells of each row or column, the furthest along `direction` first. Under `Left` that is the
/// order of the cells, and under `Right` its reverse.
#[inline(always)]
pub(crate) fn lines(
    level: &Level,
    direction: Move,
) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
    let (height, width) = (level.height(), level.width());
    let ((count, line_stride), (length, stride)) = match direction.is_vertical() {
        true => ((width, 1), (height, width)),
        false => ((height, width), (width, 1)),
    };
    let (last, ascends) = (height * width - 1, direction.ascends());
    (0..count).map(move |line| {
        let indices = (0..length).map(move |place| line * line_stride + place * stride);
        indices.map(move |index| Cell::new(if ascends { last - index } else { index }))
    })
}

/// Calls `visit` for each cell that is not a wall, in the order of [`lines`].
#[inline(always)]
pub(crate) fn lone_moves(level: &Level, direction: Move, mut visit: impl FnMut(LoneMove)) {
    debug_assert!(direction != Move::Up || COVERS.covers(Features::of(level)));
    let resting = |cell| LoneMove {
        from: cell,
        next: None,
        to: cell,
        steps: 0,
        leaves: false,
        hole_colour: None,
    };
    let (slides, mut last) = (level.rules().motion == Motion::Slide, resting(Cell::new(0)));
    for line in lines(level, direction) {
        // `Level::ahead` divides by the width, so it is asked only at the edge.
        let mut ahead = None;
        for from in line {
            if level.tile(from) == Tile::Wall {
                ahead = Some(Ahead::Blocked);
                continue;
            }
            last = match ahead.unwrap_or_else(|| level.ahead(from, direction)) {
                _ if level.draft().has_thin_wall(from, direction) => resting(from),
                Ahead::Blocked => resting(from),
                Ahead::Off => LoneMove { leaves: true, ..resting(from) },
                Ahead::Cell(next) => {
                    let rest = match level.tile(next) {
                        Tile::Hole(hole_colour) => {
                            LoneMove { leaves: true, hole_colour, ..resting(next) }
                        }
                        tile if slides && tile != Tile::Stop => last,
                        _ => resting(next),
                    };
                    LoneMove { from, next: Some(next), steps: rest.steps + 1, ..rest }
                }
            };
            visit(last);
            ahead = Some(Ahead::Cell(from));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{COVERS, Features, lone_moves};
    use crate::level::{Colour, Fate, Move, Piece, Position, Tile, random};

    #[test]
    fn a_lone_piece_goes_where_the_plain_move_takes_it() {
        let mut compared = 0;
        let levels = (0..400).map(|seed| random::level(seed, 1..=7, 0..=0));
        for level in levels.filter(|level| COVERS.covers(Features::of(level))) {
            let spent = level.cells_where(Tile::can_be_spent);
            for direction in Move::ALL {
                lone_moves(&level, direction, |lone| {
                    let piece = Piece { cell: lone.from, colour: Colour::RED };
                    level.travel(&Position::new(vec![piece], spent.clone()), direction, |plain| {
                        let (from, to) = (level.row_column(lone.from), level.row_column(plain.to));
                        let steps = from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
                        assert_eq!((lone.to, lone.steps as usize), (plain.to, steps), "{level}");
                        assert_eq!(lone.leaves, plain.fate != Fate::Halted, "{level}");
                        assert_eq!(
                            !piece.colour.fits(lone.hole_colour),
                            plain.fate == Fate::WrongHole
                        );
                        compared += 1;
                    });
                });
            }
        }
        assert!(compared > 10_000, "{compared}");
    }
}

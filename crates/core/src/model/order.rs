//! The cells in the order in which a move deals with them: track by track, the furthest along first.
//!
//! A ring has no furthest cell, so it is cut open at a *head*, which is then listed twice: first as
//! a cell to enter, and last as a cell to start from.
//!
//! ```text
//! ._..   under `edge: wrap` and `L` is listed as columns 1, 2, 3, 0, 1
//! ```

use std::iter::successors;

use crate::level::{Ahead, Cell, Edge, Level, Motion, Move, Tile};

/// A cell that is ground, in its turn.
#[derive(Clone, Copy)]
pub struct Place {
    pub cell: Cell,
    /// If this is a cell, it was listed just before. At the head of a ring it is first `Off`.
    pub ahead: Ahead,
    /// False where the head of a ring is first listed.
    pub is_start: bool,
}

/// A track that leads back to itself.
pub struct Ring {
    /// The head, and then each cell behind the last.
    pub cells: Vec<Cell>,
    /// Pieces slide, and it has no stop, hole or spike to end their way for certain.
    pub is_endless: bool,
    /// Whether each piece ends as on the cut track, with `Off` at the end of an endless one.
    ///
    /// A step passes no cell, and no slide passes a head that is a stop, hole or spike. A piece that
    /// starts on the head gets away, as nothing ahead of it has halted yet. On an endless ring every
    /// piece leaves. This fails if a door or gate can halt the ring at another cell, or if it matters
    /// which piece of an endless ring comes to a pit first.
    ///
    /// The cells that are passed may differ. A piece on an endless ring passes them all, so `R` takes
    /// the pickup of `.$R.` under `wrap`, which on the cut track lies behind it.
    pub is_like_a_path: bool,
}

impl Ring {
    fn new(level: &Level, mut cells: Vec<Cell>) -> Self {
        let find = |wanted: fn(Tile) -> bool| cells.iter().position(|&it| wanted(level.tile(it)));
        let barrier = find(Tile::can_be_shut);
        let end = find(|tile| tile == Tile::Stop || tile.is_bottomless());
        let is_endless = level.rules().motion == Motion::Slide && end.is_none();
        let has_pit = find(|tile| matches!(tile, Tile::Pit(_))).is_some();
        cells.rotate_left(barrier.or(end).unwrap_or(0));
        Ring { cells, is_endless, is_like_a_path: barrier.is_none() && !(is_endless && has_pit) }
    }
}

/// The rings that pieces follow in one direction, in the order of [`in_order`].
pub fn rings(level: &Level, direction: Move) -> impl Iterator<Item = Ring> {
    let count = if level.has_jumps() { level.width() * level.height() } else { 0 };
    let mut is_listed = vec![false; count];
    (0..count).map(Cell::new).filter_map(move |first| {
        if is_listed[first.index()] || !level.tile(first).is_ground() {
            return None;
        }
        let mut cells = Vec::new();
        for cell in track_behind(level, first, direction) {
            if std::mem::replace(&mut is_listed[cell.index()], true) {
                return (cell == first).then(|| Ring::new(level, cells));
            }
            cells.push(cell);
        }
        None
    })
}

/// A cell and all that lead to it, the nearest first. On a ring it never ends.
fn track_behind(level: &Level, cell: Cell, direction: Move) -> impl Iterator<Item = Cell> {
    successors(Some(cell), move |&cell| level.behind(cell, direction))
}

/// Calls `visit` for each cell that is ground, until it fails. Without jumps the order is that of
/// the cells under `Left`, and its reverse under `Right`. With them, the rings come last.
#[inline(always)]
pub fn in_order<E>(
    level: &Level,
    direction: Move,
    mut visit: impl FnMut(Place) -> Result<(), E>,
) -> Result<(), E> {
    if level.has_jumps() {
        return with_jumps(level, direction).try_for_each(visit);
    }
    let (height, width) = (level.height(), level.width());
    let ((count, line_stride), (length, stride)) = match direction.is_vertical() {
        true => ((width, 1), (height, width)),
        false => ((height, width), (width, 1)),
    };
    let (last, ascends) = (height * width - 1, direction.ascends());
    let edge = if level.rules().edge == Edge::Fall { Ahead::Off } else { Ahead::Blocked };
    for line in 0..count {
        // This is what `Level::ahead` gives, without its division by the width.
        let mut beyond = edge;
        for index in (0..length).map(|place| line * line_stride + place * stride) {
            let cell = Cell::new(if ascends { last - index } else { index });
            let tile = level.tile(cell);
            if tile.is_ground() {
                let is_walled = level.draft().has_thin_wall(cell, direction);
                let ahead = if is_walled { Ahead::Blocked } else { beyond };
                visit(Place { cell, ahead, is_start: true })?;
            }
            beyond = match tile {
                Tile::Outside => edge,
                _ if tile.admits(direction) => Ahead::Cell(cell),
                _ => Ahead::Blocked,
            };
        }
    }
    Ok(())
}

#[cold]
fn with_jumps(level: &Level, direction: Move) -> Box<dyn Iterator<Item = Place> + '_> {
    let place = move |cell| Place { cell, ahead: level.ahead(cell, direction), is_start: true };
    let ground = level.tiles().filter(|(_, tile)| tile.is_ground()).map(|(cell, _)| cell);
    let fronts = ground.filter(move |&cell| !matches!(place(cell).ahead, Ahead::Cell(_)));
    let paths = fronts.flat_map(move |front| track_behind(level, front, direction).map(place));
    let cut = move |Ring { mut cells, .. }| {
        let head = Place { cell: cells[0], ahead: Ahead::Off, is_start: false };
        cells.rotate_left(1);
        std::iter::once(head).chain(cells.into_iter().map(place))
    };
    Box::new(paths.chain(rings(level, direction).flat_map(cut)))
}

#[cfg(test)]
mod tests {
    use super::in_order;
    use crate::level::{Ahead, Move, Tile};
    use crate::testing::random;

    #[test]
    fn a_piece_on_an_endless_ring_passes_what_lies_behind_it() {
        let level: crate::level::Level = "edge: wrap\ngoal: collect\n.$R.".parse().unwrap();
        let ring = super::rings(&level, Move::Right).next().unwrap();
        assert!(ring.is_endless && ring.is_like_a_path);
        let (after, _) = level.play(&level.start(), Move::Right);
        assert_eq!((after.pieces.len(), after.spent.len()), (0, 1));
    }

    #[test]
    fn each_cell_is_a_start_once_and_follows_the_cell_ahead_of_it() {
        for seed in 0..600 {
            let level = random::level(seed, 1..=7, 0..=0);
            for direction in Move::ALL {
                let (mut starts, mut last) = (Vec::new(), Ahead::Blocked);
                let Ok(()) = in_order::<std::convert::Infallible>(&level, direction, |place| {
                    if place.is_start {
                        assert_eq!(place.ahead, level.ahead(place.cell, direction), "{level}");
                        assert!(!matches!(place.ahead, Ahead::Cell(_)) || place.ahead == last);
                        starts.push(place.cell);
                    }
                    last = Ahead::Cell(place.cell);
                    Ok(())
                });
                starts.sort_unstable();
                assert_eq!(starts, level.cells_where(Tile::is_ground), "{level}");
            }
        }
    }
}

//! Random boards, and random changes to them.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;

use crate::board::{Board, Coords, Game};
use tiltwise_core::level::Symmetry;

/// How the first board of a search is made.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// Large enough for any mistake, and small enough to shrink quickly.
    Modest,
    /// The same, but coins have few ways out, so that solutions are long.
    Enclosed,
    /// Enclosed, and of this size.
    Sized(Coords),
    /// Any size, with walls scattered evenly.
    Uniform,
    /// Two equal rooms with a coin at the same place in each. Elsewhere the answer is nearly always
    /// one coin's way out, whatever the other does; here the coins must be put out of step.
    TwinRooms,
}

pub(super) fn board(game: Game, layout: Layout, rng: &mut ChaCha8Rng) -> Board {
    let (least, most) = game.sides().into_inner();
    let sides = match (layout, game) {
        (Layout::Uniform, _) => least + 1..=most,
        (_, Game::Marbles) => 5..=10,
        (Layout::Modest, Game::Coins) => 3..=7,
        (_, Game::Coins) => 5..=9,
    };
    let size = (rng.random_range(sides.clone()), rng.random_range(sides));
    match layout {
        Layout::TwinRooms => twin_rooms(rng),
        Layout::Uniform => scattered(game, size, false, rng),
        Layout::Modest => scattered(game, size, rng.random_bool(0.7), rng),
        Layout::Enclosed => scattered(game, size, true, rng),
        Layout::Sized(size) => scattered(game, size, size.0.min(size.1) > 2, rng),
    }
}

fn cell(game: Game, (height, width): Coords, rng: &mut ChaCha8Rng) -> Coords {
    (rng.random_range(game.inside(height)), rng.random_range(game.inside(width)))
}

fn scattered(game: Game, size: Coords, is_enclosed: bool, rng: &mut ChaCha8Rng) -> Board {
    // The coins of an enclosed board start within its rim, as marbles do.
    let within = if is_enclosed && size.0.min(size.1) > 3 { Game::Marbles } else { game };
    let mut cells = Vec::new();
    while cells.len() < 3 {
        let cell = cell(within, size, rng);
        if !cells.contains(&cell) {
            cells.push(cell);
        }
    }
    let hole = (game == Game::Marbles).then_some(cells[2]);
    let density = rng.random_range(0.05..0.35);
    let rim = if is_enclosed { 1.0 - 1.0 / f64::from(size.0 + size.1) } else { density };
    Board::new(size, [cells[0], cells[1]], hole, |(row, column)| {
        let on_rim = row == 0 || column == 0 || row == size.0 - 1 || column == size.1 - 1;
        rng.random_bool(if on_rim { rim } else { density })
    })
}

fn twin_rooms(rng: &mut ChaCha8Rng) -> Board {
    let (height, period) = (rng.random_range(4..=6), rng.random_range(3..=5));
    let (row, column) = cell(Game::Marbles, (height, period + 1), rng);
    let gap = (0, rng.random_range(1..period));
    let size = (height, 2 * period + 1);
    let rooms = Board::new(size, [(row, column), (row, column + period)], None, |(row, column)| {
        (row, column % period) != gap && (row % (height - 1) == 0 || column % period == 0)
    });
    turned(changed(rooms, rng), rng)
}

pub(super) fn turned(board: Board, rng: &mut ChaCha8Rng) -> Board {
    board.transformed(Symmetry::all().choose(rng).expect("there are eight"))
}

/// The board with a wall more or less, or with a piece or the hole elsewhere.
pub(crate) fn changed(mut board: Board, rng: &mut ChaCha8Rng) -> Board {
    let cell = cell(board.game(), (board.height, board.width), rng);
    let things = 2 + usize::from(board.hole.is_some());
    match rng.random_range(0..3 * things) {
        _ if board.is_taken(cell) => {}
        thing if thing < things => board.relocate(thing, cell),
        _ => board.toggle_wall(cell),
    }
    board
}

//! *Plants* a solution: draws the moves first, and then fits the board to them. A random board with
//! many pieces can seldom be won within the reach of a search, and a replay costs next to nothing.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::candidate::Candidate;
use crate::template::Template;
use tiltwise_core::level::{Cell, Condition, Level, Move, Position, Status, Tile};

/// The changes that are tried, for each piece and each tile that the goal lacks at first.
const CHANGES_PER_LACK: usize = 150;

/// Moves the kit's pieces, targets and pickups about until at most `length` moves win. If it gives
/// up, it returns false, and leaves the board that came nearest.
pub(super) fn plant(
    template: &Template,
    candidate: &mut Candidate,
    length: usize,
    rng: &mut ChaCha8Rng,
) -> bool {
    let mut moves: Vec<Move> = Vec::new();
    while moves.len() < length {
        // A step back mostly undoes the last one.
        let next = Move::ALL[rng.random_range(0..4)];
        moves.extend((moves.last() != Some(&next.opposite())).then_some(next));
    }
    let mut best = Replay::new(template.layout(&candidate.assignment).level, &moves);
    for _ in 0..CHANGES_PER_LACK * best.lack() {
        if best.lack() == 0 || moves.is_empty() {
            break;
        }
        let (mut assignment, mut changed) = (candidate.assignment.clone(), moves.clone());
        let place = |cell| template.floor.binary_search(&cell).ok();
        let swap = best.suggestion(&template.floor, rng);
        match swap.and_then(|(from, to)| place(from).zip(place(to))) {
            Some((from, to)) if rng.random_bool(0.8) => assignment.swap(from, to),
            _ => changed[rng.random_range(0..moves.len())] = Move::ALL[rng.random_range(0..4)],
        }
        let replay = Replay::new(template.layout(&assignment).level, &changed);
        if replay.lack() <= best.lack() {
            (best, candidate.assignment, moves) = (replay, assignment, changed);
        }
    }
    best.level.status(&best.end) == Status::Won
}

/// Where some moves lead. Those that would lose are left out.
struct Replay {
    level: Level,
    end: Position,
    /// The cells on which pieces stood in the second half, where a pickup is not taken too soon.
    late_cells: Vec<Cell>,
    /// The targets and pickups that the goal lacks, and the pieces or groups that it has too many.
    lacking_tiles: Vec<Cell>,
    spare_pieces: usize,
}

impl Replay {
    #[deny(clippy::wildcard_enum_match_arm)]
    fn new(level: Level, moves: &[Move]) -> Self {
        let (mut end, mut late_cells) = (level.start(), Vec::new());
        for (number, &direction) in moves.iter().enumerate() {
            let (after, status) = level.play(&end, direction);
            if status != Status::Lost {
                end = after;
            }
            if number >= moves.len() / 2 {
                late_cells.extend(end.pieces.iter().map(|piece| piece.cell));
            }
        }
        let is_lacking = |&(cell, tile): &(Cell, Tile)| {
            if let Tile::Target(wanted) = tile {
                level.rules().wants(Condition::Cover)
                    && !end.colour_at(cell).is_some_and(|colour| colour.fits(wanted))
            } else {
                tile == Tile::Pickup
                    && level.rules().wants(Condition::Collect)
                    && !end.is_spent(cell)
            }
        };
        let spare = |&condition: &Condition| match condition {
            Condition::Clear(colour) => end.pieces.iter().filter(|it| it.colour == colour).count(),
            Condition::Join(colour) => {
                level.groups(&end.pieces, |it| it == colour).len().saturating_sub(1)
            }
            Condition::Left(count) => end.pieces.len().saturating_sub(count),
            Condition::Cover | Condition::Collect | Condition::Keep(_) | Condition::Never => 0,
            _ => unreachable!(),
        };
        let lacking_tiles = level.tiles().filter(is_lacking).map(|(cell, _)| cell).collect();
        let spare_pieces = level.rules().goal.iter().map(spare).sum();
        Replay { level, end, late_cells, lacking_tiles, spare_pieces }
    }

    fn lack(&self) -> usize {
        self.lacking_tiles.len() + self.spare_pieces
    }

    /// Two cells whose contents might better change places.
    fn suggestion(&self, floor: &[Cell], rng: &mut ChaCha8Rng) -> Option<(Cell, Cell)> {
        let tile = self.lacking_tiles.choose(rng).filter(|cell| floor.binary_search(cell).is_ok());
        Some(match tile {
            Some(&cell) if self.level.tile(cell) == Tile::Pickup => {
                (cell, *self.late_cells.choose(rng)?)
            }
            Some(&cell) => (cell, self.end.pieces.choose(rng)?.cell),
            None => (self.level.pieces().choose(rng)?.cell, *floor.choose(rng)?),
        })
    }
}

//! The moves of a lone piece, renumbered for the engines that hold a list of pieces.
//!
//! A *slot* numbers the cells that are ground, row by row. For each direction a *rank* numbers them
//! again, track by track and the furthest along first, so that a piece advances by counting down. The
//! head of a ring has two ranks: a piece starts from the higher and arrives at the lower.
//!
//! Where every ring is like a path, pieces may then move one at a time, by rising rank. A piece ends at its lone *reach*, or
//! just behind the last piece that halted, whichever is the higher rank: a piece that halted in another
//! track, or beyond a wall, stop or hole, has a rank below that reach and so changes nothing.

use tiltwise_core::level::{Cell, Collision, Colour, Level, Move, Tile};
use tiltwise_core::model::{Goal, LoneMove, Model, lone_moves, rings};

/// The low bits of a table entry hold a slot or a rank, and the high bits a code.
pub(crate) const CODE_SHIFT: usize = 24;
pub(crate) const NUMBER_MASK: u32 = (1 << CODE_SHIFT) - 1;
/// The code of a hole, pit, edge or target that takes any piece. 0 means that there is none.
pub(crate) const ANY_COLOUR: u32 = 1;
/// Added to a colour id, the code of one that takes only that colour id.
pub(crate) const ONE_COLOUR: u32 = 2;
const NO_COLOUR: u32 = 255;

/// One direction. Each table has a last entry for a piece that is gone, which stays gone.
#[derive(Default)]
pub(crate) struct Track {
    /// By slot.
    pub(crate) rank: Vec<u32>,
    /// By rank: the reach, and the code of what the piece then leaves by. Pits count as floor.
    pub(crate) reach: Vec<u32>,
    /// By rank.
    pub(crate) slot: Vec<u32>,
    /// The rank of a piece that has left or merged. It is the highest.
    pub(crate) gone: u32,
}

#[derive(Default)]
pub struct Tracks {
    pub(crate) goal: Goal,
    pub(crate) collision: Collision,
    /// By slot.
    pub(crate) cells: Vec<Cell>,
    /// By slot: the code of its target.
    pub(crate) targets: Vec<u32>,
    pub(crate) tracks: [Track; 4],
    /// By cell.
    slots: Vec<u32>,
}

impl Tracks {
    /// About the memory that the tables of a level take.
    pub fn bytes(level: &Level) -> u64 {
        (if level.has_jumps() { 100 } else { 60 }) * (level.width() * level.height()) as u64
    }

    /// Makes the tables of a level, in the memory of the last level's. The caller has checked that
    /// its own `COVERS` has the level's features.
    #[inline]
    pub fn set(&mut self, model: &Model) {
        let level = model.level;
        self.goal.clone_from(&model.goal);
        self.collision = level.rules().collision;
        self.cells.clear();
        self.slots.clear();
        self.targets.clear();
        for (cell, tile) in level.tiles() {
            self.slots.push(self.cells.len() as u32);
            if tile.is_ground() {
                self.cells.push(cell);
                self.targets.push(if let Tile::Target(wanted) = tile {
                    self.code(wanted)
                } else {
                    0
                });
            }
        }
        self.targets.push(0);
        for direction in Move::ALL {
            let mut track = std::mem::take(&mut self.tracks[direction.index()]);
            self.lay(&mut track, level, direction);
            self.tracks[direction.index()] = track;
        }
    }

    fn lay(&self, track: &mut Track, level: &Level, direction: Move) {
        let heads = if level.has_jumps() { rings(level, direction).count() } else { 0 };
        track.gone = self.gone() + heads as u32;
        let fill = |table: &mut Vec<u32>, last: u32, value| {
            table.clear();
            table.resize(last as usize + 1, value);
        };
        fill(&mut track.rank, self.gone(), track.gone);
        fill(&mut track.reach, track.gone, track.gone);
        fill(&mut track.slot, track.gone, self.gone());
        let mut rank = 0;
        lone_moves(level, direction, |LoneMove { from, steps, leaves, hole_colour, .. }| {
            let exit = if leaves { self.code(hole_colour) } else { 0 };
            track.rank[self.slot(from) as usize] = rank;
            track.slot[rank as usize] = self.slot(from);
            track.reach[rank as usize] = (rank - steps) | exit << CODE_SHIFT;
            rank += 1;
        });
    }

    pub(crate) fn code(&self, wanted: Option<Colour>) -> u32 {
        let only = |colour| {
            self.goal.colour_id(colour).map_or(NO_COLOUR, |colour_id| colour_id + ONE_COLOUR)
        };
        wanted.map_or(ANY_COLOUR, only)
    }

    pub(crate) fn slot(&self, cell: Cell) -> u32 {
        self.slots[cell.index()]
    }

    /// The slot of a piece that has left or merged. It is the highest.
    pub(crate) fn gone(&self) -> u32 {
        self.cells.len() as u32
    }

    /// The colour ids of a level's few pieces, in order, and the slots that they start on.
    pub fn few<const N: usize>(&self, level: &Level) -> ([u32; N], [u32; N]) {
        let mut pieces: [(u32, u32); N] = std::array::from_fn(|number| {
            let piece = level.pieces()[number];
            (
                self.goal.colour_id(piece.colour).expect("each piece has a colour id"),
                self.slot(piece.cell),
            )
        });
        pieces.sort_unstable();
        (pieces.map(|piece| piece.0), pieces.map(|piece| piece.1))
    }

    /// Moves up to three pieces on a board whose ground never changes. `None` is a loss. Pieces of one
    /// colour id come back in the order of their slots.
    #[inline(always)]
    pub fn move_few<const N: usize>(
        &self,
        colour_ids: [u32; N],
        slots: [u32; N],
        direction: Move,
    ) -> Option<[u32; N]> {
        let track = &self.tracks[direction.index()];
        let mut turns: [u32; N] =
            std::array::from_fn(|piece| track.rank[slots[piece] as usize] << 2 | piece as u32);
        sort_few(&mut turns, |_| true);
        let (mut after, mut front, mut front_colour_id) = ([self.gone(); N], 0, 0);
        let mut count = 0;
        for turn in turns.into_iter().filter(|turn| turn >> 2 != track.gone) {
            let (piece, entry) = (turn as usize & 3, track.reach[turn as usize >> 2]);
            let (reach, exit, colour_id) =
                (entry & NUMBER_MASK, entry >> CODE_SHIFT, colour_ids[piece]);
            if front > reach {
                match self.collision {
                    Collision::Crash => return None,
                    Collision::Merge if colour_id == front_colour_id => continue,
                    _ => {}
                }
            } else if exit != 0 {
                if colour_id < self.goal.kept || !takes(exit, colour_id) {
                    return None;
                }
                continue;
            }
            after[piece] = track.slot[reach.max(front) as usize];
            (front, front_colour_id, count) = (reach.max(front) + 1, colour_id, count + 1);
        }
        sort_few(&mut after, |first| colour_ids[first] == colour_ids[first + 1]);
        self.goal.left.is_none_or(|left| count >= left).then_some(after)
    }

    #[inline(always)]
    pub fn few_have_won<const N: usize>(&self, colour_ids: [u32; N], slots: [u32; N]) -> bool {
        let goal = &self.goal;
        let present = || (0..N).filter(|&piece| slots[piece] != self.gone());
        let covers = |&piece: &usize| takes(self.targets[slots[piece] as usize], colour_ids[piece]);
        !goal.never
            && goal.left.is_none_or(|left| present().count() == left as usize)
            && goal.cover.is_none_or(|targets| present().filter(covers).count() == targets as usize)
            && present().all(|piece| !goal.cleared.contains(&colour_ids[piece]))
    }
}

#[inline(always)]
fn takes(code: u32, colour_id: u32) -> bool {
    code == ANY_COLOUR || code == colour_id + ONE_COLOUR
}

/// A bubble sort that swaps `first` with its successor only where `may_swap(first)`.
#[inline(always)]
fn sort_few<const N: usize>(values: &mut [u32; N], may_swap: impl Fn(usize) -> bool) {
    for end in (1..N).rev() {
        for first in (0..end).filter(|&first| may_swap(first)) {
            let (a, b) = (values[first], values[first + 1]);
            (values[first], values[first + 1]) = (a.min(b), a.max(b));
        }
    }
}

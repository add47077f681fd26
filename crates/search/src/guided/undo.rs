//! The predecessors of a position, in a stepping level in which no piece may go.
//!
//! After a step, a piece has either come from the cell behind it or stayed. Those that stayed are
//! the front part of a chain that begins at a wall. So each chain of `j` pieces has up to `j + 1`
//! predecessors:
//!
//! ```text
//! #RB..   under `L` comes from   #RB..   #R.B.   #.RB.
//! ```
//!
//! All other pieces must have moved, and the chains choose independently. The cell behind is the one
//! that leads here, over an edge or through portals, so a step need not be one that the opposite move
//! undoes. A ring has no wall, so all its pieces have moved.
//!
//! An empty door may have been a wall or not, and a piece that stands on a key may just have taken it.
//! So those give *candidates* both ways, and a move forward tells which of them are predecessors.

use super::layers::Source;
use super::space::Space;
use crate::log::Engine;
use tiltwise_core::level::{Ahead, Collision, Move, Tile};
use tiltwise_core::model::Feature;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{PieceColumns, PieceRows, Successors, bits};

pub(super) const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    Nothing,
    Wall,
    /// The door on this cell.
    Door(u32),
}

pub(super) struct Undoer<'a> {
    pub(super) space: &'a Space<'a>,
    /// By direction and cell: where a piece comes from, and what may hold it there.
    cells: [Vec<(u32, Hold)>; 4],
    /// The cell of each key, and its bit among the cells that can be used up.
    pub(super) keys: Vec<(u32, u64)>,
    has_doors: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    columns: PieceColumns,
    /// By cell: one more than the member that stands there.
    members: Vec<u8>,
    predecessors: PieceRows,
    /// For each candidate, the number of the position that it must lead to.
    origins: Vec<u32>,
    candidates: Vec<u64>,
    moved: Successors,
}

/// No piece starts on a key, but one may stand there once it is taken.
pub(super) fn is_resting_place(tile: Tile) -> bool {
    tile.holds_a_piece() || matches!(tile, Tile::Key(_))
}

/// No game comes to such a position, since the piece would have taken the key.
pub(super) fn stands_on_a_key(keys: &[(u32, u64)], cells: &[u32], spent: u64) -> bool {
    keys.iter().any(|(cell, bit)| spent & bit == 0 && cells.contains(cell))
}

impl<'a> Undoer<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        let level = space.level();
        let describe = |cell, direction: Move| {
            let behind = match level.behind(cell, direction) {
                Some(behind) if is_resting_place(level.tile(behind)) => behind.index() as u32,
                _ => NOWHERE,
            };
            let hold = match level.ahead(cell, direction) {
                Ahead::Blocked => Hold::Wall,
                Ahead::Cell(next) if matches!(level.tile(next), Tile::Door(_)) => {
                    Hold::Door(next.index() as u32)
                }
                _ => Hold::Nothing,
            };
            (behind, hold)
        };
        let keys = space
            .codec
            .spendable()
            .iter()
            .zip(0..64)
            .filter(|(cell, _)| matches!(level.tile(**cell), Tile::Key(_)));
        Undoer {
            space,
            keys: keys.map(|(cell, bit)| (cell.index() as u32, 1 << bit)).collect(),
            has_doors: space.task.model.features.has(Feature::Door),
            cells: Move::ALL
                .map(|way| level.tiles().map(|(cell, _)| describe(cell, way)).collect()),
        }
    }

    /// Lists the candidates for the positions of the columns, unless they are more than `most`.
    fn list_candidates(
        &self,
        directions: &[Move],
        most: usize,
        scratch: &mut Scratch,
    ) -> Option<()> {
        let Scratch { columns, members, predecessors, origins, .. } = scratch;
        let mut now = vec![0; self.space.codec.colours().len()];
        members.resize(self.cells[0].len(), 0);
        predecessors.clear();
        origins.clear();
        for position in 0..columns.len() {
            for (member, cell) in now.iter_mut().enumerate() {
                *cell = columns.member(member)[position];
                members[*cell as usize] = member as u8 + 1;
            }
            let (first, cells) = (origins.len(), &mut predecessors.cells);
            let fits = directions
                .iter()
                .try_for_each(|&way| self.undo(&now, members, way, most * now.len(), cells));
            now.iter().for_each(|&cell| members[cell as usize] = 0);
            fits?;
            if let [spent] = *columns.spent(position) {
                self.restore_keys(&now, spent, first, predecessors);
            }
            origins.resize(predecessors.cells.len() / now.len(), position as u32);
            (origins.len() <= most).then_some(())?;
        }
        Some(())
    }

    /// Says what the candidates from number `first` on have used up: what the position has, but for any
    /// of the keys that it stands on.
    fn restore_keys(&self, now: &[u32], spent: u64, first: usize, rows: &mut PieceRows) {
        let count = now.len();
        rows.spent.resize(rows.cells.len() / count, spent);
        for (cell, bit) in self.keys.iter().filter(|(cell, _)| now.contains(cell)) {
            for number in first..rows.spent.len() {
                let row = number * count..(number + 1) * count;
                if !rows.cells[row.clone()].contains(cell) {
                    rows.cells.extend_from_within(row);
                    rows.spent.push(rows.spent[number] & !bit);
                }
            }
        }
        let mut kept = first;
        for number in first..rows.spent.len() {
            let row = number * count..(number + 1) * count;
            if !stands_on_a_key(&self.keys, &rows.cells[row.clone()], rows.spent[number]) {
                rows.cells.copy_within(row, kept * count);
                rows.spent[kept] = rows.spent[number];
                kept += 1;
            }
        }
        rows.cells.truncate(kept * count);
        rows.spent.truncate(kept);
    }

    /// Appends the predecessors of one position under one move, unless that makes more than `most`
    /// cells.
    #[inline(always)]
    fn undo(
        &self,
        now: &[u32],
        members: &[u8],
        direction: Move,
        most: usize,
        predecessors: &mut Vec<u32>,
    ) -> Option<()> {
        let (cells, count) = (&self.cells[direction.index()], now.len());
        let (first, colours) = (predecessors.len(), self.space.codec.colours());
        let collision = self.space.level().rules().collision;
        let (mut fronts, mut stuck) = (0u64, 0u64);
        for (member, &cell) in now.iter().enumerate() {
            let (behind, hold) = cells[cell as usize];
            let is_held = match hold {
                Hold::Door(door) => members[door as usize] == 0,
                _ => hold == Hold::Wall,
            };
            fronts |= u64::from(is_held) << member;
            stuck |= u64::from(behind == NOWHERE) << member;
        }
        // The pieces of a chain from its front on, as far as they could all have stayed.
        let chain = |front: usize| {
            std::iter::successors(Some(front), |&member| {
                let next = usize::from(*members.get(cells[now[member] as usize].0 as usize)?)
                    .checked_sub(1)?;
                let waits = collision == Collision::Block
                    || collision == Collision::Merge && colours[next] != colours[member];
                waits.then_some(next)
            })
        };
        // A chain that ends on a piece with no cell behind it has stayed as a whole.
        let mut stayed = 0;
        for front in bits(if stuck == 0 { 0 } else { fronts }) {
            let whole = chain(front).fold(0, |set, member| set | 1 << member);
            stayed |= if whole & stuck == 0 { 0 } else { whole };
        }
        if stuck & !stayed != 0 {
            return Some(());
        }
        let past = |(member, &cell): (usize, &u32)| {
            if stayed >> member & 1 == 1 { cell } else { cells[cell as usize].0 }
        };
        predecessors.extend(now.iter().enumerate().map(past));
        for front in bits(fronts & !stayed) {
            let size = predecessors.len() - first;
            for member in chain(front) {
                let end = predecessors.len();
                if end + size > most {
                    return None;
                }
                predecessors.extend_from_within(end - size..);
                predecessors[end + member..]
                    .iter_mut()
                    .step_by(count)
                    .for_each(|cell| *cell = now[member]);
            }
        }
        Some(())
    }
}

impl Source for Undoer<'_> {
    type Scratch = Scratch;

    fn neighbours(
        &self,
        keys: &[u64],
        scratch: &mut Scratch,
        out: &mut Vec<u64>,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let (space, words) = (self.space, self.space.words);
        let needs_check = self.has_doors || !self.keys.is_empty();
        space.task.note_expanded(Engine::Backward, keys.len() / words);
        for keys in keys.chunks(space.batch * words) {
            space.codec.list(keys, &mut scratch.columns);
            for directions in Move::ALL.chunks(if needs_check { 1 } else { 4 }) {
                self.list_candidates(directions, 16 * space.job_keys - out.len() / words, scratch)
                    .ok_or(Stop::Memory)?;
                let Scratch { predecessors, origins, candidates, moved, .. } = scratch;
                space.charge(
                    (4 * directions.len() * keys.len() / words * space.codec.colours().len()
                        + 2 * predecessors.cells.len()) as u64,
                );
                if !needs_check {
                    space.codec.pack(predecessors, out);
                    continue;
                }
                candidates.clear();
                space.codec.pack(predecessors, candidates);
                space.mover.expand(candidates, directions, moved);
                space.charge(origins.len() as u64 * space.mover.key_work() / 2);
                let results = moved.keys.chunks_exact(words).zip(&moved.marks).zip(&*origins);
                for (candidate, ((after, mark), &origin)) in
                    candidates.chunks_exact(words).zip(results)
                {
                    if !mark.is_lost() && after.iter().eq(&keys[origin as usize * words..][..words])
                    {
                        out.extend(candidate.iter().copied());
                    }
                }
            }
        }
        Ok(None)
    }
}

//! Search backwards from the won positions of a stepping level in which no piece may go.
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

use super::demands::{Demands, targets};
use super::layers::{Layers, Source};
use super::space::Space;
use crate::log::Engine;
use tiltwise_core::level::{Ahead, Cell, Collision, Condition, Move, Status, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{PieceColumns, PieceRows, Successors, bits};

/// The argument above needs steps. Of all that is used up only keys are restored, and [`is_reversible`]
/// rules out that a solution loses a piece.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Slide, Pickup])
        .with(&[Wrap, Outside, Portal, OneWay, Spike, ShutGate, Door, Button, Key])
};
const MOST_CELLS: usize = 1 << 16;
const MOST_PIECES: usize = 64;
/// Each doubles the won positions.
const MOST_KEYS: usize = 8;
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    Nothing,
    Wall,
    /// The door on this cell.
    Door(u32),
}

struct Undoer<'a> {
    space: &'a Space<'a>,
    /// By direction and cell: where a piece comes from, and what may hold it there.
    cells: [Vec<(u32, Hold)>; 4],
    /// The cell of each key, and its bit among the cells that can be used up.
    keys: Vec<(u32, u64)>,
    has_doors: bool,
}

#[derive(Default)]
struct Scratch {
    columns: PieceColumns,
    /// By cell: one more than the member that stands there.
    members: Vec<u8>,
    predecessors: PieceRows,
    /// For each candidate, the number of the position that it must lead to.
    origins: Vec<u32>,
    candidates: Vec<u64>,
    moved: Successors,
}

/// Every position from which at most [`Perimeter::radius`] moves win.
pub(super) struct Perimeter<'a> {
    undoer: Undoer<'a>,
    layers: Layers<'a>,
    /// About how many predecessors each position of the last layer has. `None` if it can grow no more.
    fanout: Option<usize>,
}

/// Whether no solution loses a piece, so that each of its moves can be undone.
fn is_reversible(&Model { level, features, .. }: &Model, demands: &Demands) -> bool {
    let rules = level.rules();
    let exits =
        [Feature::OpenEdge, Feature::Hole, Feature::ColouredHole, Feature::Pit, Feature::Spike];
    let can_leave = exits.into_iter().any(|exit| features.has(exit))
        && level.pieces().iter().any(|piece| !rules.wants(Condition::Keep(piece.colour)));
    let can_merge =
        rules.collision == Collision::Merge && level.piece_colours().len() < level.pieces().len();
    COVERS.covers(features) && (demands.needs_every_piece() || !can_leave && !can_merge)
}

/// No piece starts on a key, but one may stand there once it is taken.
fn is_resting_place(tile: Tile) -> bool {
    tile.holds_a_piece() || matches!(tile, Tile::Key(_))
}

/// Lists the ways to cover the targets, with the spare pieces anywhere else.
struct Coverings<'a> {
    space: &'a Space<'a>,
    /// The targets of one colour, then those of any, then the other cells.
    cells: Vec<Cell>,
    placed: Vec<u32>,
    found: Vec<u32>,
}

impl Coverings<'_> {
    /// Fills the cells from number `first` on, and gives up beyond `most` cells in `found`.
    fn place(&mut self, first: usize, missing: usize, most: usize) -> Option<()> {
        let (level, codec) = (self.space.level(), &self.space.codec);
        let is_target = |cell: &Cell| matches!(level.tile(*cell), Tile::Target(_));
        if missing == 0 {
            if !self.cells.get(first).is_some_and(is_target) {
                self.found.extend(&self.placed);
            }
            return (self.found.len() <= most).then_some(());
        }
        for number in first..(self.cells.len() + 1).saturating_sub(missing) {
            let cell = self.cells[number];
            let wanted = if let Tile::Target(wanted) = level.tile(cell) { wanted } else { None };
            for (member, &colour) in codec.colours().iter().enumerate() {
                let is_next = member == 0
                    || codec.colours()[member - 1] != colour
                    || self.placed[member - 1] != NOWHERE;
                if self.placed[member] == NOWHERE && is_next && colour.fits(wanted) {
                    self.placed[member] = cell.index() as u32;
                    self.place(number + 1, missing - 1, most)?;
                    self.placed[member] = NOWHERE;
                }
            }
            if is_target(&cell) {
                break;
            }
        }
        Some(())
    }
}

/// The keys of the won positions that have every piece, unless there are more than `most`.
fn won_positions(space: &Space, keys: &[(u32, u64)], most: usize) -> Option<Vec<u64>> {
    let (level, members) = (space.level(), space.codec.colours().len());
    let (mut cells, covered) = (level.cells_where(is_resting_place), targets(level).count());
    let spare = members.checked_sub(covered).filter(|_| covered > 0)?;
    // The ways to place the spare pieces, without their colours, may show at once that it is too many.
    let ways =
        (0..spare).map(|placed| (cells.len() - covered - placed) as f64 / (placed + 1) as f64);
    if ways.product::<f64>() > most as f64 {
        return None;
    }
    cells.sort_by_key(|&cell| match level.tile(cell) {
        Tile::Target(wanted) => u8::from(wanted.is_none()),
        _ => 2,
    });
    let mut coverings =
        Coverings { space, cells, placed: vec![NOWHERE; members], found: Vec::new() };
    let whole = coverings.place(0, members, (most >> keys.len()) * members);
    space.charge(4 * coverings.found.len() as u64);
    whole?;
    // The rest of the goal counts pieces, so it holds for all of them or for none.
    let mut rows = PieceRows::default();
    for cells in coverings.found.chunks_exact(members) {
        for choice in 0..1 << keys.len() {
            let spent = bits(choice).map(|key| keys[key].1).sum();
            if !stands_on_a_key(keys, cells, spent) {
                rows.cells.extend(cells);
                rows.spent.extend((0..space.codec.spent_words()).map(|_| spent));
            }
        }
    }
    let mut won = Vec::new();
    space.codec.pack(&rows, &mut won);
    (!won.is_empty() && level.status(&space.codec.position(&rows, 0)) == Status::Won).then_some(won)
}

/// No game comes to such a position, since the piece would have taken the key.
fn stands_on_a_key(keys: &[(u32, u64)], cells: &[u32], spent: u64) -> bool {
    keys.iter().any(|(cell, bit)| spent & bit == 0 && cells.contains(cell))
}

impl<'a> Undoer<'a> {
    fn new(space: &'a Space<'a>) -> Self {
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
                space.charge(origins.len() as u64 * space.key_work() / 2);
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

impl<'a> Perimeter<'a> {
    /// `None` unless the level's steps can be undone and it has at most `most` won positions.
    pub(super) fn new(space: &'a Space<'a>, demands: &Demands, most: usize) -> Option<Self> {
        let level = space.level();
        let is_small =
            level.width() * level.height() <= MOST_CELLS && level.pieces().len() <= MOST_PIECES;
        let is_small = is_small && space.codec.spent_words() <= 1;
        let undoer =
            (is_small && is_reversible(&space.task.model, demands)).then(|| Undoer::new(space))?;
        let won = (undoer.keys.len() <= MOST_KEYS)
            .then(|| won_positions(space, &undoer.keys, most))??;
        let layers = Layers::new(space, &won, false).ok()?;
        let mut perimeter = Perimeter { undoer, layers, fanout: None };
        perimeter.fanout = perimeter.sample_fanout();
        Some(perimeter)
    }

    fn sample_fanout(&self) -> Option<usize> {
        let (space, width) = (self.undoer.space, self.layers.width());
        let (mut scratch, mut predecessors, mut count, mut total) =
            (Scratch::default(), Vec::new(), 0, 0);
        for key in self.layers.last().chunks(space.words).step_by(width / 256 + 1) {
            predecessors.clear();
            self.undoer.neighbours(key, &mut scratch, &mut predecessors).ok()?;
            (count, total) = (count + 1, total + predecessors.len() / space.words);
        }
        Some(total.div_ceil(count.max(1)))
    }

    pub(super) fn layers(&self) -> &Layers<'a> {
        &self.layers
    }

    pub(super) fn radius(&self) -> usize {
        self.layers.depth()
    }

    /// About the work of growing by one move, if that fits in `budget` bytes.
    pub(super) fn next_work(&self, budget: u64) -> Option<u64> {
        let space = self.undoer.space;
        let (fanout, members) = (self.fanout? as u64, space.codec.colours().len() as u64);
        let each = 16 * members + fanout * (space.key_work() + 2 * members);
        self.layers.fits_in(budget).then_some(self.layers.width() as u64 * each)
    }

    /// Grows by one move, or else gives up growing.
    pub(super) fn grow(&mut self, budget: u64) -> Result<(), Stop> {
        let Some(fanout) = self.fanout.take() else { return Ok(()) };
        match self.layers.grow(&self.undoer, fanout, budget) {
            Ok(_) => self.fanout = self.sample_fanout(),
            Err(Stop::Memory) => self.layers.index()?,
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// The first of `keys` that lies within the perimeter.
    pub(super) fn first_within(&self, keys: &[u64]) -> Result<Option<Vec<u64>>, Stop> {
        let space = self.undoer.space;
        let (words, table) = (space.words, self.layers.seen().ok_or(Stop::Memory)?);
        space.charge((keys.len() / words) as u64 * 10);
        let look = |(): &mut (), keys: &[u64]| match space.context.check() {
            Ok(()) => {
                table.first_held(keys).map(|number| Ok(keys[number * words..][..words].to_vec()))
            }
            Err(stop) => Some(Err(stop)),
        };
        space.context.find_first(keys.chunks(4 * space.job_keys * words), look).transpose()
    }

    /// The fewest moves that win from a key within the perimeter.
    pub(super) fn path_from(&self, mut key: Vec<u64>) -> Result<Vec<Move>, Stop> {
        let (space, mut moves, mut moved) = (self.undoer.space, Vec::new(), Successors::default());
        let holds = |depth, key: &[u64]| {
            let look = |(): &mut (), part: &[u64]| {
                part.chunks_exact(space.words).position(|other| other[0] == key[0] && other == key)
            };
            let parts = self.layers.layer(depth).chunks(space.words << 16);
            space.context.find_first(parts, look).is_some()
        };
        let distance =
            (0..self.radius()).find(|&depth| holds(depth, &key)).unwrap_or(self.radius());
        for depth in (0..distance).rev() {
            space.context.check()?;
            space.mover.expand(&key, &Move::ALL, &mut moved);
            let mut results = moved.keys.chunks_exact(space.words).zip(&moved.marks).zip(Move::ALL);
            let found = results.find(|((after, mark), _)| !mark.is_lost() && holds(depth, after));
            let ((after, _), direction) = found.expect("a move leads to the layer before");
            key = after.to_vec();
            moves.push(direction);
        }
        Ok(moves)
    }
}

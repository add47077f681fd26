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

use super::demands::{Demands, targets};
use super::layers::{Layers, Source};
use super::space::Space;
use crate::task::Method;
use tiltwise_core::level::{Ahead, Cell, Collision, Condition, Move, Status, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{PieceColumns, Successors};

/// The argument above needs steps. Nothing that is used up is restored here, and [`is_reversible`] rules
/// out that a solution loses a piece.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Slide, Pickup])
        .with(&[Wrap, Outside, Portal, OneWay, Spike, ShutGate, Button])
};
const MOST_CELLS: usize = 1 << 16;
const MOST_PIECES: usize = 64;
const NOWHERE: u32 = u32::MAX;

struct Undoer<'a> {
    space: &'a Space<'a>,
    /// By direction and cell: where a piece comes from, and whether a wall holds it there.
    cells: [Vec<(u32, bool)>; 4],
}

#[derive(Default)]
struct Scratch {
    columns: PieceColumns,
    /// By cell: one more than the member that stands there.
    members: Vec<u8>,
    predecessors: Vec<u32>,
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
                let is_next =
                    member == codec.members_of(colour).start || self.placed[member - 1] != NOWHERE;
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
fn won_positions(space: &Space, most: usize) -> Option<Vec<u64>> {
    let (level, members) = (space.level(), space.codec.colours().len());
    if !(1..=members).contains(&targets(level).count()) {
        return None;
    }
    let mut cells = level.cells_where(Tile::holds_a_piece);
    cells.sort_by_key(|&cell| match level.tile(cell) {
        Tile::Target(wanted) => u8::from(wanted.is_none()),
        _ => 2,
    });
    let mut coverings =
        Coverings { space, cells, placed: vec![NOWHERE; members], found: Vec::new() };
    coverings.place(0, members, most * members)?;
    // The rest of the goal counts pieces, so it holds for all of them or for none.
    let first = space.codec.position(coverings.found.get(..members)?);
    let mut keys = Vec::new();
    space.codec.pack(&coverings.found, &mut keys);
    (level.status(&first) == Status::Won).then_some(keys)
}

impl<'a> Undoer<'a> {
    fn new(space: &'a Space<'a>) -> Self {
        let level = space.level();
        let describe = |cell, direction: Move| {
            let behind = match level.behind(cell, direction) {
                Some(behind) if level.tile(behind).holds_a_piece() => behind.index() as u32,
                _ => NOWHERE,
            };
            (behind, level.ahead(cell, direction) == Ahead::Blocked)
        };
        Undoer {
            space,
            cells: Move::ALL
                .map(|way| level.tiles().map(|(cell, _)| describe(cell, way)).collect()),
        }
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
            let (behind, is_held) = cells[cell as usize];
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

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}

impl Source for Undoer<'_> {
    type Scratch = Scratch;

    fn neighbours(
        &self,
        keys: &[u64],
        scratch: &mut Scratch,
        out: &mut Vec<u64>,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let (space, Scratch { columns, members, predecessors }) = (self.space, scratch);
        let mut now = vec![0; space.codec.colours().len()];
        let most = 16 * space.job_keys;
        space.task.note_expanded(Method::Backward, keys.len() / space.words);
        members.resize(self.cells[0].len(), 0);
        for keys in keys.chunks(space.batch * space.words) {
            space.codec.list(keys, columns);
            predecessors.clear();
            for position in 0..columns.len() {
                for (member, cell) in now.iter_mut().enumerate() {
                    *cell = columns.member(member)[position];
                    members[*cell as usize] = member as u8 + 1;
                }
                let allowed = (most - out.len() / space.words) * now.len();
                let fits = Move::ALL
                    .into_iter()
                    .try_for_each(|way| self.undo(&now, members, way, allowed, predecessors));
                now.iter().for_each(|&cell| members[cell as usize] = 0);
                fits.filter(|()| predecessors.len() <= allowed).ok_or(Stop::Memory)?;
            }
            space.codec.pack(predecessors, out);
            space.charge((columns.len() * 16 * now.len() + 2 * predecessors.len()) as u64);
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
        let won = (is_small && is_reversible(&space.task.model, demands))
            .then(|| won_positions(space, most))??;
        let layers = Layers::new(space, &won, false).ok()?;
        let mut perimeter = Perimeter { undoer: Undoer::new(space), layers, fanout: None };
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

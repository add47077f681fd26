//! Search backwards from the won positions of a stepping level in which no piece may go.

use super::demands::Demands;
use super::layers::{Layers, Source};
use super::space::Space;
use super::undo::{Scratch, Undoer};
use super::wins::won_positions;
use tiltwise_core::level::{Collision, Condition, Move};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Successors;

/// The argument of [`Undoer`] needs steps. Of all that is used up only keys are restored, and [`is_reversible`]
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
        let each = 16 * members + fanout * (space.mover.key_work() + 2 * members);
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

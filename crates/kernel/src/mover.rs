//! Positions packed into keys of a few words, and moved in batches.

use std::iter::repeat;
use std::sync::OnceLock;

use super::bitboard::Bitboard;
use super::columns::Members;
use super::list::List;
use super::plain::Plain;
use super::successors::{Mark, Successors};
use super::tracks::Tracks;
use tiltwise_core::level::{Level, Move, Position};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::{Context, Kernel, Stop};

pub(crate) enum Engine<'a> {
    Bitboard(Box<Bitboard>),
    List(Box<List>),
    Plain(Plain<'a>),
}

/// The fastest way to move the positions of one level. Equal positions have equal keys, whatever
/// the kernel. Any key may occur, all zeros too, and keys are not hashed.
pub struct Mover<'a> {
    level: &'a Level,
    pub(crate) engine: Engine<'a>,
    /// For the moves that the engine leaves undone, if it may.
    fallback: Option<Plain<'a>>,
    kernel: Kernel,
    features: Features,
    /// Made for the first codec.
    pub(crate) members: OnceLock<Members>,
}

impl<'a> Mover<'a> {
    pub fn new(level: &'a Level, kernel: Kernel) -> Self {
        Mover::fastest(&Model::new(level), kernel)
    }

    /// The first engine that does not decline the level. The plain one declines none.
    pub fn fastest(model: &Model<'a>, kernel: Kernel) -> Self {
        let engine = (Bitboard::new(model, kernel).map(|it| Engine::Bitboard(Box::new(it))))
            .or_else(|| List::new(model, kernel).map(|it| Engine::List(Box::new(it))))
            .unwrap_or_else(|| Engine::Plain(Plain::new(model)));
        Mover::with_engine(model, engine, kernel)
    }

    /// The fastest one whose tables the memory allows.
    pub fn affordable(model: &Model<'a>, context: &Context) -> Result<Self, Stop> {
        let affords_tables = context.affords(2 * Tracks::bytes(model.level))?;
        Ok(if affords_tables { Mover::fastest } else { Mover::plain }(model, context.kernel()))
    }

    /// Slower, but it makes no tables, which on a huge board can cost more than the search.
    pub fn plain(model: &Model<'a>, kernel: Kernel) -> Self {
        let engine = Engine::Plain(Plain::new(model));
        Mover::with_engine(model, engine, kernel)
    }

    fn with_engine(model: &Model<'a>, engine: Engine<'a>, kernel: Kernel) -> Self {
        let Model { level, features, .. } = *model;
        let may_leave = matches!(&engine, Engine::List(list) if list.may_leave_moves_undone());
        let fallback = may_leave.then(|| Plain::new(model));
        Mover { level, engine, fallback, kernel, features, members: OnceLock::new() }
    }

    pub fn engine_name(&self) -> &'static str {
        match self.engine {
            Engine::Bitboard(_) => "bitboard",
            Engine::List(_) => "list",
            Engine::Plain(_) => "plain",
        }
    }

    pub fn level(&self) -> &'a Level {
        self.level
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub fn features(&self) -> Features {
        self.features
    }

    /// About the memory that the mover holds.
    pub fn bytes(&self) -> u64 {
        if matches!(self.engine, Engine::List(_)) { Tracks::bytes(self.level) } else { 0 }
    }

    /// About how many times slower a move is than on a bitboard.
    pub fn slowness(&self) -> usize {
        let pieces = self.level.pieces().len().max(1);
        match self.engine {
            Engine::Bitboard(_) => 1,
            Engine::List(_) => pieces.div_ceil(4),
            Engine::Plain(_) => {
                self.words() + 8 * pieces + self.level.width().max(self.level.height())
            }
        }
    }

    /// The *work* of making one key and looking it up. Work is an estimate in nanoseconds of one
    /// core, made from counts alone. Unlike a clock, it reads the same in every run.
    pub fn key_work(&self) -> u64 {
        (8 + 6 * self.words() + 4 * self.slowness()) as u64
    }

    /// The words in a key.
    #[inline]
    pub fn words(&self) -> usize {
        match &self.engine {
            Engine::Bitboard(engine) => engine.words(),
            Engine::List(engine) => engine.words(),
            Engine::Plain(engine) => engine.words(),
        }
    }

    /// The key of a position with the start's pieces, or fewer if the rules let pieces go.
    pub fn pack(&self, position: &Position) -> Vec<u64> {
        let mut key = vec![0; self.words()];
        match &self.engine {
            Engine::Bitboard(engine) => engine.pack(position, &mut key),
            Engine::List(engine) => engine.pack(position, &mut key),
            Engine::Plain(engine) => engine.pack(position, &mut key),
        }
        key
    }

    pub fn unpack(&self, key: &[u64]) -> Position {
        match &self.engine {
            Engine::Bitboard(engine) => engine.unpack(key),
            Engine::List(engine) => engine.unpack(key),
            Engine::Plain(engine) => engine.unpack(key),
        }
    }

    /// Moves each of `keys` in each of `directions`. Batches of a few hundred keys are fastest.
    pub fn expand(&self, keys: &[u64], directions: &[Move], out: &mut Successors) {
        self.make_leg(keys, directions, out);
        if self.features.has(Feature::Match) && self.features.has(Feature::Slide) {
            self.cascade(directions, out);
        }
    }

    /// Makes each move again in which pieces have matched, until none do. Few lanes of a vector need
    /// that, so they are gathered into new ones.
    fn cascade(&self, directions: &[Move], out: &mut Successors) {
        let (words, count) = (self.words(), out.marks.len() / directions.len());
        let (mut waiting, mut keys, mut again) = (Vec::new(), Vec::new(), Successors::default());
        let goes_on = |mark: Mark| mark.0 & (Mark::AGAIN | Mark::LOST) == Mark::AGAIN;
        for (turn, &direction) in directions.iter().enumerate() {
            waiting.extend((turn * count..(turn + 1) * count).filter(|&at| goes_on(out.marks[at])));
            while !waiting.is_empty() {
                keys.clear();
                keys.extend(waiting.iter().flat_map(|at| &out.keys[at * words..][..words]));
                self.make_leg(&keys, &[direction], &mut again);
                let results = again.keys.chunks(words).zip(&again.marks);
                for (&at, (key, mark)) in waiting.iter().zip(results) {
                    out.keys[at * words..][..words].copy_from_slice(key);
                    out.marks[at] = Mark(mark.0 | Mark::EVENT);
                }
                waiting.retain(|&at| goes_on(out.marks[at]));
            }
        }
    }

    /// The plain move makes all legs at once.
    fn make_leg(&self, keys: &[u64], directions: &[Move], out: &mut Successors) {
        out.keys.resize(keys.len() * directions.len(), 0);
        out.marks.resize(out.keys.len() / self.words(), Mark::default());
        match &self.engine {
            Engine::Bitboard(engine) => engine.expand(self.kernel, keys, directions, out),
            Engine::List(engine) => engine.expand(self.kernel, keys, directions, out),
            Engine::Plain(engine) => engine.expand(keys, directions, out),
        }
        let Some(plain) = &self.fallback else { return };
        let moves = directions.iter().flat_map(|&way| keys.chunks(self.words()).zip(repeat(way)));
        let results = out.keys.chunks_mut(self.words()).zip(&mut out.marks);
        for ((from, direction), (key, mark)) in moves.zip(results) {
            if mark.0 & Mark::UNDONE != 0 {
                let after;
                (after, *mark) = plain.play(&self.unpack(from), direction);
                key.copy_from_slice(&self.pack(&after));
            }
        }
    }
}

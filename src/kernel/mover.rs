//! Positions packed into keys of a few words, and moved in batches.

use super::Tracks;
use super::bitboard::Bitboard;
use super::list::List;
use super::plain::Plain;
use crate::level::{Collision, Edge, Level, Motion, Move, Position, Tile};
use crate::runtime::Kernel;

/// What a move did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Mark(pub(super) u8);

impl Mark {
    pub(super) const LOST: u8 = 1;
    pub(super) const WON: u8 = 2;
    pub(super) const EVENT: u8 = 4;
    pub(super) const LOOSE: u8 = 8;

    /// The move loses, and its key means nothing.
    pub(crate) fn is_lost(self) -> bool {
        self.0 & Self::LOST != 0
    }

    pub(crate) fn is_won(self) -> bool {
        self.0 & (Self::LOST | Self::WON) == Self::WON
    }

    /// A piece left or merged, or a pickup was taken. No move undoes that.
    pub(crate) fn is_event(self) -> bool {
        self.0 & Self::EVENT != 0
    }

    /// The game goes on, no event has happened since the start, and both moves across this one would
    /// change the position. A kernel may miss some such positions, but always the same ones.
    pub(crate) fn is_loose(self) -> bool {
        self.0 == Self::LOOSE
    }
}

/// The results of a batch. Of `n` positions, the `i`th under the `d`th direction is number `d * n + i`.
#[derive(Default)]
pub(crate) struct Successors {
    pub(crate) keys: Vec<u64>,
    pub(crate) marks: Vec<Mark>,
}

/// What a level's rules and tiles allow, so that kernels can skip the rest.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    /// An event is possible.
    pub(super) eventful: bool,
    /// Every move leaves its pieces at rest in its direction.
    pub(super) settles: bool,
}

impl Traits {
    fn of(level: &Level) -> Self {
        let rules = level.rules();
        let has = |wanted: fn(Tile) -> bool| level.tiles().any(|(_, tile)| wanted(tile));
        Traits {
            eventful: rules.edge == Edge::Fall
                || rules.collision == Collision::Merge
                || has(|tile| tile.can_be_spent() || matches!(tile, Tile::Hole(_))),
            settles: rules.motion == Motion::Slide && !has(|tile| tile == Tile::Stop),
        }
    }
}

pub(super) enum Engine<'a> {
    Bitboard(Box<Bitboard>),
    List(Box<List>),
    Plain(Plain<'a>),
}

/// The fastest way to move the positions of one level. Equal positions have equal keys, whatever
/// the kernel. Any key may occur, all zeros too, and keys are not hashed.
pub(crate) struct Mover<'a> {
    level: &'a Level,
    pub(super) engine: Engine<'a>,
    kernel: Kernel,
    traits: Traits,
}

impl<'a> Mover<'a> {
    pub(crate) fn new(level: &'a Level, kernel: Kernel) -> Self {
        let traits = Traits::of(level);
        let engine = (Bitboard::new(level, traits, kernel)
            .map(|engine| Engine::Bitboard(Box::new(engine))))
        .or_else(|| List::new(level, traits, kernel).map(|engine| Engine::List(Box::new(engine))))
        .unwrap_or_else(|| Engine::Plain(Plain::new(level)));
        Mover { level, engine, kernel, traits }
    }

    /// Slower, but it makes no tables, which on a huge board can cost more than the search.
    pub(crate) fn without_tables(level: &'a Level, kernel: Kernel) -> Self {
        Mover { level, engine: Engine::Plain(Plain::new(level)), kernel, traits: Traits::of(level) }
    }

    pub(crate) fn level(&self) -> &'a Level {
        self.level
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Whether every move leaves its pieces at rest in its direction: sliding, with no stops.
    pub(crate) fn settles(&self) -> bool {
        self.traits.settles
    }

    /// About the memory that the mover holds.
    pub(crate) fn bytes(&self) -> u64 {
        if matches!(self.engine, Engine::List(_)) { Tracks::bytes(self.level) } else { 0 }
    }

    /// About how many times slower a move is than on a bitboard.
    pub(crate) fn slowness(&self) -> usize {
        let pieces = self.level.pieces().len().max(1);
        match self.engine {
            Engine::Bitboard(_) => 1,
            Engine::List(_) => pieces.div_ceil(4),
            Engine::Plain(_) => {
                self.words() + 8 * pieces + self.level.width().max(self.level.height())
            }
        }
    }

    /// The words in a key.
    pub(crate) fn words(&self) -> usize {
        match &self.engine {
            Engine::Bitboard(engine) => engine.words(),
            Engine::List(engine) => engine.words(),
            Engine::Plain(engine) => engine.words(),
        }
    }

    /// The key of a position with the start's pieces, or fewer if the rules let pieces go.
    pub(crate) fn pack(&self, position: &Position) -> Vec<u64> {
        let mut key = vec![0; self.words()];
        match &self.engine {
            Engine::Bitboard(engine) => engine.pack(position, &mut key),
            Engine::List(engine) => engine.pack(position, &mut key),
            Engine::Plain(engine) => engine.pack(position, &mut key),
        }
        key
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> Position {
        match &self.engine {
            Engine::Bitboard(engine) => engine.unpack(key),
            Engine::List(engine) => engine.unpack(key),
            Engine::Plain(engine) => engine.unpack(key),
        }
    }

    /// Moves each of `keys` in each of `directions`. Batches of a few hundred keys are fastest.
    pub(crate) fn expand(&self, keys: &[u64], directions: &[Move], out: &mut Successors) {
        out.keys.resize(keys.len() * directions.len(), 0);
        out.marks.resize(out.keys.len() / self.words(), Mark::default());
        match &self.engine {
            Engine::Bitboard(engine) => engine.expand(self.kernel, keys, directions, out),
            Engine::List(engine) => self.kernel.dispatch(
                #[inline(always)]
                || engine.expand(keys, directions, out),
            ),
            Engine::Plain(engine) => engine.expand(keys, directions, out),
        }
    }
}

//! The boards of a batch, and the two ways to move them.

use std::ops::ControlFlow;

use super::channels::Channels;
use super::levels::Levels;
use super::observer::Observer;
use tiltwise_core::level::{Move, Piece, Position, Status};
use tiltwise_core::runtime::{Context, Kernel, Stop, prefetch};
use tiltwise_kernel::{SmallBoard, SmallMover, bits};

const LEVELS_PER_JOB: usize = 4096;

/// Each game has a number, and a *ground*: the observation of its level's start, without the pieces.
pub(crate) trait Games: Send + Sync {
    /// Says that a game will soon begin this level.
    fn expect(&self, _level: usize) {}

    /// Puts a game at a level's start, or at a position of it, and draws its ground. Returns how the
    /// game stands at the start, and the level's limit.
    fn begin(
        &mut self,
        game: usize,
        level: usize,
        at: Option<Position>,
        ground: &mut [u8],
    ) -> Start;

    /// Makes a move in every game. One that is over may be left in any state, unless it is so at its start.
    fn play(&mut self, moves: &[Move], statuses: &mut [Status]);

    /// Turns copies of the grounds into the observations, for the games from `first` on.
    fn draw(&self, first: usize, observations: &mut [u8]);

    fn position(&self, game: usize, level: usize) -> Position;
}

pub(crate) type Start = (Status, Option<usize>);

/// The plain move, which takes every level.
pub(crate) struct Plain {
    levels: Levels,
    channels: Channels,
    games: Vec<Option<PlainGame>>,
}

struct PlainGame {
    observer: Observer,
    position: Position,
    /// It is over before any move.
    is_still: bool,
}

impl Plain {
    pub(crate) fn new(levels: &Levels, channels: &Channels, count: usize) -> Self {
        let games = (0..count).map(|_| None).collect();
        Plain { levels: levels.clone(), channels: channels.clone(), games }
    }
}

impl Games for Plain {
    fn begin(
        &mut self,
        game: usize,
        level: usize,
        at: Option<Position>,
        ground: &mut [u8],
    ) -> Start {
        let level = self.levels.get(level);
        let (start, limit) = (level.start(), level.limit());
        let status = level.status(&start);
        let is_still = status != Status::Playing || limit == Some(0);
        let observer = Observer::new(level, &self.channels, ground);
        self.games[game] = Some(PlainGame { observer, position: at.unwrap_or(start), is_still });
        (status, limit)
    }

    fn play(&mut self, moves: &[Move], statuses: &mut [Status]) {
        for ((game, &direction), status) in self.games.iter_mut().flatten().zip(moves).zip(statuses)
        {
            if !game.is_still {
                (game.position, *status) = game.observer.level.play(&game.position, direction);
            }
        }
    }

    fn draw(&self, first: usize, observations: &mut [u8]) {
        let games =
            self.games[first..].iter().flatten().zip(observations.chunks_mut(self.channels.len()));
        games.for_each(|(game, observation)| game.observer.draw(&game.position, observation));
    }

    fn position(&self, game: usize, _: usize) -> Position {
        self.games[game].as_ref().expect("every game has begun").position.clone()
    }
}

/// Small boards under the commonest rules. Every level is prepared at once, so that a reset only copies.
pub(crate) struct Fast {
    levels: Levels,
    mover: SmallMover,
    /// By game.
    boards: Vec<SmallBoard>,
    /// By level: its start and its limit, and a bit for each byte of its ground.
    starts: Vec<(SmallBoard, Option<usize>)>,
    grounds: Vec<u8>,
    bytes: usize,
    most_pieces: u32,
    kernel: Kernel,
    /// By colour id and by bit, the byte of an observation that shows such a piece.
    places: [[usize; 64]; 4],
}

impl Fast {
    /// `None` unless the small mover takes every level, and no game is over at its start.
    pub(crate) fn new(
        levels: &Levels,
        channels: &Channels,
        count: usize,
        context: &Context,
    ) -> Result<Option<Self>, Stop> {
        let symbols = levels.symbols().into_iter();
        let Some(mover) = SmallMover::new(levels.models(), symbols) else {
            return Ok(None);
        };
        let each = size_of::<(SmallBoard, Option<usize>)>() + channels.len().div_ceil(8);
        if !context.affords(each.saturating_mul(levels.len()) as u64)? {
            return Ok(None);
        }
        let (first, mut places) = (levels.model(0), [[0; 64]; 4]);
        for (places, &colour) in places.iter_mut().zip(mover.colours()) {
            // A colour that only targets have needs no channel.
            let plane = channels
                .find(("piece", first.draft().colours.get(colour.index()).map_or("", |it| it)))
                .unwrap_or(0);
            for (place, (row, column)) in places.iter_mut().zip(mover.places()) {
                *place = plane + row * channels.width + column;
            }
        }
        let mut starts = Vec::with_capacity(levels.len());
        let mut grounds = Vec::with_capacity(levels.len() * channels.len().div_ceil(8));
        let prepare = |(): &mut (), first: usize| {
            let (mut starts, mut grounds) = (Vec::new(), Vec::new());
            let mut ground = vec![0; channels.len().next_multiple_of(8)];
            for level in (first..levels.len()).take(LEVELS_PER_JOB).map(|index| levels.get(index)) {
                let is_on =
                    level.status(&level.start()) == Status::Playing && level.limit() != Some(0);
                starts
                    .push((mover.board(&level, level.pieces()).filter(|_| is_on)?, level.limit()));
                Observer::new(level, channels, &mut ground);
                grounds.extend(ground.as_chunks().0.iter().map(packed));
            }
            context.check().ok().map(|()| (starts, grounds))
        };
        context.in_order(
            (0..levels.len()).step_by(LEVELS_PER_JOB),
            &mut Vec::new(),
            prepare,
            |part| {
                let Some(mut part) = part else { return ControlFlow::Break(()) };
                starts.append(&mut part.0);
                grounds.append(&mut part.1);
                ControlFlow::Continue(())
            },
        );
        context.check()?;
        let (is_whole, levels, bytes) =
            (starts.len() == levels.len(), levels.clone(), channels.len());
        let most_pieces = starts.iter().map(|it| it.0.position[0].count_ones()).max().unwrap_or(0);
        let kernel = context.kernel();
        let boards = vec![SmallBoard::default(); count];
        Ok(is_whole.then_some(Fast {
            levels,
            boards,
            mover,
            starts,
            grounds,
            bytes,
            most_pieces,
            kernel,
            places,
        }))
    }

    fn ground(&self, level: usize) -> &[u8] {
        &self.grounds[level * self.bytes.div_ceil(8)..][..self.bytes.div_ceil(8)]
    }
}

fn packed(bytes: &[u8; 8]) -> u8 {
    bytes.iter().rev().fold(0, |bits, byte| bits << 1 | byte)
}

/// The inverse of [`packed`], for each of its results.
static UNPACKED: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = (at / 8) as u8 >> (at % 8) & 1;
        at += 1;
    }
    table
};

impl Games for Fast {
    fn expect(&self, level: usize) {
        prefetch(&self.starts, level);
        prefetch(&self.starts, level + 1);
        prefetch(self.ground(level), 0);
    }

    fn begin(
        &mut self,
        game: usize,
        level: usize,
        at: Option<Position>,
        ground: &mut [u8],
    ) -> Start {
        let (start, limit) = self.starts[level];
        let board = at.and_then(|at| self.mover.board(&self.levels.get(level), &at.pieces));
        self.boards[game] = board.unwrap_or(start);
        let (bits, (whole, rest)) = (self.ground(level), ground.as_chunks_mut());
        whole.iter_mut().zip(bits).for_each(|(bytes, &bits)| *bytes = UNPACKED[usize::from(bits)]);
        rest.iter_mut()
            .zip(UNPACKED[usize::from(bits[bits.len() - 1])])
            .for_each(|it| *it.0 = it.1);
        (Status::Playing, limit)
    }

    fn play(&mut self, moves: &[Move], statuses: &mut [Status]) {
        let (mover, games) = (&self.mover, self.boards.iter_mut().zip(moves).zip(statuses));
        self.kernel.dispatch(
            #[inline(always)]
            || {
                for ((board, &direction), status) in games {
                    (board.position, *status) =
                        mover.play(board, &mover.way(board, direction), board.position);
                }
            },
        );
    }

    /// Every game takes as many turns, since the processor cannot foresee how many pieces one has.
    fn draw(&self, first: usize, observations: &mut [u8]) {
        let games = self.boards[first..].iter().zip(observations.chunks_mut(self.bytes));
        let (turns, places) = (self.most_pieces, &self.places);
        self.kernel.dispatch(
            #[inline(always)]
            || {
                for (board, observation) in games {
                    let [mut pieces, low, high] = board.position;
                    // A turn that is left over draws the last piece again.
                    let Some(last) = pieces.checked_ilog2().map(|bit| 1 << bit) else { continue };
                    for _ in 0..turns {
                        let bit = (pieces | last).trailing_zeros() as usize % 64;
                        observation[places[colour_id(low, high, bit)][bit]] = 1;
                        pieces &= pieces.wrapping_sub(1);
                    }
                }
            },
        );
    }

    fn position(&self, game: usize, level: usize) -> Position {
        let (level, [pieces, low, high]) = (self.levels.model(level), self.boards[game].position);
        let piece = |bit| {
            let (row, column) = self.mover.places().nth(bit).expect("a piece is on the board");
            Piece {
                cell: level.cell(row, column),
                colour: self.mover.colours()[colour_id(low, high, bit)],
            }
        };
        Position::new(bits(pieces).map(piece).collect(), Vec::new())
    }
}

#[inline(always)]
fn colour_id(low: u64, high: u64, bit: usize) -> usize {
    (low >> bit & 1 | (high >> bit & 1) << 1) as usize
}

//! The timeline of an animation, which SVG and GIF share.

use super::board::Board;
use super::card::Card;
use super::error::RenderError;
use super::replay::{AnimatedTurn, turns};
use crate::level::Move;
use crate::runtime::Context;

/// Seconds before the first move, between moves, and after the last.
pub(super) const OPENING: f32 = 1.0;
const REST: f32 = 0.3;
pub(super) const CLOSING: f32 = 2.0;

/// With more moves, or more moves times pieces, an animation is a time-lapse: the pieces jump.
const MOST_GLIDING_MOVES: usize = 300;
const MOST_GLIDES: usize = 20_000;
/// A time-lapse shows at most this many positions, and fewer if they are large.
const MOST_FRAMES: usize = 240;
const MOST_SHOWN_SPRITES: usize = 100_000;
const MOST_SHOWN_DOTS: usize = 2_000_000;

/// A turn, and its place in the timeline in seconds.
pub(super) struct Segment {
    pub(super) turn: AnimatedTurn,
    pub(super) start: f32,
    pub(super) end: f32,
}

pub(super) struct Timeline<'a> {
    pub(super) card: Card<'a>,
    /// Every turn if the pieces glide. In a time-lapse, evenly spaced turns and the last.
    pub(super) segments: Vec<Segment>,
    pub(super) glides: bool,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(
        board: Board<'a>,
        moves: &'a [Move],
        context: &Context,
    ) -> Result<Self, RenderError> {
        let (level, start) = (board.level, board.level.start());
        let played =
            turns(level, moves).try_fold(0, |_, turn| context.check().map(|()| turn.number))?;
        let items = board.unspent(&start).count();
        let pieces = start.pieces.len();
        let glides = !board.is_swarm()
            && played <= MOST_GLIDING_MOVES
            && played * pieces <= board.canvas.capacity(MOST_GLIDES, 2000);
        let sprites = board.canvas.capacity(MOST_SHOWN_SPRITES, 1000);
        let room =
            if board.is_swarm() { board.canvas.capacity(MOST_SHOWN_DOTS, 100) } else { sprites };
        let frames = (room / pieces.max(1)).min(sprites / items.max(1));
        let stride = if glides { 1 } else { played.div_ceil(frames.clamp(4, MOST_FRAMES)) };
        let lapse = (12.0 * stride as f32 / played as f32).clamp(0.06, 0.4);
        let (mut segments, mut clock) = (Vec::new(), OPENING);
        for mut turn in turns(level, moves) {
            context.check()?;
            if turn.number % stride == 0 || turn.number == played {
                let start = clock;
                clock += if glides { turn.seconds() + REST } else { lapse };
                if !glides && turn.ending.is_none() {
                    (turn.before, turn.glides) = Default::default();
                }
                segments.push(Segment { turn, start, end: clock });
            }
        }
        Ok(Timeline { card: Card::new(board, &moves[..played]), segments, glides })
    }

    /// When the last segment ends.
    pub(super) fn end(&self) -> f32 {
        self.segments.last().map_or(OPENING, |segment| segment.end)
    }

    /// All but the backdrop, before the first move.
    pub(super) fn opening(&self) -> String {
        let board = &self.card.board;
        self.card.on_board(&board.position(&board.level.start())) + &self.card.footer(None)
    }

    /// All but the backdrop, when the pieces of a segment have come to rest.
    pub(super) fn at_rest(&self, turn: &AnimatedTurn) -> String {
        self.card.on_board(&self.card.board.after(turn)) + &self.card.last_footer(turn)
    }
}

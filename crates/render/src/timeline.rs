//! The timeline of an animation, which SVG and GIF share.

use super::board::Board;
use super::card::Card;
use super::error::RenderError;
use super::glide::MOST_JUMPS;
use super::motion::Motion;
use super::replay::{AnimatedTurn, turns};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Stop};

/// Seconds before the first move, between moves, and after the last.
pub(crate) const OPENING: f32 = 1.0;
const REST: f32 = 0.3;
pub(crate) const CLOSING: f32 = 2.0;

/// With more moves, more moves times pieces, or more jumps than one move may have, an animation is a
/// time-lapse.
const MOST_GLIDING_MOVES: usize = 300;
const MOST_GLIDES: usize = 20_000;
/// A time-lapse shows at most this many positions, and fewer if they are large.
const MOST_FRAMES: usize = 240;
const MOST_SHOWN_SPRITES: usize = 100_000;
const MOST_SHOWN_DOTS: usize = 2_000_000;

/// A turn, and its place in the timeline in seconds.
pub(crate) struct Segment {
    pub(crate) turn: AnimatedTurn,
    /// `None` in a time-lapse.
    pub(crate) motion: Option<Motion>,
    pub(crate) start: f32,
    pub(crate) end: f32,
}

pub(crate) struct Timeline<'a> {
    pub(crate) card: Card<'a>,
    /// Every turn if the pieces glide. In a time-lapse, evenly spaced turns and the last.
    pub(crate) segments: Vec<Segment>,
    pub(crate) glides: bool,
}

impl<'a> Timeline<'a> {
    pub(crate) fn new(
        board: Board<'a>,
        moves: &'a [Move],
        context: &Context,
    ) -> Result<Self, RenderError> {
        let (level, start) = (board.level, board.level.start());
        let played =
            turns(level, moves).try_fold(0, |_, turn| context.check().map(|()| turn.number))?;
        let items = board.item_cells.len();
        let pieces = start.pieces.len();
        let may_glide = !board.is_swarm
            && played <= MOST_GLIDING_MOVES
            && played * pieces <= board.canvas.capacity(MOST_GLIDES, 2000);
        let motions = if may_glide { motions(level, moves, context)? } else { None };
        let (glides, mut motions) = (motions.is_some(), motions.into_iter().flatten());
        let sprites = board.canvas.capacity(MOST_SHOWN_SPRITES, 1000);
        let room =
            if board.is_swarm { board.canvas.capacity(MOST_SHOWN_DOTS, 100) } else { sprites };
        let frames = (room / pieces.max(1)).min(sprites / items.max(1));
        let stride = if glides { 1 } else { played.div_ceil(frames.clamp(4, MOST_FRAMES)) };
        let lapse = (12.0 * stride as f32 / played as f32).clamp(0.06, 0.4);
        let (mut segments, mut clock) = (Vec::new(), OPENING);
        for mut turn in turns(level, moves) {
            context.check()?;
            if turn.number % stride == 0 || turn.number == played {
                let (start, motion) = (clock, motions.next());
                clock += motion.as_ref().map_or(lapse, |motion| motion.seconds + REST);
                if !glides && turn.ending.is_none() {
                    (turn.before, turn.travels) = Default::default();
                }
                segments.push(Segment { turn, motion, start, end: clock });
            }
        }
        Ok(Timeline { card: Card::new(board, &moves[..played]), segments, glides })
    }

    /// When the last segment ends.
    pub(crate) fn end(&self) -> f32 {
        self.segments.last().map_or(OPENING, |segment| segment.end)
    }

    /// All but the backdrop, before the first move.
    pub(crate) fn opening(&self) -> String {
        let board = &self.card.board;
        self.card.on_board(&board.position(&board.level.start())) + &self.card.footer(None)
    }

    /// All but the backdrop, when the pieces of a segment have come to rest.
    pub(crate) fn at_rest(&self, turn: &AnimatedTurn) -> String {
        self.card.on_board(&self.card.board.after(turn)) + &self.card.last_footer(turn)
    }
}

/// The motion of every turn, unless they have too many jumps between them.
fn motions(level: &Level, moves: &[Move], context: &Context) -> Result<Option<Vec<Motion>>, Stop> {
    let (mut motions, mut jumps) = (Vec::new(), 0);
    for turn in turns(level, moves) {
        context.check()?;
        let motion = Motion::of(level, &turn).filter(|motion| jumps + motion.jumps <= MOST_JUMPS);
        let Some(motion) = motion else { return Ok(None) };
        jumps += motion.jumps;
        motions.push(motion);
    }
    Ok(Some(motions))
}

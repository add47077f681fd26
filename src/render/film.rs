//! The timeline of an animation, which SVG and GIF share.

use super::RenderError;
use super::board::Board;
use super::card::Card;
use super::replay::{Turn, turns};
use crate::level::Move;
use crate::runtime::Deadline;

/// Seconds before the first move, between moves, and after the last.
pub(super) const OPENING: f32 = 1.0;
const REST: f32 = 0.3;
pub(super) const CLOSING: f32 = 2.0;

/// Beyond either of these, an animation is a time-lapse.
const MOST_GLIDING_MOVES: usize = 300;
const MOST_GLIDES: usize = 20_000;
/// A time-lapse shows at most this many positions, and fewer if they are large.
const MOST_FRAMES: usize = 240;
const MOST_SHOWN_SPRITES: usize = 100_000;
const MOST_SHOWN_DOTS: usize = 2_000_000;

/// A turn, and its place in the film in seconds.
pub(super) struct Scene {
    pub(super) turn: Turn,
    pub(super) start: f32,
    pub(super) end: f32,
}

pub(super) struct Film<'a> {
    pub(super) card: Card<'a>,
    /// Every turn if the pieces glide. In a time-lapse, evenly spaced turns and the last.
    pub(super) scenes: Vec<Scene>,
    pub(super) glides: bool,
}

impl<'a> Film<'a> {
    pub(super) fn new(
        board: Board<'a>,
        moves: &'a [Move],
        deadline: &Deadline,
    ) -> Result<Self, RenderError> {
        let (level, start) = (board.level, board.level.start());
        let played =
            turns(level, moves).try_fold(0, |_, turn| deadline.check().map(|()| turn.number))?;
        let items = board.unspent(&start).count();
        let pieces = start.pieces.len();
        let glides = !board.is_swarm()
            && played <= MOST_GLIDING_MOVES
            && played * pieces <= board.canvas.room(MOST_GLIDES, 2000);
        let sprites = board.canvas.room(MOST_SHOWN_SPRITES, 1000);
        let room = if board.is_swarm() { board.canvas.room(MOST_SHOWN_DOTS, 100) } else { sprites };
        let frames = (room / pieces.max(1)).min(sprites / items.max(1));
        let stride = if glides { 1 } else { played.div_ceil(frames.clamp(4, MOST_FRAMES)) };
        let lapse = (12.0 * stride as f32 / played as f32).clamp(0.06, 0.4);
        let (mut scenes, mut clock) = (Vec::new(), OPENING);
        for mut turn in turns(level, moves) {
            deadline.check()?;
            if turn.number % stride == 0 || turn.number == played {
                let start = clock;
                clock += if glides { turn.seconds() + REST } else { lapse };
                if !glides && turn.ending.is_none() {
                    (turn.before, turn.glides) = Default::default();
                }
                scenes.push(Scene { turn, start, end: clock });
            }
        }
        Ok(Film { card: Card::new(board, &moves[..played]), scenes, glides })
    }

    /// When the last scene ends.
    pub(super) fn end(&self) -> f32 {
        self.scenes.last().map_or(OPENING, |scene| scene.end)
    }

    /// All but the backdrop, before the first move.
    pub(super) fn opening(&self) -> String {
        let board = &self.card.board;
        self.card.on_board(&board.position(&board.level.start())) + &self.card.footer(None)
    }

    /// All but the backdrop, when the pieces of a scene have come to rest.
    pub(super) fn at_rest(&self, turn: &Turn) -> String {
        self.card.on_board(&self.card.board.after(turn)) + &self.card.last_footer(turn)
    }
}

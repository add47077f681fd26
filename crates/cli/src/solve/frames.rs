//! The positions along a list of moves, for `--steps --json`.

use serde::Serialize;
use serde_json::value::RawValue;

use crate::Exit;
use crate::pack::Body;
use tiltwise_core::level::{Level, Move, Status};
use tiltwise_core::runtime::{Context, Stop};

/// The frames are held as a field, in their object and in its escaped line. Two of those grow by
/// doubling.
const COPIES: u64 = 5;
/// `[16383,16383,""],` without the colour's name.
const BYTES_PER_PIECE: usize = 17;

#[derive(Serialize)]
pub(crate) struct Frames {
    frames: Box<RawValue>,
    /// The budget that ended the list early.
    #[serde(skip_serializing_if = "Option::is_none")]
    frames_cut: Option<String>,
}

impl Frames {
    /// The pieces at the start and after each move, until the game is lost or, if `ends_at_win`, won.
    pub(crate) fn new(level: &Level, moves: &[Move], ends_at_win: bool, context: &Context) -> Self {
        let mut list = b"[".to_vec();
        let cut = write_frames(&mut list, level, moves, ends_at_win, context).err();
        list.push(b']');
        let frames = String::from_utf8(list).ok().and_then(|list| RawValue::from_string(list).ok());
        Frames { frames: frames.expect("it is JSON"), frames_cut: cut.map(|stop| stop.to_string()) }
    }
}

/// The result with its frames, and the exit code that those call for.
pub(crate) fn with_frames(
    result: impl Serialize + 'static,
    frames: Option<Frames>,
) -> (Body, Exit) {
    #[derive(Serialize)]
    struct Both<T> {
        #[serde(flatten)]
        result: T,
        #[serde(flatten)]
        frames: Option<Frames>,
    }
    let is_cut = frames.as_ref().is_some_and(|frames| frames.frames_cut.is_some());
    (Body::json(Both { result, frames }), if is_cut { Exit::BudgetSpent } else { Exit::Answered })
}

fn write_frames(
    out: &mut Vec<u8>,
    level: &Level,
    moves: &[Move],
    ends_at_win: bool,
    context: &Context,
) -> Result<(), Stop> {
    // The search may have used up the timeout, as `--quick` does by design.
    let context = Context::new(context.options());
    let (mut position, mut moves) = (level.start(), moves.iter());
    loop {
        context.check()?;
        // A name may double in length when it is escaped.
        let bytes = level.pieces_in(&position).map(|piece| BYTES_PER_PIECE + 2 * piece.2.len());
        context.require(COPIES * (out.len() + bytes.sum::<usize>()) as u64)?;
        out.extend((out.len() > 1).then_some(b','));
        serde::Serializer::collect_seq(
            &mut serde_json::Serializer::new(&mut *out),
            level.pieces_in(&position),
        )
        .expect("writing to memory cannot fail");
        let status = level.status(&position);
        let has_ended = status == Status::Lost || (status == Status::Won && ends_at_win);
        match moves.next().filter(|_| !has_ended) {
            Some(&direction) => position = level.play(&position, direction).0,
            None => return Ok(()),
        }
    }
}

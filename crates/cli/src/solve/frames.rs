//! The positions along a list of moves, for `--steps --json`.

use serde::{Serialize, Serializer};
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
struct WithFrames<T> {
    #[serde(flatten)]
    result: T,
    frames: Box<RawValue>,
    /// The budget that ended the list early.
    #[serde(skip_serializing_if = "Option::is_none")]
    frames_cut: Option<String>,
}

/// The result with the pieces at the start and after each move, until the game is lost or, if
/// `ends_at_win`, won. And the exit code that those call for.
pub(crate) fn with_frames(
    result: impl Serialize + 'static,
    level: &Level,
    moves: &[Move],
    ends_at_win: bool,
    context: &Context,
) -> (Body, Exit) {
    let mut list = b"[".to_vec();
    let cut = write_frames(&mut list, level, moves, ends_at_win, context).err();
    list.push(b']');
    let frames = String::from_utf8(list).ok().and_then(|list| RawValue::from_string(list).ok());
    let (frames, frames_cut) = (frames.expect("it is JSON"), cut.map(|stop| stop.to_string()));
    let exit = if cut.is_some() { Exit::BudgetSpent } else { Exit::Answered };
    (Body::json(WithFrames { result, frames, frames_cut }), exit)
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
        let mut writer = serde_json::Serializer::new(&mut *out);
        writer.collect_seq(level.pieces_in(&position)).expect("writing to memory cannot fail");
        let status = level.status(&position);
        let has_ended = status == Status::Lost || (status == Status::Won && ends_at_win);
        match moves.next().filter(|_| !has_ended) {
            Some(&direction) => position = level.play(&position, direction).0,
            None => return Ok(()),
        }
    }
}

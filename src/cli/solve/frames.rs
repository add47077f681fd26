//! The positions along a list of moves, for `--steps --json`.

use crate::cli::Exit;
use crate::cli::output::Object;
use crate::runtime::Context;
use crate::{Level, Move, Status, Stop};

/// The frames are held as a field, in their object and in its escaped line. Two of those grow by
/// doubling.
const COPIES: u64 = 5;
/// `[16383,16383,""],` without the colour's name.
const BYTES_PER_PIECE: usize = 17;

/// Adds `frames`: the pieces at the start and after each move, until the game is lost or, if
/// `ends_at_win`, won. If a budget ends the list early, `frames_cut` says which.
pub(in crate::cli) fn add_frames(
    fields: Object,
    level: &Level,
    moves: &[Move],
    ends_at_win: bool,
    context: &Context,
) -> (Object, Exit) {
    let mut frames = b"[".to_vec();
    let cut = write_frames(&mut frames, level, moves, ends_at_win, context).err();
    frames.push(b']');
    let fields = fields.with_json("frames", String::from_utf8(frames).expect("JSON is UTF-8"));
    let exit = if cut.is_some() { Exit::BudgetSpent } else { Exit::Answered };
    (fields.with_some("frames_cut", cut.map(|stop| stop.to_string())), exit)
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

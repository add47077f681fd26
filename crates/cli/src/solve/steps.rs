//! The boards along a list of moves, for `--steps`.

use crate::Exit;
use tiltwise_core::format::printable;
use tiltwise_core::level::{Level, Move, Status};
use tiltwise_core::runtime::{Context, Options};
use tiltwise_core::text::{GAP, Paint, add_side_by_side, rows, state_key};

/// Adds the start and the board after each move, side by side as far as they fit. If a budget ends
/// that early, the text says so.
pub(crate) fn add_steps(
    text: &mut String,
    level: &Level,
    moves: &[Move],
    options: &Options,
    paint: Paint,
) -> Exit {
    let across = |cells: usize| if level.draft().has_thin_walls() { 2 * cells + 1 } else { cells };
    let board_width = across(level.width());
    let frame_bytes = across(level.height()) * (board_width + GAP) * paint.bytes_per_character();
    let (mut position, mut status) = (level.start(), Status::Playing);
    let (mut frames, context) = (Vec::new(), Context::new(options));
    let mut stop = None;
    for (number, direction) in [None].into_iter().chain(moves.iter().map(Some)).enumerate() {
        // Each frame is held as rows, in the text, and in the copy that has the level's name.
        let bytes = (number + 1) * (3 * frame_bytes + 64 * (across(level.height()) + 2));
        stop = context.check().and(context.require(bytes as u64)).err();
        if stop.is_some() || status != Status::Playing {
            break;
        }
        let mut label = "start".to_owned();
        if let Some(&direction) = direction {
            (position, status) = level.play(&position, direction);
            let ending = if status == Status::Lost { " lost" } else { "" };
            label = format!("{number}. {direction}{ending}");
        }
        frames.push((label, rows(level, &position, paint)));
    }
    add_side_by_side(text, &frames, board_width, paint);
    text.extend(state_key(level).map(|key| format!("\n{}\n", printable(&key))));
    let Some(stop) = stop.filter(|_| status == Status::Playing) else { return Exit::Answered };
    text.push_str(&format!("\nThe other boards are not shown: {stop}.\n"));
    Exit::BudgetSpent
}

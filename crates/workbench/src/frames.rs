//! Moves as frames for the page, which knows no rules: what to show, and how to get there.

use std::num::NonZeroUsize;

use serde::Deserialize;
use serde_json::{Value, json};

use super::job::{CallError, Job, parse_moves, parse_theme};
use super::spoken;
use tiltwise_core::level::{Level, Position};
use tiltwise_core::runtime::Context;
use tiltwise_core::text::Locale;
use tiltwise_render::{
    self as render, AnimatedTurn, Board, Canvas, Ending, Motion, Pace, RenderError,
};

/// A reply ends at about this size, and the page asks again for the rest.
const BATCH_BYTES: usize = 400_000;
const BYTES_PER_FRAME: usize = 1000;
const BYTES_PER_POSE: usize = 200;
/// More pieces than this jump from frame to frame.
const MOST_GLIDING: usize = 400;

#[derive(Deserialize)]
pub(crate) struct Request {
    text: String,
    #[serde(flatten)]
    wanted: WantedFrames,
}

#[derive(Deserialize)]
pub struct WantedFrames {
    moves: String,
    /// The number of the first move that is wanted, from 1.
    from: usize,
    /// For a time lapse: after `from`, only every so many moves are drawn, and the last.
    every: Option<NonZeroUsize>,
    theme: Option<String>,
}

pub(crate) fn frames(request: Request, job: &Job) -> Result<Value, CallError> {
    frames_of(&job.level(&request.text)?, &request.wanted, job.locale, &job.context)
}

/// In the reply, `played` is the number of the last move made. If that is less than `from`, the
/// game ended there.
pub fn frames_of(
    level: &Level,
    request: &WantedFrames,
    locale: Locale,
    context: &Context,
) -> Result<Value, CallError> {
    let moves = parse_moves(&request.moves)?;
    let theme = parse_theme(request.theme.as_deref())?;
    let canvas = Canvas::new(theme);
    let board = Board::new(level, &canvas)?;
    let (mut frames, mut bytes, mut played) = (Vec::new(), 0, 0);
    let every = request.every.map_or(1, NonZeroUsize::get);
    for turn in render::turns(level, &moves) {
        context.check()?;
        if bytes > BATCH_BYTES {
            break;
        }
        played = turn.number;
        let is_last = played == moves.len() || turn.ending.is_some();
        if played.checked_sub(request.from).is_some_and(|after| after % every == 0 || is_last) {
            let markup = board.after(&turn);
            bytes += markup.len() + BYTES_PER_FRAME;
            let mut frame = still(level, markup, &turn.after, played, &board, locale);
            frame["isIdle"] = turn.is_idle().into();
            frame["at"] = played.into();
            if !board.is_swarm
                && turn.before.pieces.len() <= MOST_GLIDING
                && let Some(motion) = Motion::of(level, &turn)
            {
                bytes +=
                    motion.glides.iter().map(|it| it.poses.len() * BYTES_PER_POSE).sum::<usize>();
                frame["motion"] = describe(&motion, &board, &turn);
            }
            frames.push(frame);
        }
    }
    Ok(Value::from_iter([("frames", Value::from(frames)), ("played", played.into())]))
}

/// What the page's board needs to show the start. Call it once all else is drawn on the canvas.
pub fn drawing(level: &Level, canvas: &Canvas, locale: Locale) -> Result<Value, RenderError> {
    let (board, start) = (Board::new(level, canvas)?, level.start());
    Ok(json!({
        "width": level.width(),
        "height": level.height(),
        "cell": render::CELL,
        "margin": render::MARGIN,
        "start": still(level, board.position(&start), &start, 0, &board, locale),
        // Drawing the ground adds to the definitions, so it comes first.
        "ground": board.ground(),
        "definitions": canvas.definitions(),
    }))
}

fn still(
    level: &Level,
    markup: String,
    position: &Position,
    played: usize,
    board: &Board,
    locale: Locale,
) -> Value {
    let ending = Ending::at(level, position, played).map(|ending| {
        let text = render::describe_ending(level, ending, played, locale);
        json!({ "isWon": ending == Ending::Won, "text": text })
    });
    let spoken = spoken::position(level, board, position, locale);
    json!({ "markup": markup, "pieces": position.pieces.len(), "ending": ending, "spoken": spoken })
}

/// How to animate the frame before into this one: the poses of each piece, and the time at which
/// each item goes or comes. One that goes has its index in that frame, and one that comes its markup.
fn describe(motion: &Motion, board: &Board, turn: &AnimatedTurn) -> Value {
    let glides = motion.glides.iter().map(|glide| {
        let poses = glide.poses.iter().map(|pose| {
            json!({ "seconds": pose.time, "place": render::centre(pose.point), "size": pose.size })
        });
        Value::from_iter(poses)
    });
    let items: Vec<_> = board.items(&turn.before).collect();
    let changes = motion.changes.iter().map(|&(cell, seconds)| {
        let item = items.binary_search(&cell).map_or_else(|_| board.item(cell).into(), Value::from);
        json!({ "item": item, "seconds": seconds })
    });
    json!({
        "seconds": motion.seconds,
        "isSteady": motion.pace == Pace::Steady,
        "glides": Value::from_iter(glides),
        "changes": Value::from_iter(changes),
    })
}

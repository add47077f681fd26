//! Moves as frames for the page, which knows no rules: what to show, and how to get there.

use serde::Deserialize;
use serde_json::{Value, json};

use super::job::{CallError, Job, parse_moves, parse_theme};
use super::spoken;
use crate::level::{Level, Position};
use crate::render::{self, AnimatedTurn, Board, Canvas, DROP, Ending};

/// A reply ends at about this size, and the page asks again for the rest.
const BATCH_BYTES: usize = 400_000;
const BYTES_PER_FRAME: usize = 1000;
/// More pieces than this jump from frame to frame.
const MOST_GLIDING: usize = 400;

#[derive(Deserialize)]
pub(super) struct Request {
    text: String,
    moves: String,
    /// The number of the first move that is wanted, from 1.
    from: usize,
    theme: Option<String>,
}

/// In the reply, `played` is the number of the last move made. If that is less than `from`, the
/// game ended there.
pub(super) fn frames(request: Request, job: &Job) -> Result<Value, CallError> {
    let (level, moves) = (job.level(&request.text)?, parse_moves(&request.moves)?);
    let theme = parse_theme(request.theme.as_deref())?;
    let canvas = Canvas::new(theme);
    let board = Board::new(&level, &canvas)?;
    let (mut frames, mut bytes, mut played) = (Vec::new(), 0, 0);
    for turn in render::turns(&level, &moves) {
        job.context.check()?;
        if bytes > BATCH_BYTES {
            break;
        }
        played = turn.number;
        if played >= request.from {
            let markup = board.after(&turn);
            bytes += markup.len()
                + BYTES_PER_FRAME
                + 400 * turn.glides.len().min(MOST_GLIDING) * usize::from(!board.is_swarm());
            let mut frame = still(&level, markup, &turn.after, turn.ending, played);
            frame["isIdle"] = turn.is_idle().into();
            if !board.is_swarm() && turn.glides.len() <= MOST_GLIDING {
                frame["motion"] = motion(&level, &board, &turn);
            }
            frames.push(frame);
        }
    }
    Ok(Value::from_iter([("frames", Value::from(frames)), ("played", played.into())]))
}

pub(super) fn start(level: &Level, board: &Board) -> Value {
    let start = level.start();
    still(level, board.position(&start), &start, Ending::at(level, &start, 0), 0)
}

fn still(
    level: &Level,
    markup: String,
    position: &Position,
    ending: Option<Ending>,
    played: usize,
) -> Value {
    let ending = ending.map(|ending| {
        json!({ "isWon": ending == Ending::Won, "text": render::describe_ending(level, ending, played) })
    });
    json!({ "markup": markup, "pieces": position.pieces.len(), "ending": ending, "spoken": spoken::pieces(level, position) })
}

/// How to animate the frame before into this one: a glide for each piece, and the time at which
/// each pickup or pit disappears.
fn motion(level: &Level, board: &Board, turn: &AnimatedTurn) -> Value {
    let glides = turn.glides.iter().map(|glide| {
        let (from, to) = (Board::centre(glide.from), Board::centre(glide.to));
        json!({ "from": from, "to": to, "seconds": glide.seconds, "drop": glide.drops.then_some(DROP) })
    });
    let items: Vec<_> = board.unspent(&turn.before).collect();
    let spend = |(cell, seconds)| {
        Some(json!({ "item": items.binary_search(&cell).ok()?, "seconds": seconds }))
    };
    let spends: Vec<_> = turn.spends(level).into_iter().filter_map(spend).collect();
    json!({ "glides": Value::from_iter(glides), "spends": spends })
}

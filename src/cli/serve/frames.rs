//! Moves as frames for the page, which knows no rules: what to show, and how to get there.

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Job;
use super::mail::Refusal;
use crate::level::{Level, Move, Position};
use crate::render::replay::{self, DROP, Ending, Turn};
use crate::render::{Board, Canvas, Shade, words};

const MOST_MOVES: usize = 100_000;
/// An answer ends at about this weight, and the page asks again for the rest.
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
    #[serde(default)]
    theme: Shade,
}

pub(super) fn moves(letters: &str) -> Result<Vec<Move>, Refusal> {
    let direction = |letter| Move::ALL.into_iter().find(|direction| direction.letter() == letter);
    let moves = letters.chars().map(direction).collect::<Option<Vec<_>>>();
    let refusal = || Refusal::bad(format_args!("moves are up to {MOST_MOVES} of U, D, L and R"));
    moves.filter(|moves| moves.len() <= MOST_MOVES).ok_or_else(refusal)
}

/// `played` is where the frames end; if that is before `from`, the game ended there.
pub(super) fn frames(request: Request, job: &Job) -> Result<Value, Refusal> {
    let (level, moves) = (job.level(&request.text)?, moves(&request.moves)?);
    let (canvas, deadline) = (Canvas::new(request.theme.theme()), job.options.deadline());
    let board = Board::new(&level, &canvas).map_err(Refusal::bad)?;
    let (mut frames, mut weight, mut played) = (Vec::new(), 0, 0);
    for turn in replay::turns(&level, &moves) {
        deadline.check()?;
        if weight > BATCH_BYTES {
            break;
        }
        played = turn.number;
        if played >= request.from {
            let markup = board.after(&turn);
            weight += markup.len()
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
        json!({ "isWon": ending == Ending::Won, "text": words::ending(level, ending, played) })
    });
    json!({ "markup": markup, "pieces": position.pieces.len(), "ending": ending, "spoken": words::pieces(level, position) })
}

/// What each element of the frame before does: a glide for each piece, and when some items go.
fn motion(level: &Level, board: &Board, turn: &Turn) -> Value {
    let glides = turn.glides.iter().map(|glide| {
        let (from, to) = (Board::centre(glide.from), Board::centre(glide.to));
        json!({ "from": from, "to": to, "seconds": glide.seconds, "drop": glide.drops().then_some(DROP) })
    });
    let items: Vec<_> = board.unspent(&turn.before).collect();
    let spend = |(cell, seconds)| {
        Some(json!({ "item": items.binary_search(&cell).ok()?, "seconds": seconds }))
    };
    let spends: Vec<_> = turn.spends(level).into_iter().filter_map(spend).collect();
    json!({ "glides": Value::from_iter(glides), "spends": spends })
}

//! Moves as a row of boards, for a slide or a blog.

use super::board::Board;
use super::canvas::{Drawing, placed};
use super::card::{self, PADDING};
use super::error::{RenderError, within};
use super::ground::MARGIN;
use super::lettering::TextStyle;
use super::replay::{AnimatedTurn, turns};
use super::{sprites, words};
use tiltwise_core::level::Move;
use tiltwise_core::text::Locale;

const MOST_MOVES: usize = 500;
const MOST_SHOWN_CELLS: usize = 2_000_000;
const WIDEST: f32 = 1500.0;
const GAP: f32 = 16.0;
const LABEL: f32 = 30.0;

pub(crate) fn draw(board: &Board, moves: &[Move]) -> Result<Drawing, RenderError> {
    let (level, canvas) = (board.level, board.canvas);
    let most = (canvas.capacity(MOST_SHOWN_CELLS, 500) / (level.width() * level.height()))
        .clamp(1, MOST_MOVES);
    let turns: Vec<AnimatedTurn> = turns(level, moves).take(most + 1).collect();
    within(turns.len(), most, "moves in a strip of this board; an animation has room for more")?;
    let scale = card::board_scale(level, 190.0, 34.0).max(card::board_scale(level, 440.0, 14.0));
    let inset = MARGIN * scale;
    let pitch = (
        ((board.size().0 * scale).max(90.0) + GAP).ceil(),
        (board.size().1 * scale + LABEL + GAP / 2.0).ceil(),
    );
    let rows = (turns.len() + 1).div_ceil(((WIDEST / pitch.0) as usize).max(1));
    let columns = (turns.len() + 1).div_ceil(rows);
    let inner = (columns as f32 * pitch.0 - GAP).max(320.0);
    let (mut markup, top) = card::heading(canvas, level, PADDING + inset, inner - inset);
    let ground = canvas.define(board.ground());
    for (index, turn) in [None].into_iter().chain(turns.iter().map(Some)).enumerate() {
        let left = PADDING + (index % columns) as f32 * pitch.0;
        let top = top + (index / columns) as f32 * pitch.1 + LABEL;
        let pieces = turn.map_or_else(|| board.position(&level.start()), |turn| board.traced(turn));
        markup += &placed((left + inset, top - 4.0), 1.0, label(board, turn));
        markup += &placed((left, top), scale, format_args!("{ground}{pieces}"));
    }
    let mut bottom = top + rows as f32 * pitch.1;
    if let Some((text, style)) = turns.last().and_then(|turn| card::verdict(board, turn)) {
        bottom += 14.0;
        markup += &canvas.text(&style.fitted(&text, inner), (PADDING + inset, bottom), style);
    }
    let size = (inner + 2.0 * PADDING, bottom + PADDING);
    Ok(Drawing { size, title: card::alt_text(level), markup: canvas.paper(size) + &markup })
}

fn label(board: &Board, turn: Option<&AnimatedTurn>) -> String {
    let (canvas, palette) = (board.canvas, board.canvas.palette);
    let (regular, bold) =
        (TextStyle::regular(14.0, palette.muted), TextStyle::bold(14.0, palette.text));
    let Some(turn) = turn else { return canvas.text("Start", (0.0, 0.0), bold) };
    let (number, word) =
        (format!("{}. ", turn.number), &words::direction_name(turn.direction, Locale::En));
    let arrow_at = regular.width(&number) + bold.width(word) + 12.0;
    canvas.text(&number, (0.0, 0.0), regular)
        + &canvas.text(word, (regular.width(&number), 0.0), bold)
        + &placed((arrow_at, -5.0), 0.9, sprites::arrow(turn.direction, palette.text))
}

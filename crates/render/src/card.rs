//! The layout of a picture of one board: a heading, the board, and under it the moves so far.

use super::board::Board;
use super::canvas::{Canvas, Drawing, Point, placed, short};
use super::ground::{CELL, MARGIN};
use super::lettering::TextStyle;
use super::replay::{AnimatedTurn, Ending};
use super::{sprites, words};
use tiltwise_core::level::{Level, Move, Position, counted};
use tiltwise_core::text::Locale;

/// The blank border of a picture, in pixels.
pub(crate) const PADDING: f32 = 20.0;
const NARROWEST: f32 = 260.0;
/// The narrowest picture whose heading also explains tiles.
const NARROWEST_WITH_NOTES: f32 = 380.0;
/// The distance between the arrows that list the moves.
const ARROW_PITCH: f32 = 28.0;
const FOOTER: f32 = 40.0;

/// The scale at which a board is about `room` pixels across, with cells of a whole number of
/// pixels, at most `largest`.
pub(crate) fn board_scale(level: &Level, room: f32, largest: f32) -> f32 {
    let side = level.width().max(level.height()) as f32;
    (room / side).round().clamp(1.0, largest) / CELL
}

/// The title and the goal, at the top left of a picture, and the height that they take.
pub(crate) fn heading(canvas: &Canvas, level: &Level, left: f32, room: f32) -> (String, f32) {
    let title = TextStyle::bold(19.0, canvas.palette.text);
    let goal = TextStyle::regular(14.0, canvas.palette.muted);
    let (mut markup, mut baseline) = (String::new(), PADDING - 8.0);
    let (title_text, goal_text) = (level.title().unwrap_or_default(), words::describe_goal(level));
    for (text, style, most) in
        [(title_text, title, 3), (&goal_text, goal, words::goal_lines(level))]
    {
        for line in style.wrapped(text, room, most) {
            baseline += style.size + 7.0;
            markup += &canvas.text(&line, (left, baseline), style);
        }
    }
    (markup, baseline + 8.0)
}

pub(crate) fn alt_text(level: &Level) -> String {
    level.title().map_or_else(|| words::describe_goal(level), str::to_owned)
}

/// The words for a turn that ends the game, and their style: green for a win, red otherwise.
pub(crate) fn verdict(board: &Board, turn: &AnimatedTurn) -> Option<(String, TextStyle)> {
    let (ending, palette) = (turn.ending?, board.canvas.palette);
    let colour = if ending == Ending::Won { palette.good } else { palette.bad };
    Some((
        words::describe_ending(board.level, ending, turn.number, Locale::En),
        TextStyle::bold(14.0, colour),
    ))
}

pub(crate) struct Card<'a> {
    pub(crate) board: Board<'a>,
    moves: &'a [Move],
    heading: String,
    size: Point,
    board_corner: Point,
    board_scale: f32,
    /// Where the text starts, and how wide it may be.
    column: (f32, f32),
}

impl<'a> Card<'a> {
    pub(crate) fn new(board: Board<'a>, moves: &'a [Move]) -> Self {
        let scale = board_scale(board.level, 760.0, 50.0);
        let (width, height) = (board.size().0 * scale, board.size().1 * scale);
        let has_notes = words::unobvious_notes(board.level).next().is_some();
        let inner = width.max(if has_notes { NARROWEST_WITH_NOTES } else { NARROWEST }).ceil();
        let inset = (MARGIN * scale).round();
        let column = (PADDING + inset, inner - 2.0 * inset);
        let (heading, top) = heading(board.canvas, board.level, column.0, column.1);
        let footer = if moves.is_empty() { 0.0 } else { FOOTER + 16.0 };
        let size = (inner + 2.0 * PADDING, (top + height + footer + PADDING).ceil());
        // Cells start on whole pixels, which keeps their edges sharp.
        let slack = inset - MARGIN * scale;
        let board_corner = (PADDING + ((inner - width) / 2.0).floor() + slack, top + slack);
        Card { board, moves, heading, size, board_corner, board_scale: scale, column }
    }

    pub(crate) fn drawing(&self, markup: String) -> Drawing {
        Drawing { size: self.size, title: alt_text(self.board.level), markup }
    }

    /// Markup in the board's units, put where the board is.
    pub(crate) fn on_board(&self, markup: &str) -> String {
        placed(self.board_corner, self.board_scale, markup)
    }

    /// All that is the same throughout an animation.
    pub(crate) fn backdrop(&self) -> String {
        self.board.canvas.paper(self.size) + &self.heading + &self.on_board(&self.board.ground())
    }

    pub(crate) fn still(&self, position: &Position) -> Drawing {
        self.drawing(self.backdrop() + &self.on_board(&self.board.position(position)))
    }

    /// The footer during a turn, or before the first.
    pub(crate) fn footer(&self, turn: Option<&AnimatedTurn>) -> String {
        let total = self.moves.len();
        let text = turn.map_or_else(
            || counted(total, "move"),
            |turn| {
                let direction = words::direction_name(turn.direction, Locale::En);
                format!("Move {} of {total}: {direction}", turn.number)
            },
        );
        let style = TextStyle::regular(14.0, self.board.canvas.palette.muted);
        self.progress(turn.map_or(0, |turn| turn.number)) + &self.caption(&text, style)
    }

    /// The footer when the last turn is over.
    pub(crate) fn last_footer(&self, turn: &AnimatedTurn) -> String {
        match verdict(&self.board, turn) {
            Some((text, style)) => self.progress(turn.number) + &self.caption(&text, style),
            None => self.footer(Some(turn)),
        }
    }

    fn caption(&self, text: &str, style: TextStyle) -> String {
        let style = TextStyle {
            size: style.size.min(style.size * self.column.1 / style.width(text)).max(9.0),
            ..style
        };
        let text = style.fitted(text, self.column.1 + 1.0);
        self.board.canvas.text(&text, (self.column.0, self.size.1 - PADDING), style)
    }

    /// The moves as a row of arrows, or as a bar if there are too many for that.
    fn progress(&self, played: usize) -> String {
        let (canvas, (left, room)) = (self.board.canvas, self.column);
        let (palette, middle) = (canvas.palette, self.size.1 - PADDING - FOOTER + 4.0);
        if self.moves.len() as f32 * ARROW_PITCH > room {
            let bar = |width: f32, colour| {
                let (top, width) = (middle - 3.0, short(width));
                format!(
                    r#"<rect x="{left}" y="{top}" width="{width}" height="6" rx="3" fill="{colour}"/>"#
                )
            };
            let done = room * played as f32 / self.moves.len() as f32;
            return bar(room, palette.grid) + &bar(done, palette.wall);
        }
        let tile = |(index, &direction): (usize, &Move)| {
            let (back, front) = if index < played {
                (palette.wall, super::theme::WHITE)
            } else {
                (palette.floor, palette.muted)
            };
            let arrow = sprites::arrow(direction, front);
            let markup = format!(
                r#"<rect x="-12" y="-12" width="24" height="24" rx="6" fill="{back}"/>{arrow}"#
            );
            canvas.define(markup).at((left + 12.0 + index as f32 * ARROW_PITCH, middle))
        };
        self.moves.iter().enumerate().map(tile).collect()
    }
}

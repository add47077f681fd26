//! Boards as text for people.

use anstyle::{AnsiColor, Style};

use super::Exit;
use super::output::{Paint, printable};
use crate::Options;
use crate::level::{Cell, Colour, Level, Move, Position, STANDARD_SYMBOLS, Status, Symbol, Tile};
use crate::runtime::Context;

const PAGE_WIDTH: usize = 80;
const GAP: usize = 3;

fn colour_style(colour: Colour) -> Style {
    use AnsiColor::{Blue, BrightBlue, BrightGreen, BrightRed, Cyan, Green, Magenta, Red, Yellow};
    let standard = [Red, Green, Blue, Yellow, Yellow];
    let others = [Magenta, Cyan, BrightRed, BrightGreen, BrightBlue];
    standard.get(colour.index()).unwrap_or(&others[colour.index() % others.len()]).on_default()
}

/// The level's own character for a symbol, or else a standard one.
fn character(level: &Level, symbol: Symbol) -> Option<char> {
    let mut known = level.draft().legend.iter().chain(&STANDARD_SYMBOLS);
    known
        .find(|entry| entry.1 == symbol && level.draft().symbol(entry.0) == Some(symbol))
        .map(|entry| entry.0)
}

fn draw_cell(level: &Level, position: &Position, cell: Cell, paint: Paint) -> String {
    let tile = level.tile_in(position, cell);
    let find =
        |symbol, otherwise| printable(&character(level, symbol).unwrap_or(otherwise).to_string());
    if let Some(colour) = position.colour_at(cell) {
        let initial = level.colour_name(colour).chars().next().unwrap_or('?');
        let style = colour_style(colour).bold();
        let style = if matches!(tile, Tile::Target(_)) { style.underline() } else { style };
        return paint.with(style, find(Symbol::piece(colour), initial.to_ascii_uppercase()));
    }
    let (style, otherwise) = match tile {
        Tile::Floor
        | Tile::Outside
        | Tile::Portal(_)
        | Tile::OneWay(_)
        | Tile::Spike(_)
        | Tile::Gate
        | Tile::ShutGate
        | Tile::Door(_)
        | Tile::Button(_)
        | Tile::Key(_) => (Style::new().dimmed(), '.'),
        Tile::Wall => (Style::new(), '#'),
        Tile::Stop => (Style::new(), '_'),
        Tile::Pickup => (AnsiColor::Yellow.on_default(), '$'),
        Tile::Hole(colour) => (colour.map_or(Style::new().bold(), colour_style), 'O'),
        Tile::Pit(colour) => (colour.map_or(Style::new().bold(), colour_style), 'U'),
        Tile::Target(colour) => (colour.map_or(Style::new(), colour_style), 'x'),
    };
    paint.with(style, find(Symbol::tile(tile), otherwise))
}

/// The rows of a position, in the level's own characters.
pub(super) fn rows(level: &Level, position: &Position, paint: Paint) -> Vec<String> {
    let cells = |row| (0..level.width()).map(move |column| level.cell(row, column));
    let draw = |cell| draw_cell(level, position, cell, paint);
    if !level.draft().has_thin_walls() {
        return (0..level.height()).map(|row| cells(row).map(draw).collect()).collect();
    }
    let wall =
        |cell, side, drawn| if level.draft().has_thin_wall(cell, side) { drawn } else { " " };
    let between = |row, side| {
        cells(row).fold("+".to_owned(), |line, cell| line + wall(cell, side, "-") + "+")
    };
    let mut rows = vec![between(0, Move::Up)];
    for row in 0..level.height() {
        let left = wall(level.cell(row, 0), Move::Left, "|").to_owned();
        rows.push(
            cells(row).fold(left, |line, cell| line + &draw(cell) + wall(cell, Move::Right, "|")),
        );
        rows.push(between(row, Move::Down));
    }
    rows
}

/// Adds the start and the board after each move, side by side as far as they fit. If a budget ends
/// that early, the text says so.
pub(super) fn add_steps(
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
    let width = frames.iter().map(|frame| frame.0.len()).fold(board_width, usize::max) + GAP;
    for band in frames.chunks(((PAGE_WIDTH + GAP) / width).max(1)) {
        let labels: String = band.iter().map(|frame| format!("{:width$}", frame.0)).collect();
        let gap = if text.is_empty() { "" } else { "\n" };
        text.extend([gap, &paint.bold(labels.trim_end()), "\n"]);
        for row in 0..band[0].1.len() {
            let parts: Vec<&str> = band.iter().map(|frame| frame.1[row].as_str()).collect();
            text.extend([parts.join(&" ".repeat(width - board_width)).trim_end(), "\n"]);
        }
    }
    let Some(stop) = stop.filter(|_| status == Status::Playing) else { return Exit::Answered };
    text.push_str(&format!("\nThe other boards are not shown: {stop}.\n"));
    Exit::BudgetSpent
}

//! Boards as text for people.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Paint, padded};
use crate::format::{grid_lines, printable, suggestive_characters};
use crate::level::{Cell, Colour, Level, Name, PieceKind, Position, Symbol, Tile};

const PAGE_WIDTH: usize = 80;
/// The spaces between boards that stand side by side.
pub const GAP: usize = 3;
/// An open door has the first of these that the level does not use. A shut one keeps its own.
const OPEN_DOOR: &str = "/'\\`";

fn colour_style(colour: Colour) -> Style {
    use AnsiColor::{Blue, BrightBlue, BrightGreen, BrightRed, Cyan, Green, Magenta, Red, Yellow};
    let standard = [Red, Green, Blue, Yellow, Yellow];
    let others = [Magenta, Cyan, BrightRed, BrightGreen, BrightBlue];
    standard.get(colour.index()).unwrap_or(&others[colour.index() % others.len()]).on_default()
}

fn name_style(name: Name) -> Style {
    use AnsiColor::{BrightCyan, BrightMagenta, BrightYellow, Cyan, Magenta};
    let colours = [BrightYellow, Cyan, Magenta, BrightCyan, BrightMagenta];
    colours[name.index() % colours.len()].on_default()
}

/// One of `choices` that means nothing in the level: the one at `index`, counting round and round.
fn unused(level: &Level, choices: &str, index: usize) -> char {
    let free = choices.chars().filter(|&choice| level.draft().symbol(choice).is_none());
    free.cycle().nth(index).unwrap_or('?')
}

fn draw_cell(
    level: &Level,
    position: &Position,
    cell: Cell,
    is_open_door: bool,
    paint: Paint,
) -> String {
    let tile = level.tile_in(position, cell);
    let find = |symbol, otherwise| {
        printable(&level.draft().character(symbol).unwrap_or(otherwise).to_string())
    };
    if let Some(colour) = position.colour_at(cell) {
        let style = colour_style(colour).bold();
        let style = if matches!(tile, Tile::Target(_)) { style.underline() } else { style };
        return paint.with(style, printable(&piece_character(level, colour).to_string()));
    }
    let name = tile.name().unwrap_or(Name::NONE);
    let suggested = || unused(level, suggestive_characters(tile), name.index());
    let (style, otherwise) = match tile {
        Tile::Door(_) if is_open_door => {
            return paint.with(name_style(name), unused(level, OPEN_DOOR, 0));
        }
        Tile::Door(_) => (name_style(name).invert(), suggested()),
        Tile::Portal(_) | Tile::Button(_) | Tile::Key(_) => (name_style(name), suggested()),
        Tile::Outside => (Style::new().dimmed(), suggested()),
        Tile::OneWay(_) | Tile::Gate => (Style::new(), suggested()),
        Tile::Spike(_) => (AnsiColor::Red.on_default(), suggested()),
        Tile::ShutGate => (Style::new().invert(), suggested()),
        Tile::Floor => (Style::new().dimmed(), '.'),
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
pub fn rows(level: &Level, position: &Position, paint: Paint) -> Vec<String> {
    let is_open = level.open_doors(position);
    let draw =
        |cell, line: &mut String| *line += &draw_cell(level, position, cell, is_open(cell), paint);
    grid_lines(level, draw).collect()
}

/// A line for what no legend explains: the characters of states, and of the kinds of piece.
pub fn state_key(level: &Level) -> Option<String> {
    let has = |wanted: fn(Tile) -> bool| level.tiles().any(|(_, tile)| wanted(tile));
    let door = has(|tile| matches!(tile, Tile::Door(_)))
        .then(|| format!("{} is an open door.", unused(level, OPEN_DOOR, 0)));
    let gate = has(|tile| matches!(tile, Tile::Gate | Tile::ShutGate)).then(|| {
        let otherwise = unused(level, suggestive_characters(Tile::ShutGate), 0);
        let shut = level.draft().character(Symbol::tile(Tile::ShutGate)).unwrap_or(otherwise);
        format!("{shut} is a gate that has shut.")
    });
    let kinds = level.rules().kinds.iter().map(|&(kind, colour)| {
        let role = match kind {
            PieceKind::Match => "vanishes when it touches its like",
            PieceKind::Stick => "sticks to its like",
            PieceKind::Box => "is a box",
            PieceKind::Mirror => "goes right on L and left on R",
            PieceKind::Reverse => "goes against every move",
        };
        format!("{} {role}.", piece_character(level, colour))
    });
    door.into_iter().chain(gate).chain(kinds).reduce(|line, next| format!("{line} {next}"))
}

fn piece_character(level: &Level, colour: Colour) -> char {
    let initial = level.colour_name(colour).chars().next().unwrap_or('?');
    level.draft().character(Symbol::piece(colour)).unwrap_or(initial.to_ascii_uppercase())
}

/// Adds boards under their labels, as many in a row as fit.
pub fn add_side_by_side(
    text: &mut String,
    frames: &[(String, Vec<String>)],
    board_width: usize,
    paint: Paint,
) {
    let width = frames.iter().map(|frame| frame.0.width()).fold(board_width, usize::max) + GAP;
    for band in frames.chunks(((PAGE_WIDTH + GAP) / width).max(1)) {
        let labels: String = band.iter().map(|frame| padded(&frame.0, width)).collect();
        let gap = if text.is_empty() { "" } else { "\n" };
        text.extend([gap, &paint.bold(labels.trim_end()), "\n"]);
        for row in 0..band[0].1.len() {
            let parts: Vec<&str> = band.iter().map(|frame| frame.1[row].as_str()).collect();
            text.extend([parts.join(&" ".repeat(width - board_width)).trim_end(), "\n"]);
        }
    }
}

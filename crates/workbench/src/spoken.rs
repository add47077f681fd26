//! Boards in words, for screen readers and for the cell under the pointer.

use serde::Deserialize;
use serde_json::{Value, json};

use super::job::{CallError, Job, parse_moves, refuse};
use tiltwise_core::format::Named;
use tiltwise_core::level::{Cell, Level, Move, Position, Tile};
use tiltwise_core::text::Locale;
use tiltwise_render::{self as render, Brink, say};

/// A longer name of a colour or a door is cut short.
const MOST_LETTERS: usize = 20;

#[derive(Deserialize)]
pub(crate) struct Request {
    text: String,
    #[serde(default)]
    moves: String,
    cell: (usize, usize),
}

/// A cell after some moves: its `name`, and the `meaning` of its piece and its tile.
pub(crate) fn cell(request: Request, job: &Job) -> Result<Value, CallError> {
    let moves = parse_moves(&request.moves)?;
    // The editor asks about a level that cannot be played yet.
    let level = match moves.is_empty() {
        true => job.sketch(&request.text, None).map_err(refuse)?,
        false => job.level(&request.text)?,
    };
    let cell = level.draft().cell_at(request.cell.0, request.cell.1);
    let cell = cell.ok_or_else(|| refuse("that cell is off the board"))?;
    let mut position = level.start();
    for turn in render::turns(&level, &moves) {
        job.context.check()?;
        position = turn.after;
    }
    let tile = level.tile_in(&position, cell);
    let kinds = level.rules().kinds.iter().filter(|it| position.colour_at(cell) == Some(it.1));
    let meaning = (kinds.map(|&(kind, _)| render::describe_kind(&level, kind, job.locale)))
        .chain((tile != Tile::Floor).then(|| render::describe_tile(&level, tile, job.locale)))
        .reduce(|text, next| format!("{text} {next}"));
    Ok(json!({ "name": name(&level, &position, cell, job.locale), "meaning": meaning }))
}

/// What is on a cell, such as "red piece on blue target, thin wall up".
fn name(level: &Level, position: &Position, cell: Cell, locale: Locale) -> String {
    let tile = level.tile_in(position, cell);
    let colour = |colour| format!("{:.MOST_LETTERS$}", render::colour_name(level, colour, locale));
    let side = |side| render::direction_name(side, locale).to_lowercase();
    let words = [
        tile.colour().map(colour),
        Some(say!(locale, &format!("tile.{}", tile.word()))),
        tile.name().map(|name| format!("{:.MOST_LETTERS$}", level.name_text(name))),
        tile.direction().map(side),
    ];
    let ground = Vec::from_iter(words.into_iter().flatten().filter(|it| !it.is_empty())).join(" ");
    let contents = match position.colour_at(cell) {
        Some(piece) => say!(locale, "cell.piece", colour = colour(piece), tile = ground),
        None => ground,
    };
    let state = match tile {
        Tile::Door(_) if level.open_doors(position)(cell) => Some(say!(locale, "cell.open")),
        Tile::Door(_) => Some(say!(locale, "cell.shut")),
        Tile::Portal(_) => match level.tiles().find(|&(other, like)| like == tile && other != cell)
        {
            Some((partner, _)) => {
                Some(say!(locale, "cell.to", place = place(level.row_column(partner), locale)))
            }
            None => Some(say!(locale, "cell.unpaired")),
        },
        _ => None,
    };
    let sides = Move::ALL.into_iter().filter_map(|way| match render::brink(level, cell, way) {
        _ if level.draft().has_thin_wall(cell, way) => {
            Some(say!(locale, "cell.thin-wall", side = side(way)))
        }
        Some(Brink::Wrap) => Some(say!(locale, "cell.wraps", side = side(way))),
        _ => None,
    });
    Vec::from_iter([contents].into_iter().chain(state).chain(sides)).join(", ")
}

/// A row and a column, counted from 1.
pub(crate) fn place((row, column): (usize, usize), locale: Locale) -> String {
    say!(locale, "cell.place", row = row + 1, column = column + 1)
}

/// Where the pieces stand, or for many, their number. Then how the doors and the gates stand.
pub(crate) fn position(
    level: &Level,
    board: &render::Board,
    position: &Position,
    locale: Locale,
) -> String {
    let mut parts = match position.pieces.len() {
        1..=8 => Vec::from_iter(position.pieces.iter().map(|piece| {
            let colour = render::colour_name(level, piece.colour, locale);
            let place = place(level.row_column(piece.cell), locale);
            say!(locale, "spoken.piece", colour = format!("{colour:.MOST_LETTERS$}"), place = place)
        })),
        count => vec![say!(locale, "spoken.pieces", count = count)],
    };
    let (is_open, mut doors, mut gates) = (level.open_doors(position), Vec::new(), Vec::new());
    for &cell in &board.item_cells {
        match level.tile_in(position, cell) {
            Tile::Door(_) => doors.push(is_open(cell)),
            tile @ (Tile::Gate | Tile::ShutGate) => gates.push(tile == Tile::Gate),
            _ => {}
        }
    }
    for (key, all) in [("spoken.doors", doors), ("spoken.gates", gates)] {
        let open = all.iter().filter(|&&is_open| is_open).count();
        parts.extend((!all.is_empty()).then(|| say!(locale, key, open = open, all = all.len())));
    }
    parts.join("; ")
}

//! Boards in words, for screen readers.

use tiltwise_core::format::Named;
use tiltwise_core::level::{Cell, Colour, Level, Move, Position, Tile, counted};
use tiltwise_render::{self as render, Brink};

/// What is on a cell, such as "red piece on blue target, thin wall up".
pub(crate) fn cell(level: &Level, position: &Position, cell: Cell) -> String {
    let tile = level.tile_in(position, cell);
    let coloured = |colour: Option<Colour>, rest| {
        colour.map(|colour| format!("{:.20} {rest}", level.colour_name(colour))).unwrap_or_default()
    };
    let detail = tile.name().map(|name| level.name_text(name)).or(tile.direction().map(Move::word));
    let detail = detail.filter(|word| !word.is_empty()).map(|word| format!(" {word:.20}"));
    let state = match tile {
        Tile::Door(_) if level.open_doors(position)(cell) => ", open".to_owned(),
        Tile::Door(_) => ", shut".to_owned(),
        Tile::Portal(_) => match level.tiles().find(|&(other, like)| like == tile && other != cell)
        {
            Some((partner, _)) => format!(", to {}", place(level.row_column(partner))),
            None => ", without a partner".to_owned(),
        },
        _ => String::new(),
    };
    let sides = Move::ALL.into_iter().filter_map(|side| match render::brink(level, cell, side) {
        _ if level.draft().has_thin_wall(cell, side) => {
            Some(format!(", thin wall {}", side.word()))
        }
        Some(Brink::Wrap) => Some(format!(", wraps {}", side.word())),
        _ => None,
    });
    coloured(position.colour_at(cell), "piece on ")
        + &coloured(tile.colour(), "")
        + tile.word()
        + &detail.unwrap_or_default()
        + &state
        + &String::from_iter(sides)
}

fn place((row, column): (usize, usize)) -> String {
    format!("row {}, column {}", row + 1, column + 1)
}

/// Where the pieces stand, or for many, their number. Then how the doors and the gates stand.
pub(crate) fn position(level: &Level, board: &render::Board, position: &Position) -> String {
    let piece = |(row, column, name)| format!("{name:.20} at {}", place((row, column)));
    let mut parts = match position.pieces.len() {
        1..=8 => level.pieces_in(position).map(piece).collect(),
        count => vec![counted(count, "piece")],
    };
    let (is_open, mut doors, mut gates) = (level.open_doors(position), Vec::new(), Vec::new());
    for &cell in &board.item_cells {
        match level.tile_in(position, cell) {
            Tile::Door(_) => doors.push(is_open(cell)),
            tile @ (Tile::Gate | Tile::ShutGate) => gates.push(tile == Tile::Gate),
            _ => {}
        }
    }
    for (noun, all) in [("door", doors), ("gate", gates)] {
        let open = all.iter().filter(|&&is_open| is_open).count();
        parts.extend(
            (!all.is_empty()).then(|| format!("{open} of {} open", counted(all.len(), noun))),
        );
    }
    parts.join("; ")
}

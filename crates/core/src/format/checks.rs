//! What must hold whatever bytes are read. The property tests and the fuzz targets share it.

use std::num::NonZeroU32;

use super::lines::clean_text;
use super::moves::read_moves;
use super::names::{Named, detail};
use super::options::FORMAT_NAMES;
use super::writers::tilt::settings;
use super::{
    Purpose, ReadError, ReadOptions, contest_text, decode_text, json_text, parse_moves,
    pddl_problem, split, swarm,
};
use crate::level::{Colour, Level, Move, Preset, is_unprintable, letters};

/// Reads `bytes` as their content shows, and again with flags that their length picks.
pub fn check_levels(bytes: &[u8]) {
    let plain = ReadOptions { most_cells: Some(1024), ..ReadOptions::new().memory(1 << 20) };
    let pick = bytes.len();
    let flagged = ReadOptions {
        format: FORMAT_NAMES.get(pick % 13).map(|entry| entry.0),
        rules: Preset::ALL.get(pick % 5).copied(),
        invert: pick.is_multiple_of(7),
        encoding: pick.is_multiple_of(11).then_some(encoding_rs::EUC_KR),
        cell_pixels: NonZeroU32::new(if pick.is_multiple_of(17) { 2 } else { 0 }),
        largest: pick.is_multiple_of(2),
        purpose: [Purpose::Play, Purpose::Template, Purpose::Ground][pick % 3],
        ..plain
    };
    for options in [plain, flagged] {
        let results = split(bytes, options, 0).map(|chunk| chunk.parse_with_title(options));
        let checked = results.map(|(title, result)| {
            assert!(!title.unwrap_or_default().contains(is_unprintable));
            result.map_or_else(|error| check_error(&error), |level| check_writers(&level));
        });
        assert!(checked.count() > 0, "an input gave neither a level nor an error");
    }
    assert!(decode_text(bytes, plain).is_none_or(|text| !text.contains('\r')));
}

/// Reads `bytes` as moves, and those again as letters.
pub fn check_moves(bytes: &[u8]) {
    match read_moves(bytes, ReadOptions::default()) {
        Ok(moves) if moves.len() > 1000 => {}
        Ok(moves) => assert_eq!(parse_moves(&letters(&moves)), Ok(moves)),
        Err(error) => check_error(&error),
    }
}

fn check_error(error: &ReadError) {
    assert!(error.line() > 0 && error.column() > 0, "{error:?}");
    assert!(!error.cause().contains(is_unprintable), "{error:?}");
}

/// What is written reads back as the same level, and is then written the same.
pub(super) fn check_writers(level: &Level) {
    let json = json_text(level).to_string();
    assert_eq!(json.parse().as_ref(), Ok(level), "in\n{json}");
    let text = level.to_string();
    let read: Level = text.parse().unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let texts = |level: &Level| [level.title(), level.author()].map(|it| it.and_then(clean_text));
    assert_eq!(texts(&read), texts(level));
    assert_eq!((read.par(), read.limit()), (level.par(), level.limit()));
    assert_eq!((settings(&read), board(&read)), (settings(level), board(level)), "in\n{text}");
    assert_eq!(read.to_string(), text);
    if let Ok(text) = contest_text(level) {
        assert_eq!(text.parse().map(|read| board(&read)), Ok(board(level)));
    }
    assert!(pddl_problem(level).map_or(true, |task| task.to_string().is_ascii()));
    let gathered = swarm(level);
    assert_eq!(swarm(&gathered), gathered);
}

/// Each row's cells in words, since the numbers of colours depend on the order of the legend.
fn board(level: &Level) -> Vec<Vec<String>> {
    let start = level.start();
    let name = |colour: Option<Colour>| colour.map(|colour| level.colour_name(colour));
    let describe = |row, column| {
        let cell = level.cell(row, column);
        let (kind, detail) = (level.tile(cell).word(), detail(level, level.tile(cell)));
        let walls = Move::ALL.map(|side| u8::from(level.draft().has_thin_wall(cell, side)));
        format!("{kind:?} {detail:?} {:?} {walls:?}", name(start.colour_at(cell)))
    };
    let cells = |row| (0..level.width()).map(|column| describe(row, column)).collect();
    (0..level.height()).map(cells).collect()
}

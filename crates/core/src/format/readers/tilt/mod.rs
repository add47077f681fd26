//! Reads the project's own format: a header, a legend and a grid.

pub(crate) mod header;
pub(crate) mod thin;

use super::grid::{self, Alphabet, EMPTY_CELL};
use crate::format::error::quoted;
use crate::format::lines::{Kind, Line, Text, first_word};
use crate::format::{ReadError, ReadOptions};
use crate::level::{Draft, LevelError, Symbol};
use header::Header;

pub(crate) fn read(text: &Text, options: ReadOptions) -> Result<Draft, ReadError> {
    let (mut header, rows) = sort_lines(text)?;
    let Some(top) = rows.first() else {
        return Err(text.error_at_end("the level has no grid"));
    };
    let alphabet = header.alphabet();
    let separator = alphabet.separator(top);
    if separator == Some(';') {
        text.refuse_rows_in_comments(EMPTY_CELL)?;
    }
    let given = std::mem::take(&mut header.given);
    let prototype = header.finish(options.rules, separator);
    let read = if thin::starts(top) { thin::read } else { grid::read };
    let draft = read(&rows, &alphabet, &prototype, options)
        .map_err(|error| explain(error, &rows, &alphabet))?;
    if draft.rules.goal.is_empty() {
        return Err(top.error(LevelError::NoGoal).noting("or give `--rules PRESET`"));
    }
    if let Err(error @ LevelError::UnpairedPortal { row, column, .. }) = draft.portals() {
        let line = &rows[if thin::starts(top) { 2 * row + 1 } else { row }];
        let tiles = &draft.tiles[draft.cell(row, 0).index()..][..=column];
        let earlier = tiles[..column].iter().filter(|&&tile| tile == tiles[column]).count();
        let is_like = |character| alphabet.get(character) == Some(Symbol::tile(tiles[column]));
        let portal = line.text().matches(is_like).nth(earlier);
        return Err(line.error_at(portal.unwrap_or(line.text()), error));
    }
    if let Err(error @ LevelError::Mixture { kind, .. }) = draft.check_mixture() {
        let line = text.lines().find(|line| line.number == given[kind.key()]);
        return Err(line.as_ref().unwrap_or(top).error(error));
    }
    Ok(draft)
}

/// Reads the header, and collects the rows of the grid.
fn sort_lines(text: &Text) -> Result<(Header, Vec<Line<'_>>), ReadError> {
    let mut header = Header::new();
    let mut rows = Vec::new();
    for line in text.lines() {
        let starts_with_own = || line.trimmed().starts_with(|first| header.defines(first));
        match line.kind() {
            Kind::Blank if line.is_comment() || !starts_with_own() => {}
            Kind::Setting if rows.is_empty() && !header.takes_as_row(&line) => {
                header.read(&line)?
            }
            _ => rows.push(line),
        }
    }
    Ok((header, rows))
}

/// Gives a better cause where the faulty row was never meant as one.
fn explain(error: ReadError, rows: &[Line], alphabet: &Alphabet) -> ReadError {
    let Some(row) = rows.iter().find(|row| row.number == error.line()) else { return error };
    let is_known = |character| character == ' ' || alphabet.get(character).is_some();
    match row.kind() {
        _ if row.bare().chars().all(is_known) => error,
        Kind::Setting if row.bare().contains(' ') || first_word(row.bare()).0.len() > 2 => row
            .error("header and legend lines come before the grid")
            .noting("a line `---` separates two levels"),
        Kind::Numbers if row.number == rows[0].number && row.bare().contains(' ') => {
            row.error("a level with a header has no size line: remove it")
        }
        Kind::Heading if row.number == rows[0].number => row
            .error(format!("{} is neither `key: value` nor a row of cells", quoted(row.bare())))
            .noting("a comment starts with `;`"),
        _ => error,
    }
}

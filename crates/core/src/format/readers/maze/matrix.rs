//! A matrix of 0 and 1 as text. Without brackets, as from `numpy.savetxt` or a spreadsheet, each
//! line is a row.

use super::{EMPTY_CELL, bit, blank, brackets, tile};
use crate::format::lines::{
    Kind, Line, Text, characters, is_number_row, is_padding, number, words,
};
use crate::format::readers::grid::{MOST_CELLS_IN_A_ROW, ragged};
use crate::format::{ReadError, ReadOptions};
use crate::level::Draft;

fn is_bit(field: &str) -> bool {
    matches!(number(field), Some(0.0 | 1.0))
}

fn rows(text: &Text) -> impl Iterator<Item = Line<'_>> {
    text.content().filter(|line| !is_remark(line))
}

/// Whether a line is one of the `# ...` that `savetxt` may put above and below the rows. Zeros and
/// ones alone after the `#` may be a damaged row.
fn is_remark(line: &Line) -> bool {
    line.trimmed().strip_prefix("# ").is_some_and(|remark| !words(remark).all(is_bit))
}

/// A size line is all numbers too, but it holds at most two, and the rows after it hold none. Words
/// among the first rows are left for [`read`] to refuse.
pub(crate) fn is_recognised(text: &Text) -> bool {
    let mut rows = rows(text).take(3).filter(|line| !matches!(line.kind(), Kind::Heading));
    text.findings.is_bracketed
        || rows.next().filter(|first| is_number_row(first.text())).is_some_and(|first| {
            let fields = fields(&first);
            let is_size = fields.len() <= 2 && !fields.iter().any(|it| it.starts_with('0'));
            let all_bits = fields.iter().all(|field| is_bit(field));
            match rows.next() {
                Some(second) => {
                    is_number_row(second.text()) || (all_bits && !is_size && first.bare().len() > 3)
                }
                None => fields.len() > 2,
            }
        })
}

/// Beside semicolons or tabs, a comma is a decimal mark.
fn fields<'a>(row: &'a Line) -> Vec<&'a str> {
    let text = row.text().trim_matches(is_padding);
    match [';', '\t', ','].into_iter().find(|&separator| text.contains(separator)) {
        Some(separator) => {
            let fields = text.split(separator).take(MOST_CELLS_IN_A_ROW);
            fields.map(|field| field.trim_matches(is_padding)).collect()
        }
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            characters(text).take(MOST_CELLS_IN_A_ROW).collect()
        }
        None => text.split_ascii_whitespace().take(MOST_CELLS_IN_A_ROW).collect(),
    }
}

pub(crate) fn read(text: &Text, options: ReadOptions) -> Result<Draft, ReadError> {
    if text.findings.is_bracketed {
        return brackets::read(text, options);
    }
    let lines = Vec::from_iter(rows(text));
    let top = lines.first().ok_or_else(|| text.error_at_end("the matrix has no rows"))?;
    if top.text().contains(';') {
        text.refuse_rows_in_comments(EMPTY_CELL)?;
    }
    text.refuse_comment_like(top)?;
    let width = fields(top).len();
    let board = blank(width, lines.len(), options);
    let mut draft = board.map_err(|error| error.on_line(top.number))?;
    for (row, tiles) in lines.iter().zip(draft.tiles.chunks_mut(width)) {
        let fields = fields(row);
        for (field, place) in fields.iter().zip(tiles) {
            *place = tile(bit(row, field)?, options);
        }
        if fields.len() != width {
            return Err(ragged(row, &fields, width, top.number));
        }
    }
    Ok(draft)
}

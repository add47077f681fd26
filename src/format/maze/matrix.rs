//! A matrix of 0 and 1 as text. Without brackets, as from `numpy.savetxt` or a spreadsheet, each
//! line is a row.

use super::{blank, brackets, tile};
use crate::format::error::quoted;
use crate::format::grid::{MOST_CELLS_IN_A_ROW, characters, ragged};
use crate::format::line::{Kind, Line, is_padding, words};
use crate::format::text::Text;
use crate::format::tilt::refuse_rows_in_comments;
use crate::format::{ReadError, ReadOptions};
use crate::level::Draft;

const EMPTY_CELL: &str = "an empty cell: write 0 or 1";

fn is_gap(character: char) -> bool {
    is_padding(character) || matches!(character, '[' | ']')
}

fn number(field: &str) -> Option<f64> {
    match field {
        "0" => Some(0.0),
        "1" => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ if field.contains(',') => field.replace(',', ".").parse().ok(),
        _ => field.parse().ok(),
    }
}

fn is_bit(field: &str) -> bool {
    matches!(number(field), Some(0.0 | 1.0))
}

/// Whether a line holds numbers or truth values, and nothing else.
pub(in crate::format) fn is_row(text: &str) -> bool {
    let mut fields = text.split(is_gap).filter(|field| !field.is_empty()).peekable();
    fields.peek().is_some() && fields.all(|field| number(field).is_some())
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
pub(in crate::format) fn is_recognised(text: &Text) -> bool {
    let mut rows = rows(text).take(3).filter(|line| !matches!(line.kind(), Kind::Heading));
    text.is_bracketed
        || rows.next().filter(|first| is_row(first.text())).is_some_and(|first| {
            let fields = fields(&first);
            let is_size = fields.len() <= 2 && !fields.iter().any(|it| it.starts_with('0'));
            let all_bits = fields.iter().all(|field| is_bit(field));
            match rows.next() {
                Some(second) => {
                    is_row(second.text()) || (all_bits && !is_size && first.bare().len() > 3)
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

pub(super) fn bit(row: &Line, field: &str) -> Result<bool, ReadError> {
    let cause = match number(field) {
        Some(value @ (0.0 | 1.0)) => return Ok(value == 1.0),
        _ if field.is_empty() => EMPTY_CELL.to_owned(),
        _ if field == "..." => {
            "NumPy left rows or columns out here: save the whole array with `numpy.save`".to_owned()
        }
        _ => format!(
            "a matrix holds only 0 and 1, not {}; save it without a heading, a header row or an \
             index column",
            quoted(field)
        ),
    };
    Err(row.error_at(field, cause))
}

pub(in crate::format) fn read(text: &Text, options: ReadOptions) -> Result<Draft, ReadError> {
    if text.is_bracketed {
        return brackets::read(text, options);
    }
    let lines = Vec::from_iter(rows(text));
    let top = lines.first().ok_or_else(|| text.error_at_end("the matrix has no rows"))?;
    if top.text().contains(';') {
        refuse_rows_in_comments(text, EMPTY_CELL)?;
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

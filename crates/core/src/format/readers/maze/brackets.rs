//! A matrix whose brackets make its rows: JSON, Python's lists, NumPy's `print` and `repr`, MATLAB.

use super::{bit, blank, tile};
use crate::format::lines::label::is_label;
use crate::format::lines::{Kind, Line, Text, first_word, is_number_row};
use crate::format::names::is_key;
use crate::format::{ReadError, ReadOptions};
use crate::level::{Draft, counted};

/// NumPy ends a line within a row only once the line is at least this long.
const WRAPPED_LINE: usize = 68;

fn is_gap(character: char) -> bool {
    matches!(character, ' ' | '\t' | ',' | '"' | '\'')
}

fn ends_field(character: char) -> bool {
    is_gap(character) || matches!(character, '[' | ']' | ';' | '#' | '%')
}

/// What follows the name before a matrix, such as `maze = np.array(`, if this line opens one.
fn opening<'a>(line: &'a Line) -> Option<&'a str> {
    let (name, matrix) = line.text().split_at(line.text().find('[')?);
    let is_name = name.chars().all(|c| c.is_alphanumeric() || " \t_.=({\":".contains(c))
        && name.trim_end().chars().last().is_none_or(|last| "=(:\"".contains(last))
        && !is_key(first_word(name.trim()).0);
    let inside = matrix.split([']', '#', '%']).next().unwrap_or_default();
    let first = inside.split(ends_field).find(|field| !field.is_empty());
    let is_bit = |field: &str| {
        is_number_row(field) && !field.starts_with(['2', '3', '4', '5', '6', '7', '8', '9'])
    };
    let is_matrix =
        first.map_or(!matrix.contains(']'), |first| is_bit(first) || matrix.starts_with("[["));
    (is_name && is_matrix).then_some(matrix)
}

pub(crate) fn opens(line: &Line) -> bool {
    opening(line).is_some()
}

#[derive(Default)]
struct Rows {
    bits: Vec<bool>,
    /// The cells in each row, and the line on which the first ended.
    width: Option<(usize, usize)>,
    /// Where in `bits` the current row starts.
    row_start: usize,
    depth: usize,
    is_nested: bool,
    has_semicolons: bool,
    /// How many outermost brackets were opened.
    lists: usize,
    /// Whether a line end within a single pair of brackets ends a row, as it does in MATLAB.
    lines_make_rows: bool,
}

impl Rows {
    fn end_row(&mut self, line: &Line, place: &str) -> Result<(), ReadError> {
        let cells = self.bits.len() - std::mem::replace(&mut self.row_start, self.bits.len());
        if cells == 0 {
            return Ok(());
        }
        let (width, first) = *self.width.get_or_insert((cells, line.number));
        if cells == width {
            return Ok(());
        }
        let found = counted(cells, "cell");
        let cause = format!("ragged row: it has {found}, but the row on line {first} has {width}");
        Err(line.error_at(place, cause))
    }

    /// Reads `rest`, the end of a line.
    fn read(&mut self, line: &Line, mut rest: &str) -> Result<(), ReadError> {
        loop {
            rest = rest.trim_start_matches(is_gap);
            let fault = |cause| Err(line.error_at(rest, cause));
            let in_row = self.bits.len() > self.row_start;
            let mut length = 1;
            match (rest.chars().next(), self.depth) {
                (None, 1) if self.lines_make_rows => return self.end_row(line, rest),
                (None, _) => return Ok(()),
                (Some('#' | '%'), _) if is_comment(rest) => length = rest.len(),
                (Some('['), 0) if self.is_nested || self.has_semicolons => {
                    return fault("a second matrix starts here: a line `---` separates two mazes");
                }
                (Some('['), 0) => (self.depth, self.lists) = (1, self.lists + 1),
                (Some('['), 1) if !in_row && self.lists == 1 => {
                    (self.depth, self.is_nested) = (2, true)
                }
                (Some('['), _) => {
                    return fault("a maze has two dimensions: rows, and cells in them");
                }
                (Some(']'), 1..) => {
                    self.end_row(line, rest)?;
                    self.depth -= 1;
                }
                (Some(';'), 1) => {
                    self.has_semicolons = true;
                    self.end_row(line, rest)?;
                }
                (Some(')' | '}' | ';'), 0) => {}
                (Some(_), 0) if is_keyword(rest) => length = rest.len(),
                (Some(_), 0) => return fault("this stands outside the brackets of the matrix"),
                (Some(first), _) => {
                    length = rest.find(ends_field).unwrap_or(rest.len()).max(first.len_utf8());
                    let value = bit(line, &rest[..length])?;
                    if self.depth == 1 && self.is_nested {
                        return fault("this cell stands outside the brackets of a row");
                    }
                    self.bits.push(value);
                }
            }
            rest = &rest[length..];
        }
    }
}

/// Words after `#` or `%`. With a bracket or without a letter, they may be a damaged row.
fn is_comment(text: &str) -> bool {
    !text.contains(['[', ']', ';'])
        && text.contains(char::is_alphabetic)
        && !is_number_row(&text[1..])
}

/// Such as the `dtype=uint8)` that ends NumPy's `repr`.
fn is_keyword(text: &str) -> bool {
    let (word, rest) = first_word(text);
    !word.is_empty() && rest.starts_with('=') && !rest.contains('[')
}

/// Whether a matrix is one pair of brackets around short lines, which only MATLAB gives a meaning.
/// Long lines or commas could as well be one row that was wrapped, so those are refused.
fn has_a_row_on_each_line<'a>(
    top: &Line,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<bool, ReadError> {
    let (mut opened, mut has_semicolons, mut filled) = (0, false, 0);
    let mut is_wrapped = false;
    for line in lines.filter(|line| line.number >= top.number) {
        let inside = line.text().split(']').next().unwrap_or_default();
        opened += line.text().matches('[').count();
        has_semicolons |= inside.contains(';');
        filled += usize::from(inside.contains(['0', '1', 'T', 'F', 't', 'f']));
        if !line.text().contains(']') {
            is_wrapped |= inside.len() >= WRAPPED_LINE || line.trimmed().ends_with(',');
        }
    }
    let is_flat = opened == 1 && !has_semicolons && filled > 1;
    if is_flat && is_wrapped {
        return Err(top
            .error("one pair of brackets holds several lines, which may be one row or many")
            .noting("give each row its own brackets, or end each with `;`"));
    }
    Ok(is_flat)
}

pub(super) fn read(text: &Text, options: ReadOptions) -> Result<Draft, ReadError> {
    // In MATLAB, a line may start with the `;` that ends the row above.
    let lines =
        || text.lines().filter(|line| line.kind() != Kind::Blank || is_number_row(line.text()));
    let top = lines().find(opens).ok_or_else(|| text.error("expected a matrix in brackets"))?;
    let lines_make_rows = has_a_row_on_each_line(&top, lines())?;
    let mut rows = Rows { lines_make_rows, ..Rows::default() };
    // Words above or below the brackets, which only outer brackets prove to be no row.
    let mut words = None;
    for line in lines() {
        let is_words = || {
            !line.text().contains(['[', ']']) && !matches!(line.kind(), Kind::Row | Kind::Numbers)
        };
        if line.number < top.number || (rows.depth == 0 && is_words()) {
            words = words.or(Some(line).filter(|line| !is_label(line)));
        } else {
            let start = if line.number == top.number { opening(&line) } else { None };
            rows.read(&line, start.unwrap_or(line.text()))?;
        }
    }
    if rows.depth > 0 {
        return Err(text.error_at_end("the matrix is cut short: a `]` is missing"));
    }
    if let Some(words) =
        words.filter(|_| !(rows.is_nested || rows.has_semicolons || lines_make_rows))
    {
        return Err(words
            .error("this is not a row in brackets")
            .noting("if it is a heading, remove it"));
    }
    let (width, _) = rows.width.ok_or_else(|| top.error("the matrix has no rows"))?;
    let board = blank(width, rows.bits.len() / width, options);
    let mut draft = board.map_err(|error| error.on_line(top.number))?;
    draft.tiles.iter_mut().zip(rows.bits).for_each(|(place, bit)| *place = tile(bit, options));
    Ok(draft)
}

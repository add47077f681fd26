//! Grids with thin walls, in which cells stand at the odd rows and columns.

use crate::format::error::quoted;
use crate::format::lines::{Line, SEPARATORS, characters, is_padding};
use crate::format::readers::add_wall;
use crate::format::readers::grid::{Alphabet, MOST_CELLS_IN_A_ROW};
use crate::format::{ReadError, ReadOptions};
use crate::level::Draft;

const MOST_MARKS: usize = 2 * MOST_CELLS_IN_A_ROW + 1;

pub(crate) fn starts(first_row: &Line) -> bool {
    first_row.text().trim_start_matches([' ', '\t', '"']).starts_with('+')
}

/// Reads one or more rows into a board with the texts and rules of `prototype`.
pub(super) fn read(
    rows: &[Line],
    alphabet: &Alphabet,
    prototype: &Draft,
    options: ReadOptions,
) -> Result<Draft, ReadError> {
    let top = &rows[0];
    let layout = Layout::of(top);
    let span = layout.marks(top)?.len();
    if span < 3 || span % 2 == 0 {
        return Err(top.error_at_end("the top row must run from `+` to `+`, as in `+-+-+`"));
    }
    let height = (rows.len() / 2).max(1);
    let board = options.board(prototype, span / 2, height);
    let mut draft = board.map_err(|error| error.on_line(top.number))?;
    for (y, row) in rows.iter().enumerate() {
        let marks = layout.marks(row)?;
        if let Some(extra) = marks.get(span) {
            let cause = format!("the row is wider than the top row, on line {}", top.number);
            return Err(row.error_at(extra, cause));
        }
        for (x, &mark) in marks.iter().enumerate().filter(|(_, mark)| !mark.trim().is_empty()) {
            match (y % 2, x % 2, mark) {
                (1, 1, _) => {
                    draft.put(draft.cell(y / 2, x / 2), alphabet.read(row, mark)?);
                }
                (0, 0, "+" | "|") => {}
                (0, 0, "-") if marks[x.saturating_sub(1)] == "-" => {}
                (0, 1, "-" | "|") | (1, 0, "|" | "-") => add_wall(&mut draft, y, x),
                _ => return Err(row.error_at(mark, misplaced(mark, y, x))),
            }
        }
        options.check_memory(draft.bytes()).map_err(|error| error.on_line(row.number))?;
    }
    if rows.len() < 3 || rows.len().is_multiple_of(2) {
        let cause = "the grid lacks its bottom row of `+` and `-`, or a row of cells is blank";
        return Err(rows[rows.len() - 1].error(cause));
    }
    Ok(draft)
}

fn misplaced(mark: &str, y: usize, x: usize) -> String {
    let expected = match (y % 2, x % 2) {
        (0, 0) => "a corner, `+`",
        (0, _) => "`-` or a space",
        _ => "`|` or a space",
    };
    let note = "rows of cells and of walls take turns, and a row of cells may not be blank";
    format!("expected {expected}, found {}: leading spaces count, {note}", quoted(mark))
}

/// How the top row is set out, which holds for all rows.
enum Layout {
    Indented(usize),
    Spreadsheet(char),
}

impl Layout {
    fn of(top: &Line) -> Self {
        match top.bare().chars().find(|character| SEPARATORS.contains(character)) {
            Some(separator) => Layout::Spreadsheet(separator),
            None => Layout::Indented(top.text().find('+').unwrap_or(0)),
        }
    }

    /// One slice for each column, up to the last that is not blank.
    fn marks<'a>(&self, row: &'a Line) -> Result<Vec<&'a str>, ReadError> {
        match *self {
            Layout::Indented(indent) => {
                let text = row.text().trim_ascii_end();
                if text.len() - text.trim_start_matches([' ', '\t', '"']).len() < indent {
                    return Err(row.error("the row is indented less than the top row"));
                }
                let text = &text[indent..];
                match text.find('\t') {
                    Some(tab) => Err(row.error_at(&text[tab..], "a tab has no width: use spaces")),
                    None => Ok(characters(text).take(MOST_MARKS).collect()),
                }
            }
            Layout::Spreadsheet(separator) => {
                let fields = row.text().trim_end_matches(is_padding).split(separator);
                let fields = fields.take(MOST_MARKS);
                let marks: Vec<_> = fields.map(|field| field.trim_matches(is_padding)).collect();
                match marks.iter().find(|mark| mark.chars().count() > 1) {
                    Some(long) => Err(row.error_at(long, "expected one character in each cell")),
                    None => Ok(marks),
                }
            }
        }
    }
}

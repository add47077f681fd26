//! Rows of cells, unbroken or spaced or from a spreadsheet, and what their characters stand for.

use std::collections::HashMap;

use crate::format::error::quoted;
use crate::format::lines::{Line, SEPARATORS, characters, is_padding, words};
use crate::format::{ReadError, ReadOptions};
use crate::level::{Cell, Draft, MAX_SIDE, STANDARD_SYMBOLS, Symbol, counted};

pub(super) const EMPTY_CELL: &str = "an empty cell: write `.` for floor";

/// Enough of a row to show that it passes the board size limit.
pub(super) const MOST_CELLS_IN_A_ROW: usize = MAX_SIDE + 1;

/// The meaning of each character that a grid may hold.
pub(super) struct Alphabet {
    ascii: [Option<Symbol>; 128],
    others: HashMap<char, Symbol>,
    /// The likely fix for a character that has no meaning.
    advice: fn(char) -> String,
}

impl Alphabet {
    /// Of two entries for one character, the later one counts.
    pub(super) fn new(
        entries: impl IntoIterator<Item = (char, Symbol)>,
        advice: fn(char) -> String,
    ) -> Self {
        let mut alphabet = Alphabet { ascii: [None; 128], others: HashMap::new(), advice };
        for (character, symbol) in entries {
            match alphabet.ascii.get_mut(character as usize) {
                Some(slot) => *slot = Some(symbol),
                None => drop(alphabet.others.insert(character, symbol)),
            }
        }
        alphabet
    }

    /// The characters of `.tilt`, with a level's own.
    pub(super) fn standard(legend: &[(char, Symbol)]) -> Self {
        Alphabet::new(STANDARD_SYMBOLS.iter().chain(legend).copied(), |character| match character {
            '0' => "this is a zero; did you mean `O`, a hole?".to_owned(),
            '+' | '|' | '-' => "a grid with thin walls starts with `+`".to_owned(),
            _ => format!("give it a meaning above the grid, as in `{character} = wall`"),
        })
    }

    pub(super) fn get(&self, character: char) -> Option<Symbol> {
        match self.ascii.get(character as usize) {
            Some(&symbol) => symbol,
            None => self.others.get(&character).copied(),
        }
    }

    /// The meaning of the character that `cell`, a slice of `line`, starts with.
    pub(super) fn read(&self, line: &Line, cell: &str) -> Result<Symbol, ReadError> {
        let character = cell.chars().next().unwrap_or(' ');
        self.get(character).ok_or_else(|| {
            let advice = (self.advice)(character);
            let cause = match character {
                '!'..='~' => format!("unknown character `{character}`: {advice}"),
                _ => {
                    let code = u32::from(character);
                    format!("unknown character `{character}` (U+{code:04X}): {advice}")
                }
            };
            line.error_at(cell, cause)
        })
    }

    fn is_gap(&self, character: char) -> bool {
        is_padding(character) && self.get(character).is_none()
    }

    /// The spreadsheet's separator that a row holds, if any.
    pub(super) fn separator(&self, row: &Line) -> Option<char> {
        row.trimmed().chars().find(|c| SEPARATORS.contains(c) && self.is_gap(*c))
    }
}

/// Puts the cells of a row into `cells`. Either all of them have gaps between them, or none do:
/// anything else may be a space or an empty cell that stands for floor, and is refused.
fn split_row<'a>(
    row: &'a Line,
    alphabet: &Alphabet,
    cells: &mut Vec<&'a str>,
) -> Result<(), ReadError> {
    cells.clear();
    let is_gap = |character| alphabet.is_gap(character);
    let text = row.text().trim_matches(is_gap);
    let Some(first_gap) = text.find(is_gap) else {
        cells.extend(characters(text).take(MOST_CELLS_IN_A_ROW));
        return Ok(());
    };
    let mut separators = 0;
    let mut after_cell = false;
    for part in characters(text) {
        if cells.len() == MOST_CELLS_IN_A_ROW {
            break;
        }
        let is_cell = !part.starts_with(is_gap);
        if is_cell && after_cell {
            return Err(mixed_row(row, &text[first_gap..], text));
        }
        separators = if is_cell { 0 } else { separators + part.matches(SEPARATORS).count() };
        if separators > 1 {
            return Err(row.error_at(part, EMPTY_CELL));
        }
        after_cell = is_cell;
        cells.extend(is_cell.then_some(part));
    }
    Ok(())
}

/// The error for a row, trimmed to `text`, in which only some cells have a `gap` between them.
fn mixed_row(row: &Line, gap: &str, text: &str) -> ReadError {
    let long = words(text).find(|word| word.chars().count() > 1);
    match long.filter(|_| text.matches(SEPARATORS).count() > 1) {
        Some(long) => {
            row.error_at(long, format!("a cell holds one character, not {}", quoted(long)))
        }
        None => {
            let mark = if gap.starts_with(' ') { "a space".into() } else { quoted(&gap[..1]) };
            row.error_at(gap, format!("{mark} is not a cell: write `.` for floor"))
        }
    }
}

/// Reads one or more rows without thin walls, into a board with the texts and rules of `prototype`.
pub(super) fn read(
    rows: &[Line],
    alphabet: &Alphabet,
    prototype: &Draft,
    options: ReadOptions,
) -> Result<Draft, ReadError> {
    let mut cells = Vec::new();
    split_row(&rows[0], alphabet, &mut cells)?;
    let width = cells.len();
    let board = options.board(prototype, width, rows.len());
    let mut draft = board.map_err(|error| error.on_line(rows[0].number))?;
    let leading = |row: &Line| {
        let margin = row.text().split(|character| !alphabet.is_gap(character)).next();
        margin.map_or(0, |margin| margin.matches(',').count())
    };
    for (index, row) in rows.iter().enumerate() {
        split_row(row, alphabet, &mut cells)?;
        if leading(row) != leading(&rows[0]) {
            let blank = if leading(row) > leading(&rows[0]) { row } else { &rows[0] };
            return Err(blank.error(EMPTY_CELL));
        }
        for (column, cell) in cells.iter().enumerate() {
            let symbol = alphabet.read(row, cell)?;
            if column < width {
                draft.put(Cell::new(index * width + column), symbol);
            }
        }
        if cells.len() != width {
            return Err(ragged(row, &cells, width, rows[0].number));
        }
        options.check_memory(draft.bytes()).map_err(|error| error.on_line(row.number))?;
    }
    Ok(draft)
}

/// The error for a row whose `cells` are not as many as those of the first row.
pub(super) fn ragged(row: &Line, cells: &[&str], width: usize, first_line: usize) -> ReadError {
    let found = counted(cells.len(), "cell");
    let cause = format!("ragged row: it has {found}, but the row on line {first_line} has {width}");
    match cells.get(width) {
        Some(extra) => row.error_at(extra, cause),
        None => row.error_at_end(cause),
    }
}

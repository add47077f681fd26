//! What the formats without a header share: perhaps a heading, perhaps a size line, then rows.

use super::grid::{self, Alphabet, EMPTY_CELL};
use crate::format::error::{UNRECOGNISED, quoted};
use crate::format::lines::{Kind, Line, Text, words};
use crate::format::options::prototype;
use crate::format::{ReadError, ReadOptions};
use crate::level::{Draft, Preset, check_size, counted};

const ONLY_ABOVE_A_SIZE_LINE: &str =
    "if it is a heading, remove it, or put the size line `ROWS COLUMNS` below it";

pub(crate) struct Board<'a> {
    pub(super) size: Option<SizeLine<'a>>,
    /// At least one.
    pub(super) rows: Vec<Line<'a>>,
    pub(super) options: ReadOptions,
}

/// `N M`, or `N` alone for a square.
pub(super) struct SizeLine<'a> {
    pub(super) line: Line<'a>,
    pub(super) is_square: bool,
    height: usize,
    width: usize,
}

impl<'a> SizeLine<'a> {
    fn read(line: Line<'a>) -> Result<Self, ReadError> {
        let size = |word: &str| word.parse().unwrap_or(usize::MAX);
        let (height, width) = match *words(line.text()).take(3).collect::<Vec<_>>() {
            [side] => (size(side), None),
            [height, width] => (size(height), Some(size(width))),
            _ => return Err(line.error("a size line holds two numbers: rows, then columns")),
        };
        let (is_square, width) = (width.is_none(), width.unwrap_or(height));
        check_size(width, height).map_err(|error| line.error(error))?;
        Ok(SizeLine { line, is_square, height, width })
    }

    fn check(&self, draft: &Draft) -> Result<(), ReadError> {
        let (said, found) = ((self.height, self.width), (draft.height, draft.width));
        if said == found {
            return Ok(());
        }
        let describe = |(rows, columns)| counted(rows, "row") + " of " + &counted(columns, "cell");
        let error = self.line.error(format!(
            "the size line says {}, but the grid has {}",
            describe(said),
            describe(found)
        ));
        let swapped = format!("the numbers are swapped: rows come first, `{} {}`", said.1, said.0);
        Err(if said == (found.1, found.0) { error.noting(&swapped) } else { error })
    }
}

/// The size line and the rows of a board that stands on one line, perhaps before its answer.
fn split_one_line<'a>(line: &Line<'a>) -> Option<Result<(SizeLine<'a>, Vec<Line<'a>>), ReadError>> {
    let (size, rest) = line.board_on_one_line()?;
    Some(SizeLine::read(line.part(size)).and_then(|size| {
        let mut parts = words(rest);
        let rows = Vec::from_iter(parts.by_ref().take(size.height).map(|row| line.part(row)));
        match parts.find(|part| part.contains(['.', '#'])) {
            Some(extra) => Err(line
                .error_at(extra, "the line has more rows than its size says")
                .noting("give each board a line of its own")),
            None => Ok((size, rows)),
        }
    }))
}

impl<'a> Board<'a> {
    pub(crate) fn find(text: &'a Text, options: ReadOptions) -> Result<Self, ReadError> {
        let mut lines = text.content().peekable();
        let (size, mut rows) = match lines.peek().and_then(split_one_line).transpose()? {
            Some((size, rows)) => (lines.next().and(Some(size)), rows),
            None => {
                let size = lines.next_if(|line| line.kind() == Kind::Numbers);
                (size.map(SizeLine::read).transpose()?, Vec::new())
            }
        };
        rows.extend(lines);
        let is_words = |line: &Line| !matches!(line.kind(), Kind::Row | Kind::Numbers);
        let unnamed = if options.format.is_none() { &format!("{UNRECOGNISED}: ") } else { "" };
        match (rows.first(), &size) {
            (None, Some(size)) => return Err(size.line.error("no grid follows the size line")),
            (None, None) => return Err(text.error_at_end("expected a grid below this heading")),
            (Some(top), None) if is_words(top) && rows.iter().all(is_words) => {
                return Err(top.error(format!("{unnamed}expected a grid, but found only words")));
            }
            (Some(top), None) if is_words(top) => {
                let cause = format!("{unnamed}{} is not a row of cells", quoted(top.bare()));
                return Err(top.error(cause).noting(ONLY_ABOVE_A_SIZE_LINE));
            }
            (Some(top), _) if top.text().contains(';') => {
                text.refuse_rows_in_comments(EMPTY_CELL)?;
            }
            (Some(top), None) => text.refuse_comment_like(top)?,
            (Some(_), Some(_)) => {}
        }
        Ok(Board { size, rows, options })
    }

    /// Every place of a character, as its row and a slice of that row.
    pub(super) fn places(&self, wanted: char) -> impl Iterator<Item = (&Line<'a>, &str)> {
        self.rows
            .iter()
            .flat_map(move |row| row.text().matches(wanted).map(move |cell| (row, cell)))
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.rows.iter().any(|row| row.text().contains(character))
    }

    pub(super) fn read(&self, alphabet: &Alphabet, preset: Preset) -> Result<Draft, ReadError> {
        self.check_size(grid::read(&self.rows, alphabet, &prototype(preset.rules()), self.options)?)
    }

    pub(super) fn check_size(&self, draft: Draft) -> Result<Draft, ReadError> {
        self.size.as_ref().map_or(Ok(()), |size| size.check(&draft)).map(|()| draft)
    }

    /// Requires exactly `count` of a character, which is a `noun` in this `game`.
    pub(super) fn require(
        &self,
        (character, count, noun): (char, usize, &str),
        game: &str,
    ) -> Result<(), ReadError> {
        let found = self.places(character).count();
        if found == count {
            return Ok(());
        }
        let has = if found == 0 { format!("no {noun}") } else { counted(found, noun) };
        let cause = format!("the board has {has} (`{character}`), but {game} has exactly {count}");
        Err(match self.places(character).nth(count) {
            Some((row, extra)) => row.error_at(extra, cause),
            None => self.rows[0].error(cause),
        })
    }
}

//! The text of one level.

use std::fmt::Display;

use super::label::is_label;
use super::line::{self, Kind, Line, UNDECODABLE, first_word};
use crate::format::error::{ReadError, undecodable_warning};
use crate::level::Draft;

/// The lines of one level, each ended by a line feed.
#[derive(Debug, Default)]
pub struct Text {
    text: String,
    pub(crate) first_line: usize,
    /// The first line with bytes that could not be decoded, whether it was kept or not.
    undecodable: Option<usize>,
    pub(crate) findings: Findings,
}

/// What was learnt about a level's lines while its end was looked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Findings {
    /// The lines above this one are proved to be no part of the level.
    pub(crate) start: usize,
    /// The character of the Markdown fences that are proved to be no rows.
    pub(crate) fence_mark: Option<char>,
    pub(crate) has_settings: bool,
    /// It is a matrix in brackets.
    pub(crate) is_bracketed: bool,
    pub(crate) is_lmsolve: bool,
}

impl Text {
    /// Adds `kept` in the place of `line`.
    pub(crate) fn push(&mut self, line: &Line, kept: &str) {
        if self.text.is_empty() {
            self.first_line = line.number;
        }
        if !line.text().is_ascii() && line.text().contains(UNDECODABLE) {
            self.undecodable.get_or_insert(line.number);
        }
        self.text.extend([kept, "\n"]);
    }

    pub(crate) fn as_typed(&self) -> &str {
        &self.text
    }

    /// Whether it has a comment, and else only empty lines.
    pub(crate) fn is_only_comments(&self) -> bool {
        let mut lines = line::lines(&self.text, self.first_line);
        lines.clone().all(|line| line.kind() == Kind::Blank) && lines.any(|line| line.is_comment())
    }

    /// The title, which even a level that cannot be read may have.
    pub(crate) fn title(&self) -> Option<String> {
        let is_title = |line: &Line| first_word(line.bare()).0.eq_ignore_ascii_case("title");
        self.lines().find(|line| !line.is_comment() && is_title(line))?.free_text()
    }

    /// The lines, without the page, fences and headings around the level.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let is_fence = |line: &Line| {
            self.findings.fence_mark.is_some_and(|mark| line.bare().starts_with(mark))
                && line.kind() == Kind::Fence
        };
        let lines = line::lines(&self.text, self.first_line);
        lines.filter(move |line| line.number >= self.findings.start && !is_fence(line))
    }

    /// The lines of a level that has no header, without its comments and a sample's heading.
    pub(crate) fn content(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let filled = self.lines().filter(|line| line.kind() != Kind::Blank);
        filled.skip_while(|line| line.kind() != Kind::Numbers && is_label(line))
    }

    /// Refuses a comment that is as long as a row and is made of that row's kind of characters: its
    /// `;` may stand in the place of a cell, and without a size line nothing would show the loss.
    pub(crate) fn refuse_comment_like(&self, row: &Line) -> Result<(), ReadError> {
        let is_like = |line: &Line| {
            line.is_comment()
                && line.trimmed().len() == row.trimmed().len()
                && !matches!(line.part(line.bare()).kind(), Kind::Blank | Kind::Heading)
        };
        match self.lines().find(is_like) {
            Some(line) => Err(line
                .error("this comment looks like a row with `;` in the place of a cell")
                .noting("mend it or remove it")),
            None => Ok(()),
        }
    }

    /// In a grid with semicolons between its cells, a row whose first cell is empty looks like a
    /// comment, and must not vanish.
    pub(crate) fn refuse_rows_in_comments(&self, cause: &str) -> Result<(), ReadError> {
        let is_row = |line: &Line| {
            let is_cell = |field: &str| field.chars().count() <= 1;
            line.is_comment() && !line.bare().is_empty() && line.trimmed().split(';').all(is_cell)
        };
        self.lines().find(is_row).map_or(Ok(()), |row| Err(row.error(cause)))
    }

    /// For a level that was read in spite of undecodable bytes. Readers refuse those in a cell, a
    /// key, a colour or a number, so they stand where they change no answer.
    pub(crate) fn warning(&self) -> Option<String> {
        self.undecodable.map(undecodable_warning)
    }

    /// Runs a reader of this text. Undecodable bytes are named, in a warning or in the error.
    pub(crate) fn read_with(
        &self,
        read: impl FnOnce() -> Result<Draft, ReadError>,
    ) -> Result<Draft, ReadError> {
        self.check_is_text()?;
        match (read(), self.warning()) {
            (Ok(mut draft), warning) => {
                draft.doubts.0.extend(warning);
                Ok(draft)
            }
            (Err(error), Some(warning)) if !error.is_over_budget() => {
                let faulty = self.lines().find(|line| line.number == error.line());
                Err(faulty.and_then(|line| line.undecodable()).unwrap_or(error.noting(&warning)))
            }
            (Err(error), _) => Err(error),
        }
    }

    pub(crate) fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.first_line, 1, cause)
    }

    pub(crate) fn error_at_end(&self, cause: impl Display) -> ReadError {
        match self.lines().filter(|line| line.kind() != Kind::Blank).last() {
            Some(last) => last.error(cause),
            None => self.error(cause),
        }
    }

    /// Refuses bytes that no text holds. A title or a comment may hold anything.
    fn check_is_text(&self) -> Result<(), ReadError> {
        if !self.text.bytes().any(is_binary) {
            return Ok(());
        }
        let is_free_text = |line: &Line| line.is_comment() || line.kind() == Kind::Setting;
        for line in self.lines().filter(|line| !is_free_text(line)) {
            if let Some(start) = line.text().bytes().position(is_binary) {
                let column = line.text()[..start].chars().count() + 1;
                return Err(ReadError::new(line.number, column, BINARY));
            }
        }
        Ok(())
    }
}

const BINARY: &str = "the format is not recognised: this is a binary file, or text that \
    needs `--encoding`, such as utf-16le";

pub(crate) fn is_binary(byte: u8) -> bool {
    byte < 7
}

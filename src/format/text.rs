//! The text of one level.

use std::fmt::Display;

use super::ReadError;
use super::error::NAME_THE_ENCODING;
use super::header::free_text;
use super::label::is_label;
use super::line::{self, Kind, Line, UNDECODABLE, first_word};
use super::shape::Shape;
use crate::level::Draft;

/// The lines of one level, each ended by a line feed.
#[derive(Debug, Default)]
pub(crate) struct Text {
    text: String,
    pub(super) first_line: usize,
    /// The first line with bytes that could not be decoded, whether it was kept or not.
    undecodable: Option<usize>,
    /// The lines above this one are no part of the level.
    start: usize,
    fence_mark: Option<char>,
    pub(super) has_settings: bool,
    pub(super) is_bracketed: bool,
    pub(super) is_lmsolve: bool,
}

impl Text {
    /// Adds `kept` in the place of `line`.
    pub(super) fn push(&mut self, line: &Line, kept: &str) {
        if self.text.is_empty() {
            self.first_line = line.number;
        }
        if !line.text().is_ascii() && line.text().contains(UNDECODABLE) {
            self.undecodable.get_or_insert(line.number);
        }
        self.text.extend([kept, "\n"]);
    }

    /// The whole text, with what its lines have shown.
    pub(super) fn shaped(self, shape: &Shape) -> Self {
        let Shape { start, fence_mark, has_settings, is_bracketed, is_lmsolve, .. } = *shape;
        Text { start, fence_mark, has_settings, is_bracketed, is_lmsolve, ..self }
    }

    pub(super) fn size(&self) -> usize {
        self.text.len()
    }

    /// The title, which even a level that cannot be read may have.
    pub(super) fn title(&self) -> Option<String> {
        let is_title = |line: &Line| first_word(line.bare()).0.eq_ignore_ascii_case("title");
        free_text(&self.lines().find(|line| !line.is_comment() && is_title(line))?)
    }

    /// The lines, without the page, fences and headings around the level.
    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let is_fence = |line: &Line| {
            self.fence_mark.is_some_and(|mark| line.bare().starts_with(mark))
                && line.kind() == Kind::Fence
        };
        let lines = line::lines(&self.text, self.first_line);
        lines.filter(move |line| line.number >= self.start && !is_fence(line))
    }

    /// The lines of a level that has no header, without its comments and a sample's heading.
    pub(super) fn content(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let filled = self.lines().filter(|line| line.kind() != Kind::Blank);
        filled.skip_while(|line| line.kind() != Kind::Numbers && is_label(line))
    }

    /// Refuses a comment that is as long as a row and is made of that row's kind of characters: its
    /// `;` may stand in the place of a cell, and without a size line nothing would show the loss.
    pub(super) fn refuse_comment_like(&self, row: &Line) -> Result<(), ReadError> {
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

    /// For a level that was read in spite of undecodable bytes. Readers refuse those in a cell, a
    /// key, a colour or a number, so they stand where they change no answer.
    pub(super) fn warning(&self) -> Option<String> {
        let line = self.undecodable?;
        Some(format!("line {line} has bytes that cannot be decoded: {NAME_THE_ENCODING}"))
    }

    /// Runs a reader of this text. Undecodable bytes are named, in a warning or in the error.
    pub(super) fn read_with(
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

    pub(super) fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.first_line, 1, cause)
    }

    pub(super) fn error_at_end(&self, cause: impl Display) -> ReadError {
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

pub(super) fn is_binary(byte: u8) -> bool {
    byte < 7
}

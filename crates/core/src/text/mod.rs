//! Text for people, in a terminal or a report.

mod board;
mod messages;

use std::fmt::Display;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

pub use board::{GAP, add_side_by_side, rows, state_key};
pub use messages::{Locale, Messages};

/// Colours text, if it is enabled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    pub enabled: bool,
}

impl Paint {
    /// Roughly the bytes that a character takes, with the codes for its colour.
    pub fn bytes_per_character(self) -> usize {
        if self.enabled { 12 } else { 1 }
    }

    pub fn with(self, style: Style, text: impl Display) -> String {
        if self.enabled { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn bold(self, text: impl Display) -> String {
        self.with(Style::new().bold(), text)
    }
}

/// The text, and spaces up to so many columns of a terminal. A Hangul syllable takes two.
pub fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(text.width()))
}

/// A cell of text in CSV. A spreadsheet would take one that starts with a sign for a formula, unless
/// an apostrophe comes first.
pub fn csv_cell(text: &str) -> String {
    let (text, signs) = (text.trim_end(), ['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = if text.trim_start().starts_with(signs) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

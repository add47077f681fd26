//! Text for people, in a terminal or a report.

mod board;

use std::fmt::Display;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

pub use board::{GAP, add_side_by_side, rows, state_key};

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

//! Why a level cannot be read or written, and users' text made safe for such messages.

use std::fmt;

use crate::level::is_unprintable;

/// Why a text cannot be read, and where. It displays as `line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {cause}")]
pub struct ReadError {
    line: usize,
    column: usize,
    cause: String,
    excerpt: Option<Box<(String, String)>>,
    is_over_budget: bool,
}

/// Why a level has no form in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(pub(super) String);

pub(super) const UNRECOGNISED: &str = "the format is not recognised";
pub const NAME_THE_ENCODING: &str =
    "name the file's encoding with `--encoding`, such as euc-kr, shift_jis or windows-1252";

pub(super) fn undecodable_warning(line: usize) -> String {
    format!("line {line} has bytes that cannot be decoded: {NAME_THE_ENCODING}")
}

/// How many characters an excerpt shows on each side, and a message quotes.
const SHOWN: usize = 40;

impl ReadError {
    pub(crate) fn new(line: usize, column: usize, cause: impl fmt::Display) -> Self {
        let cause = printable(&cause.to_string());
        ReadError { line, column, cause, excerpt: None, is_over_budget: false }
    }

    /// A fault of a whole input, or one whose line the caller knows.
    pub(super) fn at_start(cause: impl fmt::Display) -> Self {
        ReadError::new(1, 1, cause)
    }

    #[doc(hidden)]
    pub fn over_budget() -> Self {
        let cause = "the memory ran out: the input is too large for the budget (`--memory`)";
        ReadError { is_over_budget: true, ..ReadError::at_start(cause) }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        ReadError { line, ..self }
    }

    /// The same cause, at the place of another error.
    pub(super) fn placed_as(self, other: &ReadError) -> Self {
        ReadError { cause: self.cause, is_over_budget: self.is_over_budget, ..other.clone() }
    }

    /// For an error in a text that starts after `columns` characters of its line.
    pub(super) fn shifted_right(self, columns: usize) -> Self {
        ReadError { column: self.column + columns, ..self }
    }

    /// Whether the input may be sound, and only passes the [memory budget](super::ReadOptions::memory).
    pub fn is_over_budget(&self) -> bool {
        self.is_over_budget
    }

    /// Keeps the part of the faulty line that lies around the column.
    pub(super) fn showing(mut self, line: &str) -> Self {
        let fault = self.column - 1;
        let first = fault.saturating_sub(SHOWN);
        let part = |from, count| printable(&String::from_iter(line.chars().skip(from).take(count)));
        let before = if first > 0 { "…" } else { "" }.to_owned() + &part(first, fault - first);
        let cut = if line.chars().nth(fault + SHOWN).is_some() { "…" } else { "" };
        self.excerpt = Some(Box::new((before, part(fault, SHOWN) + cut)));
        self
    }

    /// Adds advice to the cause.
    pub(super) fn noting(mut self, note: &str) -> Self {
        let joint = if self.cause.ends_with('?') { "" } else { ";" };
        self.cause = format!("{}{joint} {note}", self.cause);
        self
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong, and the likely fix. It holds no control characters.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The text of the line just before the fault and from the fault on, safe to print. `None` if
    /// the fault lies in no one line, as in a picture.
    pub fn excerpt(&self) -> Option<(&str, &str)> {
        self.excerpt.as_deref().map(|(before, after)| (&**before, &**after))
    }
}

/// The text with tabs as spaces, and other control characters spelled out, as in `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => safe.push(' '),
            _ if is_unprintable(character) => safe.extend(character.escape_unicode()),
            _ => safe.push(character),
        }
    }
    safe
}

/// The start of a user's text in backticks, for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Says that `word` is no known `what`, and names the nearest choice, or else all of them.
pub(super) fn unknown_word(what: &str, word: &str, choices: &[&str]) -> String {
    let fix = match nearest_word(word, choices) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("expected one of {}", choices.join(", ")),
    };
    format!("unknown {what} {}: {fix}", quoted(word))
}

/// The choice that `word` is, or is a misspelling of.
pub(super) fn nearest_word<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let typed: String = word.chars().take(SHOWN).flat_map(char::to_lowercase).collect();
    let distances = choices.iter().map(|&choice| (strsim::osa_distance(&typed, choice), choice));
    let (distance, choice) = distances.min()?;
    (distance <= choice.len().div_ceil(3)).then_some(choice)
}

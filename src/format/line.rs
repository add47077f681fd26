//! One line of text with the marks of keyboards and web pages undone, and what kind of line it is.

use std::borrow::Cow;
use std::fmt::Display;

use super::ReadError;
use super::error::{NAME_THE_ENCODING, printable, quoted};
use super::header::KEYS;
use super::maze::matrix;

/// What spreadsheets put between cells.
pub(super) const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// What stands for bytes that could not be decoded.
pub(super) const UNDECODABLE: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    raw: &'a str,
    text: Cow<'a, str>,
    /// For a [`Line::part`], the bytes of plain text before it.
    skipped: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Empty, or a comment.
    Blank,
    /// `---`, between the levels of a pack.
    Divider,
    /// The start or end of a Markdown code block.
    Fence,
    /// Whole numbers only.
    Numbers,
    /// `key: value`, `key = value` or `X = meaning`.
    Setting,
    /// Words for people, such as `Sample Input 1`.
    Heading,
    Row,
}

pub(super) fn lines(text: &str, first_number: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    text.split_terminator('\n').zip(first_number..).map(|(raw, number)| Line::new(number, raw))
}

/// Appends the plain form of a character. Invisible ones have none.
fn fold(character: char, text: &mut String) {
    match character {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => text.push(' '),
        '！'..='～' => text.push(char::from((u32::from(character) - 0xff01) as u8 + b'!')),
        '。' | '｡' => text.push('.'),
        '、' | '､' => text.push(','),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => text.push('-'),
        '…' => text.push_str("..."),
        _ => text.push(character),
    }
}

pub(super) fn is_padding(character: char) -> bool {
    matches!(character, ' ' | '\t' | ',' | ';' | '"')
}

/// The parts of a text between spaces and a spreadsheet's marks.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).filter(|word| !word.is_empty())
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Line<'a> {
    pub(super) fn new(number: usize, raw: &'a str) -> Self {
        if raw.is_ascii() {
            return Line { number, raw, text: raw.into(), skipped: 0 };
        }
        let mut text = String::with_capacity(raw.len());
        raw.chars().for_each(|character| fold(character, &mut text));
        Line { number, raw, text: text.into(), skipped: 0 }
    }

    /// A slice of this line's text as a line of its own, whose errors keep their columns.
    pub(super) fn part(&self, part: &str) -> Self {
        Line { text: part.to_owned().into(), skipped: self.plain_column(part) - 1, ..*self }
    }

    /// Splits a line such as `2 3 o.. .#o` into its size and its rows.
    pub(super) fn board_on_one_line(&self) -> Option<(&str, &str)> {
        let text = self.bare();
        let (size, rows) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ' ')?);
        let is_row = |word: &str| word.chars().all(|c| ".#OPRBo".contains(c));
        let is_size = size.ends_with(' ') && words(size).count() <= 2;
        (is_size && words(rows).next().is_some_and(is_row)).then_some((size, rows))
    }

    /// The whole line in plain characters.
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn trimmed(&self) -> &str {
        self.text.trim_ascii()
    }

    /// Without the quotes and empty cells that a spreadsheet puts around it.
    pub(super) fn bare(&self) -> &str {
        self.text.trim_matches(is_padding)
    }

    pub(super) fn is_comment(&self) -> bool {
        self.trimmed().trim_start_matches('"').starts_with(';')
    }

    pub(super) fn kind(&self) -> Kind {
        let bare = self.bare();
        match bare.as_bytes() {
            [] => Kind::Blank,
            _ if self.is_comment() => Kind::Blank,
            // Excel's note of the separator.
            b"sep=" => Kind::Blank,
            b"---" => Kind::Divider,
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] if is_fence(bare) => Kind::Fence,
            [b'0'..=b'9', ..] if words(bare).all(is_digits) => Kind::Numbers,
            _ if is_setting(self.trimmed()) || is_setting(bare) => Kind::Setting,
            _ if is_heading(bare) => Kind::Heading,
            _ => Kind::Row,
        }
    }

    /// Where in the line as typed `part` starts, in bytes. It must be a slice of this line's text.
    fn raw_offset(&self, part: &str) -> usize {
        let offset = self.plain_column(part) - 1;
        if self.raw.is_ascii() {
            return offset;
        }
        let mut folded = String::new();
        let passes = |&(_, character): &(usize, char)| {
            fold(character, &mut folded);
            folded.len() > offset
        };
        self.raw.char_indices().find(passes).map_or(self.raw.len(), |(start, _)| start)
    }

    /// The column of `part` in the plain text, which takes no search to find.
    pub(super) fn plain_column(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr() + self.skipped + 1
    }

    /// The rest of the line from `part` on, as typed but safe to print, and with plain spaces.
    pub(super) fn typed_from(&self, part: &str) -> String {
        let typed = self.raw[self.raw_offset(part)..].replace(['\u{200b}', '\u{feff}'], "");
        printable(typed.replace('\u{a0}', " ").trim())
    }

    /// An error at `part`, which must be a slice of this line's text.
    pub(super) fn error_at(&self, part: &str, cause: impl Display) -> ReadError {
        let column = self.raw[..self.raw_offset(part)].chars().count() + 1;
        ReadError::new(self.number, column, cause).showing(self.raw)
    }

    /// An error at the line's first mark.
    pub(super) fn error(&self, cause: impl Display) -> ReadError {
        self.error_at(self.text.trim_ascii_start(), cause)
    }

    /// An error just after the line's last mark.
    pub(super) fn error_at_end(&self, cause: impl Display) -> ReadError {
        self.error_at(&self.text[self.text.trim_ascii_end().len()..], cause)
    }

    /// The error for bytes of this line that could not be decoded, if it has some.
    pub(super) fn undecodable(&self) -> Option<ReadError> {
        let bytes = &self.text[self.text.find([UNDECODABLE, '\0'])?..];
        Some(self.error_at(bytes, "these bytes cannot be decoded").noting(NAME_THE_ENCODING))
    }

    /// Reads `word`, a slice of this line's text, as a whole number.
    pub(super) fn whole_number(&self, word: &str) -> Result<usize, ReadError> {
        if !is_digits(word) {
            let cause = format!("expected a whole number, found {}", quoted(word));
            return Err(self.error_at(word, cause));
        }
        let too_large = |_| format!("{} passes the number limit of {}", quoted(word), u32::MAX);
        let number = word.parse::<u32>().map_err(too_large);
        number.map(|number| number as usize).map_err(|cause| self.error_at(word, cause))
    }
}

fn is_fence(text: &str) -> bool {
    text.trim_start_matches(['`', '~']).chars().all(|c| c.is_alphanumeric() || " -".contains(c))
}

/// Splits `X = meaning` into the character and its meaning.
pub(super) fn legend_parts(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    let character = characters.next()?;
    Some((character, characters.as_str().trim_ascii_start().strip_prefix('=')?.trim_ascii()))
}

/// Splits off the word that a text starts with, and the spaces after it.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

/// A known key counts even without its colon, so that `limit 5` is never skipped as a heading.
fn is_setting(text: &str) -> bool {
    let (word, rest) = first_word(text);
    let has_value = rest.len() > 1 && rest.starts_with([':', '=']) && !rest.starts_with("://");
    legend_parts(text).is_some()
        || (!word.is_empty() && has_value)
        || KEYS.iter().any(|key| key.eq_ignore_ascii_case(word))
}

/// Whether a text is mostly letters that no grid uses. It may still be a row with damage in it.
fn is_heading(text: &str) -> bool {
    let is_cell = |c: char| ".#*_$+|OURGBYPorgbyx".contains(c);
    let is_letter = |c: char| c.is_alphabetic() || c == UNDECODABLE;
    let letters = text.chars().filter(|&c| is_letter(c) && !is_cell(c)).count();
    let marks = || text.trim_start_matches('#').matches(['.', '#']).count();
    letters >= 2 && letters > 2 * marks() && !matrix::is_row(text)
}

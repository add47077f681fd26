//! One line of text and its kind. Readers see its normal form, in which full-width characters and
//! odd spaces are ASCII and invisible characters are gone. Errors point into the line as typed.

use std::borrow::Cow;
use std::fmt::Display;

use crate::format::error::{NAME_THE_ENCODING, ReadError, printable, quoted};
use crate::format::names::KEYS;
use crate::level::is_unprintable;

/// What spreadsheets put between cells.
pub(crate) const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// What stands for bytes that could not be decoded.
pub(crate) const UNDECODABLE: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    raw: &'a str,
    text: Cow<'a, str>,
    /// For a [`Line::part`], the bytes of normal text before it.
    skipped: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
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

/// Appends the normal form of a character. Invisible ones have none.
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

/// Whether a name is printable, one word and in normal form, so that `.tilt` can hold it as it is.
pub(crate) fn is_normal(name: &str) -> bool {
    let is_odd = |c| is_unprintable(c) || c == UNDECODABLE || c == ' ';
    !name.is_empty() && !name.contains(is_odd) && Line::new(0, name).text() == name
}

/// A title or an author's name, trimmed and safe to print. `None` if nothing is left.
pub(crate) fn clean_text(text: &str) -> Option<String> {
    let text = text.replace(['\u{200b}', '\u{feff}'], "").replace('\u{a0}', " ");
    Some(printable(text.trim())).filter(|text| !text.is_empty())
}

/// Each character of a text, as a slice of it.
pub(crate) fn characters(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.char_indices().map(|(start, character)| &text[start..start + character.len_utf8()])
}

/// Spaces, and the separators and quotes of a spreadsheet.
pub(crate) fn is_padding(character: char) -> bool {
    matches!(character, ' ' | '\t' | ',' | ';' | '"')
}

/// The parts of a text between its padding.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).filter(|word| !word.is_empty())
}

/// The value of a number or a truth value, as spreadsheets and NumPy write them.
pub(crate) fn number(field: &str) -> Option<f64> {
    match field {
        "0" => Some(0.0),
        "1" => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ if field.contains(',') => field.replace(',', ".").parse().ok(),
        _ => field.parse().ok(),
    }
}

/// Whether a text holds numbers or truth values, perhaps in brackets, and nothing else.
pub(crate) fn is_number_row(text: &str) -> bool {
    let mut fields = text.split(['[', ']']).flat_map(words).peekable();
    fields.peek().is_some() && fields.all(|field| number(field).is_some())
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Line<'a> {
    pub(crate) fn new(number: usize, raw: &'a str) -> Self {
        if raw.is_ascii() {
            return Line { number, raw, text: raw.into(), skipped: 0 };
        }
        let mut text = String::with_capacity(raw.len());
        raw.chars().for_each(|character| fold(character, &mut text));
        Line { number, raw, text: text.into(), skipped: 0 }
    }

    /// A slice of this line's text as a line of its own, whose errors keep their columns.
    pub(crate) fn part(&self, part: &str) -> Self {
        Line { text: part.to_owned().into(), skipped: self.normal_column(part) - 1, ..*self }
    }

    /// Splits a line such as `2 3 o.. .#o` into its size and its rows.
    pub(crate) fn board_on_one_line(&self) -> Option<(&str, &str)> {
        let text = self.bare();
        let (size, rows) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ' ')?);
        let is_row = |word: &str| word.chars().all(|c| ".#OPRBo".contains(c));
        let is_size = size.ends_with(' ') && words(size).count() <= 2;
        (is_size && words(rows).next().is_some_and(is_row)).then_some((size, rows))
    }

    /// The whole line in its normal form.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn trimmed(&self) -> &str {
        self.text.trim_ascii()
    }

    /// Without the quotes and empty cells that a spreadsheet puts around it.
    pub(crate) fn bare(&self) -> &str {
        self.text.trim_matches(is_padding)
    }

    pub(crate) fn is_comment(&self) -> bool {
        self.trimmed().trim_start_matches('"').starts_with(';')
    }

    pub(crate) fn kind(&self) -> Kind {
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
        let offset = self.normal_column(part) - 1;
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

    /// The column of `part` in the normal form, which takes no search to find.
    pub(crate) fn normal_column(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr() + self.skipped + 1
    }

    /// The value of a `title` or `author` line, as it was typed.
    pub(crate) fn free_text(&self) -> Option<String> {
        let text = clean_text(&self.raw[self.raw_offset(self.text.split_once(':')?.1)..])?;
        if !self.trimmed().starts_with('"') {
            return Some(text);
        }
        // A spreadsheet has put the line in quotes, and doubled the quotes within it.
        let text = text.trim_end_matches(SEPARATORS);
        Some(text.strip_suffix('"').unwrap_or(text).replace("\"\"", "\""))
            .filter(|it| !it.is_empty())
    }

    /// An error at `part`, which must be a slice of this line's text.
    pub(crate) fn error_at(&self, part: &str, cause: impl Display) -> ReadError {
        let column = self.raw[..self.raw_offset(part)].chars().count() + 1;
        ReadError::new(self.number, column, cause).showing(self.raw)
    }

    /// An error at the line's first character that is not a space.
    pub(crate) fn error(&self, cause: impl Display) -> ReadError {
        self.error_at(self.text.trim_ascii_start(), cause)
    }

    /// An error just after the line's last character that is not a space.
    pub(crate) fn error_at_end(&self, cause: impl Display) -> ReadError {
        self.error_at(&self.text[self.text.trim_ascii_end().len()..], cause)
    }

    /// The error for bytes of this line that could not be decoded, if it has some.
    pub(crate) fn undecodable(&self) -> Option<ReadError> {
        let bytes = &self.text[self.text.find([UNDECODABLE, '\0'])?..];
        Some(self.error_at(bytes, "these bytes cannot be decoded").noting(NAME_THE_ENCODING))
    }

    /// Reads `word`, a slice of this line's text, as a whole number.
    pub(crate) fn whole_number(&self, word: &str) -> Result<usize, ReadError> {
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
pub(crate) fn legend_parts(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    let character = characters.next()?;
    Some((character, characters.as_str().trim_ascii_start().strip_prefix('=')?.trim_ascii()))
}

/// Splits off the word that a text starts with, and the spaces after it.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

/// A known key counts even without its colon, so that `limit 5` is never skipped as a heading.
/// The keys of the kinds do not, since a heading may well start with `Mirror` or `Match`.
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
    letters >= 2 && letters > 2 * marks() && !is_number_row(text)
}

//! Cuts JSON into one object for each level: on a line each, indented, or in an array.
//!
//! It only counts braces. The reader checks the syntax, so a fault costs no more than its level.

use std::io::Read;

use super::boundary::Preceding;
use crate::format::bytes::{LineReader, ReadStop};
use crate::format::lines::{Kind, Line};
use crate::format::readers::json::{self, JsonText};
use crate::format::{Chunk, ReadError};

#[derive(Default)]
pub(super) struct Objects {
    pub(super) is_in_array: bool,
    /// The bytes of the current line that earlier levels have taken, and the characters in those.
    taken: (usize, usize),
    met_divider: bool,
}

impl Objects {
    pub(super) fn new(is_in_array: bool) -> Self {
        Objects { is_in_array, ..Objects::default() }
    }

    /// For the text that follows, once [`Objects::next`] has given `None`.
    pub(super) fn preceding_the_rest(&self) -> Preceding {
        if self.met_divider { Preceding::default() } else { Preceding::after_board(false) }
    }

    /// The next level. `None` after a line `---` or a Markdown fence, and at the end of the input.
    pub(super) fn next(
        &mut self,
        source: &mut LineReader<impl Read>,
    ) -> Result<Option<Chunk>, ReadStop> {
        source.begin_level();
        let (mut level, mut braces) = (None::<JsonText>, Braces::default());
        while source.advance()? {
            let (line, (from, columns)) = (source.line(), std::mem::take(&mut self.taken));
            // Only a line that could be no JSON is worth the search for its kind.
            let kind = (from == 0 && !line.contains('"')).then(|| Line::new(0, line).kind());
            let is_end = matches!(kind, Some(Kind::Divider | Kind::Fence));
            if is_end && level.is_none() && !self.is_in_array {
                self.met_divider = kind == Some(Kind::Divider);
                return Ok(None);
            }
            if is_end || (level.is_some() && braces.is_cut_off_by(line)) {
                source.hold();
                break;
            }
            let rest = match level {
                Some(_) => line,
                None if line.trim_ascii_start().starts_with(';') => continue,
                None => self.skip_punctuation(&line[from..]),
            };
            if level.is_none() && rest.is_empty() {
                continue;
            }
            let start = line.len() - rest.len();
            let columns_at = |end| columns + line[from..end].chars().count();
            let json = level.get_or_insert_with(|| {
                braces.is_stray = !rest.starts_with('{');
                JsonText::new(source.number, columns_at(start))
            });
            let length = braces.find_end(rest);
            json.push(&rest[..length.unwrap_or(rest.len())]);
            if let Some(length) = length {
                self.taken = (start + length, columns_at(start + length));
                source.hold();
                return Ok(level.map(Chunk::Json));
            }
        }
        // The error of an unfinished level also stands for the array around it.
        let is_unclosed = std::mem::take(&mut self.is_in_array);
        let cause = "the array of levels is cut short: a `]` is missing";
        let unclosed = || Chunk::Failed(ReadError::new(source.last_number(), 1, cause));
        Ok(level.map(Chunk::Json).or_else(|| is_unclosed.then(unclosed)))
    }

    /// Passes over what stands between two levels.
    fn skip_punctuation<'a>(&mut self, text: &'a str) -> &'a str {
        text.trim_start_matches(|character| match character {
            '[' => !std::mem::replace(&mut self.is_in_array, true),
            ']' => {
                self.is_in_array = false;
                true
            }
            // Joining files leaves their byte order marks in between.
            _ => matches!(character, ' ' | '\t' | ',' | '\u{feff}'),
        })
    }
}

#[derive(Default)]
struct Braces {
    depth: usize,
    /// The text does not start with `{`, so no brace ends it.
    is_stray: bool,
    /// The last mark was `[`, `,` or `:`, so an inner object may follow.
    expects_value: bool,
}

impl Braces {
    /// Whether a line starts another level although this one is unfinished.
    fn is_cut_off_by(&self, line: &str) -> bool {
        line.starts_with('{') && (!self.expects_value || json::names_version(line))
    }

    /// How many bytes of this line belong to the object, if it ends there. No string spans lines.
    fn find_end(&mut self, line: &str) -> Option<usize> {
        let (mut is_in_string, mut is_escaped) = (false, false);
        for (at, byte) in line.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = is_in_string,
                b'"' => is_in_string = !is_in_string,
                _ if is_in_string || self.is_stray => {}
                b'{' => self.depth += 1,
                b'}' if self.depth == 1 => return Some(at + 1),
                b'}' => self.depth -= 1,
                _ => {}
            }
            self.expects_value = matches!(byte, b'[' | b',' | b':');
        }
        None
    }
}

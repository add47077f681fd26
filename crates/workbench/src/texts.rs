//! A file as the page keeps it: one text for each level, with its comments, and with its fault.

use super::wording::without_flags;
use tiltwise_core::format::{self, Chunk, Comments, ReadError, ReadOptions};
use tiltwise_core::level::Level;

/// Starts a comment that holds a warning about a file which the page no longer has, such as a picture.
const WARNING: &str = "; tiltwise warns: ";

/// One level of a file.
pub struct LevelText {
    /// It needs no options to be read.
    pub text: String,
    /// Its place is the one in the whole file.
    pub fault: Option<ReadError>,
}

/// Cuts a file into its levels. Each stays as its author wrote it, if it reads the same alone and
/// without `options`. Any other, such as a picture or one of a JSON array, is written as `.tilt`.
/// A fault in a file that is not text is an error, since there is nothing to mend.
pub fn level_texts(
    bytes: &[u8],
    options: ReadOptions,
) -> impl Iterator<Item = Result<LevelText, ReadError>> {
    let decoded = format::decode_text(bytes, options);
    let is_binary = decoded.is_none();
    let lines = Vec::from_iter(decoded.iter().flat_map(|text| text.lines().map(str::to_owned)));
    let (mut chunks, mut start) = (format::split(bytes, options, 0).peekable(), 0);
    let plain = ReadOptions {
        memory: options.memory,
        most_cells: options.most_cells,
        ..ReadOptions::new()
    };
    std::iter::from_fn(move || {
        let chunk = chunks.next()?;
        let next = chunks.peek().map(|next| next.first_line().saturating_sub(1));
        let end = next.filter(|&end| end > start).unwrap_or(usize::MAX).min(lines.len());
        let written = trimmed(&lines[std::mem::replace(&mut start, end)..end]);
        let is_text = matches!(chunk, Chunk::Text(_));
        let alone = format::parse_level(&written, plain);
        Some(match chunk.parse(options) {
            Ok(level) => {
                let is_same = is_text && alone.as_ref() == Ok(&level);
                let text = if is_same { written } else { rewritten(&written, &level) };
                Ok(LevelText { text: with_doubts_of(&level, text), fault: None })
            }
            Err(fault) if is_binary => Err(fault),
            Err(fault) => {
                // Some faults show only in the whole file, such as a wrong count of boards.
                let is_own = alone.is_err() && !written.is_empty();
                let comment = || format!("; {}\n", without_flags(fault.cause()));
                let note = if is_own { String::new() } else { comment() };
                Ok(LevelText { text: note + &written, fault: Some(fault) })
            }
        })
    })
}

/// The level as `.tilt`, with the comments of the text that it was `written` in.
pub(crate) fn rewritten(written: &str, level: &Level) -> String {
    Comments::of(written).put_into(level.to_string())
}

/// A level's new text, below the reader's doubts as comments, unless that text raises them again.
pub(crate) fn with_doubts_of(level: &Level, text: String) -> String {
    let doubts = &level.draft().doubts.0;
    // A doubt may name a line, which is another in the new text, so only their numbers compare.
    let raises_them = |again: Level| again.draft().doubts.0.len() == doubts.len();
    if doubts.is_empty() || text.parse().is_ok_and(raises_them) {
        return text;
    }
    String::from_iter(doubts.iter().map(|it| format!("{WARNING}{}\n", without_flags(it)))) + &text
}

/// What the page shows for a level: the warnings that its text keeps, and those that reading it gave.
pub(crate) fn warnings(text: &str, level: &Level) -> Vec<String> {
    let kept = text.lines().filter_map(|line| line.strip_prefix(WARNING)).map(str::to_owned);
    kept.chain(level.warnings().iter().map(|warning| without_flags(warning))).collect()
}

pub(crate) fn without_warnings(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with(WARNING)).collect()
}

/// The lines, without the empty ones and the `---` at either end.
fn trimmed(lines: &[String]) -> String {
    let is_filled = |line: &String| !matches!(line.trim(), "" | "---");
    let first = lines.iter().position(is_filled).unwrap_or(0);
    let end = lines.iter().rposition(is_filled).map_or(0, |last| last + 1);
    String::from_iter(lines[first..end].iter().flat_map(|line| [line, "\n"]))
}

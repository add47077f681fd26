//! A file as the page keeps it: one text for each level, with its comments, and with its fault.

use super::job::Job;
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

/// Cuts a file into its [heading](heading_lines) and its levels. Each level stays as its author wrote it, if it reads the same alone and
/// without `options`. Any other, such as a picture or one of a JSON array, is written as `.tilt`.
/// A fault in a file that is not text is an error, since there is nothing to mend.
pub fn heading_and_levels(
    bytes: &[u8],
    options: ReadOptions,
) -> (String, impl Iterator<Item = Result<LevelText, ReadError>>) {
    let decoded = format::decode_text(bytes, options);
    let is_binary = decoded.is_none();
    let lines = Vec::from_iter(decoded.iter().flat_map(|text| text.lines().map(str::to_owned)));
    let mut chunks = format::split(bytes, options, 0).peekable();
    let mut start = heading_lines(&lines);
    let heading = String::from_iter(lines[..start].iter().flat_map(|line| [line, "\n"]));
    let plain = ReadOptions {
        memory: options.memory,
        most_cells: options.most_cells,
        ..ReadOptions::new()
    };
    let levels = std::iter::from_fn(move || {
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
    });
    (heading, levels)
}

/// How many lines at the top of a file are about the whole of it, such as a licence. These are the
/// comments above a `---`, or else above an empty line. Comments that touch the first level's header
/// count too, if further levels follow and none of those starts with a comment.
fn heading_lines(lines: &[String]) -> usize {
    let is_comment = |line: &str| line.trim_start().starts_with(';') && !line.starts_with(WARNING);
    let is_top = |line: &&String| is_comment(line) || matches!(line.trim(), "" | "---");
    let (top, rest) = lines.split_at(lines.iter().take_while(is_top).count());
    let Some(first) = top.iter().position(|line| is_comment(line)) else { return 0 };
    let after = |mark| top.iter().rposition(|line| line.trim() == mark).filter(|&at| at > first);
    if let Some(at) = after("---").or(after("")) {
        return at + 1;
    }
    let filled = Vec::from_iter(rest.iter().map(|line| line.trim()).filter(|it| !it.is_empty()));
    let mut openings = filled.windows(2).filter(|pair| pair[0] == "---").peekable();
    // Above a grid with no header, a line that starts with `;` may be a damaged row.
    let has_header = filled.first().is_some_and(|line| line.contains([':', '=']));
    let is_heading =
        has_header && openings.peek().is_some() && !openings.any(|pair| is_comment(pair[1]));
    if is_heading { top.len() } else { 0 }
}

/// The text `written` of the level `before`, changed as little as it takes to give `after`.
pub(crate) fn edited_text(written: &str, before: &Level, after: &Level, job: &Job) -> String {
    let wanted = after.to_string();
    let text = format::amended(written, &before.to_string(), &wanted);
    let is_right = job.sketch(&text, None).is_ok_and(|level| level.to_string() == wanted);
    if is_right { text } else { rewritten(written, after) }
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

//! Reading levels from any format, and writing them.

// The way from bytes to a level: `bytes` decodes a stream into lines, `lines` tells their kinds,
// `split` cuts them into a `chunk` for each level, and one of the `readers` makes that a `Draft`.
mod amend;
mod bytes;
#[cfg(any(test, fuzzing))]
pub mod checks;
mod chunk;
mod comments;
mod error;
mod lines;
mod moves;
mod names;
mod options;
mod readers;
mod split;
mod swarm;
#[cfg(test)]
mod tests;
mod writers;

use std::io::Read;
use std::str::FromStr;

pub use amend::amended;
pub use bytes::{MAX_LEVEL_BYTES, ReadStop, read_whole};
pub use chunk::Chunk;
pub use comments::Comments;
pub use error::{NAME_THE_ENCODING, ReadError, WriteError, printable};
pub use moves::{MAX_MOVES, parse_moves, read_moves};
pub use names::{Named, detail, keys};
pub use options::{Encoding, FORMAT_NAMES, Format, Purpose, ReadOptions};
pub use split::split;
pub use swarm::{adopt_rules, largest_swarm, missing_keep, swarm, unlike_a_swarm};
pub use writers::contest::contest_text;
pub use writers::json::json_text;
pub use writers::pddl::{PDDL_DOMAIN, pddl_problem};
pub(crate) use writers::tilt::grid_lines;
pub use writers::tilt::{grid_with_legend, settings, suggestive_characters};

use crate::level::{Level, Preset};
use readers::{Board, contest};

/// Reads every level of a file or stream, in any format that the content shows.
///
/// It holds one level in memory at a time. A level that cannot be read gives one error, and the
/// levels after it are still read.
///
/// ```
/// let pack = "goal: cover\nR.r\n---\ngoal: cover\nR?r\n";
/// let levels: Vec<_> = tiltwise::read_levels(pack.as_bytes()).collect();
/// assert_eq!(levels[0].as_ref().unwrap().width(), 3);
/// assert_eq!(levels[1].as_ref().unwrap_err().line(), 5);
/// ```
pub fn read_levels(input: impl Read) -> impl Iterator<Item = Result<Level, ReadError>> {
    read_levels_with(input, ReadOptions::default())
}

/// Like [`read_levels`], with options.
pub fn read_levels_with(
    input: impl Read,
    options: ReadOptions,
) -> impl Iterator<Item = Result<Level, ReadError>> {
    split(input, options, 0).map(move |chunk| chunk.parse(options))
}

/// Text as lines that end in line feeds, numbered as errors number them. `None` if the bytes are a
/// picture or an array, or cannot be read as text.
pub fn decode_text(bytes: &[u8], options: ReadOptions) -> Option<String> {
    if readers::maze::binary_format(bytes).is_some() {
        return None;
    }
    let (mut source, mut text) = (bytes::LineReader::new(bytes, options, 0), String::new());
    while source.advance().ok()? {
        text.extend([source.line(), "\n"]);
    }
    (!text.bytes().any(lines::is_binary)).then_some(text)
}

/// Reads boards of one contest game, one after another. `lines_before` is as for [`split`].
pub fn contest_boards(
    input: impl Read,
    game: Preset,
    options: ReadOptions,
    lines_before: usize,
) -> impl Iterator<Item = Result<Level, ReadError>> {
    let options = ReadOptions { format: Some(Format::Contest), ..options };
    split(input, options, lines_before).map(move |chunk| match chunk {
        Chunk::Text(text) => {
            let draft = text.read_with(|| contest::read_as(&Board::find(&text, options)?, game))?;
            draft.finish().map_err(|error| text.error(error))
        }
        other => other.parse(options),
    })
}

/// Reads a text that holds exactly one level. It is already decoded, so no encoding applies.
///
/// # Errors
///
/// Fails if the level cannot be read, or another follows it.
pub fn parse_level(text: &str, options: ReadOptions) -> Result<Level, ReadError> {
    let options = ReadOptions { encoding: None, ..options };
    let mut chunks = split(text.as_bytes(), options, 0);
    let level = chunks.next().expect("an empty input gives an error").parse(options)?;
    match chunks.next() {
        None => Ok(level),
        Some(Chunk::Failed(error)) => Err(error),
        Some(second) => {
            Err(ReadError::new(second.first_line(), 1, "expected one level, but found more"))
        }
    }
}

impl FromStr for Level {
    type Err = ReadError;

    /// Reads exactly one level, in any format that the content shows.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        parse_level(text, ReadOptions::default())
    }
}

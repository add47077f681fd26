//! Text in, [`Level`] out, and back.
//!
//! Reading has three stages. `source` decodes bytes into lines, `split` cuts those into one
//! [`Chunk`] for each level, and [`Chunk::parse`] recognises the format and calls its reader.

mod board;
#[cfg(any(test, fuzzing))]
pub(crate) mod checks;
mod contest;
mod error;
mod grid;
mod header;
mod icpc;
mod label;
mod line;
mod lmsolve;
mod maze;
mod moves;
mod options;
mod pddl;
mod recognise;
mod shape;
mod source;
mod split;
mod square;
#[cfg(test)]
mod tests;
mod text;
mod thin;
mod tilt;
mod write;

use std::io::Read;
use std::str::FromStr;

pub(crate) use contest::contest_text;
pub use error::ReadError;
pub(crate) use error::{is_unprintable, printable};
pub use maze::swarm::swarm;
pub use moves::parse_moves;
pub(crate) use moves::read_moves;
pub(crate) use options::{Format, Purpose, ReadOptions};
pub(crate) use pddl::{PDDL_DOMAIN, PDDL_MARK, pddl_problem};
pub(crate) use source::{MAX_LEVEL_BYTES, Stop as ReadStop};
pub(crate) use split::{read_whole, split};
pub(crate) use write::settings;

use crate::level::{Draft, Level, Preset};
use board::Board;
use options::model;
use source::Source;
use text::Text;

/// Why a level cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct WriteError(String);

/// One level of a stream, cut out but not yet parsed.
#[derive(Debug)]
pub(crate) enum Chunk {
    Text(Text),
    Binary(Format, Vec<u8>),
    /// A level that had to be parsed to find its end, and its first line.
    Read(usize, Box<Draft>),
    Failed(ReadError),
}

impl Chunk {
    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Chunk::Text(text) => text.size(),
            Chunk::Binary(_, bytes) => bytes.len(),
            Chunk::Read(_, draft) => draft.bytes(),
            Chunk::Failed(error) => error.cause().len(),
        }
    }

    /// Whether its level is sure to be no more than a few times as large as it is. A small picture,
    /// or a layout of empty lines, can stand for a huge board.
    pub(crate) fn is_true_to_size(&self) -> bool {
        !matches!(self, Chunk::Binary(..) | Chunk::Text(Text { is_lmsolve: true, .. }))
    }

    fn first_line(&self) -> usize {
        match self {
            Chunk::Text(text) => text.first_line,
            Chunk::Binary(..) => 1,
            Chunk::Read(line, _) => *line,
            Chunk::Failed(error) => error.line(),
        }
    }

    /// The title, which even a level that cannot be read may have.
    pub(crate) fn title(&self) -> Option<String> {
        if let Chunk::Text(text) = self { text.title() } else { None }
    }

    pub(crate) fn parse_with_title(
        self,
        options: ReadOptions,
    ) -> (Option<String>, Result<Level, ReadError>) {
        let line = self.first_line();
        let (title, read) = match self {
            Chunk::Failed(error) => (None, Err(error)),
            Chunk::Read(_, draft) => (None, Ok((Format::Icpc, *draft))),
            Chunk::Binary(format, bytes) => {
                let read =
                    if format == Format::Npy { maze::npy::read } else { maze::picture::read };
                (None, read(&bytes, options).map(|draft| (format, draft)))
            }
            Chunk::Text(text) => match read_text(&text, options) {
                Ok((format, draft)) => (draft.title.clone(), Ok((format, draft))),
                Err(error) => (text.title(), Err(error)),
            },
        };
        let finished =
            |(format, draft)| finish(format, draft, options).map_err(|e| e.on_line(line));
        (title, read.and_then(finished))
    }

    pub(crate) fn parse(self, options: ReadOptions) -> Result<Level, ReadError> {
        self.parse_with_title(options).1
    }
}

/// Applies the options that are the same for every format.
fn finish(format: Format, mut draft: Draft, options: ReadOptions) -> Result<Level, ReadError> {
    let is_maze =
        matches!(format, Format::Matrix | Format::Npy | Format::Picture | Format::Movingai);
    if options.invert && !is_maze {
        return Err(ReadError::at_start("`--invert` is only for a picture or a matrix of 0 and 1"));
    }
    if options.cell_pixels.is_some() && format != Format::Picture {
        return Err(ReadError::at_start("`--cell-pixels` is only for a picture"));
    }
    if is_maze {
        maze::check_shades(&mut draft, format, options)?;
    }
    let may_fill = is_maze || options.rules == Some(Preset::Gather);
    match options.purpose {
        Purpose::Swarm => maze::swarm::prepare(&mut draft, options)?,
        Purpose::Play if may_fill && maze::swarm::gathers(&draft) => {
            maze::swarm::fill_within(&mut draft, options)?;
        }
        Purpose::Play | Purpose::Template => {}
    }
    draft.finish().map_err(ReadError::at_start)
}

fn read_text(text: &Text, options: ReadOptions) -> Result<(Format, Draft), ReadError> {
    let format = options.format.or_else(|| recognise::text(text));
    let draft = text.read_with(|| match format {
        Some(Format::Tilt) => tilt::read(text, options),
        Some(Format::Lmsolve) => lmsolve::read(text, options),
        Some(Format::Matrix) => maze::matrix::read(text, options),
        Some(Format::Movingai) => maze::movingai::read(text, options),
        _ => {
            let board = Board::find(text, options)?;
            match format.map_or_else(|| recognise::board(&board), Ok)? {
                Format::Rit => square::read_rit(&board),
                Format::Atcoder => square::read_atcoder(&board),
                _ => contest::read(&board),
            }
        }
    });
    Ok((format.unwrap_or(Format::Contest), draft?))
}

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
    read_pack(input, ReadOptions::default())
}

/// Like [`read_levels`], with options.
pub(crate) fn read_pack(
    input: impl Read,
    options: ReadOptions,
) -> impl Iterator<Item = Result<Level, ReadError>> {
    split(input, options, 0).map(move |chunk| chunk.parse(options))
}

/// Text as lines that end in line feeds, numbered as errors number them. `None` if the bytes are a
/// picture or an array, or cannot be read as text.
pub(crate) fn decode_text(bytes: &[u8], options: ReadOptions) -> Option<String> {
    if maze::binary_format(bytes).is_some() {
        return None;
    }
    let (mut source, mut text) = (Source::new(bytes, options, 0), String::new());
    while source.advance().ok()? {
        text.extend([source.line(), "\n"]);
    }
    (!text.bytes().any(text::is_binary)).then_some(text)
}

/// Reads boards of one contest game, one after another. `lines_before` is as for [`split`].
pub(crate) fn contest_boards(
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

/// Reads a text that holds exactly one level.
pub(crate) fn parse_level(text: &str, options: ReadOptions) -> Result<Level, ReadError> {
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

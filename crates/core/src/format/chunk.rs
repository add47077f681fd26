//! One level on its way from the splitter, through its reader, to a [`Level`].

use super::lines::Text;
use super::readers::json::JsonText;
use super::readers::{self, maze};
use super::{Format, Purpose, ReadError, ReadOptions, swarm};
use crate::level::{Draft, Level, Preset};

/// One level of a stream, cut out but not yet parsed.
#[derive(Debug)]
pub enum Chunk {
    Text(Text),
    Json(JsonText),
    Binary(Format, Vec<u8>),
    /// A level that had to be parsed to find its end, and its first line.
    Read(usize, Box<Draft>),
    Failed(ReadError),
}

impl Chunk {
    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Chunk::Text(text) => text.as_typed().len(),
            Chunk::Json(json) => json.text.len(),
            Chunk::Binary(_, bytes) => bytes.len(),
            Chunk::Read(_, draft) => draft.bytes(),
            Chunk::Failed(error) => error.cause().len(),
        }
    }

    /// Whether its level is sure to be no more than a few times as large as it is. A small picture,
    /// or a layout of empty lines, can stand for a huge board.
    pub fn is_true_to_size(&self) -> bool {
        match self {
            Chunk::Text(text) => !text.findings.is_lmsolve,
            Chunk::Binary(..) => false,
            Chunk::Json(_) | Chunk::Read(..) | Chunk::Failed(_) => true,
        }
    }

    pub fn first_line(&self) -> usize {
        match self {
            Chunk::Text(text) => text.first_line,
            Chunk::Json(json) => json.first_line,
            Chunk::Binary(..) => 1,
            Chunk::Read(line, _) => *line,
            Chunk::Failed(error) => error.line(),
        }
    }

    /// The title, which even a level that cannot be read may have.
    pub fn title(&self) -> Option<String> {
        match self {
            Chunk::Text(text) => text.title(),
            Chunk::Json(json) => json.title(),
            Chunk::Binary(..) | Chunk::Read(..) | Chunk::Failed(_) => None,
        }
    }

    pub fn comments(&self) -> super::Comments {
        match self {
            Chunk::Text(text) => super::Comments::of(text.as_typed()),
            _ => super::Comments::default(),
        }
    }

    pub fn is_only_comments(&self) -> bool {
        matches!(self, Chunk::Text(text) if text.is_only_comments())
    }

    pub fn parse_with_title(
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
            Chunk::Json(json) => match json.read(options) {
                Ok(draft) => (draft.title.clone(), Ok((Format::Json, draft))),
                Err(error) => (json.title(), Err(error)),
            },
            Chunk::Text(text) => match readers::read_text(&text, options) {
                Ok((format, draft)) => (draft.title.clone(), Ok((format, draft))),
                Err(error) => (text.title(), Err(error)),
            },
        };
        let finished =
            |(format, draft)| finish(format, draft, options).map_err(|e| e.on_line(line));
        (title, read.and_then(finished))
    }

    pub fn parse(self, options: ReadOptions) -> Result<Level, ReadError> {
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
    if options.threshold.is_some() && format != Format::Picture {
        return Err(ReadError::at_start("`--threshold` is only for a picture"));
    }
    if is_maze {
        maze::check_polarity(&mut draft, format, options)?;
    }
    let may_fill = is_maze || options.rules == Some(Preset::Gather);
    match options.purpose {
        Purpose::Play if !may_fill => {}
        Purpose::Play | Purpose::Swarm | Purpose::Ground => swarm::prepare(&mut draft, options)?,
        Purpose::Template => {}
    }
    draft.finish().map_err(ReadError::at_start)
}

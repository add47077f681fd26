//! Bytes in, lines out: decoding, line ends, and the limits on the size of a line and a level.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{ReadError, ReadOptions};
use crate::runtime::Allowance;

pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
pub const MAX_LEVEL_BYTES: usize = 32 << 20;
pub(super) const MAX_LEVEL_LINES: usize = 250_000;

/// Why no more of a level can be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadStop {
    #[error("the line passes the line size limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("the level passes the level size limit of {} MiB", MAX_LEVEL_BYTES >> 20)]
    LongLevel,
    #[error("the level passes the level size limit of {MAX_LEVEL_LINES} lines")]
    TallLevel,
    #[error("the moves pass the move list limit of {} MiB of text", MAX_LEVEL_BYTES >> 20)]
    LongMoveList,
    #[error("the memory ran out")]
    Memory,
    #[error("cannot read: {0}")]
    Io(#[from] io::Error),
}

impl ReadStop {
    /// The same stop, in a list of moves.
    pub(super) fn of_moves(self) -> Self {
        if matches!(self, ReadStop::Io(_) | ReadStop::Memory) {
            self
        } else {
            ReadStop::LongMoveList
        }
    }

    pub(super) fn at(&self, line: usize) -> ReadError {
        match self {
            ReadStop::Memory => ReadError::over_budget().on_line(line),
            _ => ReadError::new(line, 1, self),
        }
    }
}

/// All of an input, within the limit and the memory of one level.
pub fn read_whole(input: impl Read, options: ReadOptions) -> Result<Vec<u8>, ReadStop> {
    let most = options.memory.map_or(MAX_LEVEL_BYTES, |most| most.bytes().min(MAX_LEVEL_BYTES));
    let mut bytes = Vec::new();
    match input.take(most as u64 + 1).read_to_end(&mut bytes)? {
        read if read > MAX_LEVEL_BYTES => Err(ReadStop::LongLevel),
        read if read > most => Err(ReadStop::Memory),
        _ => Ok(bytes),
    }
}

/// The lines of a text. Bytes that cannot be decoded become U+FFFD.
pub(super) struct LineReader<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    ended: bool,
    /// The bytes of the current line so far.
    line: Vec<u8>,
    /// The current line, once it is whole.
    text: String,
    pub(super) number: usize,
    after_return: bool,
    mid_line: bool,
    held: bool,
    level_bytes: usize,
    line_limit: usize,
    /// The most bytes of one level that the caller can afford to keep.
    memory: Option<Allowance>,
    is_skipping: bool,
}

impl<R: Read> LineReader<R> {
    pub(super) fn new(input: R, options: ReadOptions, lines_before: usize) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(options.encoding)
            .bom_override(true)
            .build(input);
        LineReader {
            input: BufReader::new(decoded),
            ended: false,
            line: Vec::new(),
            text: String::new(),
            number: lines_before,
            after_return: false,
            mid_line: false,
            held: false,
            level_bytes: 0,
            line_limit: MAX_LINE_BYTES,
            memory: options.memory,
            is_skipping: false,
        }
    }

    /// Lets a line be as long as a whole level.
    pub(super) fn with_long_lines(self) -> Self {
        LineReader { line_limit: MAX_LEVEL_BYTES, ..self }
    }

    /// Moves to the next line. False at the end of the input. After an error, the next call goes on
    /// within the same line.
    pub(super) fn advance(&mut self) -> Result<bool, ReadStop> {
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        self.line.clear();
        self.number += usize::from(!std::mem::replace(&mut self.mid_line, true));
        while self.mid_line && !self.ended {
            match self.take_block() {
                Err(ReadStop::Io(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                other => other?,
            }
        }
        self.text.clear();
        self.text.push_str(&String::from_utf8_lossy(&self.line));
        Ok(!self.ended || !self.line.is_empty())
    }

    fn take_block(&mut self) -> Result<(), ReadStop> {
        let block = self.input.fill_buf()?;
        self.ended = block.is_empty();
        let start = usize::from(std::mem::take(&mut self.after_return) && block.starts_with(b"\n"));
        let rest = &block[start..];
        let end = rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
        self.line.extend(&rest[..end.unwrap_or(rest.len())]);
        let taken = end.map_or(rest.len(), |end| end + 1);
        self.after_return = end.is_some_and(|end| rest[end] == b'\r');
        self.mid_line = end.is_none();
        self.input.consume(start + taken);
        self.level_bytes += taken;
        // JSON puts a whole level or matrix on one line.
        let is_json = || !self.is_skipping && self.line[..100].iter().any(|it| b"[{".contains(it));
        if self.line.len() > self.line_limit && !is_json() {
            Err(ReadStop::LongLine)
        } else if self.level_bytes > MAX_LEVEL_BYTES {
            Err(ReadStop::LongLevel)
        } else if !self.is_skipping
            && self.memory.is_some_and(|most| !most.covers(self.level_bytes))
        {
            Err(ReadStop::Memory)
        } else {
            Ok(())
        }
    }

    /// The current line, without its end.
    pub(super) fn line(&self) -> &str {
        &self.text
    }

    /// The number of the last line that was there, even at the end of the input.
    pub(super) fn last_number(&self) -> usize {
        self.number - usize::from(self.ended && self.line.is_empty())
    }

    /// Makes the next [`LineReader::advance`] stay on this line.
    pub(super) fn hold(&mut self) {
        self.held = true;
    }

    /// Whether the current line is whole, and the next one starts with this byte.
    pub(super) fn next_line_starts_with(&mut self, byte: u8) -> bool {
        if self.mid_line {
            return false;
        }
        if self.after_return && self.input.fill_buf().is_ok_and(|next| next.starts_with(b"\n")) {
            self.input.consume(1);
            self.after_return = false;
        }
        self.input.fill_buf().is_ok_and(|next| next.starts_with(&[byte]))
    }

    /// Starts to count the bytes of another level.
    pub(super) fn begin_level(&mut self) {
        (self.level_bytes, self.is_skipping) = (0, false);
    }

    /// Starts to count bytes that the caller will not keep.
    pub(super) fn begin_skipping(&mut self) {
        (self.level_bytes, self.is_skipping) = (0, true);
    }

    pub(super) fn error(&self, stop: &ReadStop) -> ReadError {
        stop.at(self.number.max(1))
    }
}

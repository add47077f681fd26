//! Cuts a stream into single levels, and does little else, so that those can be parsed on many cores.

use std::io::{Cursor, Read};

use super::line::Line;
use super::maze::{SIGNATURE_BYTES, binary_format};
use super::shape::{Context, Shape, Step};
use super::source::{MAX_LEVEL_BYTES, MAX_LEVEL_LINES, MAX_LINE_BYTES, Source, Stop};
use super::text::Text;
use super::{Chunk, Format, ReadError, ReadOptions, icpc};
use crate::level::counted;

const NOT_READ: &str = "the rest is not read";
/// What a reader keeps for each line, beside its text.
const BYTES_PER_LINE: usize = size_of::<Line>();

/// The levels of a stream, in order. It holds one level at a time. `lines_before` lines of the stream
/// have been read already; if there are any, they end with a board, and an empty rest is no error.
pub(crate) fn split(
    mut input: impl Read,
    options: ReadOptions,
    lines_before: usize,
) -> impl Iterator<Item = Chunk> {
    let open = move || {
        let mut start = Vec::new();
        if let Err(error) = input.by_ref().take(SIGNATURE_BYTES as u64).read_to_end(&mut start) {
            return (Some(Chunk::Failed(Stop::Io(error).at(lines_before + 1))), None);
        }
        // A terminal that has given its end would wait for another.
        let rest = input.take(if start.len() < SIGNATURE_BYTES { 0 } else { u64::MAX });
        let format = options.format.or(binary_format(&start));
        let input = Cursor::new(start).chain(rest);
        match format {
            Some(format @ (Format::Picture | Format::Npy)) => {
                let chunk = read_whole(input, options).map(|bytes| Chunk::Binary(format, bytes));
                (Some(chunk.unwrap_or_else(|stop| Chunk::Failed(stop.at(1)))), None)
            }
            _ => (None, Some(Splitter::new(input, options, lines_before))),
        }
    };
    std::iter::once_with(open)
        .flat_map(|(whole, parts)| whole.into_iter().chain(parts.into_iter().flatten()))
}

/// All of an input, within the limit and the memory of one level.
pub(crate) fn read_whole(input: impl Read, options: ReadOptions) -> Result<Vec<u8>, Stop> {
    let most = options.memory.map_or(MAX_LEVEL_BYTES, |most| most.min(MAX_LEVEL_BYTES));
    let mut bytes = Vec::new();
    match input.take(most as u64 + 1).read_to_end(&mut bytes)? {
        read if read > MAX_LEVEL_BYTES => Err(Stop::LongLevel),
        read if read > most => Err(Stop::Memory),
        _ => Ok(bytes),
    }
}

struct Splitter<R> {
    source: Source<R>,
    options: ReadOptions,
    /// While levels in the ICPC's format are being read.
    icpc: Option<icpc::Reader>,
    context: Context,
    /// The line that says how many boards there are, that number, and how many were found.
    promise: Option<(usize, usize, usize)>,
    found_any: bool,
    ended: bool,
}

impl<R: Read> Splitter<R> {
    fn new(input: R, options: ReadOptions, lines_before: usize) -> Self {
        let found_any = lines_before > 0;
        Splitter {
            source: Source::new(input, options, lines_before),
            options,
            icpc: None,
            context: if found_any { Context::after_board(true) } else { Context::default() },
            promise: None,
            found_any,
            ended: false,
        }
    }

    fn next_chunk(&mut self) -> Result<Option<Chunk>, Stop> {
        loop {
            if let Some(reader) = &mut self.icpc {
                match reader.next(&mut self.source, self.options) {
                    Ok(Some(chunk)) => return Ok(Some(chunk)),
                    Ok(None) => (self.icpc, self.context) = (None, Context::after_board(false)),
                    Err(error) => {
                        self.ended = true;
                        return Ok(Some(Chunk::Failed(error.noting(NOT_READ))));
                    }
                }
            }
            let text = self.next_text()?;
            if self.icpc.is_none() {
                return Ok(text.map(Chunk::Text));
            }
        }
    }

    /// `None` at the end of the input, and where the ICPC's format starts.
    fn next_text(&mut self) -> Result<Option<Text>, Stop> {
        self.source.begin_level();
        let mut shape = Shape::new(std::mem::take(&mut self.context));
        let (mut text, mut lines) = (Text::default(), 0);
        while self.source.advance()? {
            // Indented JSON has a line for each cell, and its reader keeps none of them.
            lines += usize::from(!shape.is_bracketed);
            if lines > MAX_LEVEL_LINES {
                return Err(Stop::TallLevel);
            }
            self.options.afford(lines * BYTES_PER_LINE).map_err(|_| Stop::Memory)?;
            let typed = self.source.line();
            let line = Line::new(self.source.number(), typed);
            match shape.step(&line, self.options.format) {
                Step::Add => text.push(&line, typed),
                Step::Skip => text.push(&line, ""),
                Step::Divide if !shape.is_wanted() => {
                    (text, shape) =
                        (Text::default(), Shape::new(shape.context_after(&Step::Divide)));
                }
                step @ (Step::Divide | Step::Close | Step::Next) => {
                    self.context = shape.context_after(&step);
                    if matches!(step, Step::Next) {
                        self.source.hold();
                    }
                    break;
                }
                Step::Icpc => {
                    self.source.hold();
                    self.icpc = Some(icpc::Reader::new(text.warning(), self.options));
                    return Ok(None);
                }
            }
        }
        if !shape.is_wanted() {
            return Ok(None);
        }
        self.promise = self.promise.or(shape.count_of_boards().map(|(line, all)| (line, all, 0)));
        self.promise.iter_mut().for_each(|(.., found)| *found += 1);
        Ok(Some(text.shaped(&shape)))
    }

    /// What is wrong with an input that ends here.
    fn fault_at_end(&self, is_empty: bool) -> Option<ReadError> {
        if is_empty {
            return Some(ReadError::at_start("the input is empty: it holds no level"));
        }
        let (line, all, found) = self.promise.filter(|(_, all, found)| found < all)?;
        let cause = format!("this line promises {}, but {found} came", counted(all, "board"));
        Some(ReadError::new(line, 1, cause).noting("if it is no count of boards, remove it"))
    }

    /// Skips the rest of a level that passed a limit. It gives up after as many bytes again as a
    /// level may have, since the input may be endless.
    fn find_next_level(&mut self) -> bool {
        self.source.begin_skipping();
        for _ in 0..MAX_LEVEL_BYTES / MAX_LINE_BYTES {
            loop {
                match self.source.advance() {
                    Ok(true) if is_divider(self.source.line()) => return true,
                    Ok(true) => {}
                    Ok(false) => return true,
                    Err(Stop::LongLine) => break,
                    Err(_) => return false,
                }
            }
        }
        false
    }
}

fn is_divider(line: &str) -> bool {
    line.len() >= 3 && Line::new(0, line).bare() == "---"
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        if self.ended {
            return None;
        }
        let is_first = !std::mem::replace(&mut self.found_any, true);
        match self.next_chunk() {
            Ok(Some(chunk)) => Some(chunk),
            Ok(None) => {
                self.ended = true;
                self.fault_at_end(is_first).map(Chunk::Failed)
            }
            Err(stop) => {
                let error = self.source.error(&stop);
                let is_limit = !matches!(stop, Stop::Io(_));
                self.promise = None;
                self.ended = !is_limit || !self.find_next_level();
                let gave_up = is_limit && self.ended;
                Some(Chunk::Failed(if gave_up { error.noting(NOT_READ) } else { error }))
            }
        }
    }
}

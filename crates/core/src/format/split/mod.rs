//! Cuts a stream into single levels, and does little else, so that those can be parsed on many cores.

mod boundary;
mod objects;

use std::io::{Cursor, Read};

use super::bytes::{
    LineReader, MAX_LEVEL_BYTES, MAX_LEVEL_LINES, MAX_LINE_BYTES, ReadStop, read_whole,
};
use super::lines::{Line, Text};
use super::readers::icpc;
use super::readers::maze::{SIGNATURE_BYTES, binary_format};
use super::{Chunk, Format, ReadError, ReadOptions};
use crate::level::counted;
use boundary::{Boundary, Preceding, Step};
use objects::Objects;

const NOT_READ: &str = "the rest is not read";
/// What a reader keeps for each line, beside its text.
const BYTES_PER_LINE: usize = size_of::<Line>();

/// The levels of a stream, in order. It holds one level at a time. `lines_before` lines of the stream
/// have been read already; if there are any, they end with a board, and an empty rest is no error.
pub fn split(
    mut input: impl Read,
    options: ReadOptions,
    lines_before: usize,
) -> impl Iterator<Item = Chunk> {
    let open = move || {
        let mut start = Vec::new();
        if let Err(error) = input.by_ref().take(SIGNATURE_BYTES as u64).read_to_end(&mut start) {
            return (Some(Chunk::Failed(ReadStop::Io(error).at(lines_before + 1))), None);
        }
        // After the end of its input, a terminal would wait for more if it were read again.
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

struct Splitter<R> {
    source: LineReader<R>,
    options: ReadOptions,
    /// While levels in the ICPC's format are being read.
    icpc: Option<icpc::Reader>,
    /// While JSON levels are being read.
    json: Option<Objects>,
    preceding: Preceding,
    /// The line that says how many boards there are, that number, and how many were found.
    board_count: Option<(usize, usize, usize)>,
    found_any: bool,
    ended: bool,
}

impl<R: Read> Splitter<R> {
    fn new(input: R, options: ReadOptions, lines_before: usize) -> Self {
        let found_any = lines_before > 0;
        Splitter {
            source: LineReader::new(input, options, lines_before),
            options,
            icpc: None,
            json: None,
            preceding: if found_any { Preceding::after_board(true) } else { Preceding::default() },
            board_count: None,
            found_any,
            ended: false,
        }
    }

    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadStop> {
        loop {
            if let Some(reader) = &mut self.icpc {
                match reader.next(&mut self.source) {
                    Ok(Some(Ok((line, draft)))) => {
                        return Ok(Some(Chunk::Read(line, draft.into())));
                    }
                    Ok(Some(Err(error))) => return Ok(Some(Chunk::Failed(error))),
                    Ok(None) => (self.icpc, self.preceding) = (None, Preceding::after_board(false)),
                    Err(error) => {
                        self.ended = true;
                        return Ok(Some(Chunk::Failed(error.noting(NOT_READ))));
                    }
                }
            }
            if let Some(objects) = &mut self.json {
                match objects.next(&mut self.source)? {
                    Some(chunk) => return Ok(Some(chunk)),
                    None => (self.preceding, self.json) = (objects.preceding_the_rest(), None),
                }
            }
            let text = self.next_text()?;
            if self.icpc.is_none() && self.json.is_none() {
                return Ok(text.map(Chunk::Text));
            }
        }
    }

    /// `None` at the end of the input, and where JSON or the ICPC's format starts.
    fn next_text(&mut self) -> Result<Option<Text>, ReadStop> {
        self.source.begin_level();
        let mut boundary = Boundary::new(std::mem::take(&mut self.preceding));
        let (mut text, mut lines) = (Text::default(), 0);
        while self.source.advance()? {
            // Indented JSON has a line for each cell, and its reader keeps none of them.
            lines += usize::from(!boundary.findings.is_bracketed);
            if lines > MAX_LEVEL_LINES {
                return Err(ReadStop::TallLevel);
            }
            self.options.check_memory(lines * BYTES_PER_LINE).map_err(|_| ReadStop::Memory)?;
            let typed = self.source.line();
            let line = Line::new(self.source.number, typed);
            match boundary.step(&line, self.options.format) {
                Step::Add => text.push(&line, typed),
                Step::Skip => text.push(&line, ""),
                Step::Divide if !boundary.is_wanted() => {
                    match self.options.keeps_lone_comments && text.is_only_comments() {
                        true => text.push(&line, ""),
                        false => text = Text::default(),
                    }
                    boundary = Boundary::new(boundary.preceding_after(&Step::Divide));
                }
                step @ (Step::Divide | Step::Close | Step::Next) => {
                    self.preceding = boundary.preceding_after(&step);
                    if matches!(step, Step::Next) {
                        self.source.hold();
                    }
                    break;
                }
                Step::Json { is_in_array } => {
                    self.source.hold();
                    self.json = Some(Objects::new(is_in_array));
                    return Ok(None);
                }
                Step::Icpc => {
                    self.source.hold();
                    self.icpc = Some(icpc::Reader::new(text.warning(), self.options));
                    return Ok(None);
                }
            }
        }
        if !boundary.is_wanted() {
            let is_kept = self.options.keeps_lone_comments && self.found_any;
            return Ok(Some(text).filter(|text| is_kept && text.is_only_comments()));
        }
        self.board_count =
            self.board_count.or(boundary.count_of_boards().map(|(line, all)| (line, all, 0)));
        self.board_count.iter_mut().for_each(|(.., found)| *found += 1);
        text.findings = boundary.findings;
        Ok(Some(text))
    }

    /// What is wrong with an input that ends here.
    fn fault_at_end(&self, is_empty: bool) -> Option<ReadError> {
        if is_empty {
            return Some(ReadError::at_start("the input is empty: it holds no level"));
        }
        let (line, all, found) = self.board_count.filter(|(_, all, found)| found < all)?;
        let cause = format!("this line promises {}, but {found} came", counted(all, "board"));
        Some(ReadError::new(line, 1, cause).noting("if it is no count of boards, remove it"))
    }

    /// Skips the rest of a level that passed a limit, up to `---` or a JSON level. It gives up after
    /// as many bytes again as a level may have, since the input may be endless.
    fn find_next_level(&mut self) -> bool {
        self.source.begin_skipping();
        for _ in 0..MAX_LEVEL_BYTES / MAX_LINE_BYTES {
            loop {
                if self.source.next_line_starts_with(b'{') {
                    return true;
                }
                match self.source.advance() {
                    Ok(true) if is_divider(self.source.line()) => return true,
                    Ok(true) => {}
                    Ok(false) => return true,
                    Err(ReadStop::LongLine) => break,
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
        let next = self.next_chunk();
        let is_first = !std::mem::replace(&mut self.found_any, true);
        match next {
            Ok(Some(chunk)) => Some(chunk),
            Ok(None) => {
                self.ended = true;
                self.fault_at_end(is_first).map(Chunk::Failed)
            }
            Err(stop) => {
                let error = self.source.error(&stop);
                let is_limit = !matches!(stop, ReadStop::Io(_));
                self.board_count = None;
                let is_in_array = self.json.take().is_some_and(|objects| objects.is_in_array);
                self.ended = !is_limit || is_in_array || !self.find_next_level();
                let gave_up = is_limit && self.ended;
                Some(Chunk::Failed(if gave_up { error.noting(NOT_READ) } else { error }))
            }
        }
    }
}

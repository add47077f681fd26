//! Answers a stream of contest boards, straight from their text.
//!
//! Making a `Level` takes ten times as long as solving a board of this size, so tidy text skips it.
//! Text is tidy if it is exactly as the problem specifies, but for CRLF and blank lines between
//! boards. From the first board that is not tidy, the tolerant reader in `format` takes over.

mod coins;
mod marbles;
mod single;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Read, Write};

use encoding_rs::Encoding;

use super::Problem;
pub use single::TidyBoard;
use text::BoardText;
use tiltwise_core::format::{self, ReadError, ReadOptions};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Kernel, Options};
use tiltwise_search::{Outcome, Solution, Unfinished, solve};

/// The text for one thread at a time.
const SLICE_BYTES: usize = 1 << 15;
const SLICES_PER_THREAD: usize = 16;

/// Why not every board of an input was answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnswerError {
    /// The input is not a board of the problem. The error has the line and the column.
    #[error(transparent)]
    Invalid(#[from] ReadError),
    /// Reading the input failed.
    #[error("cannot read: {0}")]
    Read(io::Error),
    /// Writing an answer failed.
    #[error("cannot write: {0}")]
    Write(io::Error),
    /// A budget ran out. Only a board that is larger than the problem allows can need one.
    #[error(transparent)]
    Unfinished(#[from] Unfinished),
}

/// What an accepted entry for `problem` prints. Several inputs in a row get one answer each.
///
/// # Errors
///
/// At the first board that cannot be read, or solved within the budgets.
pub fn answer(problem: Problem, input: &str, options: &Options) -> Result<String, AnswerError> {
    let mut output = Vec::new();
    answer_stream(problem, input.as_bytes(), &mut output, options)?;
    Ok(String::from_utf8(output).expect("answers are ASCII"))
}

/// Like [`answer`], for an input of any length: it reads a batch of boards at a time, and uses
/// the threads of `options`. The input is UTF-8, or what its byte order mark says. `output` is not
/// flushed.
///
/// # Errors
///
/// As [`answer`], or if reading or writing fails. The boards before the error have been answered.
pub fn answer_stream(
    problem: Problem,
    input: impl Read + Send,
    mut output: impl Write + Send,
    options: &Options,
) -> Result<(), AnswerError> {
    answer_encoded(problem, (input, None), &mut output, options, |_| {})
}

/// The answers for the tidy boards at the start of some text.
#[derive(Default)]
struct Answered {
    text: String,
    bytes: usize,
    lines: usize,
}

#[inline(always)]
fn answer_each(
    problem: Problem,
    text: &[u8],
    mut solve: impl FnMut(&BoardText, &mut Vec<Move>) -> Option<bool>,
) -> Answered {
    let (mut answered, mut moves) = (Answered::default(), Vec::new());
    while let Some(board_text) = BoardText::cut(&text[answered.bytes..])
        && let Some(is_solved) = solve(&board_text, &mut moves)
    {
        problem.write_answer(is_solved.then_some(&moves), &mut answered.text);
        answered.bytes = text.len() - board_text.rest.len();
        answered.lines += board_text.lines;
    }
    answered
}

fn answer_tidy(problem: Problem, text: &[u8], kernel: Kernel) -> Answered {
    let limit = problem.limit().unwrap_or(usize::MAX);
    if problem == Problem::TwoCoins {
        let mut solver = coins::Solver::new();
        return answer_each(problem, text, |board_text, moves| {
            Some(solver.solve(&coins::Board::read(board_text)?, limit, moves))
        });
    }
    let mut solver = marbles::Solver::new();
    kernel.dispatch(
        #[inline(always)]
        || {
            answer_each(
                problem,
                text,
                #[inline(always)]
                |board_text, moves| {
                    Some(solver.solve(&marbles::Board::read(board_text)?, limit, moves))
                },
            )
        },
    )
}

/// Where the last line that starts with a digit begins, or 0.
fn last_board_start(text: &[u8]) -> usize {
    text.windows(2)
        .rposition(|pair| pair[0] == b'\n' && pair[1].is_ascii_digit())
        .map_or(0, |at| at + 1)
}

/// Cuts text into slices of whole boards.
fn slices(mut text: &[u8]) -> Vec<&[u8]> {
    let mut slices = Vec::new();
    while let Some(end @ 1..) = text.get(..SLICE_BYTES).map(last_board_start) {
        slices.extend(text.split_off(..end));
    }
    slices.push(text);
    slices
}

/// Text that has been read and not yet answered.
struct Buffer<R> {
    input: R,
    text: Vec<u8>,
    is_at_end: bool,
}

impl<R: Read> Buffer<R> {
    fn fill(&mut self, bytes: usize) -> Result<(), AnswerError> {
        if !self.is_at_end {
            self.text.reserve(bytes);
            let read = (&mut self.input).take(bytes as u64).read_to_end(&mut self.text);
            self.is_at_end = read.map_err(AnswerError::Read)? < bytes;
        }
        Ok(())
    }

    /// Moves the boards that are whole into `boards`. The last may go on in the input.
    fn take_boards(&mut self, boards: &mut Vec<u8>) {
        let end = if self.is_at_end { self.text.len() } else { last_board_start(&self.text) };
        boards.clear();
        boards.extend(self.text.drain(end..));
        std::mem::swap(&mut self.text, boards);
    }
}

/// [`answer_stream`] for an input in any encoding. `warn` gets the reader's warnings for each
/// board.
pub fn answer_encoded(
    problem: Problem,
    (input, encoding): (impl Read + Send, Option<&'static Encoding>),
    out: &mut (impl Write + Send),
    options: &Options,
    warn: impl Fn(&[String]),
) -> Result<(), AnswerError> {
    let mut buffer = Buffer { input, text: Vec::new(), is_at_end: false };
    buffer.fill(SLICE_BYTES)?;
    let lines = if buffer.is_at_end {
        // Asking the system about the processor would take longer than these few boards do.
        let answered = answer_tidy(problem, &buffer.text, Kernel::Portable);
        out.write_all(answered.text.as_bytes()).map_err(AnswerError::Write)?;
        buffer.text.drain(..answered.bytes);
        answered.lines
    } else {
        let context = &Context::new(options);
        context.on_pool(|| answer_batches(problem, &mut buffer, out, context))?
    };
    if lines > 0 && buffer.is_at_end && buffer.text.is_empty() {
        return Ok(());
    }
    let rest = buffer.text.chain(buffer.input.take(if buffer.is_at_end { 0 } else { u64::MAX }));
    let memory = Some(options.allowance());
    let reading = ReadOptions { encoding, memory, ..ReadOptions::default() };
    for level in format::contest_boards(rest, problem.preset(), reading, lines) {
        let level = level?.with_limit(problem.limit());
        warn(&level.draft().doubts.0);
        out.write_all(answer_untidy(problem, &level, options)?.as_bytes())
            .map_err(AnswerError::Write)?;
    }
    Ok(())
}

/// Answers as long as the text is tidy, and returns the lines taken. The rest stays in the buffer.
fn answer_batches(
    problem: Problem,
    buffer: &mut Buffer<impl Read + Send>,
    out: &mut impl Write,
    context: &Context,
) -> Result<usize, AnswerError> {
    let batch_bytes = SLICE_BYTES * SLICES_PER_THREAD * context.threads().min(16);
    let kernel = context.kernel();
    let (mut boards, mut lines) = (Vec::new(), 0);
    loop {
        buffer.take_boards(&mut boards);
        if boards.is_empty() {
            return Ok(lines);
        }
        let slices = slices(&boards);
        let answer = |(): &mut (), slice: &&[u8]| answer_tidy(problem, slice, kernel);
        let (filled, answers) = context
            .join(|| buffer.fill(batch_bytes), || context.map(&slices, &mut Vec::new(), answer));
        let (mut text, mut bytes) = (String::new(), 0);
        for (answered, slice) in answers.iter().zip(&slices) {
            text += &answered.text;
            (bytes, lines) = (bytes + answered.bytes, lines + answered.lines);
            if answered.bytes < slice.len() {
                break;
            }
        }
        out.write_all(text.as_bytes()).map_err(AnswerError::Write)?;
        filled?;
        if bytes < boards.len() {
            buffer.text.splice(..0, boards.drain(bytes..));
            return Ok(lines);
        }
    }
}

fn answer_untidy(problem: Problem, level: &Level, options: &Options) -> Result<String, Unfinished> {
    // The same solver, so that how a file was saved does not change the moves.
    let tidied = format::contest_text(level).unwrap_or_default();
    let mut text = answer_tidy(problem, tidied.as_bytes(), Kernel::Portable).text;
    if text.is_empty() {
        match solve(level, &options.clone().holding_level(level.bytes())) {
            Outcome::Unknown(unfinished) => return Err(unfinished),
            outcome => problem.write_answer(outcome.solution().map(Solution::moves), &mut text),
        }
    }
    Ok(text)
}

//! Writing to terminals and scripts. Users' text is escaped as each needs.

mod json;

use std::fmt::Display;
use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Exit, Failure};
pub(super) use crate::format::printable;
pub(super) use crate::results::{Object, object};
pub(super) use json::json_line;

/// Colours text if its stream is a terminal that wants colour.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Paint {
    enabled: bool,
}

impl Paint {
    /// On Windows, this also switches the console's escape codes on. An old console that has none
    /// gets no colour.
    pub(super) fn for_stream(stream: impl RawStream) -> Self {
        Paint { enabled: AutoStream::auto(stream).current_choice() == ColorChoice::AlwaysAnsi }
    }

    pub(super) fn is_enabled(self) -> bool {
        self.enabled
    }

    /// Roughly the bytes that a character takes, with the codes for its colour.
    pub(super) fn bytes_per_character(self) -> usize {
        if self.enabled { 12 } else { 1 }
    }

    pub(super) fn with(self, style: Style, text: impl Display) -> String {
        if self.enabled { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub(super) fn bold(self, text: impl Display) -> String {
        self.with(Style::new().bold(), text)
    }
}

fn complain(label: &str, colour: AnsiColor, message: impl Display) {
    let label = Paint::for_stream(io::stderr()).with(colour.on_default().bold(), label);
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}

pub(super) fn error(message: impl Display) {
    complain("error", AnsiColor::Red, message);
}

impl Failure {
    /// Prints the message, and gives the exit code.
    pub(super) fn report(self) -> Exit {
        self.message.iter().for_each(error);
        self.exit
    }
}

pub(super) fn warning(message: impl Display) {
    complain("warning", AnsiColor::Yellow, message);
}

pub(super) fn warnings(name: &str, warnings: &[String]) {
    warnings.iter().for_each(|text| warning(format_args!("{name}: {text}")));
}

/// Writes the result of finished work to standard output.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(text.as_ref()).and_then(|()| out.flush()))
}

/// Once the work is done, a closed pipe changes nothing: the exit code is still the work's own.
pub(super) fn unless_closed(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The text, and spaces up to so many columns of a terminal. A Hangul syllable takes two.
pub(super) fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(text.width()))
}

/// A number with its thousands marked: `9,812,138`.
pub(super) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

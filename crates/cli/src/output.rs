//! Writing to terminals and scripts. Users' text is escaped as each needs.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use serde::Serialize;

use super::Failure;
pub(crate) use tiltwise_core::format::printable;
use tiltwise_core::level::is_unprintable;
pub(crate) use tiltwise_core::text::{Paint, padded};
use tiltwise_results::Named;

/// On Windows, this also switches the console's escape codes on. An old console that has none gets
/// no colour.
fn paint_for(stream: impl RawStream) -> Paint {
    Paint { enabled: AutoStream::auto(stream).current_choice() == ColorChoice::AlwaysAnsi }
}

/// The colours for standard output.
pub(crate) fn paint() -> Paint {
    paint_for(io::stdout())
}

fn complain(label: &str, colour: AnsiColor, message: impl Display) {
    let label = paint_for(io::stderr()).with(colour.on_default().bold(), label);
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}

pub(crate) fn error(message: impl Display) {
    complain("error", AnsiColor::Red, message);
}

pub(crate) fn warning(message: impl Display) {
    complain("warning", AnsiColor::Yellow, message);
}

pub(crate) fn warnings(name: &str, warnings: &[String]) {
    warnings.iter().for_each(|text| warning(format_args!("{name}: {text}")));
}

/// Lines about a level that are neither its answer nor a fault.
pub(crate) fn remarks(name: &str, lines: &str) {
    let _ = write!(io::stderr(), "{}:\n{lines}", printable(name));
}

/// Writes the result of finished work to standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    unless_closed(write(text))
}

/// Like [`print`], for a caller that wants to hear of a closed pipe.
pub(crate) fn write(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref()).and_then(|()| out.flush())
}

/// Once the work is done, a closed pipe changes nothing: the exit code is still the work's own.
pub(crate) fn unless_closed(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// A number with its thousands marked: `9,812,138`.
pub(crate) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// The line for a level that has no warnings.
pub(crate) fn result_line(level: &str, result: impl Serialize) -> String {
    json_line(&Named { level, result, warnings: &[] })
}

/// JSON on one line, with its newline. It also escapes the control characters that JSON allows raw.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("results have text keys");
    if json.bytes().all(|byte| byte < 0x7f) {
        return json + "\n";
    }
    let mut line = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if is_unprintable(character) {
            let _ = write!(line, "\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

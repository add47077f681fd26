//! Writes long text within a time and a size.

use std::fmt::Display;
use std::io::{self, Write};

use tiltwise_core::runtime::{Context, Stop};

const BYTES_BETWEEN_CHECKS: usize = 8 << 10;

/// Passes text on until the time or the room runs out.
struct Metered<'a, W> {
    out: W,
    context: &'a Context,
    room: usize,
    written: usize,
    next_check: usize,
    stop: Option<Stop>,
}

impl<W> Metered<'_, W> {
    fn admit(&mut self, bytes: usize) -> Result<(), Stop> {
        if self.written >= self.next_check {
            self.next_check = self.written + BYTES_BETWEEN_CHECKS;
            self.context.check()?;
        }
        self.written += bytes;
        if self.written > self.room { Err(Stop::Memory) } else { Ok(()) }
    }
}

impl<W: Write> Write for Metered<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.admit(bytes.len()).map_err(|stop| io::Error::other(*self.stop.insert(stop)))?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes `text`, unless the time or the `room` runs out first.
pub(super) fn write_within(
    out: impl Write,
    text: impl Display,
    context: &Context,
    room: usize,
) -> io::Result<Result<(), Stop>> {
    let mut metered = Metered { out, context, room, written: 0, next_check: 0, stop: None };
    let written = write!(metered, "{text}").and_then(|()| metered.flush());
    metered.stop.map_or(written.map(Ok), |stop| Ok(Err(stop)))
}

pub(super) fn text_within(
    text: impl Display,
    context: &Context,
    room: usize,
) -> Result<String, Stop> {
    let mut bytes = Vec::new();
    write_within(&mut bytes, text, context, room).expect("writing to memory cannot fail")?;
    Ok(String::from_utf8(bytes).expect("whole texts were written"))
}

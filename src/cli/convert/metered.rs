//! Writes long text within a time and a size.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use crate::options::{Stop, Watch};

/// Passes text on until the time or the room runs out.
struct Metered<'a, W> {
    out: W,
    watch: &'a Watch,
    room: usize,
    stop: Option<Stop>,
}

impl<W: Write> Write for Metered<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stop = self.watch.check().err().or((bytes.len() > self.room).then_some(Stop::Memory));
        self.room = self.room.saturating_sub(bytes.len());
        self.stop.map_or_else(|| self.out.write(bytes), |stop| Err(io::Error::other(stop)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes `text`, unless a budget ends first.
pub(super) fn write_within(
    out: impl Write,
    text: impl Display,
    watch: &Watch,
    room: usize,
) -> io::Result<Result<(), Stop>> {
    let mut metered = BufWriter::new(Metered { out, watch, room, stop: None });
    let written = write!(metered, "{text}").and_then(|()| metered.flush());
    metered.into_parts().0.stop.map_or(written.map(Ok), |stop| Ok(Err(stop)))
}

pub(super) fn text_within(text: impl Display, watch: &Watch, room: usize) -> Result<String, Stop> {
    let mut bytes = Vec::new();
    write_within(&mut bytes, text, watch, room).expect("writing to memory cannot fail")?;
    Ok(String::from_utf8(bytes).expect("whole texts were written"))
}

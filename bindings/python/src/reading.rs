//! Levels from text and bytes.

use std::num::NonZeroU32;

use pyo3::prelude::*;
use tiltwise::format::{self, Encoding, Format, ReadOptions};
use tiltwise::{Options, Preset};
use tiltwise_core::format::MAX_LEVEL_BYTES;
use tiltwise_core::runtime::measure_again;

use crate::errors::{invalid, unreadable};
use crate::level::Level;
use crate::memory::{SMALL_BYTES, Text, require};

/// A reader learns how long a line is only by holding it, and a whole level may be on one.
const LINE_COPIES: usize = 3;

/// The arguments `format`, `rules`, `invert`, `encoding`, `cell_pixels` and `threshold`.
#[derive(FromPyObject)]
pub struct Arguments(
    Option<String>,
    Option<String>,
    bool,
    Option<String>,
    Option<i64>,
    Option<f32>,
);

fn named<T>(what: &str, name: Option<String>, find: fn(&str) -> Option<T>) -> PyResult<Option<T>> {
    let unknown = |name| invalid(format_args!("unknown {what} {name:?}"));
    name.map(|name| find(&name).ok_or_else(|| unknown(name))).transpose()
}

impl Arguments {
    fn options(self) -> PyResult<ReadOptions> {
        let Arguments(format, rules, invert, encoding, cell_pixels, threshold) = self;
        let mut options = ReadOptions::new().invert(invert);
        options.format = named("format", format, Format::named)?;
        options.rules = named("rules", rules, Preset::named)?;
        options.encoding = named("encoding", encoding, Encoding::named)?.map(|it| it.0);
        if let Some(side) = cell_pixels {
            let side = u32::try_from(side).ok().and_then(NonZeroU32::new);
            options = options.cell_pixels(side.ok_or_else(|| invalid("cell_pixels starts at 1"))?);
        }
        if threshold.is_some_and(|brightness| !(0.0..=255.0).contains(&brightness)) {
            return Err(invalid("threshold is a brightness from 0 to 255"));
        }
        // A level that the memory now free cannot hold is refused.
        measure_again();
        options.memory = Some(Options::new().allowance());
        Ok(threshold.into_iter().fold(options, ReadOptions::threshold))
    }
}

#[pyfunction]
pub fn parse(py: Python, text: Text, arguments: Arguments) -> PyResult<Level> {
    let text = &text.0;
    let is_plain = matches!(arguments, Arguments(None, None, ..));
    let options = arguments.options()?;
    if let Some(level) = is_plain.then(|| Level::of_contest(text)).flatten() {
        return Ok(level);
    }
    py.detach(|| format::parse_level(text, options)).map(Level::from).map_err(unreadable)
}

#[pyfunction]
pub fn read(py: Python, data: &[u8], arguments: Arguments) -> PyResult<Vec<Level>> {
    let (mut levels, mut all) = (format::read_levels_with(data, arguments.options()?), Vec::new());
    require(LINE_COPIES * data.len().min(MAX_LEVEL_BYTES))?;
    let mut unchecked = 0;
    while let Some(level) = py.detach(|| levels.next()) {
        py.check_signals()?;
        let level = level.map_err(unreadable)?;
        unchecked += level.bytes();
        if unchecked > SMALL_BYTES {
            // For the next levels, for this list as it doubles, and for Python's objects.
            require(16 * SMALL_BYTES + 4 * size_of_val(&all[..]))?;
            unchecked = 0;
            measure_again();
        }
        all.push(Level::from(level));
    }
    Ok(all)
}

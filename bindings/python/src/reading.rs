//! Levels from text and bytes.

use std::num::NonZeroU32;

use pyo3::prelude::*;
use tiltwise::Preset;
use tiltwise::format::{self, Encoding, Format, ReadOptions};

use crate::errors::{invalid, unreadable};
use crate::level::Level;

/// The arguments `format`, `rules`, `invert`, `encoding` and `cell_pixels`.
#[derive(FromPyObject)]
pub struct Arguments(Option<String>, Option<String>, bool, Option<String>, Option<i64>);

impl Arguments {
    fn options(self) -> PyResult<ReadOptions> {
        let Arguments(format, rules, invert, encoding, cell_pixels) = self;
        let unknown = |what: &str, name: &str| invalid(format_args!("unknown {what} {name:?}"));
        let mut options = ReadOptions::new().invert(invert);
        if let Some(name) = format {
            options = options.format(Format::named(&name).ok_or_else(|| unknown("format", &name))?);
        }
        if let Some(name) = rules {
            options = options.rules(Preset::named(&name).ok_or_else(|| unknown("rules", &name))?);
        }
        if let Some(name) = encoding {
            let encoding = Encoding::named(&name).ok_or_else(|| unknown("encoding", &name))?;
            options = options.encoding(encoding);
        }
        if let Some(side) = cell_pixels {
            let side = u32::try_from(side).ok().and_then(NonZeroU32::new);
            options = options.cell_pixels(side.ok_or_else(|| invalid("cell_pixels starts at 1"))?);
        }
        Ok(options)
    }
}

#[pyfunction]
pub fn parse(py: Python, text: &str, arguments: Arguments) -> PyResult<Level> {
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
    while let Some(level) = py.detach(|| levels.next()) {
        py.check_signals()?;
        all.push(level.map_err(unreadable)?.into());
    }
    Ok(all)
}

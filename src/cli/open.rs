//! Opens the levels that `play` and `serve` start with.

use std::path::Path;

use super::Failure;
use super::input::{self, Input};
use crate::format::{self, ReadOptions};
use crate::workbench::{BUILT_IN_PACK, Pack};

/// Without a file, the built-in pack.
pub(super) fn pack(file: Option<&Path>, input: &Input) -> Result<Pack, Failure> {
    let (source, bytes) = match file {
        Some(path) => (input::file_name(path), input.bytes(path)?),
        None => ("the built-in pack".into(), BUILT_IN_PACK.into()),
    };
    let (levels, first) = input.pack(source, &bytes)?;
    let no_flags = ReadOptions { memory: input.options.memory, ..ReadOptions::default() };
    let reads_the_same =
        |text: &String| format::parse_level(text, no_flags).is_ok_and(|level| levels == [level]);
    let text = format::decode_text(&bytes, input.options).filter(reads_the_same);
    let name = file.map(|file| match file.file_name().filter(|name| *name != "-") {
        Some(name) => name.to_string_lossy().into_owned(),
        None => "Standard input".to_owned(),
    });
    Ok(Pack { name, levels, first, text })
}

//! Opens the levels that `play` and `serve` start with.

use std::path::{Path, PathBuf};

use super::Failure;
use super::input::{self, Input, Opened, WholeFile};
use crate::format::{self, ReadOptions};
use crate::workbench::{BUILT_IN_PACK, Pack};

/// Without a file, the built-in pack.
fn read(files: &[&Path], input: &Input) -> Result<Vec<WholeFile>, Failure> {
    if files.is_empty() {
        return Ok(vec![("the built-in pack".into(), BUILT_IN_PACK.into())]);
    }
    files.iter().map(|path| Ok((input::file_name(path), input.bytes(path)?))).collect()
}

/// The levels of all the files as one pack, for the game.
pub(super) fn joined(files: &[PathBuf], input: &Input) -> Result<Opened, Failure> {
    input.pack(&read(&Vec::from_iter(files.iter().map(PathBuf::as_path)), input)?)
}

/// The levels of a file, for the page.
pub(super) fn pack(file: Option<&Path>, input: &Input) -> Result<Pack, Failure> {
    let files = read(file.as_slice(), input)?;
    let Opened { levels, first, numbers } = input.pack(&files)?;
    let is_part = numbers.is_some();
    let no_flags = ReadOptions { memory: input.options.memory, ..ReadOptions::default() };
    let reads_the_same =
        |text: &String| format::parse_level(text, no_flags).is_ok_and(|level| levels == [level]);
    let text = format::decode_text(&files[0].1, input.options).filter(reads_the_same);
    let name = file.map(|file| match file.file_name().filter(|name| *name != "-") {
        Some(name) => name.to_string_lossy().into_owned(),
        None => "Standard input".to_owned(),
    });
    // The page's own copy of the built-in pack is whole, so a part of it is listed apart.
    let name = name.or_else(|| is_part.then(|| "Chosen levels".to_owned()));
    Ok(Pack { name, levels, first, text })
}

//! The levels that `play` and `serve` open.

use std::path::Path;

use super::Failure;
use super::input::{self, Input};
use crate::Level;
use crate::design::GRADED_PACK;
use crate::format::{self, ReadOptions};

pub(super) struct Shelf {
    pub(super) levels: Vec<Level>,
    /// The index of the level to start at.
    pub(super) first: usize,
    /// The file as its author wrote it, if that alone gives its one level.
    pub(super) text: Option<String>,
}

impl Shelf {
    /// Without a file, the built-in pack.
    pub(super) fn open(file: Option<&Path>, input: &Input) -> Result<Shelf, Failure> {
        let (name, bytes) = match file {
            Some(path) => (input::file_name(path), input.bytes(path)?),
            None => ("the built-in pack".into(), GRADED_PACK.into()),
        };
        let (levels, first) = input.pack(name, &bytes)?;
        let plain = ReadOptions { memory: input.options.memory, ..ReadOptions::default() };
        let says_all =
            |text: &String| format::parse_level(text, plain).is_ok_and(|level| levels == [level]);
        let text = format::decode_text(&bytes, input.options).filter(says_all);
        Ok(Shelf { levels, first, text })
    }
}

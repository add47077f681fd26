//! Opens the file that `play` and `serve` start with.

use std::path::Path;
use std::sync::Arc;

use super::Failure;
use super::input::{self, Input};
use crate::workbench::BUILT_IN_PACK;

/// What messages call the file, and its contents. Without a file, the built-in pack.
pub(super) fn contents(file: Option<&Path>, input: &Input) -> Result<(Arc<str>, Vec<u8>), Failure> {
    Ok(match file {
        Some(path) => (input::file_name(path), input.bytes(path)?),
        None => ("the built-in pack".into(), BUILT_IN_PACK.into()),
    })
}

//! Opens the files that `play` and `serve` start with.

use std::path::PathBuf;

use super::Failure;
use super::input::{self, Input, WholeFile};
use tiltwise_workbench::BUILT_IN_PACK;

/// Without a file, the built-in pack.
pub(crate) fn read(files: &[PathBuf], input: &Input) -> Result<Vec<WholeFile>, Failure> {
    if files.is_empty() {
        return Ok(vec![("the built-in pack".into(), BUILT_IN_PACK.into())]);
    }
    files.iter().map(|path| Ok((input::file_name(path), input.bytes(path)?))).collect()
}

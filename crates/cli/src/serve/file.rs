//! The file that the server starts with.

use std::path::PathBuf;

use crate::input::{Input, InputError};
use crate::{Failure, output};
use tiltwise_core::format::ReadError;
use tiltwise_workbench::{self as workbench, OpenFile};

/// The JSON that the page starts with. A level with a fault is passed on to be mended there, unless
/// the file has no sound level at all. The levels' texts may take `room` bytes.
pub(super) fn opening(
    path: Option<PathBuf>,
    input: &Input,
    room: usize,
) -> Result<Vec<u8>, Failure> {
    let files = input.whole_files(path.as_slice())?;
    let ((source, bytes), choice) = (&files[0], input.choice(&files)?);
    let name = match path.as_ref().map(|path| path.file_name().filter(|name| *name != "-")) {
        Some(Some(name)) => name.to_string_lossy().into_owned(),
        Some(None) => "Standard input".to_owned(),
        // The page's own copy of the built-in pack is whole, so a part of it is listed apart.
        None if choice.numbers.is_some() => "Chosen levels".to_owned(),
        None => return Ok(workbench::opening_with(None, choice.first)),
    };
    let placed = |fault| InputError::new(source, fault);
    let (mut levels, mut faults, mut size) = (Vec::new(), Vec::new(), 0);
    let (heading, texts) = workbench::heading_and_levels(bytes, input.options);
    for level in choice.keep(texts) {
        let level = level.map_err(placed)?;
        size += level.text.len();
        if size > room || level.fault.as_ref().is_some_and(ReadError::is_over_budget) {
            return Err(placed(ReadError::over_budget()).into());
        }
        levels.push(level.text);
        faults.extend(level.fault.map(placed));
    }
    if faults.len() == levels.len() {
        return Err(faults.swap_remove(0).into());
    }
    faults.iter().for_each(|fault| output::warning(&fault.message));
    Ok(workbench::opening_with(Some(OpenFile { name, heading, levels }), choice.first))
}

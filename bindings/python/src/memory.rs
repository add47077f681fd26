//! Rust ends the process when an allocation is refused, and a library must not end its host.
//!
//! A search keeps to a budget that follows the system's limits. Any other work that grows with its
//! input first asks for the most that it may take, and raises `MemoryError` if that is refused.

use memmap2::MmapMut;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// Less than this is like the interpreter's own small needs, and is not worth a call to the system.
pub const SMALL_BYTES: usize = 1 << 18;
/// In sizes of a level: its copies and positions during a move, or its `.tilt` text.
pub const FOR_COPIES: usize = 6;
/// In sizes of a level: an object for each piece or cell, in JSON or in Python.
pub const FOR_OBJECTS: usize = 32;

pub fn require(bytes: usize) -> PyResult<()> {
    // The allocator might answer from space that it keeps for one thread, so this asks the system.
    if bytes > SMALL_BYTES && MmapMut::map_anon(bytes).is_err() {
        let megabytes = bytes.div_ceil(1 << 20);
        return Err(PyMemoryError::new_err(format!("the system refuses {megabytes} MiB more")));
    }
    Ok(())
}

/// An argument of text that may be long. PyO3 would copy a `&str` before a function could ask.
pub struct Text(pub String);

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = object.cast::<PyString>()?;
        // For the copy, and for a reader that holds it all as one line.
        require(4 * text.len()?)?;
        text.extract().map(Text)
    }
}

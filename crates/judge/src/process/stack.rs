//! A stack as large as an online judge's, where a recursion may use all of the memory limit.

use std::io;
use std::path::Path;

use super::runner;

pub(super) const BYTES: u64 = 512 << 20;

/// What makes a compiler give its program this stack on macOS, where it could inherit 64 MB at most.
/// `passes_on` is how that compiler passes an option to the linker.
pub(super) fn link_option(passes_on: &str) -> Option<String> {
    cfg!(target_os = "macos").then(|| format!("{passes_on}-Wl,-stack_size,{BYTES:#x}"))
}

/// The size of a program's stack, if the system keeps that below [`BYTES`].
pub fn if_too_small(is_native: bool) -> Option<u64> {
    let is_inherited = cfg!(unix) && !(is_native && link_option("").is_some());
    Some(runner::raise_stack_limit(BYTES)).filter(|&bytes| is_inherited && bytes < BYTES)
}

/// On Unix, a program inherits the size of its stack. On Windows, its header states it.
pub(super) fn reserve_in(executable: &Path) -> io::Result<()> {
    if cfg!(windows) {
        let mut image = std::fs::read(executable)?;
        set_reserve(&mut image).ok_or(io::ErrorKind::InvalidData)?;
        std::fs::write(executable, image)?;
    }
    Ok(())
}

/// Sets `SizeOfStackReserve` of a PE file. Each linker has another flag for it.
fn set_reserve(image: &mut [u8]) -> Option<()> {
    let header = u32::from_le_bytes(*image.get(0x3c..)?.first_chunk()?) as usize;
    // It is 72 bytes into the optional header, which follows the signature and the file header.
    *image.get_mut(header + 24 + 72..)?.first_chunk_mut()? = (BYTES as u32).to_le_bytes();
    Some(())
}

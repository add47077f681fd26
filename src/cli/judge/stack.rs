//! A stack as large as the site's, where a recursion may use all of the memory limit.

use std::io;
use std::path::Path;

use super::process;

pub(super) const BYTES: u64 = 512 << 20;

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

/// Node must count on less than it really has, or else it crashes where it should report.
pub(super) fn for_node() -> u64 {
    process::raise_stack_limit(BYTES) / 2
}

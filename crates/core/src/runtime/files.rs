//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes or replaces a file. One that is replaced keeps its permissions and the links to it.
pub fn write_whole(path: &Path, contents: &mut dyn Read) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut temporary = tempfile::Builder::new()
        .prefix(".tiltwise-")
        .make_in(folder_of(&path), |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(&path) {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(contents, temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

//! Writing files: whole or not at all, and never over data that would be lost.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Exit, Failure, interrupt};

/// Enough of a file to tell whether a command wrote it.
const START_BYTES: u64 = 4096;

/// Says whether a command may replace a file.
pub(super) struct Guard<'a> {
    inputs: &'a [PathBuf],
    force: bool,
}

impl<'a> Guard<'a> {
    /// No `inputs`, or `-`, is standard input.
    pub(super) fn new(inputs: &'a [PathBuf], force: bool) -> Self {
        Guard { inputs, force }
    }

    /// Allows a new or empty file, and one whose start shows it to be an earlier output.
    pub(super) fn check(
        &self,
        path: &Path,
        output: &str,
        is_earlier: impl FnOnce(&[u8]) -> bool,
    ) -> Result<(), Failure> {
        self.check_with(path, |file, is_input| {
            let mut start = Vec::new();
            let is_read = file.take(START_BYTES).read_to_end(&mut start).is_ok();
            if is_input {
                return Err("it is the input".to_owned());
            }
            let cause = || format!("it is not {output} that this command wrote");
            (is_read && is_earlier(&start)).then_some(()).ok_or_else(cause)
        })
    }

    /// `allows` gets a file that holds data, and whether it is an input. Its error says what would
    /// be lost.
    pub(super) fn check_with(
        &self,
        path: &Path,
        allows: impl FnOnce(File, bool) -> Result<(), String>,
    ) -> Result<(), Failure> {
        let verdict = match fs::metadata(path) {
            Ok(found) if self.force || !found.is_file() => Ok(()),
            Ok(found) if found.permissions().readonly() => Err("it is read-only".to_owned()),
            // Only opening shows whether this user may write to another's file.
            Ok(found) => match File::options().read(true).write(true).open(path) {
                Ok(_) if found.len() == 0 => Ok(()),
                Ok(file) => allows(file, self.is_input(path)),
                Err(error) => Err(error.to_string()),
            },
            Err(_) => Ok(()),
        };
        verdict.map_err(|cause| refusal(path, &cause))
    }

    /// Links and other spellings of a path count too.
    fn is_input(&self, path: &Path) -> bool {
        let Ok(output) = Handle::from_path(path) else { return false };
        let is_same = |input: io::Result<Handle>| input.is_ok_and(|input| input == output);
        let reads_stdin = self.inputs.is_empty() || self.inputs.iter().any(|input| input == "-");
        // Opening a named pipe would wait for its writer.
        let mut files = self.inputs.iter().filter(|input| input.is_file());
        (reads_stdin && is_same(Handle::stdin())) || files.any(|it| is_same(Handle::from_path(it)))
    }
}

pub(super) fn refusal(path: &Path, cause: &str) -> Failure {
    let path = path.display();
    Failure::usage(format_args!(
        "{path} is not replaced, as {cause}: choose another name, or add `--force`"
    ))
}

pub(super) fn cannot_write(path: &Path, error: impl Display) -> Failure {
    Failure::usage(format_args!("cannot write {}: {error}", path.display()))
}

pub(super) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    replace(path, contents.as_ref()).map_err(|error| cannot_write(path, error))
}

/// A file without a name, in which to collect what [`commit`] will write to `path`. However the
/// process ends, the system removes it.
pub(super) fn staging(path: &Path) -> Result<File, Failure> {
    let is_device = fs::metadata(path).is_ok_and(|found| !found.is_file());
    let staged = if is_device { tempfile::tempfile() } else { tempfile::tempfile_in(folder(path)) };
    staged.map_err(|error| cannot_write(path, error.kind()))
}

pub(super) fn commit(mut staged: File, path: &Path) -> Result<(), Failure> {
    let written = staged.rewind().and_then(|()| replace(path, staged));
    written.map_err(|error| cannot_write(path, error))
}

/// For a command that writes many files, between two of them.
pub(super) fn check_signal() -> Result<(), Failure> {
    if interrupt::requested() {
        return Err(Failure::new(
            Exit::BudgetSpent,
            "interrupted: the other files are not written",
        ));
    }
    Ok(())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return io::copy(&mut contents, &mut File::create(path)?).map(drop);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // A signal waits until the temporary file has its final name, or is gone.
    let _catcher = interrupt::catch();
    let mut temporary = tempfile::Builder::new()
        .prefix(".tiltwise-")
        .make_in(folder(&path), |name| File::create_new(name))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(&mut contents, temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

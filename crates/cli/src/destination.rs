//! Writing files: whole or not at all, and over one that is not empty only with `--force`.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::{Exit, Failure, interrupt};
use tiltwise_core::runtime::{folder_of, folder_on_disk, write_whole};

/// A file that a command may write. Make it before the work, so that a refusal costs no time.
pub(crate) struct Destination {
    pub(crate) path: PathBuf,
    force: bool,
}

impl Destination {
    pub(crate) fn new(path: &Path, force: bool) -> Result<Self, Failure> {
        check(path, force)?;
        let destination = Destination { path: path.to_owned(), force };
        // This shows whether the folder can be written to.
        destination.staging()?;
        Ok(destination)
    }

    pub(crate) fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.copy_from(contents.as_ref())
    }

    /// A file without a name, in which to collect what [`Destination::commit`] will write. However
    /// the process ends, the system removes it.
    pub(crate) fn staging(&self) -> Result<File, Failure> {
        let folder = match is_device(&self.path) {
            true => folder_on_disk().unwrap_or_else(std::env::temp_dir),
            false => folder_of(&self.path).to_owned(),
        };
        tempfile::tempfile_in(folder).map_err(|error| cannot_write(&self.path, error.kind()))
    }

    pub(crate) fn commit(&self, mut staged: File) -> Result<(), Failure> {
        staged.rewind().map_err(|error| cannot_write(&self.path, error))?;
        self.copy_from(staged)
    }

    fn copy_from(&self, contents: impl Read) -> Result<(), Failure> {
        // Someone may have made the file during the work.
        check(&self.path, self.force)?;
        replace(&self.path, contents).map_err(|error| cannot_write(&self.path, error))
    }
}

/// Files that belong together, such as numbered tests. None of an earlier set may stay among them.
pub(crate) struct FileSet {
    force: bool,
    earlier: BTreeSet<PathBuf>,
}

impl FileSet {
    /// `members` are all the files that may be replaced or removed.
    pub(crate) fn new(
        members: impl IntoIterator<Item = PathBuf>,
        force: bool,
    ) -> Result<Self, Failure> {
        let earlier = BTreeSet::from_iter(members.into_iter().filter(|path| path.exists()));
        earlier.iter().try_for_each(|path| check(path, force))?;
        Ok(FileSet { force, earlier })
    }

    /// The next file to write, whose folder is made if need be.
    pub(crate) fn add(&mut self, path: &Path) -> Result<Destination, Failure> {
        if interrupt::requested() {
            let message = "interrupted: the other files are not written";
            return Err(Failure::new(Exit::BudgetSpent, message));
        }
        self.earlier.remove(path);
        make_folder_for(path)?;
        Destination::new(path, self.force)
    }

    /// Removes the earlier members that were not replaced.
    pub(crate) fn finish(self) -> Result<(), Failure> {
        self.earlier.iter().try_for_each(|path| {
            check(path, self.force)?;
            fs::remove_file(path).map_err(|error| cannot_write(path, error))
        })
    }
}

/// What a folder holds, or nothing if it cannot be read.
pub(crate) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The one rule for replacing a file. No content can show that a file will not be missed.
pub(crate) fn check(path: &Path, force: bool) -> Result<(), Failure> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(cannot_write(path, "it is a folder")),
        Ok(found) if found.is_file() && found.len() > 0 && !force => {
            Err(Failure::usage(format_args!(
                "{} already exists: write elsewhere, or add `--force` to replace it",
                path.display()
            )))
        }
        _ => Ok(()),
    }
}

pub(crate) fn make_folder_for(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder_of(path)).map_err(|error| {
        Failure::usage(format_args!(
            "cannot make the folder {}: {error}",
            folder_of(path).display()
        ))
    })
}

pub(crate) fn cannot_write(path: &Path, error: impl Display) -> Failure {
    Failure::usage(format_args!("cannot write {}: {error}", path.display()))
}

/// A device or a pipe must be written to, not replaced.
pub(crate) fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn replace(path: &Path, mut contents: impl Read) -> io::Result<()> {
    if is_device(path) {
        return io::copy(&mut contents, &mut File::create(path)?).map(drop);
    }
    // A signal waits until the temporary file has its final name, or is gone.
    let _catcher = interrupt::catch();
    write_whole(path, &mut contents)
}

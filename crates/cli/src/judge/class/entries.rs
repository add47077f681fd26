//! Finds the entries in the files and folders that a teacher names.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::{Failure, output};
use tiltwise_judge::{ENDINGS, Language, Locale, say};

pub(super) struct Submission {
    /// As the user would name it.
    pub(super) path: PathBuf,
    /// Its path below the folder that holds all the entries.
    pub(super) relative: PathBuf,
}

impl Submission {
    /// Hangul is composed, since macOS keeps it decomposed in names and Excel shows that as it is.
    pub(super) fn name(&self) -> String {
        output::printable(&self.relative.to_string_lossy().nfc().collect::<String>())
    }
}

/// Adds the files in and below a folder, but for hidden ones. Links to folders are not followed.
fn walk(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            walk(&entry.path(), files)?
        } else {
            files.push(entry.path())
        }
    }
    Ok(())
}

/// Each entry once, in the order of the arguments. Other files in a folder get a warning, unless
/// they are within the command's `outputs`.
pub(super) fn find(
    arguments: &[PathBuf],
    outputs: &[&Path],
    locale: Locale,
) -> Result<Vec<Submission>, Failure> {
    let outputs = Vec::from_iter(outputs.iter().flat_map(fs::canonicalize));
    let (mut found, mut root) = (Vec::<Submission>::new(), None::<PathBuf>);
    for argument in arguments {
        let unreadable = |error: io::Error| {
            let file = argument.display();
            Failure::usage(say!(locale, "build.unreadable", file = file, error = error))
        };
        let is_folder = fs::metadata(argument).map_err(unreadable)?.is_dir();
        let (mut files, mut folder) = (Vec::new(), argument.as_path());
        if is_folder {
            walk(argument, &mut files).map_err(unreadable)?;
        } else {
            (files, folder) = (vec![argument.clone()], argument.parent().unwrap_or(folder));
        }
        let base = Path::new(".").join(folder).canonicalize().map_err(unreadable)?;
        for path in files {
            let absolute = base.join(path.strip_prefix(folder).unwrap_or(&path));
            let is_entry = !is_folder || path.is_file() && Language::of(&path).is_some();
            if is_entry && found.iter().all(|known| known.relative != absolute) {
                found.push(Submission { path, relative: absolute });
            } else if !is_entry && !outputs.iter().any(|output| absolute.starts_with(output)) {
                output::warning(say!(locale, "class.skipped", file = path.display()));
            }
        }
        let root = root.get_or_insert_with(|| base.clone());
        while !base.starts_with(&*root) && root.pop() {}
    }
    let depth = root.map_or(0, |root| root.components().count());
    for submission in &mut found {
        let below = submission.relative.components().skip(depth);
        submission.relative = below.filter(|part| matches!(part, Component::Normal(_))).collect();
    }
    if found.is_empty() {
        return Err(Failure::usage(say!(locale, "class.no-entries", endings = ENDINGS)));
    }
    Ok(found)
}

//! The files in a folder or a `.zip`, as one kind of list. Nothing is unpacked to disk, and a file
//! is read only when it is needed.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

/// The most members that an archive may have.
const MOST_MEMBERS: usize = 100_000;
/// Tools make these, and nothing in them is anyone's work. Nor is a name that starts with a dot.
const NOT_WORK: [&str; 7] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "venv",
    "Thumbs.db",
    "desktop.ini",
];

trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

#[derive(Clone)]
enum Content {
    Folder,
    /// A link could lead to the teacher's own files, so it is not followed. Nor is a pipe read.
    Link,
    OnDisk(PathBuf),
    Member(Arc<Mutex<ZipArchive<Box<dyn Stream>>>>, usize),
}

/// A file or a folder.
#[derive(Clone)]
pub(in crate::judge) struct Item {
    /// Its path from the top of the list. It has only plain names.
    pub(in crate::judge) path: PathBuf,
    content: Content,
}

/// Hangul is composed, since macOS keeps it decomposed in names and Excel shows that as it is.
/// Bytes that are no text become U+FFFD.
pub(in crate::judge) fn decoded(name: &[u8], encoding: Option<&'static Encoding>) -> String {
    let encoding = encoding.filter(|_| str::from_utf8(name).is_err()).unwrap_or(encoding_rs::UTF_8);
    encoding.decode_without_bom_handling(name).0.nfc().collect()
}

fn is_work(name: &str) -> bool {
    !name.starts_with('.') && !NOT_WORK.contains(&name)
}

pub(in crate::judge) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

impl Item {
    /// A file that the user has named, which may be a link.
    pub(in crate::judge) fn named(file: &Path, encoding: Option<&'static Encoding>) -> Item {
        let name = decoded(file.file_name().unwrap_or_default().as_encoded_bytes(), encoding);
        Item { path: name.into(), content: Content::OnDisk(file.to_owned()) }
    }

    pub(in crate::judge) fn folder(path: PathBuf) -> Item {
        Item { path, content: Content::Folder }
    }

    pub(in crate::judge) fn named_as(self, path: PathBuf) -> Item {
        Item { path, ..self }
    }

    pub(in crate::judge) fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// Fails with `FileTooLarge` past `most` bytes, whatever size an archive states.
    pub(super) fn read(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut read = |stream: &mut dyn Read| stream.take(most + 1).read_to_end(&mut bytes);
        let length = match &self.content {
            Content::OnDisk(path) => read(&mut File::open(path)?)?,
            Content::Member(archive, index) => {
                read(&mut archive.lock().unwrap_or_else(PoisonError::into_inner).by_index(*index)?)?
            }
            Content::Folder | Content::Link => return Err(io::ErrorKind::InvalidInput.into()),
        };
        if length as u64 > most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }
}

/// Everything in and below a folder, but for the paths that are `left_out`.
pub(in crate::judge) fn in_folder(
    folder: &Path,
    left_out: &[PathBuf],
    encoding: Option<&'static Encoding>,
) -> io::Result<Vec<Item>> {
    let (mut items, mut waiting) = (Vec::new(), vec![(folder.canonicalize()?, PathBuf::new())]);
    while let Some((folder, path)) = waiting.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = decoded(entry.file_name().as_encoded_bytes(), encoding);
            if !is_work(&name) || left_out.contains(&entry.path()) {
                continue;
            }
            let (path, kind) = (path.join(name), entry.file_type()?);
            waiting.extend(kind.is_dir().then(|| (entry.path(), path.clone())));
            let content = match (kind.is_dir(), kind.is_file()) {
                (true, _) => Content::Folder,
                (_, true) => Content::OnDisk(entry.path()),
                _ => Content::Link,
            };
            items.push(Item { path, content });
        }
    }
    Ok(sorted(items))
}

pub(in crate::judge) fn in_archive(
    file: &Path,
    encoding: Option<&'static Encoding>,
) -> io::Result<Vec<Item>> {
    members(Box::new(BufReader::new(File::open(file)?)), encoding)
}

pub(super) fn in_inner_archive(
    bytes: Vec<u8>,
    encoding: Option<&'static Encoding>,
) -> io::Result<Vec<Item>> {
    members(Box::new(Cursor::new(bytes)), encoding)
}

fn members(stream: Box<dyn Stream>, encoding: Option<&'static Encoding>) -> io::Result<Vec<Item>> {
    let archive = Arc::new(Mutex::new(ZipArchive::new(stream)?));
    let (open, mut items) = (archive.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
    if open.len() > MOST_MEMBERS {
        return Err(io::Error::other(format!("it has more than {MOST_MEMBERS} members")));
    }
    for index in 0..open.len() {
        let member = open.by_index_data(index)?;
        // A name may be absolute or have `..` in it, and Windows may have written `\`.
        let name = decoded(member.name_raw(), encoding).replace('\\', "/");
        let plain = |part| if let Component::Normal(name) = part { name.to_str() } else { None };
        let parts = Vec::from_iter(Path::new(&name).components().filter_map(plain));
        // A pupil's folder counts even if all that it holds is left out.
        let kept = parts.iter().take_while(|part| is_work(part)).count();
        let content = match () {
            _ if kept == 0 => continue,
            _ if kept < parts.len() || name.ends_with('/') => Content::Folder,
            _ if member.is_symlink() => Content::Link,
            _ => Content::Member(archive.clone(), index),
        };
        items.push(Item { path: parts[..kept].iter().collect(), content });
    }
    Ok(sorted(items))
}

fn sorted(mut items: Vec<Item>) -> Vec<Item> {
    items.sort_by(|one, other| one.path.cmp(&other.path));
    items
}

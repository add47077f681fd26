//! Divides the files and folders that a teacher names among the pupils.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::exports::{self, Owner};
use crate::judge::submission::files::{self, Item, decoded, has_ending};
use crate::judge::submission::{self, Finder};
use crate::{Failure, output};
use tiltwise_judge::{ENDINGS, say};

/// Beside the pupils' files, one with such an ending is the teacher's own, unless it holds source.
const TEACHERS: [&str; 11] =
    ["txt", "md", "html", "csv", "tsv", "xlsx", "json", "in", "out", "ans", "tilt"];

pub(super) struct Pupil {
    pub(super) name: String,
    /// Empty, unless an export gives one.
    pub(super) id: String,
    /// The pupil's first file or folder: as the user would name it, and below the folder that holds
    /// all the others too.
    pub(super) path: PathBuf,
    pub(super) relative: PathBuf,
    /// Where the report goes, within their folder and without its ending.
    pub(super) report: PathBuf,
    /// Each under the name that the pupil gave it.
    pub(super) items: Vec<Item>,
    /// For each of those, its path from the folder that holds [`Pupil::path`].
    exported: Vec<PathBuf>,
    /// Whether the user named this very file, which may then be an executable.
    pub(super) is_named: bool,
}

impl Pupil {
    /// The two paths of one of the pupil's files, which may lie within an archive.
    pub(super) fn paths_of(&self, file: &Path) -> [PathBuf; 2] {
        let mut pairs = self.items.iter().zip(&self.exported).filter(|it| !it.0.is_folder());
        let exported = pairs.find_map(|(item, exported)| {
            let within = file.strip_prefix(&item.path).ok()?;
            Some(PathBuf::from_iter(exported.iter().chain(within)))
        });
        [&self.path, &self.relative]
            .map(|own| exported.as_ref().map_or(own.clone(), |it| own.with_file_name(it)))
    }
}

/// The items of one argument, in the folder that is the top of their class.
struct Listing {
    folder: PathBuf,
    /// The same folder by its full path.
    absolute: PathBuf,
    items: Vec<Item>,
    is_named: bool,
}

fn top(item: &Item) -> &str {
    item.path.iter().next().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_loose(item: &Item) -> bool {
    !item.is_folder() && item.path.iter().count() == 1
}

impl Listing {
    fn new(
        argument: &Path,
        is_alone: bool,
        outputs: &[PathBuf],
        finder: &Finder,
    ) -> io::Result<Self> {
        let (named, encoding) = (Item::named(argument, finder.encoding), finder.encoding);
        let (is_folder, is_archive) =
            (fs::metadata(argument)?.is_dir(), has_ending(argument, &["zip"]));
        // As where a shell has made an argument of each pupil.
        let is_a_pupil = exports::owner(top(&named), finder.problem).is_some()
            || !is_alone && argument.join(".git").exists();
        if (is_folder || is_archive) && !is_a_pupil {
            let items = match is_folder {
                true => files::in_folder(argument, outputs, encoding)?,
                false => files::in_archive(argument, encoding)?,
            };
            let (folder, absolute) = (argument.to_owned(), argument.canonicalize()?);
            return Ok(Listing { folder, absolute, items, is_named: false }.unwrapped(finder));
        }
        let folder = argument.parent().unwrap_or(argument).to_owned();
        let absolute = Path::new(".").join(&folder).canonicalize()?;
        let mut items = vec![named.clone()];
        if is_folder {
            items = files::in_folder(argument, outputs, encoding)?;
            items.iter_mut().for_each(|item| item.path = named.path.join(&item.path));
            items.insert(0, Item::folder(named.path));
        }
        Ok(Listing { folder, absolute, items, is_named: !is_folder })
    }

    /// Goes down into a folder that is all there is, if that is the class and not its one pupil.
    fn unwrapped(mut self, finder: &Finder) -> Self {
        let Some(only) = self.items.first().map(|first| top(first).to_owned()) else { return self };
        let below = |item: &Item| item.path.iter().nth(1)?.to_str().map(str::to_owned);
        let is_exported = |name: &str| exports::owner(name, finder.problem).is_some();
        let is_class = has_ending(&self.folder, &["zip"])
            || only.ends_with("-submissions")
            || self.items.iter().filter_map(below).any(|name| is_exported(&name));
        let is_all = self.items.iter().all(|item| top(item) == only && !is_loose(item));
        if !is_class || !is_all || is_exported(&only) {
            return self;
        }
        self.items.iter_mut().for_each(|item| item.path = item.path.iter().skip(1).collect());
        self.items.retain(|item| !top(item).is_empty());
        self.folder.push(&only);
        self.absolute.push(&only);
        self.unwrapped(finder)
    }

    /// Whether an item is no pupil's. In an export, each pupil's has the export's name.
    fn is_teachers(&self, item: &Item, is_export: bool) -> bool {
        if !is_loose(item) {
            return top(item).ends_with(super::REPORTS);
        } else if self.is_named {
            return false;
        }
        let is_data = has_ending(&item.path, &TEACHERS) && !submission::holds_source(item);
        // As `kim.pdf` beside `kim.cpp`.
        let has_program = || {
            let is_own = |other: &Item| Path::new(top(other)).file_stem() == item.path.file_stem();
            self.items.iter().any(|other| is_own(other) && submission::may_hold_source(&other.path))
        };
        let is_foreign = !submission::may_hold_source(&item.path) && (is_export || has_program());
        is_data || is_foreign || submission::is_for_tools(&item.path)
    }

    /// Until all listings are done, each pupil's `relative` and `report` are full paths.
    fn add_pupils(&self, pupils: &mut Vec<Pupil>, finder: &Finder) {
        let class = self.absolute.file_name().unwrap_or_default().to_string_lossy();
        let owner = |item| exports::owner(top(item), finder.problem);
        let is_export = self.items.iter().any(|item| owner(item).is_some());
        for item in &self.items {
            let (first, rest) = (top(item), PathBuf::from_iter(item.path.iter().skip(1)));
            let (name, id, report, own) = match owner(item) {
                Some(Owner { name, id, file }) => {
                    let report = [name, id].join("_").trim_matches('_').to_owned();
                    (name, id, report, if is_loose(item) { file.into() } else { rest })
                }
                None if self.is_teachers(item, is_export) => {
                    let file = self.folder.join(&item.path);
                    if rest.as_os_str().is_empty() {
                        output::warning(say!(
                            finder.locale,
                            "class.skipped",
                            file = file.display()
                        ));
                    }
                    continue;
                }
                None if is_loose(item) => ("", "", first.to_owned(), item.path.clone()),
                None => {
                    let login = exports::login(&class, first).unwrap_or_default();
                    (login, login, first.to_owned(), rest)
                }
            };
            let report = self.absolute.join(report);
            let known = pupils.iter().rposition(|known| known.report == report);
            let place = known.unwrap_or_else(|| {
                let (path, relative) = (self.folder.join(first), self.absolute.join(first));
                let (name, id, (items, exported)) = (name.into(), id.into(), Default::default());
                let is_named = self.is_named;
                pupils.push(Pupil { name, id, path, relative, report, items, exported, is_named });
                pupils.len() - 1
            });
            pupils[place].exported.push(item.path.clone());
            pupils[place].items.push(item.clone().named_as(own));
        }
    }
}

/// Each pupil once, in the order of the arguments. The command's `outputs` are nobody's.
pub(super) fn find(
    arguments: &[PathBuf],
    outputs: &[&Path],
    finder: &Finder,
) -> Result<Vec<Pupil>, Failure> {
    let (locale, outputs) =
        (finder.locale, Vec::from_iter(outputs.iter().flat_map(fs::canonicalize)));
    let (mut pupils, mut root) = (Vec::new(), None::<PathBuf>);
    for argument in arguments {
        let file = argument.display();
        let listing =
            Listing::new(argument, arguments.len() == 1, &outputs, finder).map_err(|error| {
                Failure::usage(say!(locale, "build.unreadable", file = file, error = error))
            })?;
        if let Some(name) = listing.items.iter().map(top).find(|name| name.contains('\u{fffd}')) {
            return Err(Failure::usage(say!(locale, "class.encoding", file = file, name = name)));
        }
        listing.add_pupils(&mut pupils, finder);
        let root = root.get_or_insert_with(|| listing.absolute.clone());
        while !listing.absolute.starts_with(&*root) && root.pop() {}
    }
    let (depth, mut reports) = (root.map_or(0, |root| root.components().count()), BTreeSet::new());
    let below_root = |path: &Path| -> PathBuf {
        let parts = path.components().skip(depth).filter(|it| matches!(it, Component::Normal(_)));
        parts.map(|part| decoded(part.as_os_str().as_encoded_bytes(), finder.encoding)).collect()
    };
    let stems = Vec::from_iter(pupils.iter().map(|pupil| pupil.report.with_extension("")));
    for (pupil, stem) in pupils.iter_mut().zip(&stems) {
        (pupil.relative, pupil.report) = (below_root(&pupil.relative), below_root(&pupil.report));
        if pupil.name.is_empty() {
            let is_file = pupil.items.iter().zip(&pupil.exported).all(|it| it.0.path == *it.1);
            let is_alone = stems.iter().filter(|other| *other == stem).count() == 1;
            let name = if is_file && is_alone {
                pupil.report.with_extension("")
            } else {
                pupil.report.clone()
            };
            pupil.name = name.to_string_lossy().into_owned();
        }
        // Windows and macOS would take `Kim` and `kim` for one file.
        while !reports.insert(pupil.report.to_string_lossy().to_lowercase()) {
            pupil.report.as_mut_os_string().push("_");
        }
    }
    if pupils.is_empty() {
        return Err(Failure::usage(say!(locale, "class.no-entries", endings = ENDINGS)));
    }
    Ok(pupils)
}

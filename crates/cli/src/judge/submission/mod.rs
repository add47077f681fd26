//! Finds the program among the files that one person has handed in.

mod code;
pub(super) mod files;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use files::{Item, has_ending};
use tiltwise_contest::Problem;
use tiltwise_judge::process::{SourceFile, Sources};
use tiltwise_judge::{ENDINGS, Language, Locale, has_main, say};

/// The most that is read of one person's files, unpacked; how many of them may hold source; and how
/// deep their archives may lie within each other.
const MOST_BYTES: u64 = 128 << 20;
const MOST_SOURCES: usize = 500;
const DEEPEST_ARCHIVE: usize = 2;
/// So many names stand in a message.
const NAMES_SHOWN: usize = 5;

/// Build tools make these folders, and read these files.
const BUILT: [&str; 3] = ["CMakeFiles", "target", "obj"];
const FOR_TOOLS: [&str; 4] = ["setup.py", "conftest.py", "noxfile.py", "CMakeLists.txt"];
const USUAL_NAMES: [&str; 6] = ["main", "__main__", "solution", "program", "index", "app"];
const READS: [&str; 9] =
    ["input(", "stdin", "Stdin", "open(0", "scanf", "cin", "System.in", "readL", "ReadLine"];

/// Whether a file may hold source, or an archive of it.
pub(super) fn may_hold_source(path: &Path) -> bool {
    let endings = [&code::HEADERS[..], &code::WRAPPED, &["zip"]].concat();
    Language::of(path).is_some() || has_ending(path, &endings)
}

pub(super) fn is_for_tools(path: &Path) -> bool {
    FOR_TOOLS.iter().any(|name| path.ends_with(name))
}

/// Whether a file that is no source file by its name is one by its text.
pub(super) fn holds_source(item: &Item) -> bool {
    may_hold_source(&item.path)
        && item.read(MOST_BYTES).is_ok_and(|bytes| code::source(&item.path, bytes).is_some())
}

/// The program that was found.
pub(super) struct Entry {
    /// The file that starts it, by the name under which it was handed in.
    pub(super) file: PathBuf,
    pub(super) sources: Sources,
    /// Says so, if other files are programs that read input too.
    pub(super) doubt: Option<String>,
}

struct Candidate {
    handed_in: PathBuf,
    file: SourceFile,
    text: String,
}

pub(super) struct Finder {
    pub(super) problem: Problem,
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) locale: Locale,
}

/// What has been read of one person's files.
#[derive(Default)]
struct Collected {
    candidates: Vec<Candidate>,
    bytes: u64,
    /// Why some could not be read.
    faults: Vec<String>,
}

fn names<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> String {
    let mut names = Vec::from_iter(paths.map(|path| path.display().to_string()));
    if names.len() > NAMES_SHOWN {
        names.splice(NAMES_SHOWN.., ["...".to_owned()]);
    }
    names.join(", ")
}

impl Finder {
    /// The error is the reason why nothing can be run.
    pub(super) fn entry(&self, items: &[Item]) -> Result<Entry, String> {
        let (locale, mut collected) = (self.locale, Collected::default());
        self.collect(items, 0, &mut collected);
        let Collected { candidates: all, faults, .. } = collected;
        if all.len() > MOST_SOURCES {
            return Err(say!(locale, "class.too-many-files", most = MOST_SOURCES));
        }
        let programs = all.iter().filter(|it| Language::of(&it.file.name).is_some());
        let programs = Vec::from_iter(programs.map(|it| (self.rank(it, &all), it)));
        let Some(&(best, main)) = programs.iter().rev().max_by_key(|program| program.0) else {
            let files = names(items.iter().filter(|it| !it.is_folder()).map(|item| &item.path));
            let key = if files.is_empty() { "class.no-files" } else { "class.no-source" };
            let absent = || say!(locale, key, files = files, endings = ENDINGS);
            return Err(faults.into_iter().next().unwrap_or_else(absent));
        };
        let equals = programs.iter().filter(|other| other.0 == best).map(|other| other.1);
        if equals.clone().any(|other| other.text != main.text) {
            let files = names(equals.map(|other| &other.handed_in));
            return Err(say!(locale, "class.several-programs", files = files));
        }
        let language = Language::of(&main.file.name).expect("it is a program");
        let may_be_used = |other: &&Candidate| {
            let is_header = has_ending(&other.file.name, &code::HEADERS);
            other.file.name != main.file.name
                && (is_header || Language::of(&other.file.name) == Some(language))
        };
        let others = all.iter().filter(may_be_used).map(|other| other.file.clone()).collect();
        let sources = Sources { language, main: main.file.clone(), others };
        let is_rival = |(rank, other): &&(([bool; 7], isize), &Candidate)| {
            rank.0[..3] == [true; 3] && other.text.trim() != main.text.trim()
        };
        let rivals = names(programs.iter().filter(is_rival).map(|other| &other.1.handed_in));
        let file = main.handed_in.clone();
        let doubt = (!rivals.is_empty())
            .then(|| say!(locale, "class.other-programs", file = file.display(), files = rivals));
        Ok(Entry { file, sources, doubt })
    }

    fn collect(&self, items: &[Item], depth: usize, into: &mut Collected) {
        let environments = items.iter().filter(|item| item.path.ends_with("pyvenv.cfg"));
        let environments = Vec::from_iter(environments.filter_map(|item| item.path.parent()));
        let is_wanted = |Item { path, .. }: &&Item| {
            let is_built = path.iter().any(|part| BUILT.iter().any(|name| part == *name));
            let is_installed = environments.iter().any(|folder| path.starts_with(folder));
            may_hold_source(path) && !is_built && !is_installed && !is_for_tools(path)
        };
        let mut wanted =
            Vec::from_iter(items.iter().filter(|it| !it.is_folder()).filter(is_wanted));
        // A large file of another kind must not use up the room before the source is read.
        wanted.sort_by_key(|item| Language::of(&item.path).is_none());
        for item in wanted {
            let (locale, file) = (self.locale, item.path.display());
            let Err(error) = self.collect_file(item, depth, into) else { continue };
            into.faults.push(match error.kind() {
                ErrorKind::FileTooLarge => {
                    into.bytes = MOST_BYTES;
                    let (size, depth) = (MOST_BYTES >> 20, DEEPEST_ARCHIVE);
                    say!(locale, "class.too-large", file = file, size = size, depth = depth)
                }
                ErrorKind::InvalidInput => say!(locale, "class.link", file = file),
                _ => say!(locale, "build.unreadable", file = file, error = error),
            });
        }
    }

    fn collect_file(&self, item: &Item, depth: usize, into: &mut Collected) -> std::io::Result<()> {
        let bytes = item.read(MOST_BYTES - into.bytes)?;
        into.bytes += bytes.len() as u64;
        if !has_ending(&item.path, &["zip"]) {
            into.candidates.extend(code::source(&item.path, bytes).map(|file| Candidate {
                handed_in: item.path.clone(),
                text: String::from_utf8_lossy(&file.text).into_owned(),
                file,
            }));
        } else if depth < DEEPEST_ARCHIVE {
            let mut inner = files::in_inner_archive(bytes, self.encoding)?;
            inner.iter_mut().for_each(|member| member.path = item.path.join(&member.path));
            self.collect(&inner, depth + 1, into);
        } else {
            return Err(ErrorKind::FileTooLarge.into());
        }
        Ok(())
    }

    /// The greatest is the program. The manual lists these in order.
    fn rank(&self, candidate: &Candidate, all: &[Candidate]) -> ([bool; 7], isize) {
        let Candidate { handed_in, file, text } = candidate;
        let (path, stem) = (handed_in.to_string_lossy().to_lowercase(), stem(candidate));
        let others = || all.iter().filter(|other| other.handed_in != *handed_in);
        let starts = match Language::of(&file.name) {
            Some(Language::Python | Language::JavaScript) => {
                !others().any(|other| !is_test(other) && imports(other, candidate))
            }
            _ => has_main(text),
        };
        let reads = |it: &Candidate| READS.iter().any(|words| it.text.contains(words));
        let marks = [
            starts && !is_test(candidate),
            starts,
            reads(candidate) || others().any(|other| reads(other) && imports(candidate, other)),
            !has_ending(handed_in, &["html", "htm"]),
            !has_ending(handed_in, &code::WRAPPED),
            path.contains(&self.problem.to_string()),
            USUAL_NAMES.contains(&&*stem.to_lowercase()),
        ];
        (marks, -(handed_in.iter().count() as isize))
    }
}

fn stem(candidate: &Candidate) -> String {
    candidate.file.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_test(candidate: &Candidate) -> bool {
    let stem = stem(candidate).to_lowercase();
    let mut folders = candidate.handed_in.parent().into_iter().flatten();
    stem.starts_with("test_") || stem.ends_with("test") || folders.any(|it| it == "tests")
}

/// Whether one file names another as its module or header.
fn imports(one: &Candidate, other: &Candidate) -> bool {
    let (module, words) = (stem(other), ["import ", "require(", "#include \"", "mod "]);
    let lines = one.text.lines().filter(|line| words.iter().any(|word| line.contains(word)));
    let mut names =
        lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
    names.any(|name| name == module)
}

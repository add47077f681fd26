//! Finds compilers and interpreters that work, and where each really is.
//!
//! A name on the `PATH` may be a stub, as the Microsoft Store's `python3` and macOS's `javac` are.
//! So each is tried out once before it is chosen. It may also be a version manager's wrapper, which
//! is slow to start and reads the user's settings. So each that can is asked for its own place.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use super::runner::{Call, Input, Runner};
use super::workspace::temporary_folder;
use crate::Termination;
use crate::language::Language;
use crate::limits::Limits;

const PYTHON_PROBE: &str =
    "import sys; assert sys.version_info[0] > 2; print('interpreter=' + sys.executable)";
const NODE_PROBE: &str = "'interpreter=' + process.execPath";

type Names = &'static [&'static str];

/// What a tool's probe prints about its place.
#[derive(Clone, Copy)]
enum Place {
    Nothing,
    /// Its own path, after `interpreter=`.
    Itself,
    /// The folder that has its `bin`, after this text.
    Prefix(&'static str),
    /// Like a prefix, but the folder holds this tool alone.
    Home,
    /// The folder of its versions, in brackets.
    Sdks,
}

/// What can do one job: the best first, with arguments for which a working one succeeds.
#[derive(Clone, Copy)]
struct Candidates(Names, Names, Place);

const JAVA_HOME: Place = Place::Prefix("java.home = ");
const JAVA: Candidates =
    Candidates(&["java"], &["-XshowSettings:properties", "-version"], JAVA_HOME);
const MCS: Candidates = Candidates(&["mcs"], &["--version"], Place::Nothing);
const MONO: Candidates = Candidates(&["mono"], &["--version"], Place::Nothing);

impl From<Language> for Candidates {
    fn from(language: Language) -> Candidates {
        use Place::*;
        match language {
            Language::Python => {
                Candidates(&["python3", "pypy3", "python", "py"], &["-c", PYTHON_PROBE], Itself)
            }
            Language::Cpp => Candidates(&["g++", "clang++", "c++"], &["--version"], Nothing),
            Language::C => Candidates(&["gcc", "clang", "cc"], &["--version"], Nothing),
            Language::Rust => Candidates(&["rustc"], &["--print", "sysroot"], Prefix("")),
            Language::Go => Candidates(&["go"], &["env", "GOROOT"], Home),
            Language::Java => {
                Candidates(&["javac"], &["-J-XshowSettings:properties", "-version"], JAVA_HOME)
            }
            Language::Kotlin => Candidates(&["kotlinc"], &["-version"], Nothing),
            Language::CSharp => Candidates(&["dotnet"], &["--list-sdks"], Sdks),
            Language::JavaScript => Candidates(&["node", "nodejs"], &["-p", NODE_PROBE], Itself),
        }
    }
}

#[derive(Clone)]
pub(super) struct Tool {
    pub(super) path: PathBuf,
    /// A folder that holds this tool and nothing else.
    pub(super) home: Option<PathBuf>,
    /// What it printed when it was tried out.
    pub(super) version: String,
}

impl Tool {
    /// Takes the place from the probe's output. There is none if that does not have the right form.
    fn placed(mut self, place: Place) -> Option<Tool> {
        let after = |mark: &str| self.version.split_once(mark)?.1.lines().next().map(PathBuf::from);
        let name =
            Path::new(self.path.file_stem()?).with_extension(std::env::consts::EXE_EXTENSION);
        let (own, home) = match place {
            Place::Nothing => return Some(self),
            Place::Itself => (after("interpreter=")?, None),
            Place::Prefix(mark) => (after(mark)?.join("bin").join(name), None),
            Place::Home => (after("")?.join("bin").join(name), after("")),
            Place::Sdks => (after("[")?.with_file_name(name), Some(after("[")?.with_file_name(""))),
        };
        if own.is_file() {
            self.path = own;
        }
        Some(Tool { home, ..self })
    }
}

/// When a source file is confined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Confining {
    /// One that cannot be is not built.
    Always,
    WherePossible,
    Never,
}

pub struct Toolchain {
    pub(super) runner: Runner,
    pub(super) is_interrupted: fn() -> bool,
    pub confining: Confining,
    /// By the first name of the candidates.
    found: Mutex<BTreeMap<&'static str, Option<Tool>>>,
    confinable: [OnceLock<bool>; Language::COUNT],
    cache: OnceLock<Option<TempDir>>,
}

impl Toolchain {
    /// A build ends soon after `is_interrupted` returns true.
    pub fn new(is_interrupted: fn() -> bool, confining: Confining) -> Toolchain {
        let (runner, (found, confinable, cache)) = (Runner::new(), Default::default());
        Toolchain { runner, is_interrupted, confining, found, confinable, cache }
    }

    /// A folder that compilers may write to, and entries may not read.
    pub(super) fn cache(&self) -> Option<&Path> {
        self.cache.get_or_init(|| temporary_folder().ok()).as_ref().map(TempDir::path)
    }

    /// The compiler or interpreter and then what else it needs, or the names that were not found.
    pub(super) fn tools_for(&self, language: Language) -> Result<Vec<Tool>, Names> {
        let first = self.find(language.into());
        Ok(match language {
            Language::CSharp if first.is_err() => {
                vec![self.find(MCS).map_err(|_| &["dotnet", "mcs"] as Names)?, self.find(MONO)?]
            }
            Language::Kotlin => vec![first?, self.find(JAVA)?],
            Language::Java => {
                let javac = first?;
                let beside = which::which(javac.path.with_file_name("java"));
                let beside = beside.map(|path| Tool { path, ..javac.clone() });
                vec![javac, beside.or_else(|_| self.find(JAVA))?]
            }
            // Rust links with the C compiler.
            Language::Rust => [first?].into_iter().chain(self.find(Language::C.into())).collect(),
            _ => vec![first?],
        })
    }

    /// The result of `test`, which is run once for each language.
    pub(super) fn works_confined(&self, language: Language, test: impl FnOnce() -> bool) -> bool {
        *self.confinable[language as usize].get_or_init(test)
    }

    fn find(&self, candidates: Candidates) -> Result<Tool, Names> {
        let Candidates(names, ..) = candidates;
        let mut paths = names.iter().flat_map(which::which_all).flatten();
        let search = || paths.find_map(|path| self.try_out(&path, candidates));
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        found.entry(names[0]).or_insert_with(search).clone().ok_or(names)
    }

    fn try_out(&self, path: &Path, Candidates(_, arguments, place): Candidates) -> Option<Tool> {
        let (path, arguments) =
            (std::path::absolute(path).ok()?, arguments.iter().map(OsString::from));
        let words = Vec::from_iter([path.clone().into()].into_iter().chain(arguments));
        let call = Call { words: &words, ..Call::default() };
        let run =
            self.runner.run(call, Input::Nothing, Limits::PROBE, &self.is_interrupted).ok()?;
        let run = run.filter(|run| run.termination == Termination::Finished)?;
        let version = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
        Tool { path, home: None, version }.placed(place)
    }
}

//! Finds compilers and interpreters that work.
//!
//! A name on the `PATH` may be a stub, as the Microsoft Store's `python3` and macOS's `javac` are.
//! So each is tried out once before it is chosen.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use super::runner::Runner;
use crate::Termination;
use crate::language::Language;
use crate::limits::Limits;

/// An interpreter prints this and then its own path. A version manager's wrapper around it can take
/// longer to start than an entry takes to run.
const MARK: &str = "interpreter=";
const PYTHON_PROBE: &str =
    "import sys; assert sys.version_info[0] > 2; print('interpreter=' + sys.executable)";
const NODE_PROBE: &str = "'interpreter=' + process.execPath";

/// What can do one job.
#[derive(Clone, Copy)]
pub(super) struct Candidates {
    /// The best first.
    pub(super) names: &'static [&'static str],
    /// Arguments with which a working one succeeds.
    probe: &'static [&'static str],
}

pub(super) const JAVA: Candidates = Candidates { names: &["java"], probe: &["-version"] };
pub(super) const MONO: Candidates = Candidates { names: &["mono"], probe: &["--version"] };

impl From<Language> for Candidates {
    fn from(language: Language) -> Candidates {
        let (names, probe): (&[&str], &[&str]) = match language {
            Language::Python => (&["python3", "pypy3", "python", "py"], &["-c", PYTHON_PROBE]),
            Language::Cpp => (&["g++", "clang++", "c++"], &["--version"]),
            Language::C => (&["gcc", "clang", "cc"], &["--version"]),
            Language::Rust => (&["rustc"], &["--version"]),
            Language::Go => (&["go"], &["version"]),
            Language::Java => (&["javac"], &["-version"]),
            Language::Kotlin => (&["kotlinc"], &["-version"]),
            Language::CSharp => (&["dotnet", "mcs"], &["--version"]),
            Language::JavaScript => (&["node", "nodejs"], &["-p", NODE_PROBE]),
        };
        Candidates { names, probe }
    }
}

#[derive(Clone)]
pub(super) struct Tool {
    pub(super) path: PathBuf,
    /// What it printed when it was tried out.
    pub(super) version: String,
}

pub struct Toolchain {
    pub(super) runner: Runner,
    pub(super) is_interrupted: fn() -> bool,
    /// By the first name of the candidates.
    found: Mutex<BTreeMap<&'static str, Option<Tool>>>,
}

impl Toolchain {
    /// A build ends soon after `is_interrupted` returns true.
    pub fn new(is_interrupted: fn() -> bool) -> Toolchain {
        Toolchain { runner: Runner::new(), is_interrupted, found: Mutex::default() }
    }

    pub(super) fn find(&self, Candidates { names, probe }: Candidates) -> Option<Tool> {
        let search = || {
            let mut paths = names.iter().flat_map(which::which_all).flatten();
            paths.find_map(|path| self.try_out(&std::path::absolute(path).ok()?, probe))
        };
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        found.entry(names[0]).or_insert_with(search).clone()
    }

    fn try_out(&self, path: &Path, probe: &[&str]) -> Option<Tool> {
        let words =
            Vec::from_iter([path.into()].into_iter().chain(probe.iter().map(OsString::from)));
        let run = self.runner.run(&words, None, Stdio::null(), Limits::PROBE, &self.is_interrupted);
        let run = run.ok()?.filter(|run| run.termination == Termination::Finished)?;
        let version = String::from_utf8_lossy(&run.stdout).trim().to_owned();
        if !probe.concat().contains(MARK) {
            return Some(Tool { path: path.to_owned(), version });
        }
        let own = Path::new(version.rsplit_once(MARK)?.1);
        Some(Tool { path: if own.is_file() { own } else { path }.to_owned(), version })
    }
}

//! A command that is ready to be judged.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tempfile::TempDir;

use super::language::Language;
use super::limits::Limits;
use super::process::Runner;
use crate::cli::Failure;
use crate::contest::{Entry, JudgedRun, Run, Verdict};

pub(super) struct Program {
    /// Never empty.
    pub(super) command: Vec<OsString>,
    /// Whether it runs as machine code, and so needs no allowance for a slow language.
    pub(super) is_native: bool,
    /// Holds what was compiled, until this is dropped.
    pub(super) _build: Option<TempDir>,
}

fn is_script(program: &OsString) -> bool {
    let mut start = [0; 2];
    let file = which::which(program).ok().and_then(|path| File::open(path).ok());
    file.is_some_and(|mut file| file.read_exact(&mut start).is_ok()) && start == *b"#!"
}

impl Program {
    /// A command with arguments is taken for an interpreter and its script.
    pub(super) fn given(command: Vec<OsString>) -> Program {
        let is_native = matches!(&command[..], [alone] if !is_script(alone));
        Program { command, is_native, _build: None }
    }

    pub(super) fn cannot_start(&self, error: &io::Error) -> Failure {
        let name = Path::new(&self.command[0]);
        let hint = if !name.is_file() {
            let is_quoted = self.command.len() == 1 && name.to_string_lossy().contains(' ');
            if is_quoted { "\nNo shell reads the command: leave out the quotes." } else { "" }
        } else if Language::of(name).is_some() {
            "\nFor a source file, leave out the `--`."
        } else if name.components().count() == 1 {
            "\nFor a program in this folder, put `./` before its name."
        } else {
            ""
        };
        Failure::usage(format_args!("cannot start {}: {error}{hint}", name.display()))
    }

    /// An interpreter that cannot find its script has not started the entry, so that is no verdict.
    pub(super) fn check_for_missing_source(&self, judged: &JudgedRun) -> Result<(), Failure> {
        let stderr = String::from_utf8_lossy(&judged.run.stderr);
        let missing = self.command[1..].iter().map(Path::new).find(|path| {
            judged.verdict == Verdict::RuntimeError
                && Language::of(path).is_some()
                && !path.exists()
                && path.file_name().is_some_and(|name| stderr.contains(&*name.to_string_lossy()))
        });
        missing.map_or(Ok(()), |path| {
            Err(Failure::usage(format_args!("cannot start {}: no such file", path.display())))
        })
    }
}

/// A program under its limits.
pub(super) struct Contestant<'a> {
    pub(super) program: &'a Program,
    pub(super) runner: &'a Runner,
    pub(super) limits: Limits,
}

impl Entry for Contestant<'_> {
    fn run(&self, input: &str, abandon: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        self.runner.run(&self.program.command, input, self.limits, abandon)
    }
}

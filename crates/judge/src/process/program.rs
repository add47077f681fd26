//! A command that is ready to be judged.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::TempDir;

use super::runner::{InputFile, Runner};
use super::toolchain::Toolchain;
use crate::language::Language;
use crate::limits::Limits;
use crate::{Entry, JudgedRun, Locale, Run, Verdict, say};

/// The temporary folder in which a copy of a source file is built and run.
pub(super) struct Workspace {
    folder: TempDir,
    /// The name of the copy.
    pub(super) source: String,
    pub(super) original: PathBuf,
    text: String,
}

impl Workspace {
    pub(super) fn new(original: &Path, source: String, text: &[u8]) -> io::Result<Workspace> {
        let folder = tempfile::Builder::new().prefix("tiltwise-").tempdir()?;
        fs::write(folder.path().join(&source), text)?;
        Ok(Workspace { folder, source, original: original.to_owned(), text: String::from_utf8_lossy(text).into_owned() })
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A tool's messages, with the user's file in place of the copy.
    pub(super) fn with_original_name(&self, messages: &[u8]) -> Vec<u8> {
        let (copy, mut renamed) = (self.folder().join(&self.source), Vec::new());
        let original = self.original.file_name().unwrap_or_default().to_string_lossy();
        for chunk in messages.utf8_chunks() {
            let text = chunk.valid().replace(&*copy.to_string_lossy(), &self.source);
            renamed.extend(text.replace(&self.source, &original).bytes());
            renamed.extend(chunk.invalid());
        }
        renamed
    }
}

pub struct Program {
    /// The program and its arguments. Never empty.
    words: Vec<OsString>,
    /// Whether it runs as machine code, and so needs no allowance for a slow language.
    pub is_native: bool,
    workspace: Option<Workspace>,
}

fn is_script(program: &OsString) -> bool {
    let mut start = [0; 2];
    let file = which::which(program).ok().and_then(|path| File::open(path).ok());
    file.is_some_and(|mut file| file.read_exact(&mut start).is_ok()) && start == *b"#!"
}

impl Program {
    /// A command with arguments is taken for an interpreter and its script.
    pub fn given(words: Vec<OsString>) -> Program {
        let is_native = matches!(&words[..], [alone] if !is_script(alone));
        Program { words, is_native, workspace: None }
    }

    pub(super) fn built(words: Vec<OsString>, language: Language, workspace: Workspace) -> Program {
        Program { words, is_native: language.is_native(), workspace: Some(workspace) }
    }

    pub fn cannot_start(&self, error: &io::Error, locale: Locale) -> String {
        let words = &self.words;
        let name = Path::new(&words[0]);
        let advice = if !name.is_file() {
            (words.len() == 1 && name.to_string_lossy().contains(' ')).then_some("build.no-shell")
        } else if Language::of(name).is_some() {
            Some("build.no-dashes")
        } else {
            (name.components().count() == 1).then_some("build.this-folder")
        };
        let cause = say!(locale, "build.cannot-start", program = name.display(), error = error);
        advice.iter().fold(cause, |cause, key| cause + "\n" + &say!(locale, key))
    }

    /// An interpreter that cannot find its script has not started the entry, so that is no verdict.
    pub fn check_for_missing_source(
        &self,
        judged: &JudgedRun,
        locale: Locale,
    ) -> Result<(), String> {
        let stderr = String::from_utf8_lossy(&judged.run.stderr);
        let missing = self.words[1..].iter().map(Path::new).find(|path| {
            judged.verdict == Verdict::RuntimeError
                && self.workspace.is_none()
                && Language::of(path).is_some()
                && !path.exists()
                && path.file_name().is_some_and(|name| stderr.contains(&*name.to_string_lossy()))
        });
        missing
            .map_or(Ok(()), |path| Err(say!(locale, "build.no-such-file", file = path.display())))
    }
}

/// A program under its limits.
pub struct Contestant<'a> {
    program: &'a Program,
    runner: &'a Runner,
    limits: Limits,
    has_read: AtomicBool,
}

impl<'a> Contestant<'a> {
    pub fn new(program: &'a Program, tools: &'a Toolchain, limits: Limits) -> Self {
        Contestant { program, runner: &tools.runner, limits, has_read: AtomicBool::new(false) }
    }
}

impl Entry for Contestant<'_> {
    fn run(
        &self,
        input: &str,
        most_time: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>> {
        let limits = Limits { time: self.limits.time.min(most_time), ..self.limits };
        let file = InputFile::new(input)?;
        let folder = self.program.workspace.as_ref().map(Workspace::folder);
        let mut run =
            self.runner.run(&self.program.words, folder, file.stream()?, limits, abandon)?;
        self.has_read.fetch_or(file.was_read()?, Ordering::Relaxed);
        if let (Some(run), Some(workspace)) = (&mut run, &self.program.workspace) {
            run.stderr = workspace.with_original_name(&run.stderr);
        }
        Ok(run)
    }

    fn source(&self) -> Option<&str> {
        self.program.workspace.as_ref().map(|workspace| workspace.text.as_str())
    }

    /// A file may show no sign of having been read as `/dev/stdin`. A pipe does.
    fn reads(&self, input: &str, abandon: &dyn Fn() -> bool) -> io::Result<bool> {
        if self.has_read.load(Ordering::Relaxed) {
            return Ok(true);
        }
        let (mut reader, mut writer) = io::pipe()?;
        // A board is far smaller than a pipe's buffer.
        io::Write::write_all(&mut writer, input.as_bytes())?;
        drop(writer);
        let stream = reader.try_clone()?.into();
        let folder = self.program.workspace.as_ref().map(Workspace::folder);
        let run = self.runner.run(&self.program.words, folder, stream, self.limits, abandon)?;
        Ok(run.is_none() || reader.read_to_end(&mut Vec::new())? < input.len())
    }
}

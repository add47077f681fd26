//! A command that is ready to be judged.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::confine::Confinement;
use super::runner::{Call, Input, InputFile, Runner};
use super::toolchain::Toolchain;
use super::workspace::Workspace;
use crate::language::Language;
use crate::limits::Limits;
use crate::{Entry, JudgedRun, Locale, Run, Termination, Verdict, say};

#[derive(Default)]
pub struct Program {
    /// The program and its arguments. Never empty.
    words: Vec<OsString>,
    pub(super) variables: Vec<(&'static str, OsString)>,
    /// Whether it runs as machine code, and so needs no allowance for a slow language.
    pub is_native: bool,
    /// A command that the user gave has neither of these.
    workspace: Option<Workspace>,
    confinement: Option<Confinement>,
    /// With the confinement of its compiler.
    pub(super) inspection: Option<(Inspection, Option<Confinement>)>,
}

/// How to run a program so that it names the line at which it crashes or is aborted.
#[derive(Default)]
pub(super) struct Inspection {
    /// Builds the program again, if that is needed.
    pub(super) build: Option<Vec<OsString>>,
    pub(super) command: Vec<OsString>,
    pub(super) variables: Vec<(&'static str, OsString)>,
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
        Program { words, is_native, ..Program::default() }
    }

    pub(super) fn built(
        words: Vec<OsString>,
        is_native: bool,
        workspace: Workspace,
        confinement: Option<Confinement>,
    ) -> Program {
        Program { words, is_native, workspace: Some(workspace), confinement, ..Program::default() }
    }

    pub fn is_confined(&self) -> bool {
        self.confinement.is_some()
    }

    pub(super) fn prints_one(&self, toolchain: &Toolchain) -> bool {
        let contestant = Contestant::new(self, toolchain, Limits::PROBE);
        let run = contestant.run("", Duration::MAX, &toolchain.is_interrupted).ok().flatten();
        run.is_some_and(|run| {
            run.termination == Termination::Finished && run.stdout.trim_ascii() == b"1"
        })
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
    can_be_inspected: OnceLock<bool>,
}

impl<'a> Contestant<'a> {
    pub fn new(program: &'a Program, tools: &'a Toolchain, limits: Limits) -> Self {
        let (has_read, can_be_inspected) = Default::default();
        Contestant { program, runner: &tools.runner, limits, has_read, can_be_inspected }
    }

    fn workspace(&self) -> Option<&Path> {
        self.program.workspace.as_ref().map(Workspace::folder)
    }

    fn usual_call(&self) -> Call<'a> {
        Call { words: &self.program.words, variables: &self.program.variables, ..Call::default() }
    }

    /// Each run of a program that was built starts in a new, empty folder.
    fn start(
        &self,
        call: Call,
        input: Input,
        most_time: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>> {
        let Program { workspace, confinement, .. } = self.program;
        let folder = self.workspace().map(tempfile::tempdir_in).transpose()?;
        let (folder, confinement) = (folder.as_ref().map(|it| it.path()), confinement.as_ref());
        let limits = Limits { time: self.limits.time.min(most_time), ..self.limits };
        let mut run =
            self.runner.run(Call { folder, confinement, ..call }, input, limits, abandon)?;
        if let (Some(run), Some(workspace)) = (&mut run, workspace) {
            run.stderr = workspace.with_original_names(&run.stderr);
        }
        Ok(run)
    }
}

impl Entry for Contestant<'_> {
    fn run(
        &self,
        input: &str,
        most_time: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>> {
        let file = InputFile::new(input, self.workspace())?;
        let run = self.start(self.usual_call(), Input::File(&file), most_time, abandon)?;
        self.has_read.fetch_or(file.was_read()?, Ordering::Relaxed);
        Ok(run)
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
        let pipe = Input::Pipe(reader.try_clone()?);
        let run = self.start(self.usual_call(), pipe, Duration::MAX, abandon)?;
        Ok(run.is_none() || reader.read_to_end(&mut Vec::new())? < input.len())
    }

    fn source(&self) -> Option<&[u8]> {
        self.program.workspace.as_ref().map(|workspace| &*workspace.main().text)
    }

    fn inspect(
        &self,
        input: &str,
        most_time: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>> {
        let Some((inspection, confinement)) = &self.program.inspection else { return Ok(None) };
        let builds = |words: &Vec<OsString>| {
            let folder = self.workspace();
            let call = Call { words, folder, confinement: confinement.as_ref(), ..Call::default() };
            let run = self.runner.run(call, Input::Nothing, Limits::COMPILER, abandon);
            matches!(run, Ok(Some(Run { termination: Termination::Finished, .. })))
        };
        // Not every compiler has the library that its checks need.
        if !self.can_be_inspected.get_or_init(|| inspection.build.as_ref().is_none_or(builds)) {
            return Ok(None);
        }
        let Inspection { command: words, variables, .. } = inspection;
        let call = Call { words, variables, aborts_when_late: true, ..Call::default() };
        self.start(call, Input::File(&InputFile::new(input, self.workspace())?), most_time, abandon)
    }
}

//! From a source file to a command: finds the compiler or interpreter, and compiles once.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::java;
use super::language::Language;
use super::limits::Limits;
use super::process::Runner;
use super::program::Program;
use super::report::excerpt;
use crate::cli::{Exit, Failure, interrupt};
use crate::contest::Termination;

/// Checks the syntax, and names the interpreter itself: a version manager's wrapper around it can
/// take longer to start than the entry takes to run.
const PYTHON_CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
print(sys.executable)";

/// Entries test these macros to find out whether they run on an online judge.
const DEFINES: [&str; 2] = ["-DONLINE_JUDGE", "-DBOJ"];

fn find_tool(names: &[&str], file: &Path) -> Result<PathBuf, Failure> {
    names.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
        let (file, names) = (file.display(), names.join(" or "));
        Failure::usage(format_args!("{file} needs {names}, but there is none on the PATH"))
    })
}

/// A command from words of several types.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(OsStr::new(&$word).to_owned()),*] };
}

pub(super) fn prepare(file: &Path, runner: &Runner) -> Result<Program, Failure> {
    let unreadable =
        |error| Failure::usage(format_args!("cannot read {}: {error}", file.display()));
    // With a folder in front, the name is neither an option nor looked for on the PATH.
    let source = Path::new(".").join(file);
    let Some(language) = Language::of(file) else {
        fs::metadata(file).map_err(unreadable)?;
        return which::which(&source).map(|_| Program::given(words![source])).map_err(|_| {
            Failure::usage(format_args!(
                "{} is not an executable, nor a .py, .cpp, .c, .rs, .java or .js file\n\
                 For another language, give the command that runs it after `--`.",
                file.display()
            ))
        });
    };
    let text = fs::read(file).map_err(unreadable)?;
    let folder = tempfile::Builder::new().prefix("tiltwise-").tempdir().map_err(no_scratch)?;
    let tool = find_tool(language.tools(), file)?;
    let build = Build { file, source, tool, folder: folder.path(), runner };
    let command = match language {
        Language::Python => build.python()?,
        Language::JavaScript => build.javascript()?,
        Language::Java => build.java(&text)?,
        Language::C => build.native(&["-std=gnu11", "-O2", "-lm"], &DEFINES)?,
        Language::Rust => build.native(&["--edition=2021", "-O", "--crate-name=entry"], &[])?,
        Language::Cpp => build.cpp()?,
    };
    let is_native = matches!(language, Language::C | Language::Cpp | Language::Rust);
    Ok(Program { command, is_native, _build: Some(folder) })
}

fn no_scratch(error: std::io::Error) -> Failure {
    Failure::usage(format_args!("cannot use the temporary folder: {error}"))
}

struct Build<'a> {
    /// As the user named it.
    file: &'a Path,
    source: PathBuf,
    tool: PathBuf,
    folder: &'a Path,
    runner: &'a Runner,
}

impl Build<'_> {
    /// Runs the tool, and returns what it printed.
    fn compile(&self, arguments: Vec<OsString>) -> Result<String, Failure> {
        let command = [words![self.tool], arguments].concat();
        let run = (self.runner.run(&command, "", Limits::COMPILER, &interrupt::requested))
            .map_err(|error| {
                Failure::usage(format_args!("cannot start {}: {error}", self.tool.display()))
            })?
            .ok_or_else(|| Failure::new(Exit::BudgetSpent, "interrupted while compiling"))?;
        let cause = match run.termination {
            Termination::Finished => return Ok(String::from_utf8_lossy(&run.stdout).into_owned()),
            Termination::Crashed(_) => "",
            _ => " within the compiler's limits",
        };
        let messages = excerpt(&[run.stdout, run.stderr].concat());
        let file = self.file.display();
        Err(Failure::usage(format_args!("{file} does not compile{cause}:\n{messages}")))
    }

    fn python(&self) -> Result<Vec<OsString>, Failure> {
        let printed = self.compile(words!["-c", PYTHON_CHECK, self.source])?;
        let named = Some(Path::new(printed.trim())).filter(|path| path.is_file());
        Ok(words![named.unwrap_or(&self.tool), self.source])
    }

    fn javascript(&self) -> Result<Vec<OsString>, Failure> {
        self.compile(words!["--check", self.source])?;
        Ok(words![self.tool, self.source])
    }

    fn native(&self, flags: &[&str], defines: &[&str]) -> Result<Vec<OsString>, Failure> {
        let binary = self.folder.join("entry").with_extension(std::env::consts::EXE_EXTENSION);
        let mut arguments = words![self.source, "-o", binary];
        arguments.extend(flags.iter().chain(defines).map(OsString::from));
        self.compile(arguments)?;
        Ok(words![binary])
    }

    /// Tries several standards, since each has names that break some programs written for another.
    /// If all fail, the errors of the first are shown.
    fn cpp(&self) -> Result<Vec<OsString>, Failure> {
        let under = |standard| self.native(&[standard, "-O2"], &DEFINES);
        under("-std=gnu++17").or_else(|failure| {
            under("-std=gnu++20").or_else(|_| under("-std=gnu++11")).map_err(|_| failure)
        })
    }

    fn java(&self, text: &[u8]) -> Result<Vec<OsString>, Failure> {
        // Comments in another encoding, and a byte order mark, would be errors.
        let text = String::from_utf8_lossy(text);
        let text = text.trim_start_matches('\u{feff}');
        let name = java::public_class(text).unwrap_or_else(|| "Main".to_owned());
        let (copy, classes) =
            (self.folder.join(format!("{name}.java")), self.folder.join("classes"));
        fs::write(&copy, text).and_then(|()| fs::create_dir(&classes)).map_err(no_scratch)?;
        self.compile(words!["-encoding", "UTF-8", "-d", classes, copy])?;
        let main = java::main_class(&classes, &name).map_err(no_scratch)?.ok_or_else(|| {
            Failure::usage(format_args!("{} has no class with a main method", self.file.display()))
        })?;
        let beside = which::which(self.tool.with_file_name("java"));
        let machine = beside.or_else(|_| find_tool(&["java"], self.file))?;
        let quiet = ["-XX:+UseSerialGC", "-XX:-UsePerfData"];
        Ok(words![machine, "-Xss64m", quiet[0], quiet[1], "-cp", classes, main])
    }
}

//! From a source file to a command, as an online judge builds it.
//!
//! Such a judge has the one file and nothing beside it. So the file is copied to an empty folder, and
//! is built and run there: no header, module, `package.json` or `input.txt` of the user's is in reach.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::program::{Program, Workspace};
use super::runner::raise_stack_limit;
use super::toolchain::{self, Candidates, Tool, Toolchain};
use super::{java, stack};
use crate::language::{ENDINGS, Language};
use crate::limits::Limits;
use crate::report::excerpt;
use crate::{Locale, Termination, hints, say};
use BuildError::{Interrupted, Unusable};

const PYTHON_CHECK: &str = include_str!("kit/syntax.py");
const NODE_PRELUDE: &str = include_str!("kit/stdin.cjs");

/// Entries test these to find out whether they run on an online judge.
const DEFINES: [&str; 2] = ["-DONLINE_JUDGE=1", "-DBOJ=1"];
/// GCC 14 and Clang 16 made errors of what judges' compilers only warn about.
const OLD_C: [&str; 7] = [
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-return-type",
    "-Wno-declaration-missing-parameter-type",
];

/// Why a file did not become a program.
pub enum BuildError {
    /// The source is at fault.
    Source(CompileError),
    /// It cannot be read, or a tool is missing, as the message says.
    Unusable(String),
    Interrupted,
}

pub struct CompileError {
    /// The key of a message that gives the cause and the fix.
    pub hint: Option<&'static str>,
    /// What the compiler printed.
    pub output: String,
}

impl CompileError {
    pub fn describe(&self, file: &str, locale: Locale) -> String {
        let hint = self.hint.map_or_else(String::new, |key| say!(locale, key) + "\n");
        format!("{}\n{hint}{}", say!(locale, "build.failed", file = file), self.output)
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Unusable(format!("cannot use the temporary folder: {error}"))
    }
}

/// A command from words of several types.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(OsStr::new(&$word).to_owned()),*] };
}

/// The command that runs an entry.
type Built = Result<Vec<OsString>, BuildError>;

pub fn prepare(file: &Path, toolchain: &Toolchain, locale: Locale) -> Result<Program, BuildError> {
    let name = file.display();
    let unreadable = |error| Unusable(say!(locale, "build.unreadable", file = name, error = error));
    let Some(language) = Language::of(file) else {
        fs::metadata(file).map_err(unreadable)?;
        // With a folder in front, the name is neither an option nor looked for on the PATH.
        let path = Path::new(".").join(file);
        let unknown = |_| Unusable(say!(locale, "build.unknown", file = name, endings = ENDINGS));
        return which::which(&path).map(|_| Program::given(words![path])).map_err(unknown);
    };
    let mut text = fs::read(file).map_err(unreadable)?;
    let mut stem = "Main".to_owned();
    if language == Language::Java {
        // Comments in another encoding, and a byte order mark, would be errors.
        let source = encoding_rs::UTF_8.decode(&text).0.into_owned();
        (stem, text) = (java::public_class(&source).unwrap_or(stem), source.into());
    }
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let workspace = Workspace::new(file, format!("{stem}.{ending}"), &text)?;
    let build = Build { language, text, workspace, toolchain, locale };
    let words = build.command(&stem)?;
    Ok(Program::built(words, language, build.workspace))
}

struct Build<'a> {
    language: Language,
    text: Vec<u8>,
    workspace: Workspace,
    toolchain: &'a Toolchain,
    locale: Locale,
}

impl Build<'_> {
    fn command(&self, stem: &str) -> Built {
        let (tool, source) = (self.tool(self.language.into())?, &self.workspace.source);
        match self.language {
            Language::Python => {
                self.compile(words![tool.path, "-c", PYTHON_CHECK, source])?;
                Ok(words![tool.path, source])
            }
            Language::JavaScript => self.javascript(&tool),
            Language::C => {
                let flags = [&DEFINES[..], &OLD_C, &["-lm"]].concat();
                self.native(words![tool.path, "-std=gnu11", "-O2"], &flags)
            }
            Language::Cpp => self.cpp(&tool),
            Language::Rust => {
                self.native(words![tool.path, "--edition=2021", "-O", "--crate-name=entry"], &[])
            }
            Language::Go => self.native(words![tool.path, "build"], &[]),
            Language::Java => self.java(&tool, stem),
            Language::Kotlin => {
                self.compile(words![tool.path, source, "-include-runtime", "-d", "entry.jar"])?;
                self.on_java(&tool, words!["-jar", "entry.jar"])
            }
            Language::CSharp if tool.path.file_stem() == Some("mcs".as_ref()) => {
                let flags = words!["-optimize+", "-d:ONLINE_JUDGE;BOJ", "-out:entry.exe", source];
                self.compile([words![tool.path], flags].concat())?;
                Ok(words![self.tool(toolchain::MONO)?.path, "entry.exe"])
            }
            Language::CSharp => self.dotnet(&tool),
        }
    }

    fn tool(&self, candidates: Candidates) -> Result<Tool, BuildError> {
        self.toolchain.find(candidates).ok_or_else(|| {
            let (file, tools) = (self.workspace.original.display(), candidates.names.join(", "));
            let message = say!(self.locale, "build.no-tool", file = file, tools = tools);
            if (self.toolchain.is_interrupted)() { Interrupted } else { Unusable(message) }
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.workspace.folder().join(name)
    }

    fn compile(&self, words: Vec<OsString>) -> Result<(), BuildError> {
        let Toolchain { runner, is_interrupted, .. } = self.toolchain;
        let folder = Some(self.workspace.folder());
        let run = (runner.run(&words, folder, Stdio::null(), Limits::COMPILER, is_interrupted))
            .map_err(|error| {
                let program = words[0].display();
                Unusable(say!(self.locale, "build.cannot-start", program = program, error = error))
            })?
            .ok_or(Interrupted)?;
        let output =
            excerpt(&self.workspace.with_original_name(&[run.stdout, run.stderr].concat()));
        let hint = match run.termination {
            Termination::Finished => return Ok(()),
            Termination::Crashed(_) => hints::for_compiler(self.language, &self.text, &output),
            _ => Some("hint.compiler-limits"),
        };
        Err(BuildError::Source(CompileError { hint, output }))
    }

    fn native(&self, compiler: Vec<OsString>, last: &[&str]) -> Built {
        let binary = self.path("entry").with_extension(std::env::consts::EXE_EXTENSION);
        let (files, last) = (words!["-o", binary, self.workspace.source], last.iter());
        let stack = match self.language {
            // Go grows its own stacks.
            Language::Go => None,
            Language::Rust => stack::link_option("-Clink-arg="),
            _ => stack::link_option(""),
        };
        let last = last.map(OsString::from).chain(stack.map(OsString::from));
        self.compile([compiler, files, last.collect()].concat())?;
        stack::reserve_in(&binary)?;
        Ok(words![binary])
    }

    /// Tries several standards, since each has names that break some programs written for another.
    /// If all fail, the errors of the first are shown.
    fn cpp(&self, tool: &Tool) -> Built {
        let under = |standard: &str| self.native(words![tool.path, standard, "-O2"], &DEFINES);
        under("-std=gnu++17").or_else(|error| match error {
            BuildError::Source(CompileError { hint: None, .. }) => {
                under("-std=gnu++20").or_else(|_| under("-std=gnu++11")).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    fn javascript(&self, node: &Tool) -> Built {
        // Node would otherwise look for one in the folders above.
        fs::write(self.path("package.json"), "{}")?;
        fs::write(self.path("stdin.cjs"), NODE_PRELUDE)?;
        let source = &self.workspace.source;
        self.compile(words![node.path, "--no-warnings", "--check", source])?;
        // Node must count on less than it really has, or else it crashes where it should report.
        let stack = format!("--stack-size={}", (raise_stack_limit(stack::BYTES) / 2) >> 10);
        Ok(words![node.path, stack, "--no-warnings", "--require", "./stdin.cjs", source])
    }

    fn java(&self, javac: &Tool, class: &str) -> Built {
        let (classes, source) = (self.path("classes"), &self.workspace.source);
        fs::create_dir(&classes)?;
        self.compile(words![javac.path, "-encoding", "UTF-8", "-d", "classes", source])?;
        let no_main = CompileError { hint: Some("hint.no-main"), output: String::new() };
        let main = java::main_class(&classes, class)?.ok_or(BuildError::Source(no_main))?;
        self.on_java(javac, words!["-cp", "classes", main])
    }

    fn on_java(&self, compiler: &Tool, program: Vec<OsString>) -> Built {
        let beside = which::which(compiler.path.with_file_name("java"));
        let machine = beside.or_else(|_| self.tool(toolchain::JAVA).map(|tool| tool.path))?;
        let stack = format!("-Xss{}m", stack::BYTES >> 20);
        let flags = words![stack, DEFINES[0], DEFINES[1], "-XX:+UseSerialGC", "-XX:-UsePerfData"];
        Ok([words![machine], flags, program].concat())
    }

    fn dotnet(&self, dotnet: &Tool) -> Built {
        let version = dotnet.version.lines().last().unwrap_or_default();
        let major = version.split('.').next().unwrap_or_default();
        let project = format!(
            r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<TargetFramework>net{major}.0</TargetFramework><OutputType>Exe</OutputType>
<ImplicitUsings>enable</ImplicitUsings><AllowUnsafeBlocks>true</AllowUnsafeBlocks>
<DefineConstants>ONLINE_JUDGE;BOJ</DefineConstants><UseAppHost>false</UseAppHost>
<InvariantGlobalization>true</InvariantGlobalization><NuGetAudit>false</NuGetAudit>
<UseSharedCompilation>false</UseSharedCompilation></PropertyGroup></Project>"#
        );
        fs::write(self.path("entry.csproj"), project)?;
        let flags = words!["-c", "Release", "-o", "out", "-nodeReuse:false", "-clp:ErrorsOnly"];
        self.compile([words![dotnet.path, "build"], flags].concat())?;
        Ok(words![dotnet.path, "out/entry.dll"])
    }
}

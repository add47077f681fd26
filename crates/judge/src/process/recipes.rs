//! The commands that build and run a program in each language.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::compile::{Build, BuildError, CompileError, Recipe};
use super::program::Inspection;
use super::runner::raise_stack_limit;
use super::workspace::SourceFile;
use super::{java, stack};
use crate::language::Language;
use crate::say;
use crate::source::has_main;

const PYTHON_CHECK: &str = include_str!("kit/syntax.py");
const PYTHON_PRELUDE: &str = include_str!("kit/sitecustomize.py");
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
/// They make C and C++ stop at a bad index, a missing `return` or an empty container.
const CHECKS: [&str; 5] = [
    "-O0",
    "-g",
    "-fsanitize=address,bounds,null,return,integer-divide-by-zero",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
/// `SIGABRT` prints the stack. Memory that is never freed, or freed in the wrong way, is no fault here.
const CHECK_OPTIONS: &str = "handle_abort=1:detect_leaks=0:alloc_dealloc_mismatch=0:print_legend=0";

/// The standards of a language, in the order in which they are tried: the usual one, the newest, and
/// an old one. Each has names that break some programs written for another. Of each list, the first
/// that the compiler knows is taken.
type Standards = &'static [&'static [&'static str]];
const CPP: Standards =
    &[&["-std=gnu++17"], &["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a"], &["-std=gnu++11"]];
const C: Standards = &[&["-std=gnu11"], &["-std=gnu2y", "-std=gnu2x"]];
const RUST: Standards = &[&["--edition=2021"], &["--edition=2024"]];

/// A command from words of several types.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(OsStr::new(&$word).to_owned()),*] };
}

type Words = Vec<OsString>;
type Built<T> = Result<T, BuildError>;

fn all(words: &[&str]) -> Words {
    words.iter().map(OsString::from).collect()
}

fn runs(command: Words) -> Built<Recipe> {
    Ok(Recipe { command, ..Recipe::default() })
}

/// A fault with no known cause may be one of the standard.
fn may_be_of_standard(error: &BuildError) -> bool {
    matches!(error, BuildError::Source(CompileError { hint: None, .. }))
}

impl Build<'_> {
    /// Builds the main file alone, or else with the other files that have no `main`.
    pub(super) fn recipe(&self) -> Built<Recipe> {
        let main = words![self.workspace.main().name];
        let finds_its_modules =
            matches!(self.language, Language::Python | Language::JavaScript | Language::Rust);
        match self.recipe_from(main.clone()) {
            Err(error @ BuildError::Source(_)) if !finds_its_modules => match self.other_parts() {
                parts if parts.is_empty() => Err(error),
                parts => self.recipe_from([main, parts].concat()),
            },
            alone => alone,
        }
    }

    fn other_parts(&self) -> Words {
        let files = &self.workspace.files;
        let is_included = |file: &SourceFile| {
            let quoted = format!("{}\"", file.name.file_name().unwrap_or_default().display());
            files.iter().any(|other| String::from_utf8_lossy(&other.text).contains(&quoted))
        };
        let is_part = |file: &&SourceFile| {
            Language::of(&file.name) == Some(self.language)
                && !has_main(&String::from_utf8_lossy(&file.text))
                && !is_included(file)
        };
        files[1..].iter().filter(is_part).map(|file| file.name.clone().into()).collect()
    }

    fn recipe_from(&self, files: Words) -> Built<Recipe> {
        let tool = &self.tools[0].path;
        match self.language {
            Language::Python => self.python(),
            Language::JavaScript => self.javascript(),
            Language::C => self.c_family(C, files, &[&OLD_C[..], &["-lm"]].concat()),
            Language::Cpp => self.c_family(CPP, files, &[]),
            Language::Rust => {
                let stack = stack::link_option("-Clink-arg=").map(OsString::from);
                let flags = words!["-O", "--crate-name=entry"].into_iter().chain(stack);
                self.native(RUST, [flags.collect(), files].concat())?;
                runs(words![self.binary("entry")])
            }
            Language::Go => {
                let command = words![self.binary("entry")];
                self.compile(&[words![tool, "build", "-o"], command.clone(), files].concat())?;
                let inspection = Inspection { command: command.clone(), ..Inspection::default() };
                Ok(Recipe { command, inspection: Some(inspection), ..Recipe::default() })
            }
            Language::Java => self.java(files),
            Language::Kotlin => {
                let jar = self.workspace.path("entry.jar");
                self.compile(&[words![tool, "-include-runtime", "-d", jar], files].concat())?;
                self.on_java(words!["-jar", jar])
            }
            Language::CSharp if self.tools.len() > 1 => {
                let flags = words![tool, "-optimize+", "-d:ONLINE_JUDGE;BOJ", "-out:entry.exe"];
                self.compile(&[flags, files].concat())?;
                runs(words![self.tools[1].path, self.workspace.path("entry.exe")])
            }
            Language::CSharp => self.dotnet(files),
        }
    }

    fn binary(&self, name: &str) -> PathBuf {
        self.workspace.path(name).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The folders that hold the entry's files.
    fn folders(&self) -> BTreeSet<&Path> {
        self.workspace.files.iter().filter_map(|file| file.name.parent()).collect()
    }

    /// Gives the command that worked, without its output file. If none does, the errors of the first
    /// are shown.
    fn native(&self, standards: Standards, arguments: Words) -> Built<Words> {
        let (binary, mut first_error) = (self.binary("entry"), None);
        for names in standards {
            for standard in *names {
                let command = [words![self.tools[0].path, standard], arguments.clone()].concat();
                match self.compile(&[command.clone(), words!["-o", binary]].concat()) {
                    Ok(()) => return Ok(stack::reserve_in(&binary).map(|()| command)?),
                    Err(BuildError::Source(error))
                        if first_error.is_some() && error.output.contains(standard) => {}
                    Err(error) if may_be_of_standard(&error) => {
                        first_error.get_or_insert(error);
                        break;
                    }
                    Err(error) => return Err(first_error.unwrap_or(error)),
                }
            }
        }
        Err(first_error.expect("there is a standard"))
    }

    fn c_family(&self, standards: Standards, files: Words, more: &[&str]) -> Built<Recipe> {
        let headers = self.folders().into_iter().flat_map(|folder| words!["-iquote", folder]);
        let flags = headers.chain(stack::link_option("").map(OsString::from)).collect();
        let arguments = [words!["-O2"], all(&DEFINES), flags, files, all(more)].concat();
        let (compiler, checked) = (self.native(standards, arguments)?, self.binary("checked"));
        let inspection = Inspection {
            build: Some([compiler, all(&CHECKS), words!["-o", checked]].concat()),
            command: words![checked],
            variables: vec![("ASAN_OPTIONS", CHECK_OPTIONS.into())],
        };
        let command = words![self.binary("entry")];
        Ok(Recipe { command, inspection: Some(inspection), ..Recipe::default() })
    }

    fn python(&self) -> Built<Recipe> {
        let (mut python, source) = (self.tools[0].path.clone(), &self.workspace.main().name);
        let top = self.workspace.path("src");
        let above = source.ancestors().skip(1).take_while(|folder| folder.starts_with(&top));
        let mut folders = Vec::from_iter(above.map(Path::to_owned));
        if self.confinement.is_some() {
            // A virtual environment has packages, and links to the interpreter that it is made of.
            python = python.canonicalize()?;
            fs::write(self.workspace.path("sitecustomize.py"), PYTHON_PRELUDE)?;
            folders.insert(0, self.workspace.folder().to_owned());
        }
        let check = words![python, "-c", PYTHON_CHECK, source];
        self.compile(check.as_slice())?;
        let is_needed = self.confinement.is_some() || self.workspace.files.len() > 1;
        let search_path = std::env::join_paths(folders).ok().filter(|_| is_needed);
        let variables = Vec::from_iter(search_path.map(|folders| ("PYTHONPATH", folders)));
        let program = self.python_module().map_or(words![source], |name| words!["-m", name]);
        let command = [words![python, "-X", "faulthandler"], program.clone()].concat();
        let inspection = Some(Inspection { command, variables: variables.clone(), build: None });
        Ok(Recipe { command: [words![python], program].concat(), variables, inspection })
    }

    /// A file that imports its neighbours by `from .` runs only as a module of its package.
    fn python_module(&self) -> Option<String> {
        let SourceFile { name, text } = self.workspace.main();
        let package = name.parent().filter(|&folder| folder != self.workspace.path("src"))?;
        let is_relative = String::from_utf8_lossy(text).lines().any(|it| it.starts_with("from ."));
        let (package, module) = (package.file_name()?.display(), name.file_stem()?.display());
        is_relative.then(|| format!("{package}.{module}"))
    }

    fn javascript(&self) -> Built<Recipe> {
        let (node, source) = (&self.tools[0].path, &self.workspace.main().name);
        let prelude = self.workspace.path("stdin.cjs");
        // Node would otherwise look for one in the folders above.
        fs::write(self.workspace.path("package.json"), "{}")?;
        fs::write(&prelude, NODE_PRELUDE)?;
        let check = words![node, "--no-warnings", "--check", source];
        self.compile(check.as_slice())?;
        // Node must count on less than it really has, or else it crashes where it should report.
        let stack = format!("--stack-size={}", (raise_stack_limit(stack::BYTES) / 2) >> 10);
        runs(words![node, stack, "--no-warnings", "--require", prelude, source])
    }

    fn java(&self, files: Words) -> Built<Recipe> {
        let (javac, classes) = (&self.tools[0], self.workspace.path("classes"));
        fs::create_dir_all(&classes)?;
        let folders = std::env::join_paths(self.folders()).unwrap_or_default();
        let flags = words![javac.path, "-encoding", "UTF-8", "-sourcepath", folders, "-d", classes];
        let command = [flags, files].concat();
        // Java 21 to 24 have `void main()` only as a preview, and earlier ones lack it.
        let release = java::release(&javac.version).unwrap_or_default();
        let too_old =
            || BuildError::Unusable(say!(self.locale, "build.old-java", release = release));
        let has_preview = (21..java::SHORT_MAIN).contains(&release);
        let preview = if has_preview { words!["--enable-preview"] } else { Vec::new() };
        let is_compact = java::is_compact(&String::from_utf8_lossy(&self.workspace.main().text));
        self.compile(&command).or_else(|error| match error {
            BuildError::Source(_) if has_preview => {
                let flags = words!["--release", release.to_string()];
                self.compile(&[command.clone(), preview.clone(), flags].concat())
            }
            BuildError::Source(_) if is_compact && release < java::SHORT_MAIN => Err(too_old()),
            _ => Err(error),
        })?;
        let no_main = CompileError { hint: Some("hint.no-main"), output: String::new() };
        let class = self.workspace.main().name.file_stem().unwrap_or_default().to_string_lossy();
        let main = java::main_class(&classes, &class)?.ok_or(BuildError::Source(no_main))?;
        self.on_java([preview, words!["-cp", classes, main]].concat())
    }

    fn on_java(&self, program: Words) -> Built<Recipe> {
        let stack = format!("-Xss{}m", stack::BYTES >> 20);
        let flags = words![stack, DEFINES[0], DEFINES[1], "-XX:+UseSerialGC", "-XX:-UsePerfData"];
        runs([words![self.tools[1].path], flags, program].concat())
    }

    fn dotnet(&self, files: Words) -> Built<Recipe> {
        let dotnet = &self.tools[0];
        let (compiler, libraries, version) = super::dotnet::parts(dotnet)?;
        let (program, usings) =
            (self.workspace.path("entry.dll"), self.workspace.path("usings.cs"));
        fs::write(&usings, super::dotnet::USINGS)?;
        fs::write(program.with_extension("runtimeconfig.json"), super::dotnet::settings(&version))?;
        let flags =
            all(&["-nologo", "-optimize+", "-unsafe", "-d:ONLINE_JUDGE;BOJ", "-out:entry.dll"]);
        self.compile(&[words![dotnet.path, compiler, usings], flags, libraries, files].concat())?;
        runs(words![dotnet.path, program])
    }
}

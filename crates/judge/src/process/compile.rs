//! From an entry's files to a program, as an online judge builds it.
//!
//! Such a judge has what was handed in and nothing beside it. So the files are copied to an empty
//! folder and built there: no header, module or `package.json` of the user's is in reach.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::Path;

use super::confine::{self, Confinement, Role};
use super::program::{Inspection, Program};
use super::runner::{Call, Input};
use super::toolchain::{Confining, Tool, Toolchain};
use super::workspace::{SourceFile, Sources, Workspace};
use crate::language::{ENDINGS, Language};
use crate::limits::Limits;
use crate::report::excerpt;
use crate::{Locale, Termination, hints, say};
use BuildError::{Interrupted, Unusable};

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
        Unusable(error.to_string())
    }
}

/// The program of a file that is in no known language. As a `command` it runs where it is, and
/// otherwise a copy of it is confined.
pub fn executable(file: &Path, is_command: bool, locale: Locale) -> Result<Program, BuildError> {
    let name = file.display();
    let unreadable = |error| Unusable(say!(locale, "build.unreadable", file = name, error = error));
    fs::metadata(file).map_err(unreadable)?;
    // With a folder in front, the name is neither an option nor looked for on the PATH.
    let path = Path::new(".").join(file);
    let unknown = |_| Unusable(say!(locale, "build.unknown", file = name, endings = ENDINGS));
    which::which(&path).map_err(unknown)?;
    let given = Program::given(vec![path.into()]);
    if is_command || !confine::is_available() {
        return Ok(given);
    }
    let text = fs::read(file).map_err(unreadable)?;
    let name = file.file_name().unwrap_or_default().into();
    let workspace = Workspace::new(&SourceFile { name, text }, &[], None)?;
    let copy = workspace.main().name.clone();
    fs::set_permissions(&copy, fs::metadata(file)?.permissions())?;
    let confinement = Confinement::new(Role::Executable, &[], workspace.folder(), None);
    Ok(Program::built(vec![copy.into()], given.is_native, workspace, Some(confinement)))
}

pub fn prepare(
    sources: &Sources,
    toolchain: &Toolchain,
    locale: Locale,
) -> Result<Program, BuildError> {
    let file = sources.main.name.display();
    let tools = toolchain.tools_for(sources.language).map_err(|names| {
        let message = say!(locale, "build.no-tool", file = file, tools = names.join(", "));
        if (toolchain.is_interrupted)() { Interrupted } else { Unusable(message) }
    })?;
    let build = |sources, is_confined| {
        let build = Build::new(sources, &tools, is_confined, toolchain, locale)?;
        let recipe = build.recipe()?;
        Ok(build.finish(recipe))
    };
    // A tool may keep its parts where a confined process cannot reach them. The entry would then be
    // blamed, so a program that is known to be right goes first.
    let known = Sources::printing_one(sources.language);
    let works = || build(&known, true).is_ok_and(|program| program.prints_one(toolchain));
    let is_confined = toolchain.confining != Confining::Never
        && confine::is_available()
        && toolchain.works_confined(sources.language, works);
    match toolchain.confining {
        _ if (toolchain.is_interrupted)() => Err(Interrupted),
        Confining::Always if !is_confined => {
            Err(Unusable(say!(locale, "build.needs-trust", tool = tools[0].path.display())))
        }
        _ => build(sources, is_confined),
    }
}

/// How to run a program that has been built.
#[derive(Default)]
pub(super) struct Recipe {
    pub(super) command: Vec<OsString>,
    pub(super) variables: Vec<(&'static str, OsString)>,
    pub(super) inspection: Option<Inspection>,
}

pub(super) struct Build<'a> {
    pub(super) language: Language,
    /// The compiler or interpreter, and then any other that it needs.
    pub(super) tools: &'a [Tool],
    pub(super) workspace: Workspace,
    pub(super) confinement: Option<Confinement>,
    cache: Option<&'a Path>,
    toolchain: &'a Toolchain,
    pub(super) locale: Locale,
}

impl<'a> Build<'a> {
    fn new(
        Sources { language, main, others }: &Sources,
        tools: &'a [Tool],
        is_confined: bool,
        toolchain: &'a Toolchain,
        locale: Locale,
    ) -> io::Result<Self> {
        let workspace = Workspace::new(main, others, Some(*language))?;
        // Go builds its own library first, which the entries of a class can share.
        let cache = (is_confined && *language == Language::Go).then(|| toolchain.cache()).flatten();
        let confinement =
            is_confined.then(|| Confinement::new(Role::Compiler, tools, workspace.folder(), cache));
        Ok(Build { language: *language, tools, workspace, confinement, cache, toolchain, locale })
    }

    pub(super) fn compile(&self, words: &[OsString]) -> Result<(), BuildError> {
        let Toolchain { runner, is_interrupted, .. } = self.toolchain;
        let variables = Vec::from_iter(self.cache.map(|cache| ("GOCACHE", cache.into())));
        let (folder, confinement) = (Some(self.workspace.folder()), self.confinement.as_ref());
        let call = Call { words, variables: &variables, folder, confinement, ..Call::default() };
        let run = (runner.run(call, Input::Nothing, Limits::COMPILER, is_interrupted))
            .map_err(|error| {
                let program = words[0].display();
                Unusable(say!(self.locale, "build.cannot-start", program = program, error = error))
            })?
            .ok_or(Interrupted)?;
        let output = [run.stdout, run.stderr].concat();
        let output = excerpt(&self.workspace.with_original_names(&output));
        let known_cause =
            || hints::for_compiler(self.language, &self.workspace.main().text, &output);
        let hint = match run.termination {
            Termination::Finished => return Ok(()),
            Termination::Crashed(_) => known_cause(),
            // A flood of errors can pass a limit, or quote `bad_alloc`. The first of them is the cause.
            _ if output.contains("error") => known_cause(),
            _ => Some("hint.compiler-limits"),
        };
        Err(BuildError::Source(CompileError { hint, output }))
    }

    fn finish(self, recipe: Recipe) -> Program {
        let Build { language, tools, workspace, confinement: for_compiler, .. } = self;
        let for_entry = |_| Confinement::new(Role::Entry, tools, workspace.folder(), None);
        let confinement = for_compiler.as_ref().map(for_entry);
        let mut program =
            Program::built(recipe.command, language.is_native(), workspace, confinement);
        program.variables = recipe.variables;
        program.inspection = recipe.inspection.map(|inspection| (inspection, for_compiler));
        program
    }
}

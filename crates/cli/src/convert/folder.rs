//! A folder of PDDL: the domain, and a problem for each level.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::Failure;
use crate::destination::{self, FileSet};
use tiltwise_core::format::PDDL_DOMAIN;
use tiltwise_core::runtime::Stop;

const DOMAIN_NAME: &str = "domain.pddl";

pub(super) struct Folder<'a> {
    path: &'a Path,
    files: FileSet,
    has_domain: bool,
}

fn is_problem(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let middle = name.strip_prefix("problem").and_then(|rest| rest.strip_suffix(".pddl"));
    let is_number = |text: &str| text.strip_prefix('-').is_some_and(|it| it.parse::<u64>().is_ok());
    middle.is_some_and(|middle| middle.is_empty() || is_number(middle))
}

impl<'a> Folder<'a> {
    pub(super) fn open(path: &'a Path, force: bool) -> Result<Self, Failure> {
        let problems = destination::files_in(path).filter(|path| is_problem(path));
        let files = FileSet::new(problems.chain([path.join(DOMAIN_NAME)]), force)?;
        Ok(Folder { path, files, has_domain: false })
    }

    /// Writes the problem of a pack's level, or of the only one, unless a budget ends `fill`.
    pub(super) fn write(
        &mut self,
        number: Option<usize>,
        fill: impl FnOnce(&File) -> io::Result<Result<(), Stop>>,
    ) -> Result<Result<(), Stop>, Failure> {
        if !std::mem::replace(&mut self.has_domain, true) {
            self.files.add(&self.path.join(DOMAIN_NAME))?.write(PDDL_DOMAIN)?;
        }
        let number = number.map(|number| format!("-{number}")).unwrap_or_default();
        let path = self.path.join(format!("problem{number}.pddl"));
        let problem = self.files.add(&path)?;
        let staged = problem.staging()?;
        let filled = fill(&staged).map_err(|error| destination::cannot_write(&path, error))?;
        if filled.is_ok() {
            problem.commit(staged)?;
        }
        Ok(filled)
    }

    pub(super) fn close(self) -> Result<(), Failure> {
        if self.has_domain { self.files.finish() } else { Ok(()) }
    }
}

//! Which files `convert --out` may replace.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{Args, Target};
use crate::Stop;
use crate::cli::destination::{self, Guard};
use crate::cli::input::Input;
use crate::cli::{Failure, output};
use crate::format::{self, Chunk, PDDL_DOMAIN, PDDL_MARK, ReadOptions};
use crate::runtime::Allowance;

/// Allows an earlier output, and an input that is rewritten whole. Says whether it is the latter.
pub(super) fn check_file(path: &Path, args: &Args, input: &Input) -> Result<bool, Failure> {
    let mut is_in_place = false;
    Guard::new(&args.files, args.force).check_with(path, |file, is_input| {
        is_in_place = is_input;
        if is_input {
            let mut chunks = format::split(file, input.options, 0);
            let is_text = !matches!(chunks.next(), Some(Chunk::Binary(..)));
            if input.picks_a_level() && chunks.next().is_some() {
                return Err("it is the input, and its other levels would be lost".to_owned());
            }
            if is_text && args.to == Target::Tilt {
                return Ok(());
            }
        }
        match is_earlier_output(path, args.to, input.options.memory) {
            Ok(true) => Ok(()),
            _ if is_input => Err("it is the input".to_owned()),
            _ => Err("it is not as this command writes it, so it may be someone's work".to_owned()),
        }
    })?;
    Ok(is_in_place)
}

/// Converting an output again changes nothing, which is true of hardly any other file.
fn is_earlier_output(path: &Path, target: Target, memory: Option<Allowance>) -> io::Result<bool> {
    let mut saved = BufReader::new(File::open(path)?);
    let levels =
        format::read_levels_with(File::open(path)?, ReadOptions { memory, ..Default::default() });
    for (index, level) in levels.enumerate() {
        let Some(form) = level.as_ref().ok().and_then(|level| target.display(level).ok()) else {
            return Ok(false);
        };
        let expected = format!("{}{form}", target.prefix(index == 0));
        let mut found = vec![0; expected.len()];
        saved.read_exact(&mut found)?;
        if found != expected.as_bytes() {
            return Ok(false);
        }
    }
    Ok(saved.read(&mut [0])? == 0)
}

/// A folder of PDDL: the domain, and a problem for each level.
pub(super) struct Folder<'a> {
    path: &'a Path,
    force: bool,
    /// The problems that were there before, and are not yet replaced.
    stale: BTreeSet<PathBuf>,
    has_domain: bool,
}

fn is_problem(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let middle = name.strip_prefix("problem").and_then(|rest| rest.strip_suffix(".pddl"));
    let is_number = |text: &str| text.strip_prefix('-').is_some_and(|it| it.parse::<u64>().is_ok());
    middle.is_some_and(|middle| middle.is_empty() || is_number(middle))
}

impl<'a> Folder<'a> {
    /// Every file that may be replaced is checked first, so that a refusal changes nothing.
    pub(super) fn open(path: &'a Path, args: &Args) -> Result<Self, Failure> {
        let present = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let stale: BTreeSet<_> = present.filter(|path| is_problem(path)).collect();
        let guard = Guard::new(&args.files, args.force);
        let title = PDDL_DOMAIN.split('.').next().unwrap_or_default().as_bytes();
        guard.check(&path.join("domain.pddl"), "a domain", |start| start.starts_with(title))?;
        let is_own = |start: &[u8]| String::from_utf8_lossy(start).contains(PDDL_MARK);
        stale.iter().try_for_each(|path| guard.check(path, "a problem", is_own))?;
        Ok(Folder { path, force: args.force, stale, has_domain: false })
    }

    /// Writes the problem of a pack's level, or of the only one, unless a budget ends `fill`.
    pub(super) fn write(
        &mut self,
        number: Option<usize>,
        fill: impl FnOnce(&File) -> io::Result<Result<(), Stop>>,
    ) -> Result<Result<(), Stop>, Failure> {
        destination::check_signal()?;
        if !std::mem::replace(&mut self.has_domain, true) {
            fs::create_dir_all(self.path).map_err(|error| {
                let folder = self.path.display();
                Failure::usage(format_args!("cannot make the folder {folder}: {error}"))
            })?;
            destination::write(&self.path.join("domain.pddl"), PDDL_DOMAIN)?;
        }
        let number = number.map(|number| format!("-{number}")).unwrap_or_default();
        let path = self.path.join(format!("problem{number}.pddl"));
        let staged = destination::staging(&path)?;
        let filled = fill(&staged).map_err(|error| destination::cannot_write(&path, error))?;
        if filled.is_ok() {
            destination::commit(staged, &path)?;
            self.stale.remove(&path);
        }
        Ok(filled)
    }

    pub(super) fn close(self) -> Result<(), Failure> {
        let Some(first) = self.stale.first().filter(|_| self.has_domain) else { return Ok(()) };
        let which = match self.stale.len() {
            1 => format!("{} is", first.display()),
            all => format!("{} and {} more are", first.display(), all - 1),
        };
        if self.force {
            let remove = |path: &PathBuf| {
                fs::remove_file(path).map_err(|it| destination::cannot_write(path, it))
            };
            self.stale.iter().try_for_each(remove)?;
        }
        let fate = if self.force { "now removed" } else { "`--force` removes such files" };
        output::warning(format_args!("{which} stale, left from an earlier run: {fate}"));
        Ok(())
    }
}

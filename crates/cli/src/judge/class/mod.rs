//! Marks a class on the same tests, with a table and a report for each pupil.

mod exports;
mod pupils;
mod row;
mod table;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::session::Session;
use crate::destination::{self, Destination};
use crate::output::{self, printable};
use crate::progress::ProgressLine;
use crate::{Exit, Failure, interrupt};
use pupils::Pupil;
use row::Row;
use tiltwise_core::runtime::Context;
use tiltwise_judge::process::can_confine;
use tiltwise_judge::{Language, say};

/// How the name of a folder of reports ends, unless the user chooses another.
const REPORTS: &str = "-reports";

#[derive(clap::Args)]
#[group(id = "class")]
#[command(next_help_heading = "For a class", about = None, long_about = None)]
pub(super) struct Args {
    /// Write the table of marks to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write each pupil's report to this folder [default: with --csv marks.csv, marks-reports]
    #[arg(long, value_name = "DIR")]
    reports: Option<PathBuf>,
    /// Replace a table and reports that are already there
    #[arg(long)]
    force: bool,
    /// Run the entries with all your rights where they cannot be confined
    #[arg(long)]
    pub(super) trust: bool,
}

impl Args {
    pub(super) fn wants_files(&self) -> bool {
        self.csv.is_some() || self.reports.is_some()
    }

    fn report_folder(&self) -> Option<PathBuf> {
        // A device, such as `/dev/stdout`, has no folder to put them in.
        let csv = self.csv.as_ref().filter(|csv| !destination::is_device(csv));
        let beside = csv.map(|csv| with_suffix(&csv.with_extension(""), REPORTS));
        self.reports.clone().or(beside)
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn report_path(folder: &Path, pupil: &Pupil) -> PathBuf {
    with_suffix(&folder.join(&pupil.report), ".txt")
}

pub(super) fn run(
    session: &Session,
    files: &[PathBuf],
    args: &Args,
    json: bool,
) -> Result<Exit, Failure> {
    let (locale, tests) = (session.locale, session.suite.tests().len());
    let (csv, folder) = (args.csv.as_deref(), args.report_folder());
    let outputs = Vec::from_iter(csv.into_iter().chain(folder.as_deref()));
    let pupils = pupils::find(files, &outputs, &session.finder)?;
    if !args.trust && !can_confine() {
        return Err(Failure::usage(say!(locale, "class.needs-trust")));
    }
    let reports = Vec::from_iter(
        folder.iter().flat_map(|folder| pupils.iter().map(|it| report_path(folder, it))),
    );
    let (table, reports) = destinations(csv, &reports, args.force)?;

    let rows = judge_all(session, &pupils);
    let exit = rows.iter().map(|row| row.exit).max().unwrap_or(Exit::Answered);
    output::print(if json {
        rows.iter().map(|row| row.json.as_str()).collect()
    } else {
        table::text(&rows, tests, locale, crate::output::paint())
    })?;
    if interrupt::requested() {
        // Marks from an unfinished run must not replace whole ones.
        return Err(Failure::new(Exit::BudgetSpent, say!(locale, "class.interrupted")).after(exit));
    }
    table.map_or(Ok(()), |table| table.write(table::csv(&rows)))?;
    reports.iter().zip(&rows).try_for_each(|(file, row)| file.write(&row.report))?;
    if !json {
        let table = csv.map(|csv| say!(locale, "class.wrote-table", file = csv.display()));
        let reports = match &folder {
            Some(folder) => say!(locale, "class.wrote-reports", folder = folder.display()),
            None => say!(locale, "class.no-reports"),
        };
        let lines = table.into_iter().chain([reports]).map(|line| printable(&line) + "\n");
        output::print(String::from_iter(lines))?;
    }
    Ok(exit)
}

/// The table and the reports. No folder is made before every file has passed its check.
fn destinations(
    csv: Option<&Path>,
    reports: &[PathBuf],
    force: bool,
) -> Result<(Option<Destination>, Vec<Destination>), Failure> {
    let table = csv.map(|csv| Destination::new(csv, force)).transpose()?;
    reports.iter().try_for_each(|path| destination::check(path, force))?;
    let report = |path: &PathBuf| {
        destination::make_folder_for(path)?;
        Destination::new(path, force)
    };
    Ok((table, reports.iter().map(report).collect::<Result<_, _>>()?))
}

/// Entries are built and judged side by side, each on one thread.
fn judge_all(session: &Session, pupils: &[Pupil]) -> Vec<Row> {
    let mut files = pupils.iter().flat_map(|pupil| &pupil.items).filter(|item| !item.is_folder());
    let is_native = files.all(|file| Language::of(&file.path).is_some_and(Language::is_native));
    let context = Context::new(&session.options_for(is_native));
    let (line, started) = (ProgressLine::new(), AtomicUsize::new(0));
    context.map(pupils, &mut Vec::new(), |(): &mut (), pupil| {
        let (number, entries) = (started.fetch_add(1, Ordering::Relaxed) + 1, pupils.len());
        let name = printable(&pupil.name);
        line.show(|| {
            say!(session.locale, "class.judging", number = number, entries = entries, name = name)
        });
        row::judge(session, pupil)
    })
}

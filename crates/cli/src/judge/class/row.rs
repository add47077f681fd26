//! Marks one pupil. Whatever goes wrong with an entry stays in its row.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::pupils::Pupil;
use crate::judge::session::{self, Session};
use crate::output::{Paint, json_line, printable};
use crate::{Exit, Failure, interrupt};
use tiltwise_judge::process::{BuildError, CompileError};
use tiltwise_judge::{JudgeResult, Locale, Report, Score, excerpt, say, verdict_key};

/// A number, or a lower bound on one. A bound is never written as a plain number.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    value: f64,
    pub(super) is_bound: bool,
}

impl Figure {
    /// Rounded down, so that only a full mark is 100.
    fn percent(part: usize, whole: usize, is_bound: bool) -> Figure {
        Figure { value: (1000 * part / whole) as f64 / 10.0, is_bound }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.is_bound { ">=" } else { "" })?;
        self.value.fmt(formatter)
    }
}

/// A row's object of `--json`.
#[derive(Serialize)]
struct Marked<'a> {
    pupil: &'a str,
    id: Option<&'a str>,
    file: &'a str,
    #[serde(flatten)]
    result: &'a JudgeResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    score: Option<f64>,
    groups: Option<&'a Score>,
    share: Option<f64>,
}

pub(super) struct Row {
    pub(super) pupil: String,
    pub(super) id: String,
    pub(super) file: String,
    /// The verdict for people.
    pub(super) label: String,
    pub(super) result: JudgeResult,
    /// An entry that was not judged has none.
    groups: Option<Score>,
    pub(super) seconds: Option<Figure>,
    pub(super) mistake: String,
    /// The smallest failing input, what was expected for it, and what was printed.
    pub(super) board: [String; 3],
    /// For the pupil.
    pub(super) report: String,
    pub(super) json: String,
    pub(super) exit: Exit,
}

pub(super) fn judge(session: &Session, pupil: &Pupil) -> Row {
    let (entry, built) = match interrupt::requested() {
        true => (None, Err(BuildError::Interrupted)),
        false => session.build(&pupil.items, pupil.is_named.then_some(&pupil.path)),
    };
    let [path, relative] = pupil.paths_of(entry.as_ref().map_or(Path::new(""), |it| &it.file));
    let file = printable(&relative.to_string_lossy());
    let row = match built {
        Ok(program) => session
            .judge(&program, &|_| {})
            .map_or_else(|failure| not_judged(session, failure), judged),
        Err(BuildError::Source(error)) => not_compiled(session, &file, &error),
        Err(BuildError::Unusable(cause)) => not_judged(session, Failure::usage(cause)),
        Err(BuildError::Interrupted) => not_judged(session, session.interrupted()),
    };
    let mut row = Row { pupil: printable(&pupil.name), id: printable(&pupil.id), file, ..row };
    if let Some(doubt) = entry.and_then(|it| it.doubt).filter(|_| row.exit == Exit::CheckFailed) {
        let doubt = printable(&doubt);
        row.mistake = format!("{doubt} {}", row.mistake).trim_end().to_owned();
        (row.report, row.result.mistake) =
            (format!("{doubt}\n\n{}", row.report), Some(row.mistake.clone()));
    }
    let variant = session.suite.variant();
    let limit = match variant.limit {
        _ if variant.is_original() => String::new(),
        Some(limit) => format!(" --limit {limit}"),
        None => " --limit none".to_owned(),
    };
    let (problem, mark) = (variant.problem, row.describe_mark(session.locale));
    row.report = format!("tiltwise judge {problem}{limit}: {}\n{mark}\n{}", row.file, row.report);
    let exact = |figure: Option<Figure>| figure.filter(|it| !it.is_bound).map(|it| it.value);
    row.json = json_line(&Marked {
        pupil: &pupil.name,
        id: Some(&*pupil.id).filter(|id| !id.is_empty()),
        file: &path.to_string_lossy(),
        result: &row.result,
        error: row.result.passed.is_none().then_some(&row.mistake),
        score: exact(row.score()),
        groups: row.groups.as_ref(),
        share: exact(row.passed()).map(|passed| passed / row.result.tests as f64),
    });
    row
}

impl Row {
    fn new(label: String, result: JudgeResult, exit: Exit) -> Row {
        let (pupil, id, file, groups, seconds, mistake, board, report, json) = Default::default();
        Row { pupil, id, file, label, result, groups, seconds, mistake, board, report, json, exit }
    }

    /// For scripts.
    pub(super) fn verdict(&self) -> &'static str {
        self.result.verdict.unwrap_or(self.result.status)
    }

    pub(super) fn score(&self) -> Option<Figure> {
        let score = self.groups.as_ref()?;
        Some(Figure::percent(score.passed(), score.groups.len(), !score.is_exact()))
    }

    pub(super) fn failed_groups(&self) -> String {
        let groups = self.groups.iter().flat_map(|score| &score.groups);
        let failed = groups.filter(|group| group.passed == Some(false));
        Vec::from_iter(failed.map(|group| group.name)).join(" ")
    }

    /// How many tests it passed. That is a bound if it ran, but not on all of them.
    pub(super) fn passed(&self) -> Option<Figure> {
        let is_bound = self.seconds.is_some() && self.result.ran < Some(self.result.tests);
        self.result.passed.map(|passed| Figure { value: passed as f64, is_bound })
    }

    pub(super) fn percent(&self) -> Option<Figure> {
        self.passed().map(|it| Figure::percent(it.value as usize, self.result.tests, it.is_bound))
    }

    fn describe_mark(&self, locale: Locale) -> String {
        let Some((score, groups)) = self.score().zip(self.groups.as_ref()) else {
            return String::new();
        };
        let lines = groups.groups.iter().map(|group| {
            let key = match group.passed {
                Some(true) => "class.group-passed",
                Some(false) => "class.group-failed",
                None => "class.group-unknown",
            };
            let about = say!(locale, group.about);
            format!(
                "  {}\n",
                say!(locale, key, name = group.name, about = about, tests = group.tests)
            )
        });
        format!("{}\n{}", say!(locale, "class.mark", score = score), String::from_iter(lines))
    }
}

fn judged(report: Report) -> Row {
    let (verdict, judgement) = (report.verdict(), &report.judgement);
    let label = say!(report.locale, verdict.map_or("verdict.unknown", verdict_key));
    let clue = report.diagnosis().filter(|it| it.shows_board());
    let board = clue.map(|found| &found.judged).map(|judged| {
        [judged.case.input.clone(), judged.case.expected.clone(), excerpt(&judged.run.stdout)]
    });
    let result = report.json();
    Row {
        groups: judgement.score.clone(),
        seconds: result
            .seconds
            .map(|value| Figure { value, is_bound: judgement.slowest_was_stopped }),
        mistake: result.mistake.clone().unwrap_or_default(),
        board: board.unwrap_or_default(),
        report: report.text(Paint::default()),
        ..Row::new(label, result, session::exit(verdict))
    }
}

fn not_compiled(session: &Session, name: &str, error: &CompileError) -> Row {
    let locale = session.locale;
    let first_error = || {
        let mut lines = error.output.lines();
        lines.find(|line| line.to_lowercase().contains("error")).unwrap_or_default().to_owned()
    };
    let mistake = error.hint.map_or_else(first_error, |key| say!(locale, key));
    let mut result = JudgeResult::new(session.suite, "complete", Some("compile-error"));
    (result.passed, result.ran) = (Some(0), Some(0));
    (result.stderr, result.mistake) = (Some(error.output.clone()), Some(mistake.clone()));
    Row {
        groups: Some(Score::zero(session.suite)),
        mistake,
        report: error.describe(name, locale),
        ..Row::new(say!(locale, "verdict.compile-error"), result, Exit::CheckFailed)
    }
}

/// Where the teacher has to look, as for a missing compiler or work that is no program.
fn not_judged(session: &Session, Failure { exit, message }: Failure) -> Row {
    let (status, key) = match exit {
        Exit::BudgetSpent => ("unknown", "verdict.unknown"),
        _ => ("invalid", "verdict.not-judged"),
    };
    let mistake = printable(&message.unwrap_or_default().replace('\n', " "));
    let result = JudgeResult::new(session.suite, status, None);
    let report = format!("{mistake}\n");
    Row { mistake, report, ..Row::new(say!(session.locale, key), result, exit) }
}

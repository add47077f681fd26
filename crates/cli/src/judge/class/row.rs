//! Judges one entry of a class. Whatever goes wrong with it stays in its row.

use std::time::Duration;

use serde::Serialize;

use super::entries::Submission;
use crate::judge::session::{self, Session};
use crate::output::{Paint, json_line};
use crate::{Exit, Failure, interrupt};
use tiltwise_judge::process::{BuildError, CompileError, prepare};
use tiltwise_judge::{JudgeResult, Report, excerpt, say, verdict_key};

/// A row's object of `--json`.
#[derive(Serialize)]
struct Marked<'a> {
    file: &'a str,
    #[serde(flatten)]
    result: &'a JudgeResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    share: Option<f64>,
}

pub(super) struct Row {
    pub(super) name: String,
    /// For scripts, and for people.
    pub(super) verdict: &'static str,
    pub(super) label: String,
    /// How many tests it passed, and how many ran. An entry that was not judged has no mark.
    pub(super) mark: Option<(usize, usize)>,
    pub(super) slowest: Option<Duration>,
    pub(super) mistake: String,
    /// The smallest failing input, what was expected for it, and what was printed.
    pub(super) board: [String; 3],
    /// For the pupil.
    pub(super) report: String,
    result: JudgeResult,
    pub(super) json: String,
    pub(super) exit: Exit,
}

pub(super) fn judge(session: &Session, submission: &Submission) -> Row {
    let (suite, name) = (session.suite, submission.name());
    let built = if interrupt::requested() {
        Err(BuildError::Interrupted)
    } else {
        prepare(&submission.path, &session.toolchain, session.locale)
    };
    let mut row = match built {
        Ok(program) => session
            .judge(&program, &|_| {})
            .map_or_else(|failure| not_judged(session, failure), judged),
        Err(BuildError::Source(error)) => not_compiled(session, &name, &error),
        Err(BuildError::Unusable(cause)) => not_judged(session, Failure::usage(cause)),
        Err(BuildError::Interrupted) => not_judged(session, session.interrupted()),
    };
    let (variant, tests) = (suite.variant(), suite.tests().len());
    let limit = match variant.limit {
        _ if variant.is_original() => String::new(),
        Some(limit) => format!(" --limit {limit}"),
        None => " --limit none".to_owned(),
    };
    let mark = row.mark.map_or_else(String::new, |(passed, ran)| {
        let key = if row.is_partial(tests) { "class.passed-so-far" } else { "class.passed" };
        say!(session.locale, key, passed = passed, tests = tests, others = tests - ran) + "\n"
    });
    row.report =
        format!("tiltwise judge {}{limit}: {name}\n{mark}\n{}", variant.problem, row.report);
    let share = row.mark.map(|mark| mark.0 as f64 / tests as f64);
    let (file, result) = (&submission.path.to_string_lossy(), &row.result);
    let error = result.passed.is_none().then_some(&row.mistake);
    row.json = json_line(&Marked { file, result, error, share });
    Row { name, ..row }
}

impl Row {
    /// Whether it ran, but not to a verdict on all the tests, so that its mark is a lower bound.
    pub(super) fn is_partial(&self, tests: usize) -> bool {
        self.slowest.is_some() && self.mark.is_some_and(|(_, ran)| ran < tests)
    }

    fn new(label: String, result: JudgeResult, exit: Exit) -> Row {
        let (name, mistake, report, board, json) = Default::default();
        let (verdict, mark, slowest) = (result.verdict.unwrap_or(result.status), None, None);
        Row { name, verdict, label, mark, slowest, mistake, board, report, result, json, exit }
    }
}

fn judged(report: Report) -> Row {
    let (verdict, judgement) = (report.verdict(), &report.judgement);
    let label = say!(report.locale, verdict.map_or("verdict.unknown", verdict_key));
    let clue = report.diagnosis().filter(|found| found.ignored_input.is_none());
    let board = clue.map(|found| &found.judged).map(|judged| {
        [judged.case.input.clone(), judged.case.expected.clone(), excerpt(&judged.run.stdout)]
    });
    Row {
        mark: verdict.map(|_| (judgement.passed, judgement.ran)),
        slowest: Some(judgement.slowest),
        mistake: report.likely_mistake().unwrap_or_default(),
        board: board.unwrap_or_default(),
        report: report.text(Paint::default()),
        ..Row::new(label, report.json(), session::exit(verdict))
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
        mark: Some((0, 0)),
        mistake,
        report: error.describe(name, locale),
        ..Row::new(say!(locale, "verdict.compile-error"), result, Exit::CheckFailed)
    }
}

/// For a cause that is not the pupil's, such as a missing compiler.
fn not_judged(session: &Session, Failure { exit, message }: Failure) -> Row {
    let (status, key) = match exit {
        Exit::BudgetSpent => ("unknown", "verdict.unknown"),
        _ => ("invalid", "verdict.not-judged"),
    };
    let mistake = excerpt(message.unwrap_or_default().as_bytes()).trim_end().replace('\n', " ");
    let result = JudgeResult::new(session.suite, status, None);
    let report = format!("{mistake}\n");
    Row { mistake, report, ..Row::new(say!(session.locale, key), result, exit) }
}

//! Judges one entry of a class. Whatever goes wrong with it stays in its row.

use std::time::Duration;

use super::entries::Submission;
use crate::cli::judge::compile::{BuildError, CompileError};
use crate::cli::judge::messages::say;
use crate::cli::judge::report::{Report, excerpt, json_head, verdict_key};
use crate::cli::judge::session::{self, Session};
use crate::cli::output::{Object, Paint, object};
use crate::cli::{Exit, Failure, interrupt};
use crate::contest::Verdict;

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
    pub(super) json: Object,
    pub(super) exit: Exit,
}

pub(super) fn judge(session: &Session, submission: &Submission) -> Row {
    let (suite, name) = (session.suite, submission.name());
    let built = if interrupt::requested() {
        let cause = say!(session.locale, "build.interrupted");
        Err(BuildError::Other(Failure::new(Exit::BudgetSpent, cause)))
    } else {
        session.build(&submission.path)
    };
    let mut row = match built {
        Ok(program) => session
            .judge(&program, &|_| {})
            .map_or_else(|failure| not_judged(session, failure), judged),
        Err(BuildError::Source(error)) => not_compiled(session, &name, &error),
        Err(BuildError::Other(failure)) => not_judged(session, failure),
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
    let file = submission.path.to_string_lossy();
    row.json = object!({ "file": file }).and(row.json).with("share", &share);
    Row { name, ..row }
}

impl Row {
    /// Whether it ran, but not to a verdict on all the tests, so that its mark is a lower bound.
    pub(super) fn is_partial(&self, tests: usize) -> bool {
        self.slowest.is_some() && self.mark.is_some_and(|(_, ran)| ran < tests)
    }

    fn new(verdict: &'static str, label: String, json: Object, exit: Exit) -> Row {
        let (name, mistake, report, board) = Default::default();
        Row { name, verdict, label, mark: None, slowest: None, mistake, board, report, json, exit }
    }
}

fn judged(report: Report) -> Row {
    let (verdict, judgement) = (report.verdict(), &report.judgement);
    let label = say!(report.locale, verdict.map_or("verdict.unknown", verdict_key));
    let clue = report.counterexample().filter(|found| found.ignored_input.is_none());
    let board = clue.map(|found| &found.judged).map(|judged| {
        [judged.case.input.clone(), judged.case.expected.clone(), excerpt(&judged.run.stdout)]
    });
    let name = verdict.map_or("unknown", Verdict::name);
    Row {
        mark: verdict.map(|_| (judgement.passed, judgement.ran)),
        slowest: Some(judgement.slowest),
        mistake: report.likely_mistake().unwrap_or_default(),
        board: board.unwrap_or_default(),
        report: report.text(Paint::default()),
        ..Row::new(name, label, report.json(), session::exit(verdict))
    }
}

fn not_compiled(session: &Session, name: &str, error: &CompileError) -> Row {
    let (locale, verdict) = (session.locale, "compile-error");
    let first_error = || {
        let mut lines = error.output.lines();
        lines.find(|line| line.to_lowercase().contains("error")).unwrap_or_default().to_owned()
    };
    let mistake = error.hint.map_or_else(first_error, |key| say!(locale, key));
    let json = json_head(session.suite, "complete", Some(verdict))
        .and(object!({ "passed": 0, "ran": 0, "stderr": error.output, "mistake": mistake }));
    Row {
        mark: Some((0, 0)),
        mistake,
        report: error.describe(name, locale),
        ..Row::new(verdict, say!(locale, "verdict.compile-error"), json, Exit::CheckFailed)
    }
}

/// For a cause that is not the pupil's, such as a missing compiler.
fn not_judged(session: &Session, Failure { exit, message }: Failure) -> Row {
    let (status, key) = match exit {
        Exit::BudgetSpent => ("unknown", "verdict.unknown"),
        _ => ("invalid", "verdict.not-judged"),
    };
    let mistake = excerpt(message.unwrap_or_default().as_bytes()).trim_end().replace('\n', " ");
    let json = json_head(session.suite, status, None).with("error", &mistake);
    let report = format!("{mistake}\n");
    Row { mistake, report, ..Row::new(status, say!(session.locale, key), json, exit) }
}

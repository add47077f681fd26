//! What is said of one entry: as text for people, and as JSON.

mod solution;
mod text;

use indicatif::HumanBytes;

use super::hints;
use super::limits::Limits;
use super::messages::{Locale, say};
use crate::cli::output::{Object, object, printable};
use crate::contest::{
    Counterexample, Finding, Guess, IgnoredInput, Judgement, Problem, Suite, Termination, Verdict,
};
use crate::level::letters;

/// How many lines are shown from each end of a long output, and how much of each line.
const LINES_AT_EACH_END: usize = 15;
const LINE_LENGTH: usize = 200;
/// How much of an output goes into JSON.
const JSON_BYTES: usize = 64 << 10;

pub(super) struct Report<'a> {
    pub(super) suite: &'a Suite,
    pub(super) judgement: Judgement,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    pub(super) locale: Locale,
}

/// A program's output, made safe and short enough for a terminal.
pub(super) fn excerpt(output: &[u8]) -> String {
    let mut text = String::new();
    for chunk in output.utf8_chunks() {
        text += chunk.valid();
        text += &chunk.invalid().escape_ascii().to_string();
    }
    let show = |line: &&str| {
        let cut =
            line.char_indices().nth(LINE_LENGTH).map(|(end, _)| format!("{}...", &line[..end]));
        printable(&cut.as_deref().unwrap_or(line).replace('\t', "    ")) + "\n"
    };
    let lines: Vec<&str> = text.lines().collect();
    if lines.len() <= 2 * LINES_AT_EACH_END + 1 {
        return lines.iter().map(show).collect();
    }
    let (head, tail) = (&lines[..LINES_AT_EACH_END], &lines[lines.len() - LINES_AT_EACH_END..]);
    head.iter().chain(&["(...)"]).chain(tail).map(show).collect()
}

fn lossy(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..output.len().min(JSON_BYTES)]).into_owned()
}

/// The key of a verdict's name for people.
pub(super) fn verdict_key(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "verdict.accepted",
        Verdict::WrongAnswer => "verdict.wrong-answer",
        Verdict::RuntimeError => "verdict.runtime-error",
        Verdict::TimeLimit => "verdict.time-limit",
        Verdict::MemoryLimit => "verdict.memory-limit",
        Verdict::OutputLimit => "verdict.output-limit",
    }
}

/// The fields that every object of `--json` begins with.
pub(super) fn json_head(suite: &Suite, status: &str, verdict: Option<&str>) -> Object {
    let (level, tests) = (suite.variant().problem.to_string(), suite.tests().len());
    object!({ "level": level, "status": status, "verdict": verdict, "tests": tests })
}

impl Report<'_> {
    pub(super) fn counterexample(&self) -> Option<&Counterexample> {
        if let Finding::Failed(found) = &self.judgement.finding { Some(found) } else { None }
    }

    /// There is none if the tests were cut short before any failed.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        match &self.judgement.finding {
            Finding::Accepted => Some(Verdict::Accepted),
            Finding::Failed(found) => Some(found.judged.verdict),
            Finding::Unknown(_) => None,
        }
    }

    /// What the learner should look at first.
    pub(super) fn likely_mistake(&self) -> Option<String> {
        let (found, locale) = (self.counterexample()?, self.locale);
        let (run, certain) = (&found.judged.run, hints::certain(&found.judged));
        let has_crashed = matches!(run.termination, Termination::Crashed(_));
        let (fact, question) = match found.ignored_input {
            None => {
                let guess = found.guess.as_ref().map(|guess| self.describe_guess(guess));
                let usual = || hints::usual(&found.judged).map(|key| say!(locale, key));
                return certain.map(|key| say!(locale, key)).or(guess).or_else(usual);
            }
            Some(IgnoredInput::Unread) if has_crashed => ("report.unread", "hint.early-crash"),
            Some(IgnoredInput::Unread) if run.termination == Termination::Finished => {
                ("report.unread", "hint.reads-a-file")
            }
            Some(IgnoredInput::Unread) => ("report.unread", "hint.early-loop"),
            Some(IgnoredInput::SameOutput) if has_crashed => ("report.same-crash", "hint.misreads"),
            Some(IgnoredInput::SameOutput) if run.stdout.trim_ascii().is_empty() => {
                ("report.no-output", "hint.prints-elsewhere")
            }
            Some(IgnoredInput::SameOutput) => ("report.same-output", "hint.fixed-board"),
        };
        let certain = certain.filter(|_| !run.stderr.is_empty());
        Some(format!("{} {}", say!(locale, fact), say!(locale, certain.unwrap_or(question))))
    }

    fn describe_guess(&self, guess: &Guess) -> String {
        let (locale, variant) = (self.locale, self.suite.variant());
        let none = if variant.problem == Problem::MarbleEscape1 { 0 } else { -1 };
        let limit = variant.limit.unwrap_or_default();
        let text = say!(locale, guess.message, number = guess.number, limit = limit, none = none);
        let only = guess.only.map(|only| say!(locale, "report.one-direction", direction = only));
        only.iter().fold(text, |text, only| format!("{text} {only}"))
    }

    /// The verdict of a failed run, with the limit that it passed or what the system said.
    fn describe_failure(&self, found: &Counterexample) -> String {
        let Limits { time, memory, stdout, stderr } = self.limits;
        let size = |bytes| format!("{:.0}", HumanBytes(bytes));
        let name = say!(self.locale, verdict_key(found.judged.verdict));
        let detail = match &found.judged.run.termination {
            Termination::Finished => return name,
            Termination::Crashed(status) => status.clone(),
            Termination::OutOfTime => {
                say!(self.locale, "report.seconds", time = time.as_secs_f64())
            }
            Termination::OutOfMemory => size(memory),
            Termination::TooMuchOutput => {
                say!(self.locale, "report.output-limits", out = size(stdout), error = size(stderr))
            }
        };
        format!("{name} ({detail})")
    }

    pub(super) fn json(&self) -> Object {
        let (found, verdict) = (self.counterexample(), self.verdict().map(Verdict::name));
        let (judged, guess) = (found.map(|it| &it.judged), found.and_then(|it| it.guess.as_ref()));
        let ignored = found.and_then(|found| found.ignored_input).map(|ignored| match ignored {
            IgnoredInput::Unread => "unread",
            IgnoredInput::SameOutput => "same-output",
        });
        let status = if verdict.is_some() { "complete" } else { "unknown" };
        json_head(self.suite, status, verdict).and(object!({
            "passed": self.judgement.passed,
            "ran": self.judgement.ran,
            "seconds": self.judgement.slowest.as_millis() as f64 / 1000.0,
            "input": judged.map(|judged| &judged.case.input),
            "expected": judged.map(|judged| &judged.case.expected),
            "got": judged.map(|judged| lossy(&judged.run.stdout)),
            "stderr": judged.map(|judged| lossy(&judged.run.stderr)),
            "moves": judged.and_then(|judged| judged.case.solution.as_deref()).map(letters),
            "minimal": found.map(|found| found.minimal),
            "guess": guess.map(|guess| self.describe_guess(guess)),
            "mistake": self.likely_mistake(),
            "ignored_input": ignored
        }))
    }
}

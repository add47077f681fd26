//! What is said of one entry: as text for people, and as JSON.

mod content;
mod section;
mod solution;
mod text;

use serde::Serialize;

use crate::{
    Clue, Diagnosis, Finding, IgnoredInput, Judgement, Limits, Locale, Suite, Verdict, verdict_key,
};
pub use section::{Block, Section};
use tiltwise_core::format::printable;
use tiltwise_core::level::letters;

/// How many lines are shown from each end of a long output, and how much of each line.
const LINES_AT_EACH_END: usize = 15;
const LINE_LENGTH: usize = 200;
/// How much of an output goes into JSON.
const JSON_BYTES: usize = 64 << 10;

pub struct Report<'a> {
    pub suite: &'a Suite,
    pub judgement: Judgement,
    pub limits: Limits,
    pub seed: u64,
    pub locale: Locale,
}

/// A program's output, made safe and short enough for a terminal.
pub fn excerpt(output: &[u8]) -> String {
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

/// A short piece of a program's text, on one line, to stand in a sentence.
pub(crate) fn quoted(text: &str) -> String {
    excerpt(Vec::from_iter(text.split_whitespace()).join(" ").as_bytes()).trim_end().to_owned()
}

fn lossy(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..output.len().min(JSON_BYTES)]).into_owned()
}

/// The object of `--json`. The manual describes its fields.
#[derive(Default, Serialize)]
pub struct JudgeResult {
    pub level: String,
    pub status: &'static str,
    pub verdict: Option<&'static str>,
    pub tests: usize,
    pub passed: Option<usize>,
    pub ran: Option<usize>,
    pub seconds: Option<f64>,
    pub input: Option<String>,
    pub expected: Option<String>,
    pub got: Option<String>,
    pub stderr: Option<String>,
    pub moves: Option<String>,
    pub minimal: Option<bool>,
    pub guess: Option<String>,
    pub mistake: Option<String>,
    pub clues: Vec<ClueResult>,
    pub ignored_input: Option<IgnoredInput>,
}

#[derive(Serialize)]
pub struct ClueResult {
    kind: &'static str,
    text: String,
    moves: String,
}

impl JudgeResult {
    /// For an entry that has not run.
    pub fn new(suite: &Suite, status: &'static str, verdict: Option<&'static str>) -> Self {
        let (level, tests) = (suite.variant().problem.to_string(), suite.tests().len());
        JudgeResult { level, status, verdict, tests, ..JudgeResult::default() }
    }
}

impl Report<'_> {
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        if let Finding::Failed(_, found) = &self.judgement.finding { Some(found) } else { None }
    }

    /// There is none if no test failed, but too few ran.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.judgement.finding {
            Finding::Accepted => Some(Verdict::Accepted),
            Finding::Failed(_, found) => Some(found.judged.verdict),
            Finding::Unknown(_) => None,
        }
    }

    /// The facts, and then the guess.
    pub fn clues(&self) -> impl Iterator<Item = &Clue> {
        self.diagnosis().into_iter().flat_map(|found| {
            found.facts.iter().chain(found.guess.iter().flat_map(|guess| &guess.clues))
        })
    }

    fn sentences<'c>(&self, clues: impl IntoIterator<Item = &'c Clue>) -> String {
        Vec::from_iter(clues.into_iter().map(|clue| clue.text(self.locale))).join(" ")
    }

    /// The clues as one paragraph. A named mistake says all that the facts about a move do.
    fn likely_mistake(&self) -> Option<String> {
        let is_named = self.diagnosis()?.guess.is_some();
        let clues = self.clues().filter(|clue| !(is_named && clue.key.starts_with("move")));
        Some(self.sentences(clues)).filter(|text| !text.is_empty())
    }

    pub fn json(&self) -> JudgeResult {
        let name = |verdict| verdict_key(verdict).trim_start_matches("verdict.");
        let (found, verdict) = (self.diagnosis(), self.verdict().map(name));
        let (judged, guess) = (found.map(|it| &it.judged), found.and_then(|it| it.guess.as_ref()));
        let status = if verdict.is_some() { "complete" } else { "unknown" };
        let result = |clue: &Clue| ClueResult {
            kind: clue.key,
            text: clue.text(self.locale),
            moves: letters(&clue.moves),
        };
        JudgeResult {
            passed: Some(self.judgement.passed),
            ran: Some(self.judgement.ran),
            seconds: Some(self.judgement.slowest.as_millis() as f64 / 1000.0),
            input: judged.map(|judged| judged.case.input.clone()),
            expected: judged.map(|judged| judged.case.expected.clone()),
            got: judged.map(|judged| lossy(&judged.run.stdout)),
            stderr: judged.map(|judged| lossy(&judged.run.stderr)),
            moves: judged.and_then(|judged| judged.case.solution.as_deref()).map(letters),
            minimal: found.map(|found| found.minimal),
            guess: guess.map(|guess| self.sentences(&guess.clues)),
            mistake: self.likely_mistake(),
            clues: self.clues().map(result).collect(),
            ignored_input: found.and_then(|found| found.ignored_input),
            ..JudgeResult::new(self.suite, status, verdict)
        }
    }
}

//! A judgement as text for people, and as JSON.

use std::fmt::Write;

use anstyle::AnsiColor;
use indicatif::HumanBytes;
use serde::Serialize;

use super::limits::Limits;
use crate::Options;
use crate::Stop;
use crate::cli::board;
use crate::cli::output::{Paint, printable};
use crate::contest::{
    Case, Counterexample, Finding, JudgedRun, Judgement, Problem, Suite, Termination,
};
use crate::level::letters;

/// How many lines are shown from each end of a long output, and how much of each line.
const LINES_AT_EACH_END: usize = 15;
const LINE_LENGTH: usize = 200;
/// How much of an output goes into JSON.
const JSON_BYTES: usize = 64 << 10;

pub(super) struct Report<'a> {
    pub(super) suite: &'a Suite,
    pub(super) judgement: &'a Judgement,
    pub(super) limits: Limits,
    pub(super) seed: u64,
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
    head.iter().chain(&["(lines left out)"]).chain(tail).map(show).collect()
}

/// The fields of `--json`, in the order in which they are printed.
#[derive(Serialize)]
struct Json<'a> {
    level: String,
    status: &'a str,
    verdict: Option<&'a str>,
    tests: usize,
    passed: usize,
    input: Option<&'a String>,
    expected: Option<&'a String>,
    got: Option<String>,
    stderr: Option<String>,
    moves: Option<String>,
    minimal: Option<bool>,
    guess: Option<&'a String>,
}

fn lossy(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..output.len().min(JSON_BYTES)]).into_owned()
}

impl Report<'_> {
    pub(super) fn json(&self) -> impl Serialize {
        let (status, verdict, found) = match &self.judgement.finding {
            Finding::Accepted => ("complete", Some("accepted"), None),
            Finding::Failed(found) => ("complete", Some(found.judged.verdict.name()), Some(found)),
            Finding::Unknown(_) => ("unknown", None, None),
        };
        let judged = found.map(|found| &found.judged);
        Json {
            level: self.suite.problem().to_string(),
            status,
            verdict,
            tests: self.suite.tests().len(),
            passed: self.judgement.passed,
            input: judged.map(|judged| &judged.case.input),
            expected: judged.map(|judged| &judged.case.expected),
            got: judged.map(|judged| lossy(&judged.run.stdout)),
            stderr: judged.map(|judged| lossy(&judged.run.stderr)),
            moves: judged.and_then(|judged| judged.case.solution.as_deref()).map(letters),
            minimal: found.map(|found| found.minimal),
            guess: found.and_then(|found| found.guess.as_ref()),
        }
    }

    pub(super) fn text(&self, paint: Paint) -> String {
        let (passed, tests) = (self.judgement.passed, self.suite.tests().len());
        let label = |colour: AnsiColor, text| paint.with(colour.on_default().bold(), text);
        let accepted = label(AnsiColor::Green, "Accepted");
        match &self.judgement.finding {
            Finding::Accepted if passed == tests => {
                format!("{accepted}: all {tests} tests of seed {} passed.\n", self.seed)
            }
            Finding::Accepted => format!(
                "{accepted}: {passed} of {tests} tests passed. The program is slow, so the others \
                 were left out; --thorough runs them too.\n"
            ),
            Finding::Unknown(cause) => {
                let unknown = label(AnsiColor::Yellow, "Unknown");
                let cause =
                    if *cause == Stop::Timeout { "the time ran out" } else { "interrupted" };
                format!("{unknown}: {cause}, with {passed} of {tests} tests passed.\n")
            }
            Finding::Failed(found) => self.failure(found, paint),
        }
    }

    fn failure(&self, found: &Counterexample, paint: Paint) -> String {
        let JudgedRun { case, run, .. } = &found.judged;
        let mut text = self.headline(found, paint);
        let mut section = |title: &str, body: &str| {
            let _ = write!(text, "\n{}\n{body}", paint.bold(title));
        };
        section("Input:", &case.input);
        let is_one_of_many = case.problem == Problem::MarbleEscape3 && case.solution.is_some();
        let title =
            if is_one_of_many { "Expected (or any other shortest way):" } else { "Expected:" };
        section(title, &case.expected);
        let is_blank = run.stdout.trim_ascii().is_empty();
        section("Got:", &if is_blank { "(nothing)\n".to_owned() } else { excerpt(&run.stdout) });
        if let Some(fault) = found.judged.fault_in_moves() {
            section("Why these tilts are wrong:", &(fault + "\n"));
        }
        if !run.stderr.is_empty() {
            section("Standard error:", &excerpt(&run.stderr));
        }
        let (title, steps) = solution(case, paint);
        section(&title, &steps);
        if let Some(guess) = &found.guess {
            section("A guess at the cause, from your program's outputs:", &format!("{guess}\n"));
        }
        text
    }

    fn headline(&self, found: &Counterexample, paint: Paint) -> String {
        let Limits { time, memory, stdout, stderr } = self.limits;
        let verdict = match &found.judged.run.termination {
            Termination::Finished => "Wrong answer".to_owned(),
            Termination::Crashed(status) => format!("Runtime error ({status})"),
            Termination::OutOfTime => format!("Time limit ({} s) exceeded", time.as_secs_f64()),
            Termination::OutOfMemory => {
                format!("Memory limit ({:.0}) exceeded", HumanBytes(memory))
            }
            Termination::TooMuchOutput => format!(
                "Output limit ({:.0}, or {:.0} on standard error) exceeded",
                HumanBytes(stdout),
                HumanBytes(stderr)
            ),
        };
        let verdict = paint.with(AnsiColor::Red.on_default().bold(), verdict);
        let (test, tests) = (self.suite.tests()[found.test], self.suite.tests().len());
        let mut text = format!("{verdict} on test {} of {tests}", found.test + 1);
        let (before, after) = (test.board.size(), found.judged.case.board.size());
        if before != after {
            let _ =
                write!(text, ", shrunk from {}x{} to {}x{}", before.0, before.1, after.0, after.1);
        }
        text + if found.minimal {
            ".\n"
        } else {
            ".\nShrinking was cut short, so a smaller board may fail too.\n"
        }
    }
}

/// A title, and the right solution step by step.
fn solution(case: &Case, paint: Paint) -> (String, String) {
    let Some(moves) = case.solution_without_limit() else {
        let goal = match case.problem {
            Problem::TwoCoins => "No sequence of presses makes exactly one coin fall.\n",
            _ => "No sequence of tilts drops red while blue stays on the board.\n",
        };
        return ("There is no solution:".to_owned(), goal.to_owned());
    };
    let title = match case.problem.limit().filter(|&limit| moves.len() > limit) {
        Some(limit) => {
            format!("The shortest solution takes {} moves, but {limit} is the limit:", moves.len())
        }
        None => format!("A shortest solution, {}:", letters(&moves)),
    };
    let mut boards = String::new();
    board::add_steps(&mut boards, &case.level(), &moves, &Options::new(), paint);
    (title, boards)
}

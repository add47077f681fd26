//! The report for a learner.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::{Report, excerpt, solution};
use crate::limits::PROBLEM_TIME;
use crate::{Clue, Diagnosis, Finding, JudgedRun, Judgement, say};
use tiltwise_contest::Problem;
use tiltwise_core::runtime::Stop;
use tiltwise_core::text::Paint;

impl Report<'_> {
    pub fn text(&self, paint: Paint) -> String {
        let (locale, passed) = (self.locale, self.judgement.passed);
        let label =
            |colour: AnsiColor, key| paint.with(colour.on_default().bold(), say!(locale, key));
        match &self.judgement.finding {
            Finding::Accepted => {
                format!("{}: {}\n", label(AnsiColor::Green, "verdict.accepted"), self.acceptance())
            }
            Finding::Unknown(cause) => {
                let key = match cause {
                    None => "report.too-slow",
                    Some(Stop::Timeout) => "report.timeout",
                    Some(_) => "report.interrupted",
                };
                let cause = say!(locale, key, passed = passed, core = self.suite.core);
                format!("{}: {cause}\n", label(AnsiColor::Yellow, "verdict.unknown"))
            }
            Finding::Failed(test, found) => self.failure(*test, found, paint),
        }
    }

    fn acceptance(&self) -> String {
        let Judgement { passed, slowest, most_processor_time, .. } = self.judgement;
        let (locale, is_whole) = (self.locale, passed == self.suite.tests().len());
        let key = if is_whole { "report.all-passed" } else { "report.all-run-passed" };
        let time = format!("{:.3}", slowest.as_secs_f64());
        let mut lines = vec![say!(locale, key, passed = passed, seed = self.seed, time = time)];
        lines.extend((!is_whole).then(|| say!(locale, "report.left-out")));
        if most_processor_time > PROBLEM_TIME {
            let time = format!("{:.1}", most_processor_time.as_secs_f64());
            lines.push(say!(locale, "report.slow", time = time, limit = PROBLEM_TIME.as_secs()));
        }
        lines.join("\n")
    }

    fn failure(&self, test: usize, found: &Diagnosis, paint: Paint) -> String {
        let (locale, JudgedRun { case, run, .. }) = (self.locale, &found.judged);
        let verdict = paint.with(AnsiColor::Red.on_default().bold(), self.describe_failure(found));
        let is_clue = found.shows_board();
        let line = |clue: &Clue| {
            let moves = solution::moves(case, &clue.moves, locale, paint);
            format!(
                "{}\n{}",
                clue.text(locale),
                moves.map_or(String::new(), |it| format!("\n{it}\n"))
            )
        };
        let facts = String::from_iter(found.facts.iter().map(line));
        let facts = facts.trim_end().to_owned() + "\n";
        let mut text = match is_clue {
            true => self.headline(test, found, &verdict),
            false => format!("{facts}\n{}\n", say!(locale, "report.no-clue", verdict = verdict)),
        };
        let mut section = |title: String, body: &str| {
            let _ = write!(text, "\n{}\n{body}", paint.bold(title));
        };
        if is_clue && !found.facts.is_empty() {
            section(say!(locale, "report.facts"), &facts);
        }
        if let Some(guess) = &found.guess {
            let tested =
                say!(locale, "report.tested", boards = guess.boards, failed = guess.failed);
            let mistakes = String::from_iter(guess.clues.iter().map(line));
            section(say!(locale, "report.mistake"), &format!("{mistakes}{tested}\n"));
        }
        if is_clue {
            section(say!(locale, "report.input"), &case.input);
            let has_others =
                case.variant.problem == Problem::MarbleEscape3 && case.solution.is_some();
            let title = if has_others { "report.expected-or-other" } else { "report.expected" };
            section(say!(locale, title), &case.expected);
        }
        let is_blank = run.stdout.trim_ascii().is_empty();
        let got =
            if is_blank { say!(locale, "report.nothing") + "\n" } else { excerpt(&run.stdout) };
        section(say!(locale, "report.got"), &got);
        if !run.stderr.is_empty() {
            section(say!(locale, "report.stderr"), &excerpt(&run.stderr));
        }
        if is_clue {
            let shown = found.facts.iter().map(|clue| clue.moves.len()).max().unwrap_or(0);
            for (title, body) in solution::sections(case, shown, locale, paint) {
                section(title, &body);
            }
        }
        text
    }

    fn headline(&self, test: usize, found: &Diagnosis, verdict: &str) -> String {
        let (locale, tests) = (self.locale, self.suite.tests());
        let [before, after] = [tests[test].board, found.judged.case.board]
            .map(|board| format!("{}x{}", board.size().0, board.size().1));
        let key = if before == after { "report.failed" } else { "report.failed-and-shrunk" };
        let (test, tests) = (test + 1, tests.len());
        let mut text = say!(
            locale,
            key,
            verdict = verdict,
            test = test,
            tests = tests,
            before = before,
            after = after
        );
        if !found.minimal {
            text = text + "\n" + &say!(locale, "report.not-minimal");
        }
        text + "\n"
    }
}

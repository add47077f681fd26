//! What a report tells a learner, and in which order.

use anstyle::AnsiColor;

use super::section::{Block, Section};
use super::{Report, excerpt, solution};
use crate::limits::PROBLEM_TIME;
use crate::{Clue, Diagnosis, Finding, JudgedRun, Judgement, say};
use tiltwise_contest::Problem;
use tiltwise_core::runtime::Stop;
use tiltwise_core::text::Paint;

impl Report<'_> {
    /// `paint` colours the name of the verdict.
    pub fn sections(&self, paint: Paint) -> Vec<Section> {
        let (locale, passed) = (self.locale, self.judgement.passed);
        let label =
            |colour: AnsiColor, key| paint.with(colour.on_default().bold(), say!(locale, key));
        match &self.judgement.finding {
            Finding::Accepted => vec![self.acceptance(label(AnsiColor::Green, "verdict.accepted"))],
            Finding::Unknown(cause) => {
                let key = match cause {
                    None => "report.too-slow",
                    Some(Stop::Timeout) => "report.timeout",
                    Some(_) => "report.interrupted",
                };
                let cause = say!(locale, key, passed = passed, core = self.suite.core);
                let line = format!("{}: {cause}", label(AnsiColor::Yellow, "verdict.unknown"));
                vec![Section::untitled([Block::Words(line)])]
            }
            Finding::Failed(test, found) => self.failure(*test, found, paint),
        }
    }

    fn acceptance(&self, verdict: String) -> Section {
        let Judgement { passed, slowest, most_processor_time, .. } = self.judgement;
        let (locale, is_whole) = (self.locale, passed == self.suite.tests().len());
        let key = if is_whole { "report.all-passed" } else { "report.all-run-passed" };
        let time = format!("{:.3}", slowest.as_secs_f64());
        let tests = say!(locale, key, passed = passed, seed = self.seed, time = time);
        let mut blocks = vec![Block::Words(format!("{verdict}: {tests}"))];
        if !is_whole {
            blocks.push(Block::Words(say!(locale, "report.left-out")));
            blocks.push(Block::Advice(say!(locale, "report.thorough")));
        }
        if most_processor_time > PROBLEM_TIME {
            let time = format!("{:.1}", most_processor_time.as_secs_f64());
            let slow = say!(locale, "report.slow", time = time, limit = PROBLEM_TIME.as_secs());
            blocks.push(Block::Words(slow));
        }
        Section::untitled(blocks)
    }

    fn failure(&self, test: usize, found: &Diagnosis, paint: Paint) -> Vec<Section> {
        let (locale, JudgedRun { case, run, .. }) = (self.locale, &found.judged);
        let verdict = self.limits.describe(&found.judged, locale);
        let verdict = paint.with(AnsiColor::Red.on_default().bold(), verdict);
        let is_clue = found.shows_board();
        let told = |clue: &Clue| {
            let moves = solution::first_moves(case, &clue.moves, locale);
            [Block::Words(clue.text(locale))].into_iter().chain(moves)
        };
        let facts = found.facts.iter().flat_map(told);
        let mut sections = Vec::new();
        if is_clue {
            sections.push(self.headline(test, found, &verdict));
            if !found.facts.is_empty() {
                sections.push(Section::new(say!(locale, "report.facts"), facts));
            }
        } else {
            let no_clue = Block::Words(say!(locale, "report.no-clue", verdict = verdict));
            sections.extend([Section::untitled(facts), Section::untitled([no_clue])]);
        }
        if let Some(guess) = &found.guess {
            let tested =
                say!(locale, "report.tested", boards = guess.boards, failed = guess.failed);
            let blocks = guess.clues.iter().flat_map(told).chain([Block::Words(tested)]);
            sections.push(Section::new(say!(locale, "report.mistake"), blocks));
        }
        let verbatim = |key, text| Section::new(say!(locale, key), [Block::Verbatim(text)]);
        if is_clue {
            sections.push(verbatim("report.input", case.input.clone()));
            let has_others =
                case.variant.problem == Problem::MarbleEscape3 && case.solution.is_some();
            let title = if has_others { "report.expected-or-other" } else { "report.expected" };
            sections.push(verbatim(title, case.expected.clone()));
        }
        let is_blank = run.stdout.trim_ascii().is_empty();
        let got =
            if is_blank { say!(locale, "report.nothing") + "\n" } else { excerpt(&run.stdout) };
        sections.push(verbatim("report.got", got));
        if !run.stderr.is_empty() {
            sections.push(verbatim("report.stderr", excerpt(&run.stderr)));
        }
        if is_clue {
            let shown = found.facts.iter().map(|clue| clue.moves.len()).max().unwrap_or(0);
            sections.extend(solution::sections(case, shown, locale));
        }
        sections
    }

    fn headline(&self, test: usize, found: &Diagnosis, verdict: &str) -> Section {
        let (locale, tests) = (self.locale, self.suite.tests());
        let [before, after] = [tests[test].board, found.judged.case.board]
            .map(|board| format!("{}x{}", board.size().0, board.size().1));
        let key = if before == after { "report.failed" } else { "report.failed-and-shrunk" };
        let (test, tests) = (test + 1, tests.len());
        let text = say!(
            locale,
            key,
            verdict = verdict,
            test = test,
            tests = tests,
            before = before,
            after = after
        );
        let doubt = (!found.minimal).then(|| say!(locale, "report.not-minimal"));
        Section::untitled([text].into_iter().chain(doubt).map(Block::Words))
    }
}

//! Verdicts as the page shows and stores them. Each has its words in every language, so that a
//! stored one follows the page's.

use serde::Deserialize;
use serde_json::{Value, json};

use super::replay::{Outcome, limits};
use tiltwise_core::level::letters;
use tiltwise_core::text::Paint;
use tiltwise_judge::{
    Block, Case, Clue, JudgedRun, Locale, Report, Run, Section, Termination, clues_of_crash,
    excerpt, place_of_error, say, verdict_key,
};

/// Only a program in one of the command's other languages has these.
const OTHER_LANGUAGES: [&str; 6] =
    ["#include", "static void main", "static void Main", "package main", "fn main(", "fun main("];

/// `key` is that of the verdict's name.
fn verdict(key: &str, mut sections: impl FnMut(Locale) -> Vec<Section>) -> Value {
    let mut told = |locale| {
        let sections = Value::from_iter(sections(locale).into_iter().map(section));
        json!({ "name": say!(locale, key), "sections": sections })
    };
    let kind = key.trim_start_matches("verdict.");
    json!({ "kind": kind, "en": told(Locale::En), "ko": told(Locale::Ko) })
}

fn section(Section { title, blocks }: Section) -> Value {
    let block = |block| match block {
        Block::Words(text) => Some(json!({ "words": text })),
        Block::Advice(_) => None,
        Block::Verbatim(text) => Some(json!({ "verbatim": text })),
        Block::Steps(moves) => Some(json!({ "steps": letters(&moves) })),
        Block::FirstMoves(moves) => {
            let moves = moves.iter().map(|(direction, text)| (direction.letter(), text));
            Some(json!({ "firstMoves": Vec::from_iter(moves) }))
        }
    };
    json!({ "title": title, "blocks": Value::from_iter(blocks.into_iter().filter_map(block)) })
}

fn line_of_error(stderr: &str) -> Value {
    place_of_error(stderr).map(|(_, line)| [line; 2]).into()
}

pub(crate) fn of_report(mut report: Report) -> Value {
    let key = report.verdict().map_or("verdict.unknown", verdict_key);
    let mut reply = verdict(key, |locale| {
        report.locale = locale;
        report.sections(Paint::default())
    });
    reply["lines"] = report.clues().find_map(Clue::lines).into();
    reply["clues"] = report.clues().map(|clue| clue.key).collect();
    let is_whole = report.judgement.ran == report.suite.tests().len();
    reply["hasLeftOut"] = (report.diagnosis().is_none() && !is_whole).into();
    if let Some(found) = report.diagnosis().filter(|found| found.shows_board()) {
        let losing = found.judged.losing_tilt();
        reply["failure"] = json!({
            "input": found.judged.case.input,
            "wrongMoves": letters(found.wrong_moves()),
            "losing": losing.map(|(moves, tilt)| json!({ "moves": letters(&moves), "at": tilt })),
        });
    }
    reply
}

#[derive(Deserialize)]
pub(crate) struct Refusal {
    file: String,
    source: String,
    /// What the interpreter said.
    output: String,
}

pub(crate) fn of_compile_error(Refusal { file, source, output }: &Refusal) -> Value {
    let mut reply = verdict("verdict.compile-error", |locale| {
        let name = Block::Words(say!(locale, "verdict.compile-error"));
        let error = Block::Verbatim(excerpt(output.as_bytes()));
        vec![
            Section::untitled([name]),
            Section::new(say!(locale, "build.failed", file = file), [error]),
        ]
    });
    reply["lines"] = line_of_error(output);
    reply["isOtherLanguage"] = OTHER_LANGUAGES.iter().any(|sign| source.contains(sign)).into();
    reply
}

#[derive(Deserialize)]
pub(crate) struct Trial {
    run: Outcome,
}

/// For one run on a board that the learner chose.
pub(crate) fn of_trial(case: Case, Trial { run }: Trial) -> Value {
    let run = Run::from(run);
    let answer = String::from_utf8_lossy(&run.stdout).into_owned();
    let judged = JudgedRun::new(case, run, answer);
    let clues = clues_of_crash(&judged);
    let mut reply = verdict(verdict_key(judged.verdict), |locale| {
        let clues = clues.iter().map(|clue| clue.text(locale));
        let sentences = [limits().describe(&judged, locale)].into_iter().chain(clues);
        let verbatim =
            |key, text: &str| Section::new(say!(locale, key), [Block::Verbatim(text.to_owned())]);
        vec![
            Section::untitled(sentences.map(Block::Words)),
            verbatim("report.input", &judged.case.input),
            verbatim("report.expected", &judged.case.expected),
        ]
    });
    reply["clues"] = clues.iter().map(|clue| clue.key).collect();
    if judged.run.termination != Termination::Finished {
        reply["lines"] = line_of_error(&String::from_utf8_lossy(&judged.run.stderr));
    }
    reply
}

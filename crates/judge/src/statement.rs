//! The statement of a problem or a variant, in our own words.

use serde::Serialize;

use super::board::Game;
use super::case::Case;
use super::suite::samples;
use super::variant::Variant;
use crate::{Locale, say};
use tiltwise_contest::Problem;

/// In its texts, an empty line ends a paragraph, and backticks enclose what a program reads or
/// prints.
#[derive(Serialize)]
pub struct Statement {
    pub title: String,
    pub rules: String,
    pub input: String,
    pub output: String,
    pub samples: Vec<Sample>,
    #[serde(skip)]
    pub locale: Locale,
}

#[derive(Serialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Statement {
    pub fn new(variant: Variant, locale: Locale) -> Statement {
        let (rules, input) = match Game::of(variant.problem) {
            Game::Marbles => ("problem.marble-rules", "problem.marble-input"),
            Game::Coins => ("problem.coin-rules", "problem.coin-input"),
        };
        let sample = |board| {
            let Case { input, expected, .. } = Case::new(variant, board);
            Sample { input, output: expected }
        };
        Statement {
            title: title(variant, locale),
            rules: say!(locale, rules),
            input: say!(locale, input),
            output: task(variant, locale),
            samples: samples::boards(variant).into_iter().map(sample).collect(),
            locale,
        }
    }

    /// The title and the text of each section between the rules and the samples.
    pub fn sections(&self) -> [(String, &str); 2] {
        [("problem.input", &self.input), ("problem.output", &self.output)]
            .map(|(title, text)| (say!(self.locale, title), text.as_str()))
    }

    /// Those of a sample's input and output. Samples count from 1.
    pub fn sample_titles(&self, number: usize) -> [String; 2] {
        ["problem.sample-input", "problem.sample-output"]
            .map(|key| say!(self.locale, key, number = number))
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}\n\n{}\n", self.title, self.rules);
        text.extend(self.sections().map(|(title, body)| format!("\n{title}\n\n{body}\n")));
        for (number, Sample { input, output }) in (1..).zip(&self.samples) {
            for (title, body) in self.sample_titles(number).into_iter().zip([input, output]) {
                text += &format!("\n{title}\n{body}");
            }
        }
        text
    }
}

#[deny(clippy::wildcard_enum_match_arm)]
fn title(variant: Variant, locale: Locale) -> String {
    let marbles = |number: u8| say!(locale, "problem.marbles", number = number);
    let name = match variant.problem {
        Problem::MarbleEscape1 => marbles(1),
        Problem::MarbleEscape2 => marbles(2),
        Problem::MarbleEscape3 => marbles(3),
        Problem::MarbleEscape4 => marbles(4),
        Problem::TwoCoins => say!(locale, "problem.coins"),
        _ => unreachable!(),
    };
    match variant.limit {
        _ if variant.is_original() => name,
        Some(limit) => say!(locale, "problem.with-limit", name = name, limit = limit),
        None => say!(locale, "problem.without-limit", name = name),
    }
}

/// What to print.
fn task(Variant { problem, limit }: Variant, locale: Locale) -> String {
    let within = match (limit, problem) {
        (None, _) => say!(locale, "problem.any-length"),
        (Some(limit), Problem::TwoCoins) => say!(locale, "problem.most-presses", limit = limit),
        (Some(limit), _) => say!(locale, "problem.most-tilts", limit = limit),
    };
    let key = match problem {
        Problem::MarbleEscape1 => "problem.print-whether",
        Problem::MarbleEscape3 => "problem.print-letters",
        Problem::TwoCoins => "problem.print-presses",
        _ => "problem.print-tilts",
    };
    say!(locale, key, within = within)
}

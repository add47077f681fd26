//! A problem package in Kattis's "legacy" format, which every system that takes packages reads.
//!
//! Its programs are in C++, since problemtools runs Python only where PyPy is installed.

use std::hash::{Hash, Hasher};
use std::path::Path;

use rustc_hash::FxHasher;

use super::{Files, Named, pair};
use crate::output;
use tiltwise_contest::Problem;
use tiltwise_judge::{Locale, SAMPLE, Statement, Variant};

/// The folders of the tests.
pub(super) const SAMPLES: &str = "data/sample";
pub(super) const SECRET: &str = "data/secret";
pub(super) const KOREAN_STATEMENT: &str = "problem_statement/problem.ko.tex";
const MARBLE_SOLUTION: &str = include_str!("kit/marbles.cpp");
const COIN_SOLUTION: &str = include_str!("kit/coins.cpp");
/// The format cannot state a time limit, but derives it from the accepted solutions.
const TIMING: &str = include_str!("kit/timing.cpp");
const INPUT_VALIDATOR: &str = include_str!("kit/validate.cpp");
const OUTPUT_VALIDATOR: &str = include_str!("kit/check.cpp");
/// The lines of a program that say which problem it is for.
const PROBLEM_LINE: &str = "int PROBLEM = 13460";
const LIMIT_LINE: &str = "int LIMIT = 10";
const SECONDS: u32 = 2;
/// In MiB. problemtools limits the address space, not the memory in use, and PyPy reserves over
/// 1,024 MiB for the common `sys.setrecursionlimit(10**6)`. So the problem's 512 would be too few.
const MEMORY: u32 = 2048;

/// The English statement is always there, since contest systems look for it first.
pub(super) fn files(variant: Variant, tests: &[Named], locale: Locale) -> Files {
    let Variant { problem, limit } = variant;
    let solution = if problem == Problem::TwoCoins { COIN_SOLUTION } else { MARBLE_SOLUTION };
    let program = |text: &str| {
        text.replace(PROBLEM_LINE, &format!("int PROBLEM = {problem}"))
            .replace(LIMIT_LINE, &format!("int LIMIT = {}", limit.unwrap_or(1_000_000)))
    };
    let mut files: Files = vec![
        ("problem.yaml".into(), metadata(variant, tests)),
        // DOMjudge reads the time limit here.
        (".timelimit".into(), format!("{SECONDS}\n")),
        ("problem_statement/problem.en.tex".into(), latex(&Statement::new(variant, Locale::En))),
        ("input_validators/validate.cpp".into(), program(INPUT_VALIDATOR)),
        ("submissions/accepted/solution.cpp".into(), program(solution)),
        ("submissions/accepted/timing.cpp".into(), format!("{TIMING}{}", program(solution))),
    ];
    if problem == Problem::MarbleEscape3 {
        files.push(("output_validators/check/check.cpp".into(), OUTPUT_VALIDATOR.into()));
    }
    if let Locale::Ko = locale {
        files.push((KOREAN_STATEMENT.into(), latex(&Statement::new(variant, locale))));
    }
    for test in tests {
        files.extend(pair(if test.0.ends_with(SAMPLE) { SAMPLES } else { SECRET }, test, "ans"));
    }
    files
}

/// The samples are left out, since a contest system adds them from their files.
fn latex(statement: &Statement) -> String {
    let marked_up = |text: &str| -> String {
        let text = text.replace('#', r"\#").replace('≤', r"$\le$");
        let parts = text.split('`').zip([("", ""), (r"\texttt{", "}")].into_iter().cycle());
        parts.flat_map(|(part, (open, close))| [open, part, close]).collect()
    };
    let start =
        format!("\\problemname{{{}}}\n\n{}\n", statement.title, marked_up(&statement.rules));
    statement.sections().into_iter().fold(start, |text, (title, body)| {
        format!("{text}\n\\section*{{{title}}}\n\n{}\n", marked_up(body))
    })
}

fn metadata(variant: Variant, tests: &[Named]) -> String {
    let (name, problem) = (Statement::new(variant, Locale::En).title, variant.problem);
    let validation = if problem == Problem::MarbleEscape3 { "custom" } else { "default" };
    // Version 8 leaves a UUID's bits to its maker, so the same package always gets the same one.
    let mut hasher = FxHasher::default();
    variant.limit.hash(&mut hasher);
    tests.iter().for_each(|test| test.1.input.hash(&mut hasher));
    let (high, low) = (hasher.finish() >> 48, hasher.finish() & ((1 << 48) - 1));
    format!(
        "name: {name}
uuid: 717{problem}-{high:04x}-8717-8717-{low:012x}
source: Baekjoon Online Judge {problem}, retold and tested by tiltwise
license: permission
rights_owner: The tiltwise project
validation: {validation}
limits:
  time_multiplier: 5
  memory: {MEMORY}
"
    )
}

/// A package's short name is that of its folder.
pub(super) fn warn_of_name(folder: &Path) {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        output::warning(format_args!(
            "problemtools refuses the folder name `{name}`: rename it to use only a to z and 0 to 9"
        ));
    }
}

//! A problem package in Kattis's "legacy" format, which every system that takes packages reads.
//!
//! Its programs are in C++, since problemtools runs Python only where PyPy is installed.

use super::{Files, Named, pair};
use crate::contest::Problem;

const MARBLE_RULES: &str = include_str!("kit/marbles.tex");
const COIN_RULES: &str = include_str!("kit/coins.tex");
const MARBLE_SOLUTION: &str = include_str!("kit/marbles.cpp");
const COIN_SOLUTION: &str = include_str!("kit/coins.cpp");
const INPUT_VALIDATOR: &str = include_str!("kit/validate.cpp");
const OUTPUT_VALIDATOR: &str = include_str!("kit/check.cpp");
/// The line of a program that says which problem it is for.
const PROBLEM_LINE: &str = "int PROBLEM = 13460";

pub(super) fn files(problem: Problem, seed: u64, tests: &[Named]) -> Files {
    let (rules, solution) = match problem {
        Problem::TwoCoins => (COIN_RULES, COIN_SOLUTION),
        _ => (MARBLE_RULES, MARBLE_SOLUTION),
    };
    let (name, task) = name_and_task(problem);
    let statement = format!("\\problemname{{{name}}}\n\n{rules}\n\\section*{{Output}}\n\n{task}\n");
    let program = |text: &str| text.replace(PROBLEM_LINE, &format!("int PROBLEM = {problem}"));
    let mut files: Files = vec![
        ("problem.yaml".into(), metadata(problem, name, seed)),
        ("problem_statement/problem.en.tex".into(), statement),
        ("input_validators/validate.cpp".into(), program(INPUT_VALIDATOR)),
        ("submissions/accepted/solution.cpp".into(), program(solution)),
    ];
    if problem == Problem::MarbleEscape3 {
        files.push(("output_validators/check/check.cpp".into(), OUTPUT_VALIDATOR.into()));
    }
    let samples = samples(tests);
    for (index, test) in tests.iter().enumerate() {
        let folder = if samples.contains(&Some(index)) { "data/sample" } else { "data/secret" };
        files.extend(pair(folder, test, "ans"));
    }
    files
}

/// The indices of a test that takes one move, one that takes several, and one that has no solution.
fn samples(tests: &[Named]) -> [Option<usize>; 3] {
    [1..=1, 3..=7, 0..=0].map(|lengths| {
        tests
            .iter()
            .position(|test| lengths.contains(&test.1.solution.as_ref().map_or(0, Vec::len)))
    })
}

fn metadata(problem: Problem, name: &str, seed: u64) -> String {
    let validation = if problem == Problem::MarbleEscape3 { "custom" } else { "default" };
    // Version 8 leaves a UUID's bits to its maker, so the same package always gets the same one.
    let (high, low) = (seed >> 48, seed & ((1 << 48) - 1));
    format!(
        "name: {name}
uuid: 717{problem}-{high:04x}-8717-8717-{low:012x}
source: Baekjoon Online Judge {problem}, retold and tested by tiltwise
source_url: https://www.acmicpc.net/problem/{problem}
license: permission
rights_owner: The tiltwise project
validation: {validation}
limits:
  memory: 512
"
    )
}

fn name_and_task(problem: Problem) -> (&'static str, &'static str) {
    match problem {
        Problem::MarbleEscape1 => (
            "Marble Escape 1",
            "Print $1$ if the game can be won in at most $10$ tilts, and $0$ if it cannot.",
        ),
        Problem::MarbleEscape2 => (
            "Marble Escape 2",
            "Print the fewest tilts that win the game, or $-1$ if it cannot be won in at most \
             $10$ tilts.",
        ),
        Problem::MarbleEscape3 => (
            "Marble Escape 3",
            "If the game cannot be won in at most $10$ tilts, print only $-1$. Otherwise print the \
             fewest tilts that win it, and on a second line those tilts as one word of the letters \
             \\texttt{U} (towards the first row), \\texttt{D} (the last row), \\texttt{L} (the \
             first column) and \\texttt{R} (the last column). Any shortest sequence is accepted.",
        ),
        Problem::MarbleEscape4 => (
            "Marble Escape 4",
            "Print the fewest tilts that win the game, however many they are, or $-1$ if it \
             cannot be won.",
        ),
        Problem::TwoCoins => (
            "Two Coins",
            "Print the fewest presses that win the game, or $-1$ if it cannot be won in at most \
             $10$ presses.",
        ),
    }
}

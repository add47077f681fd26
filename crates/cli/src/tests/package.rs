//! A problem package in Kattis's "legacy" format, which every system that takes packages reads.
//!
//! Its programs are in C++, since problemtools runs Python only where PyPy is installed.

use std::hash::{Hash, Hasher};
use std::path::Path;

use rustc_hash::FxHasher;

use super::{Files, Named, pair, statement};
use crate::output;
use tiltwise_contest::Problem;
use tiltwise_judge::Variant;

/// The folders of the tests.
pub(super) const SAMPLES: &str = "data/sample";
pub(super) const SECRET: &str = "data/secret";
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

/// The first `own` tests are the teacher's, and stay secret.
pub(super) fn files(variant: Variant, tests: &[Named], own: usize) -> Files {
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
        ("problem_statement/problem.en.tex".into(), statement::latex(variant)),
        ("input_validators/validate.cpp".into(), program(INPUT_VALIDATOR)),
        ("submissions/accepted/solution.cpp".into(), program(solution)),
        ("submissions/accepted/timing.cpp".into(), format!("{TIMING}{}", program(solution))),
    ];
    if problem == Problem::MarbleEscape3 {
        files.push(("output_validators/check/check.cpp".into(), OUTPUT_VALIDATOR.into()));
    }
    let samples = samples(&tests[own..]).map(|index| Some(own + index?));
    for (index, test) in tests.iter().enumerate() {
        let folder = if samples.contains(&Some(index)) { SAMPLES } else { SECRET };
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

fn metadata(variant: Variant, tests: &[Named]) -> String {
    let (name, problem) = (statement::name(variant), variant.problem);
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

//! The cause and the fix of common failures, as keys of messages.

use super::language::Language;
use crate::{JudgedRun, Termination};

/// A hint, and words of which an error message has one.
type Sign = (&'static str, &'static [&'static str]);

const IN_C_AND_CPP: &[Sign] = &[
    ("hint.precompiled-header", &["pch.h", "stdafx.h", "framework.h"]),
    ("hint.windows-header", &["conio.h", "windows.h", "Windows.h", "tchar.h", "crtdbg.h"]),
    ("hint.secure-functions", &["scanf_s", "printf_s", "gets_s", "open_s", "cpy_s", "cat_s"]),
    ("hint.all-headers", &["'bits/stdc++.h' file not found"]),
    ("hint.void-main", &["must return 'int'", "must return ‘int’"]),
];

/// These name their cause, so they come before a guess.
const TELLING: &[Sign] = &[
    ("hint.python-recursion", &["RecursionError"]),
    (
        "hint.recursion",
        &["StackOverflow", "call stack size", "tack overflow", "verflowed its stack"],
    ),
    ("hint.empty-queue", &["from an empty deque", "from empty list", "Queue empty", "is empty"]),
    (
        "hint.empty-queue",
        &["at java.base/java.util.LinkedList.", "at java.base/java.util.ArrayDeque."],
    ),
    ("hint.missing-module", &["ModuleNotFoundError", "Cannot find module"]),
    ("hint.missing-file", &["FileNotFound", "ENOENT"]),
    ("hint.reads-too-much", &["EOFError", "java.util.Scanner.throwFor"]),
];
const OUT_OF_RANGE: [&str; 4] = ["IndexError", "OutOfBounds", "OutOfRange", "index out of"];

fn find(signs: &[Sign], text: &str) -> Option<&'static str> {
    signs.iter().find(|sign| sign.1.iter().any(|words| text.contains(words))).map(|sign| sign.0)
}

/// C's own headers all end in `.h`.
fn is_cpp(source: &str) -> bool {
    source.lines().map(str::trim).any(|line| {
        let header = line.strip_prefix("#include").and_then(|rest| rest.split_once('>'));
        line.starts_with("using namespace")
            || header.is_some_and(|(name, _)| !name.ends_with(".h") || name.contains("++"))
    })
}

pub fn for_compiler(language: Language, source: &[u8], output: &str) -> Option<&'static str> {
    match language {
        _ if matches!(source, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => Some("hint.wide-encoding"),
        Language::Python if output.contains("utf-8") && str::from_utf8(source).is_err() => {
            Some("hint.python-encoding")
        }
        Language::C if is_cpp(&String::from_utf8_lossy(source)) => Some("hint.cpp-named-c"),
        Language::C | Language::Cpp => find(IN_C_AND_CPP, output),
        _ => None,
    }
}

/// For a crash whose message or output gives its cause away.
pub(crate) fn certain(judged: &JudgedRun) -> Option<&'static str> {
    let told = || find(TELLING, &String::from_utf8_lossy(&judged.run.stderr));
    let is_only_status = judged.has_right_output() && judged.run.stderr.is_empty();
    match &judged.run.termination {
        Termination::Crashed(status) if is_only_status && status.starts_with("exit") => {
            Some("hint.exit-status")
        }
        Termination::Crashed(_) => told(),
        _ => None,
    }
}

/// What most often lies behind a verdict, for when nothing better is known.
pub(crate) fn usual(judged: &JudgedRun) -> Option<&'static str> {
    let stderr = String::from_utf8_lossy(&judged.run.stderr);
    let is_unsolvable = judged.case.solution.is_none();
    Some(match &judged.run.termination {
        Termination::Finished => return None,
        Termination::Crashed(_) if OUT_OF_RANGE.iter().any(|words| stderr.contains(words)) => {
            "hint.out-of-range"
        }
        Termination::Crashed(status)
            if status.contains("SIGSEGV") || status.contains("c0000005") =>
        {
            "hint.bad-access"
        }
        Termination::Crashed(_) => return None,
        Termination::TooMuchOutput => "hint.flood",
        Termination::OutOfTime | Termination::OutOfMemory if is_unsolvable => "hint.endless",
        Termination::OutOfTime | Termination::OutOfMemory => "hint.repeats",
    })
}

//! What a crash says of itself: the program's own error, its line, and what that error means.

use std::io;
use std::time::Duration;

use crate::case::{JudgedRun, Termination, Verdict};
use crate::clue::{Clue, clue};
use crate::examiner::Examiner;
use crate::hints::{Sign, find};
use crate::language::Language;
use crate::report::quoted;

pub(super) const MISSING_FILE: &str = "error.missing-file";

/// An entry is stopped so many times, each a little later, to see where it is. It is said to be in
/// one loop if all those places are within so many lines, and in one call.
const STOPS: u32 = 6;
const FIRST_STOP: Duration = Duration::from_millis(150);
const STOP_STEP: Duration = Duration::from_millis(10);
const LOOP_LINES: u32 = 5;
/// On so many boards that an entry passes, a build with checks is to pass too.
const CONTROLS: usize = 8;

/// Each message says only what its words prove.
const MEANINGS: &[Sign] = &[
    ("error.python-recursion", &["RecursionError"]),
    (
        "error.recursion",
        &["StackOverflow", "call stack size", "tack overflow", "verflowed its stack"],
    ),
    ("error.empty-queue", &["from an empty deque", "pop from empty list", "Queue empty"]),
    (
        "error.empty-queue",
        &["util.LinkedList.removeFirst", "util.ArrayDeque.removeFirst", "ArrayDeque is empty"],
    ),
    ("error.missing-module", &["ModuleNotFoundError", "Cannot find module"]),
    (MISSING_FILE, &["FileNotFound", "ENOENT"]),
    ("error.forbidden", &["PermissionError", "AccessDenied", "EACCES", "EPERM"]),
    ("error.reads-too-much", &["EOFError"]),
    ("error.large-file", &["SIGXFSZ", "File too large", "EFBIG"]),
    ("error.bad-access", &["SIGSEGV", "SIGBUS", "c0000005"]),
    ("error.overwrites", &["stack smashing", "buffer overflow detected"]),
    ("error.division", &["SIGFPE"]),
    ("error.java-main", &["Main method not found", "Main method is not static"]),
];

/// Words of the line in which a runtime names an error.
const ERROR_LINE: [&str; 7] =
    ["Exception", "Error", "panic:", "what():", "Assertion", "fatal error:", "*** "];
/// Words of a line of a stack trace that is in the language's own library, or in the judge's prelude.
const LIBRARY: [&str; 8] = [
    "java.base/",
    "node:",
    "/src/runtime/",
    "/rustc/",
    "/lib/py",
    "\\Lib\\",
    "at kotlin.",
    "stdin.cjs:",
];

pub fn clues(judged: &JudgedRun) -> Vec<Clue> {
    let Termination::Crashed(status) = &judged.run.termination else { return Vec::new() };
    let stderr = String::from_utf8_lossy(&judged.run.stderr);
    let error = error(&stderr).map(|error| match (quoted(error), place(&stderr)) {
        (error, None) => clue!("error.own", error = error),
        (error, Some((file, line))) => {
            clue!("error.own-at", error = error, file = quoted(file), line = line)
        }
    });
    let meaning = find(MEANINGS, &stderr).or_else(|| find(MEANINGS, status));
    let is_status_alone = error.is_none() && status.starts_with("exit");
    let meaning = meaning.or(is_status_alone.then(|| match judged.has_right_output() {
        true => "error.right-but-status",
        false => "error.status",
    }));
    error.into_iter().chain(meaning.map(|key| clue!(key))).collect()
}

/// Whether a signal ended it, with no word of where.
pub(super) fn is_silent_crash(judged: &JudgedRun) -> bool {
    let is_signal = |status: &str| !status.starts_with("exit") && !status.contains("SIGXFSZ");
    matches!(&judged.run.termination, Termination::Crashed(status) if is_signal(status))
        && place(&String::from_utf8_lossy(&judged.run.stderr)).is_none()
}

/// What a build with checks finds on the board.
pub(super) fn checked(examiner: &Examiner, judged: &JudgedRun) -> io::Result<Option<Clue>> {
    let run = examiner.inspect(&judged.case, Duration::MAX)?;
    let run = run.filter(|run| matches!(run.termination, Termination::Crashed(_)));
    let stderr = run.map_or_else(String::new, |run| String::from_utf8_lossy(&run.stderr).into());
    let Some((file, line)) = place(&stderr) else { return Ok(None) };
    let after = |mark| Some(stderr.split_once(mark)?.1.lines().next()?.trim_end_matches('.'));
    let overflow = after("ERROR: AddressSanitizer: ").and_then(|line| line.split(' ').next());
    let overflow = overflow.filter(|kind| kind.contains('-'));
    let error = after(" runtime error: ").or_else(|| after(": Assertion ")).or(overflow);
    let (key, file) =
        (if error.is_some() { "error.checked" } else { "error.crash-at" }, quoted(file));
    Ok(Some(clue!(key, file = file, line = line, error = quoted(error.unwrap_or_default()))))
}

/// The same for a wrong answer, which a bad index can cause without a crash. But many a right program
/// reads just past an array, so the checks must find nothing on boards that the entry passes.
pub(super) fn checked_if_telling(
    examiner: &Examiner,
    judged: &JudgedRun,
) -> io::Result<Option<Clue>> {
    let Some(clue) = checked(examiner, judged)? else { return Ok(None) };
    for passed in examiner.history.iter().filter(|it| !it.is_failure()).take(CONTROLS) {
        let run = examiner.inspect(&passed.case, Duration::MAX)?;
        if run.is_none_or(|run| run.termination != Termination::Finished) {
            return Ok(None);
        }
    }
    Ok(Some(clue))
}

/// The few lines that an entry never leaves, if it is out of time in one small loop.
pub(super) fn endless_loop(examiner: &Examiner, judged: &JudgedRun) -> io::Result<Option<Clue>> {
    let (mut call, mut first, mut last) = (None, u32::MAX, 0);
    for stop in (0..STOPS).take_while(|_| judged.verdict == Verdict::TimeLimit) {
        let run = examiner.inspect(&judged.case, FIRST_STOP + stop * STOP_STEP)?;
        let Some(run) = run else { return Ok(None) };
        // With checks it may stop at a bad index, which would otherwise have led it round and round.
        if run.termination != Termination::OutOfTime {
            return checked(examiner, judged);
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let places = places(&stderr);
        let Some((&(file, line), callers)) = places.split_first() else { return Ok(None) };
        // A small function that takes most of the time, but has several callers, does return.
        let this = (file.to_owned(), Vec::from_iter(callers.iter().map(|&(_, line)| line)));
        (first, last) = (first.min(line), last.max(line));
        if *call.get_or_insert(this.clone()) != this || last - first >= LOOP_LINES {
            return Ok(None);
        }
    }
    Ok(call.map(|(file, _)| {
        let key = if first == last { "error.stuck-at" } else { "error.stuck-in" };
        clue!(key, file = quoted(&file), line = first, last = last, stops = STOPS)
    }))
}

fn is_python(stderr: &str) -> bool {
    stderr.contains("Traceback (most recent call last)")
}

fn error(stderr: &str) -> Option<&str> {
    let mut lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
    if is_python(stderr) {
        return lines.next_back();
    }
    // Rust gives the message on the next line.
    let after_panic = lines.clone().skip_while(|line| !line.contains("panicked at")).nth(1);
    // Node first quotes the line of source, which may be one that throws.
    let is_error = |line: &&str| {
        ERROR_LINE.iter().any(|words| line.contains(words)) && !line.contains("throw new")
    };
    after_panic.or_else(|| lines.find(is_error))
}

/// The file's name and the line of the innermost call in the entry's own code.
pub fn place(stderr: &str) -> Option<(&str, u32)> {
    places(stderr).first().copied()
}

/// The same for all its calls, from the innermost outwards.
fn places(stderr: &str) -> Vec<(&str, u32)> {
    // In the numbered calls of C, only the entry's own files have no folder.
    let is_library = |line: &str| {
        let is_numbered = line.trim_start().starts_with('#');
        LIBRARY.iter().any(|words| line.contains(words)) || is_numbered && line.contains('/')
    };
    // A sanitizer's summary repeats the innermost call.
    let lines = stderr.lines().filter(|line| !line.starts_with("SUMMARY: "));
    let places = lines.filter(|line| !is_library(line)).filter_map(|line| {
        let line = if line.trim_start().starts_with('#') { line.rsplit(' ').next()? } else { line };
        // Python, .NET, and the rest.
        let ends = ["\", line ", ":line ", ":"].into_iter();
        ends.flat_map(|end| line.match_indices(end)).find_map(|(index, end)| {
            let file = line[..index].rsplit(['/', '\\', '"', '(']).next()?;
            let file = file.rsplit(" at ").next()?.trim();
            let digits = line[index + end.len()..].split(|it: char| !it.is_ascii_digit()).next()?;
            Language::of(file.as_ref()).and(Some(file)).zip(digits.parse().ok())
        })
    });
    if is_python(stderr) { places.rev().collect() } else { places.collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_and_its_place_are_read_from_each_runtime() {
        let python = "Traceback (most recent call last):\n  File \"a b.py\", line 9, in <module>\n  \
             File \"a b.py\", line 4, in f\n  File \"/usr/lib/python3.11/queue.py\", line 1\nE: x\n";
        let java = "Exception in thread \"main\" java.util.NoSuchElementException\n\
             \tat java.base/java.util.Scanner.throwFor(Scanner.java:937)\n\tat A.main(A.java:7)\n";
        let node =
            "/x/a.js:3\n  throw new Error('no');\n  ^\n\nError: no\n    at f (/x/a.js:3:9)\n";
        let prelude =
            "Error: ENOENT\n    at fs.readFileSync (/w/stdin.cjs:11:3)\n    at /x/a.js:5:1\n";
        let rust = "\nthread 'main' panicked at a.rs:2:5:\nindex out of bounds\nnote: run with\n";
        let go = "panic: runtime error: x\n\ngoroutine 1:\nmain.main()\n\t/x/a.go:12 +0x1d\n";
        for (stderr, end, place_in_it) in [
            (python, "E: x", ("a b.py", 4)),
            (java, "NoSuchElementException", ("A.java", 7)),
            (node, "Error: no", ("a.js", 3)),
            (prelude, "ENOENT", ("a.js", 5)),
            (rust, "index out of bounds", ("a.rs", 2)),
            (go, "runtime error: x", ("a.go", 12)),
        ] {
            assert!(error(stderr).unwrap().ends_with(end), "{stderr}");
            assert_eq!(place(stderr), Some(place_in_it));
        }
        assert_eq!(places(python), [("a b.py", 4), ("a b.py", 9)]);
        assert_eq!((error("depth: 3\n"), place("depth: 3\n")), (None, None));
    }
}

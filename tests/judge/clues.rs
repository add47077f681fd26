//! The clues for real programs whose mistakes are known.

use super::{judged, saved};

/// The kinds of an entry's clues, and all their text.
fn clues(problem: &str, path: &str) -> (String, String) {
    let result = judged(&[problem, path]);
    let all = |field| {
        let clues = result["clues"].as_array().unwrap().iter();
        Vec::from_iter(clues.map(|clue| clue[field].as_str().unwrap())).join(" ")
    };
    (all("kind"), all("text"))
}

/// Each entry with the kind of its last clue, and words that its clues must have.
fn assert_clues(problem: &str, entries: &[(&str, &str, &str)]) {
    for (name, last, words) in entries {
        let (kinds, text) = clues(problem, &format!("tests/judge/entries/{name}"));
        assert!(kinds.ends_with(last) && text.contains(words), "{name}: {kinds}: {text}");
    }
}

#[test]
#[ignore = "needs g++"]
fn c_and_cpp_slips_get_what_is_true_of_them() {
    let entries = [
        ("three-directions.cpp", "guess.skips-a-direction", "only when that move is to the right"),
        ("carries-over.cpp", "move.or-kept", "finds no win"),
        ("counter.cpp", "move.by-direction", "1 when that move is up, 2"),
        ("skips-meeting.cpp", "guess.loses-meeting", "it drops that tilt"),
        ("zero-for-o.cpp", "clue.other-letter", "always prints `-1`"),
        ("fills-disk.cpp", "error.large-file", "grew too large"),
        ("debug-output.cpp", "guess.one-cell", "prints more than the answer"),
        ("prints-nothing.cpp", "guess.overtakes", "nothing where -1 is due"),
    ];
    assert_clues("13460", &entries);
    let entries = [
        ("row-wrap.cpp", "guess.row-wraps", "the end of a row"),
        ("freopen.cpp", "clue.opens-a-file", "input.txt"),
    ];
    assert_clues("16197", &entries);
    assert_clues("13459", &[("win-before-limit.cpp", "scope.one-too-many", "lets that move win")]);
    let by_cell = r#"for (int j = 0; j < m; j++) scanf("%c", &b[i][j])"#;
    let source =
        include_str!("entries/win-before-limit.cpp").replace("> 10) break", "> 9) continue");
    let (_folder, path) = saved("a.cpp", &source.replace(r#"scanf("%s", b[i])"#, by_cell));
    assert!(clues("13459", &path).0.ends_with("clue.line-breaks"));
    assert_eq!(judged(&["13460", "tests/judge/entries/shared-folder.cpp"])["verdict"], "accepted");
}

#[test]
#[ignore = "needs python3"]
fn python_errors_are_read() {
    let entries = [
        ("name-error.py", "error.own-at", "line 2 of name-error.py, with this error: NameError"),
        ("rows-columns.py", "scope.wide", "EOFError"),
        ("empty.py", "hint.no-code", "no code"),
    ];
    assert_clues("13460", &entries);
    assert_clues("16197", &[("slow-and-wrong.py", "scope.large-boards", "IndexError")]);
    for (source, words) in [
        ("input()\ndef f(): f()\nf()", "setrecursionlimit"),
        ("input()\n[].pop(0)", "an empty queue"),
        ("input()\nwhile True: pass", "at line 2 of a.py each time"),
    ] {
        let (_folder, path) = saved("a.py", source);
        let mistake = &judged(&["13460", "--time-limit", "1", &path])["mistake"];
        assert!(mistake.as_str().unwrap().contains(words), "{mistake}");
    }
}

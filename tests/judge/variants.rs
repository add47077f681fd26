//! `--limit` and `--boards`.

use std::fs;

use super::{TILTWISE, common, judged, refusal, saved, text};

#[test]
fn a_limit_changes_the_verdict() {
    let verdict = |flags: &[&str], answers| {
        judged(&[flags, &["--", TILTWISE, "answer", answers]].concat())["verdict"].clone()
    };
    assert_eq!(verdict(&["15653", "--limit", "10"], "13460"), "accepted");
    assert_eq!(verdict(&["13460", "--limit", "12"], "13460"), "wrong-answer");
    assert!(refusal(&["judge", "13460", "--limit", "0", "--", "true"]).contains("none"));
}

#[test]
fn own_boards_come_first_and_stay_secret_and_the_statement_has_the_limit() {
    let (folder, boards) = saved("boards.txt", "2 4\r\n#oo#\r\n#.##\r\n\r\n1 3\r\no.o\r\n");
    let write = |name, more: &[&str]| {
        let out = folder.path().join(name);
        let words = ["tests", "16197", "--limit", "7", "--boards", &boards, "--out", text(&out)];
        let run = common::run(&[&words, more].concat(), "");
        assert_eq!(run.exit, 0, "{}", run.stderr);
        (move |part: &str| fs::read_to_string(out.join(part)).unwrap(), run.stderr)
    };
    let (read, warnings) = write("my tests", &[]);
    assert_eq!((read("002-own.in").as_str(), warnings.as_str()), ("1 3\no.o\n", ""));
    assert!(read("statement").contains("in at most 7 presses"));
    let (read, warnings) = write("Coins-7", &["--package"]);
    assert_eq!(read("data/secret/002-own.ans"), "1\n");
    assert!(read("problem_statement/problem.en.tex").contains("at most 7 presses"));
    assert!(read("submissions/accepted/solution.cpp").contains("LIMIT = 7;"));
    assert!(warnings.contains("refuses the folder name `Coins-7`"), "{warnings}");

    let message = refusal(&["judge", "13460", "--boards", &boards, "--", "true"]);
    assert!(message.contains("boards.txt#1") && message.contains("13460"), "{message}");
}

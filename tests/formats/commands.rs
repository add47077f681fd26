//! `convert`, the flags for input, and what the binary says about itself.

use std::fs;

use crate::common::{self, run};
use crate::{SAMPLES, sample, sample_path};

fn convert(flags: &[&str], input: &str) -> String {
    let done = run(&[&["convert"], flags].concat(), input);
    assert_eq!(done.exit, 0, "{}", done.stderr);
    done.stdout
}

fn refusal(flags: &[&str], input: &str) -> String {
    common::refusal(&[&["convert"], flags].concat(), input)
}

#[test]
fn converting_keeps_the_answers_and_twice_changes_nothing() {
    for (name, lengths) in SAMPLES {
        let converted = convert(&[&sample_path(name)], "");
        assert_eq!(convert(&[], &converted), converted);
        let answers = run(&["solve", "--json"], &converted).json();
        let found = answers.iter().map(|answer| answer["length"].as_u64().map(|n| n as usize));
        assert_eq!(Vec::from_iter(found), lengths, "{name}");
    }
}

#[test]
fn a_long_pack_keeps_its_order_around_a_bad_level() {
    let level = |number| format!("title: {number}\ngoal: cover\n\nR.r\n");
    let mut levels = Vec::from_iter((0..5000).map(level));
    let expected = levels.join("---\n");
    levels.insert(2, "goal: cover\nR?r\n".to_owned());
    let done = run(&["convert", "--threads", "3"], levels.join("---\n"));
    assert!(done.exit == 2 && done.stdout == expected);
    assert!(done.stderr.starts_with("error: stdin:12:2: unknown character"), "{}", done.stderr);
    let objects = run(&["convert", "--json"], levels[..4].join("---\n")).json();
    assert_eq!(objects[1]["text"], level(1));
    assert_eq!(
        (&objects[2]["level"], &objects[2]["status"]),
        (&"stdin#3".into(), &"invalid".into())
    );
}

#[test]
fn flags_choose_the_rules_the_format_and_the_level() {
    assert_eq!(convert(&["--rules", "thinkfun"], "G.O"), "rules: thinkfun\n\nG.O\n");
    assert_eq!(convert(&["--rules", "thinkfun"], "goal: none\nG.O"), "goal: none\n\nG.O\n");
    assert!(refusal(&["--rules", "marble-escape"], "RB.o").contains("a capital `O`"));
    assert!(refusal(&["--format", "rit"], &sample("atcoder.txt")).contains("RIT's format"));
    let pack = sample("pack.tilt");
    assert!(convert(&["--level", "2"], &pack).starts_with("title: Second\n"));
    assert_eq!(convert(&["--level", "second"], &pack), convert(&["--level", "2"], &pack));
    assert!(refusal(&["--level", "3"], &pack).contains("a number from 1 to 2"));
    assert!(refusal(&["no-such-file"], "").contains("no-such-file: cannot read"));
}

#[test]
fn rules_gather_writes_the_swarm() {
    let gather = |input| convert(&["--rules", "gather"], input);
    assert_eq!(gather("..\n#."), "rules: gather\n\noo\n#o\n");
    assert_eq!(gather("2\n..\n#."), "rules: gather\n\noo\n#o\n");
    assert_eq!(gather("rules: thinkfun\npar: 1\nGB$_"), "rules: gather\nmotion: slide\n\noo._\n");
    let with_a_hole = "collision: merge\ngoal: left 1, keep plain\n\nooO\n";
    assert_eq!(gather("rules: thinkfun\nGBO"), with_a_hole);
    let on_target = "motion: step\ncollision: merge\ngoal: left 1, cover\n\noox\n";
    assert_eq!(gather(on_target), on_target);
    assert_eq!(convert(&["--invert"], "0 0 1\n1 0 1"), "rules: gather\n\noo#\n#o#\n");
    assert!(run(&["convert", "--rules", "gather"], "111\n101\n111").stderr.contains("--invert"));
    assert!(refusal(&["--invert"], "goal: none\nR.").contains("only for a picture or a matrix"));
}

#[test]
fn only_legal_contest_inputs_are_written() {
    let boards = sample("marbles.txt") + &sample("coins.txt");
    assert_eq!(convert(&["--to", "contest"], &convert(&[], &boards)), boards);
    for (level, cause) in [
        ("goal: cover\nR.r", "needs the rules"),
        ("rules: marble-escape\nR..\n.B.\n..O", "outer ring"),
        ("rules: two-coins\nooo", "exactly 2 coins"),
        ("rules: two-coins\no_o", "cannot hold"),
        ("rules: two-coins\no...................o", "1 to 20"),
    ] {
        assert!(refusal(&["--to", "contest"], level).contains(cause), "{level}");
    }
}

#[test]
fn files_are_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.tilt");
    let flags = ["--out", path.to_str().unwrap(), "--force"];
    assert_eq!(convert(&flags, "goal: none\nR"), "");
    assert!(refusal(&flags, "goal: none\nB\n---\n?").contains("is not written"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "goal: none\n\nR\n");
}

#[test]
fn pddl_has_one_domain_and_a_problem_for_each_level() {
    let folder = tempfile::tempdir().unwrap();
    let task = folder.path().join("new/task");
    let flags = ["--to", "pddl", "--out", task.to_str().unwrap(), "--force"];
    let text = |name| fs::read_to_string(task.join(name)).unwrap();
    let level = "title: ) (:goal\ngoal: cover\nR#r";
    convert(&flags, level);
    assert_eq!(convert(&flags[..2], level), text("domain.pddl") + "\n" + &text("problem.pddl"));
    assert!(text("problem.pddl").starts_with("; ) (:goal\n(define (problem"));
    for part in ["(at r0c0 red)", "(walled r0c0 right)", "(ready)\n    (at r0c2 red))"] {
        assert!(text("problem.pddl").contains(part), "{part}");
    }
    convert(&flags, &sample("pack.tilt"));
    assert!(text("problem-1.pddl").contains("(pickup r0c2)"));
    assert!(text("problem-2.pddl").contains("(moves-left moves-4)"));
}

#[test]
fn control_characters_reach_neither_a_terminal_nor_json() {
    let title = "a\u{1b}]0;b\u{7}\u{9b}2J\u{7f}\u{202e}\0";
    let pack = format!("title: {title}\ngoal: keep red\nR\n---\ntitle: {title}\ngoal: {title}\nR");
    for command in ["solve", "count", "analyze", "convert"] {
        for arguments in [&[command][..], &[command, "--json"], &[command, "--level", "\u{1b}"]] {
            let done = run(arguments, &pack);
            let shown = done.stdout + &done.stderr;
            assert!(shown.contains("u{1b}"), "{shown}");
            assert!(!shown.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'));
        }
    }
}

fn commands() -> Vec<String> {
    let help = run(&["--help"], "").stdout;
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let list = list.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = list.map(|line| line.split_whitespace().next().unwrap().to_owned());
    let names = Vec::from_iter(names.filter(|name| name != "help"));
    assert!(names.len() >= 15);
    names
}

#[test]
fn each_help_ends_with_an_example() {
    for command in commands() {
        let help = run(&[&command, "--help"], "").stdout;
        let last = help.rsplit_once("\nExample").map_or("", |parts| parts.1);
        assert!(last.contains(&format!("tiltwise {command}")), "{help}");
    }
}

#[test]
fn completions_and_the_manual_cover_every_command() {
    let manual = run(&["man"], "").stdout;
    let scripts =
        ["bash", "zsh", "fish", "powershell"].map(|shell| run(&["completions", shell], ""));
    for command in commands() {
        assert!(manual.contains(&format!(".SH \"TILTWISE {}\"", command.to_uppercase())));
        assert!(scripts.iter().all(|script| script.stdout.contains(&command)));
    }
    assert!(manual.contains(r"\-\-invert"));
}

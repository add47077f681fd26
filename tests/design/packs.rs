//! Picking from packs, joining them and checking them.

use crate::common::{refusal, run};

fn pack(titles: &[&str]) -> String {
    let level = |title| format!("title: {title}\ngoal: cover\nR.r\n");
    Vec::from_iter(titles.iter().map(level)).join("---\n")
}

fn titles(arguments: &[&str], input: &str) -> String {
    let objects = run(&[arguments, &["--json"]].concat(), input).json();
    Vec::from_iter(objects.iter().map(|it| it["level"].as_str().unwrap())).join("|")
}

#[test]
fn level_takes_ranges_and_lists_but_a_title_comes_first() {
    let pack = pack(&["a", "b", "c", "d", "1..2", "A, b", "7-9", "2"]);
    for (wanted, expected) in [
        ("2..4", "b|c|d"),
        ("2-4", "b|c|d"),
        ("..2", "a|b"),
        ("4, 1,7..", "a|d|7-9|2"),
        ("3,3,2..3", "b|c"),
        ("D,1", "a|d"),
        ("1..2", "1..2"),
        ("a, B", "A, b"),
        ("7-9", "7-9"),
        ("2", "b"),
    ] {
        for command in ["solve", "analyze", "convert"] {
            assert_eq!(titles(&[command, "--level", wanted], &pack), expected, "{wanted}");
        }
    }
    for wanted in ["9..", "0..2", "4..2", "..", ",", "", "x,y"] {
        assert!(refusal(&["solve", "--level", wanted], &pack).contains("there is no level"));
    }
    let partly = run(&["solve", "--level", "1,7..20"], &pack);
    assert!(partly.exit == 2 && partly.stderr.contains("no level `20`"), "{}", partly.stderr);
    assert!(refusal(&["verify", "-", "R", "--level", "2..3"], &pack).contains("more than one"));
}

#[test]
fn a_range_of_a_long_pack_loses_no_level() {
    let done = run(&["convert", "--level", "2.."], pack(&["a"; 20_000]));
    assert_eq!((done.exit, done.stdout.matches("title").count()), (0, 19_999));
}

#[test]
fn several_files_make_one_pack_or_sheet_with_no_title_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("one.tilt");
    std::fs::write(&path, pack(&["a", "a (2)", "b"])).unwrap();
    let (path, other) = (path.to_str().unwrap(), pack(&["a", "c", "a"]));
    let joined = run(&["convert", path, "-"], &other).stdout;
    assert_eq!(titles(&["solve"], &joined), "a|a (2)|b|a (3)|c|a (4)");
    assert_eq!(run(&["render", path, "-"], &other).stdout, run(&["render"], &joined).stdout);
    assert_eq!(titles(&["solve"], &run(&["convert"], &other).stdout), "a|c|a");
    assert_eq!(titles(&["solve", path, "-", "--level", "b,c"], &other), "b|c");
    assert!(refusal(&["render", "--solve", path, path], "").contains("one file"));
}

#[test]
fn a_check_of_pars_ends_with_a_summary() {
    let pack = "par: 1\ngoal: cover\nR.r\n---\npar: 2\ngoal: cover\nR.r\n---\ngoal: cover\nR#r\n";
    let summary = "Checked 3 levels for a solution and a true par: 1 passed, 2 failed.
  stdin#2: its par is 2, but it takes 1 move
  stdin#3: unsolvable
";
    let done = run(&["solve", "--check"], pack);
    assert!(done.exit == 1 && done.stdout.ends_with(summary), "{}", done.stdout);
    let done = run(&["solve", "--check", "--json"], pack);
    assert_eq!((done.exit, done.json().len(), done.stderr.as_str()), (1, 3, summary));
    let done = run(&["solve", "--check"], format!("{pack}---\ngoal: cover\nR?r"));
    assert!(done.exit == 2 && done.stdout.contains("2 failed, 1 invalid"), "{}", done.stdout);
}

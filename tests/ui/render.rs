use std::fs;

use crate::common::run;
use crate::{HARD, WINDING};

#[test]
fn a_title_in_another_script_is_drawn_or_else_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |title: &str| {
        let path = folder.path().join(format!("{title}.png"));
        let level = WINDING.replace("Winding", title);
        let warning = run(&["render", "--out", path.to_str().unwrap()], level).stderr;
        (std::fs::read(path).unwrap(), warning.contains("no font"))
    };
    // Letters that no font has are all drawn alike.
    for pair in [["구슬", "탈출"], ["שלום", "עולם"]] {
        let [(one, is_missing), (other, _)] = pair.map(draw);
        assert_eq!(one == other, is_missing, "{pair:?}");
    }
    assert!(draw("\u{10fffd}").1);
}

#[test]
fn the_ending_chooses_the_type_and_moves_make_an_animation() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |name: &str, flags: &[&str]| {
        let path = folder.path().join(name);
        let done = run(&[&["render", "--out", path.to_str().unwrap()], flags].concat(), WINDING);
        assert_eq!((done.exit, done.stdout.as_str(), done.stderr.as_str()), (0, "", ""));
        fs::read(path).unwrap()
    };
    assert!(draw("a.PNG", &[]).starts_with(b"\x89PNG"));
    assert!(draw("a.gif", &["--solve", "--speed", "9"]).starts_with(b"GIF89a"));
    let solved = String::from_utf8(draw("a.svg", &["--solve"])).unwrap();
    assert!(solved.contains("<animateTransform") && solved.contains("Solved in 5 moves"));
    assert_eq!(solved, run(&["render", "--moves", "LDRDL"], WINDING).stdout);
    let strip = run(&["render", "--steps"], WINDING).stdout;
    assert!(!strip.contains("<animate") && strip.contains("Solved in 5 moves"));
}

#[test]
fn a_pack_is_a_sheet_unless_one_level_is_picked() {
    let pack = format!("{WINDING}---\ngoal: cover\nR#r\n");
    let sheet = run(&["render"], &pack).stdout;
    assert!(["Page 2 of 2", "LDRDL", "No solution"].iter().all(|text| sheet.contains(text)));
    assert_eq!(run(&["render", "--level", "1"], &pack).stdout, run(&["render"], WINDING).stdout);
    assert_eq!(run(&["render", "--solve"], &pack).exit, 2);
    let unsolvable = run(&["render", "--solve", "--level", "2"], &pack);
    assert!(unsolvable.exit == 0 && unsolvable.stderr.contains("unsolvable"));
}

#[test]
fn a_sheet_takes_a_heading_and_a_name_line_and_can_hide_the_par() {
    let has = |flags: &[&str]| {
        let page = run(&[&["render", "--page", "1"], flags].concat(), WINDING).stdout;
        ["Tilt puzzles", "4b &lt;i&gt;&amp;", "\"Name\"", "Par 5"].map(|text| page.contains(text))
    };
    assert_eq!(has(&[]), [true, false, false, true]);
    assert_eq!(
        has(&["--heading", "4b <i>&", "--name-line", "--hide-par"]),
        [false, true, true, false]
    );
}

#[test]
fn a_failure_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, flags, input, exit, cause) in [
        ("a.jpg", &[][..], WINDING, 2, ".svg, .png, .gif"),
        ("a.svg", &["--moves", "LX"], WINDING, 2, "moves:1:2"),
        ("a.svg", &[], "goal: cover\nR?r", 2, "stdin:2:2"),
        ("a.svg", &["--page", "3"], WINDING, 2, "no page 3"),
        ("a.svg", &["--solve", "--timeout", "0"], HARD, 3, "the time ran out"),
        ("a.png", &["--scale", "20", "--memory", "20M"], WINDING, 3, "the memory ran out"),
    ] {
        let path = folder.path().join(name);
        let done = run(&[&["render", "--out", path.to_str().unwrap()], flags].concat(), input);
        assert!(done.exit == exit && done.stderr.contains(cause), "{flags:?}: {}", done.stderr);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_game_refuses_to_play_into_a_pipe() {
    let done = run(&["play"], WINDING);
    assert!(done.exit == 2 && done.stdout.is_empty() && done.stderr.contains("terminal"));
}

#[test]
fn text_boards_show_open_doors_and_shut_gates() {
    let shown =
        run(&["solve", "--steps"], "goal: cover\nD = door\nk = key\n% = gate\nR%kDr").stdout;
    assert!(shown.contains("R%kDr   .&R/r   .&./R"), "{shown}");
    assert!(shown.contains("/ is an open door. & is a gate that has shut."), "{shown}");
}

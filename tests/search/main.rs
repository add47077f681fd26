//! `solve`, `count`, `verify` and `answer`, as a user runs them.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod after;

use std::fs::File;
use std::io::{BufRead, BufReader};

use common::{command, run};
use serde_json::{Value, json};
use tiltwise::{Kernel, parse_moves, read_levels};

const MARBLES: &str = include_str!("../../levels/marbles.txt");
const TWO_COINS: &str = include_str!("../../levels/coins.txt");
/// The left coin falls with the eleventh press.
const COINS_OVER_LIMIT: &str = "3 14\n##############\n..........o.o#\n##############\n";
const LARGE: &str = "benches/levels/solve-33m.tilt";

#[test]
fn levels_that_mix_the_classic_rules_get_their_known_answers() {
    assert_known_answers("tests/search/rules.tilt", include_str!("rules.tsv"));
}

#[test]
fn levels_that_mix_every_tile_get_their_known_answers() {
    assert_known_answers("tests/search/tiles.tilt", include_str!("tiles.tsv"));
}

#[test]
fn levels_that_mix_the_kinds_of_piece_get_their_known_answers() {
    assert_known_answers("tests/search/pieces.tilt", include_str!("pieces.tsv"));
}

/// The table has the answers of an independent solver.
fn assert_known_answers(pack: &str, table: &str) {
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let levels: Vec<_> = read_levels(File::open(pack).unwrap()).map(Result::unwrap).collect();
    let answers = |name, flags: &[&str]| run(&[&[name, "--json", pack], flags].concat(), "").json();
    let (solved, counted) = (answers("solve", &[]), answers("count", &[]));
    assert_eq!([solved.len(), counted.len(), levels.len()], [rows.len(); 3]);
    for (((row, level), solved), counted) in rows.iter().zip(&levels).zip(&solved).zip(&counted) {
        let length =
            if solved["status"] == "solved" { &solved["length"] } else { &solved["status"] };
        let got = [&solved["level"], length, &counted["positions"], &counted["depth"]];
        assert_eq!(
            got.map(|value| value.as_str().map_or(value.to_string(), str::to_owned)),
            row[..4]
        );
        assert!(
            solved["moves"]
                .as_str()
                .is_none_or(|moves| level.verify(&parse_moves(moves).unwrap()).wins())
        );
    }
    let kernel = if Kernel::Avx512.is_available() { "avx2" } else { "portable" };
    assert_eq!(answers("solve", &["--threads", "1", "--kernel", kernel]), solved);
}

#[test]
fn each_problem_gets_its_own_output() {
    for (problem, expected) in
        [("13459", "1\n"), ("13460", "3\n"), ("15644", "3\nRDL\n"), ("15653", "3\n")]
    {
        assert_eq!(run(&["answer", problem], MARBLES.repeat(2)).stdout, expected.repeat(2));
    }
    assert_eq!(run(&["answer", "16197", "levels/coins.txt"], "").stdout, "4\n");
    assert_eq!(run(&["answer", "--threads", "1", "16197"], COINS_OVER_LIMIT).stdout, "-1\n");
}

#[test]
fn answer_names_the_place_of_a_fault_after_the_good_boards() {
    let done = run(&["answer", "15653"], MARBLES.to_owned() + &MARBLES.replace('O', "0"));
    assert_eq!((done.exit, done.stdout.as_str()), (2, "3\n"));
    assert!(done.stderr.contains("stdin:13:4"), "{}", done.stderr);
    for input in ["", TWO_COINS, "\0\0\0"] {
        assert_eq!(run(&["answer", "15653"], input).exit, 2);
    }
}

#[test]
fn a_limit_that_hides_a_solution_is_pointed_out() {
    let text = run(&["solve"], COINS_OVER_LIMIT).stdout;
    assert!(text.contains("limit alone") && text.contains("--limit none"), "{text}");
    let limited = &run(&["solve", "--json"], COINS_OVER_LIMIT).json()[0];
    assert_eq!((&limited["status"], &limited["limit"]), (&json!("unsolvable"), &json!(10)));
    let free = &run(&["solve", "--json", "--limit", "none"], COINS_OVER_LIMIT).json()[0];
    assert_eq!((&free["length"], &free["limit"]), (&json!(11), &Value::Null));
    assert!(!run(&["solve"], "limit: 3\ngoal: cover\nR#r").stdout.contains("--limit"));
}

#[test]
fn the_exit_code_is_the_first_that_applies() {
    let (good, wrong_par, unsolvable) =
        ("par: 1\ngoal: cover\nR.r\n", "par: 2\ngoal: cover\nR.r\n", "goal: cover\nR#r\n");
    let exit = |flags: &[&str], levels: &[&str]| {
        run(&[&["solve"], flags].concat(), levels.join("---\n")).exit
    };
    assert_eq!(exit(&[], &[wrong_par, unsolvable]), 0);
    assert_eq!(exit(&["--check"], &[good]), 0);
    assert_eq!(exit(&["--check"], &[good, wrong_par]), 1);
    assert_eq!(exit(&["--check"], &[unsolvable]), 1);
    assert_eq!(exit(&["--check"], &[wrong_par, "goal: cover\nR?r\n"]), 2);
    let large = std::fs::read_to_string(LARGE).unwrap();
    assert_eq!(exit(&["--check", "--timeout", "0.01"], &[good, &large]), 3);
    assert_eq!(exit(&["--check", "--timeout", "0.01"], &[wrong_par, &large]), 1);
}

#[test]
fn verify_says_why_moves_fail() {
    for (moves, exit, words) in [
        ("RDL", 0, "wins in 3"),
        ("RD", 1, "still on the board"),
        ("DL", 1, "move 2 (L) loses"),
        ("RDLU", 1, "too many"),
    ] {
        let done = run(&["verify", "-", moves], MARBLES);
        assert!(done.exit == exit && done.stdout.contains(words), "{moves}: {}", done.stdout);
        assert_eq!(run(&["verify", "--json", moves], MARBLES).json()[0]["wins"], exit == 0);
    }
    assert_eq!(run(&["verify", "levels/marbles.txt", "@-"], "right down left").exit, 0);
    assert_eq!(run(&["verify", "levels/marbles.txt", "RDX"], "").exit, 2);
    assert_eq!(run(&["verify", "tests/search/rules.tilt", "R"], "").exit, 2);
}

#[test]
fn a_spent_budget_is_unknown_with_a_bound_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for disk in ["0", "1M"] {
        let done = run(
            &[
                "solve",
                "--json",
                LARGE,
                "--memory",
                "2M",
                "--disk",
                disk,
                "--scratch",
                folder.path().to_str().unwrap(),
            ],
            "",
        );
        assert_eq!((done.exit, &done.json()[0]["status"]), (3, &json!("unknown")));
        assert!((5..78).contains(&done.json()[0]["lower_bound"].as_u64().unwrap()));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_eq!(run(&["count", LARGE, "--scratch", "no/such/folder"], "").exit, 2);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = command(&[&["count", "--json"], &["tests/search/rules.tilt"; 30][..]].concat())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3), "some levels have no answer");
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[test]
fn verbose_names_the_engines_on_standard_error_and_changes_no_answer() {
    let solve = ["solve", "--json", "--level", "10", "benches/levels/ordinary.tilt"];
    let (plain, verbose) = (run(&solve, ""), run(&[&solve[..], &["--verbose"]].concat(), ""));
    assert_eq!((plain.json(), plain.stderr.as_str()), (verbose.json(), ""));
    assert!(verbose.stderr.starts_with("ordinary 10:\n  hash table search "), "{}", verbose.stderr);
    for part in
        ["tables of bounds", "beams", "exact search", "found 21 moves", "proved at least 21"]
    {
        assert!(verbose.stderr.contains(part), "no {part} in\n{}", verbose.stderr);
    }
    assert_eq!(run(&[&solve[..], &["--quick"]].concat(), "").json(), plain.json());
}

/// Each of these is beyond breadth-first search in this memory, and needs one of the bounds.
#[test]
fn ordinary_levels_are_proved_in_little_memory() {
    for (level, length) in
        [("4", json!(19)), ("8", json!(26)), ("9", json!(null)), ("12", json!(null))]
    {
        let flags = ["--json", "--memory", "256M", "--disk", "0", "--level", level];
        let answer =
            run(&[&["solve", "benches/levels/ordinary.tilt"], &flags[..]].concat(), "").json();
        let status = if length.is_null() { "unsolvable" } else { "solved" };
        assert_eq!((&answer[0]["status"], &answer[0]["length"]), (&json!(status), &length));
    }
}

//! `tiltwise gather`, as a user runs it.

mod common;

use common::{refusal, run};
use serde_json::{Value, json};

const TINY: &str = "levels/mazes/tiny.tilt";

fn gather(flags: &[&str], input: &str) -> (i32, Value) {
    let done = run(&[&["gather", "--json"], flags].concat(), input);
    (done.exit, done.json().remove(0))
}

/// Whether `verify` accepts the plan for the level that `convert` makes of the input.
fn verifies(input: &str, answer: &Value) -> bool {
    let level = run(&["convert", "--rules", "gather"], input).stdout;
    run(&["verify", "-", answer["moves"].as_str().unwrap()], level).exit == 0
}

#[test]
fn a_small_maze_is_solved_as_solve_would() {
    let (exit, answer) = gather(&[TINY], "");
    let solved = run(&["solve", "--json", TINY], "").json().remove(0);
    assert_eq!((exit, &answer["optimal"], &answer["particles"]), (0, &json!(true), &json!(18)));
    assert_eq!((&answer["length"], &answer["lower_bound"]), (&solved["length"], &solved["length"]));
}

#[test]
fn plans_for_any_input_pass_verify() {
    let marbles = "rules: marble-escape\n#####\n#R..#\n#.#O#\n#.B.#\n#####\n";
    let on_target = "rules: gather\ngoal: left 1, cover\n...\n.x#\n...\n";
    for input in ["...\n.#.\n..#\n", "1 1 1\n1 0 1\n", "o..\n.#.\n..o\n", marbles, on_target] {
        let (exit, answer) = gather(&["--rules", "gather"], input);
        assert!(exit == 0 && verifies(input, &answer), "{input}{answer}");
    }
}

#[test]
fn at_and_radius_set_the_goal() {
    let moves = |flags| gather(flags, ".......\n").1["moves"].clone();
    assert_eq!(moves(&["--at", "0,6"]), "RRRRRR");
    assert_eq!(moves(&["--at", "0,1"]), "LLLLLLR");
    assert_eq!(moves(&["--at", "0,1", "--radius", "2"]), "LLL");
    assert_eq!(moves(&["--at", "0,1", "--radius", "99999999999"]), "");
}

#[test]
fn senseless_requests_are_bad_usage() {
    for (flags, input, cause) in [
        (&["--at", "0,1"][..], ".#\n..\n", "not a free cell"),
        (&["--at", "2,0"], ".#\n..\n", "rows 0 to 1"),
        (&["--at", "2"], "..\n", "a row and a column"),
        (&["--radius", "2"], "..\n", "needs a cell"),
        (&[], "##\n", "no free cell"),
    ] {
        let message = refusal(&[&["gather"], flags].concat(), input);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_impossible_maze_names_two_cells() {
    let (exit, answer) = gather(&[], "..#.\n");
    assert_eq!((exit, &answer["status"]), (0, &json!("unsolvable")));
    assert_eq!(answer["cells"], json!([[0, 0], [0, 3]]));
    let sliding = run(&["gather"], "rules: gather\nmotion: slide\n....\n.#..\n....\n");
    assert!(sliding.stdout.starts_with("Gathered"), "{}", sliding.stdout);
    let trapped = "rules: gather\nmotion: slide\n#.###.#\n.......\n#.###.#\n";
    assert!(run(&["gather"], trapped).stdout.contains("can never meet, however they slide"));
}

#[test]
fn wrapping_portals_outside_and_one_way_tiles_are_honoured() {
    for maze in [
        "edge: wrap\n..#..\n",
        "edge: wrap\nmotion: slide\n._.\n###\n",
        "3 = portal\n..3#3..\n",
        "* = outside\nedge: wrap\n*..#.*\n",
        "> = oneway right\n.>..\n",
        "k = key\nd = button\no.kdo\n",
    ] {
        let level = format!("rules: gather\n{maze}");
        let solved = run(&["solve", "--json", "--rules", "gather"], &level).json().remove(0);
        let (exit, answer) = gather(&[], &level);
        assert_eq!((exit, &answer["status"]), (0, &solved["status"]), "{level}");
        assert_eq!(answer["length"], solved["length"], "{level}");
        assert_eq!(gather(&["--largest"], &level).1["particles"], answer["particles"]);
    }
    let ring = run(&["gather"], "rules: gather\nedge: wrap\n...\n");
    assert!(ring.stdout.contains("can never meet, however they step"), "{}", ring.stdout);
}

#[test]
fn a_radius_counts_the_steps_to_the_cell() {
    let level = "rules: gather\n> = oneway right\n.>.\n";
    for (at, moves, wins) in [("0,2", "", true), ("0,0", "", false), ("0,0", "LL", false)] {
        let done = run(&["verify", "--at", at, "--radius", "2", "-", moves], level);
        assert_eq!(done.exit == 0, wins, "{}{}", done.stdout, done.stderr);
    }
    assert_eq!(gather(&["--at", "0,2", "--radius", "2"], level).1["length"], 0);
    assert_eq!(gather(&["--at", "0,0", "--radius", "2"], level).1["status"], "unsolvable");
}

#[test]
fn other_rules_are_refused_by_name() {
    for (maze, rule) in [("% = gate\n.%.\n", "gates"), ("D = door\no.Do\n", "doors")] {
        let message = refusal(&["gather"], &format!("rules: gather\n{maze}"));
        assert!(message.contains(rule), "{message}");
    }
    let message = refusal(&["gather", "--at", "0,1"], "rules: gather\n3 = portal\n.3.3\n");
    assert!(message.contains("not a free cell"), "{message}");
    let marbles = "rules: marble-escape\n% = gate\n######\n#RB%O#\n######\n";
    assert!(refusal(&["convert", "--to", "contest"], marbles).contains("cannot hold gates"));
}

#[test]
fn a_particle_that_leaves_is_not_gathered() {
    let done = run(&["verify", "--at", "0,1", "-", "R"], "rules: gather\nw = spike left\noow\n");
    assert!(done.exit == 1 && done.stdout.contains("leaves the board"), "{}", done.stdout);
}

#[test]
fn the_largest_part_reaches_through_portals() {
    let level = "rules: gather\n3 = portal\n..3#...#3..\n";
    let (_, answer) = gather(&["--largest"], level);
    assert_eq!((&answer["particles"], &answer["length"]), (&json!(4), &json!(3)));
}

#[test]
fn the_limit_of_a_level_holds() {
    let status = |limit| gather(&[], &format!("rules: gather\nlimit: {limit}\n....\n")).1;
    assert_eq!((&status(2)["status"], &status(2)["limit"]), (&json!("unsolvable"), &json!(2)));
    assert_eq!(status(3)["length"], 3);
    let network = std::fs::read_to_string("levels/mazes/network.tilt").unwrap();
    let (exit, answer) = gather(&["--effort", "0"], &format!("limit: 300\n{network}"));
    assert_eq!((exit, &answer["reason"]), (3, &json!("the effort ran out")));
}

#[test]
fn each_level_of_a_pack_is_answered_in_order() {
    let done = run(&["gather", "--json"], "...\n---\n.?.\n---\n.#.\n");
    let statuses: Vec<_> = done.json().iter().map(|answer| answer["status"].clone()).collect();
    assert_eq!((done.exit, json!(statuses)), (2, json!(["solved", "invalid", "unsolvable"])));
}

#[test]
fn a_timeout_ends_with_a_valid_plan() {
    let tree = std::fs::read_to_string("levels/mazes/tree.tilt").unwrap();
    let (exit, answer) = gather(&["--timeout", "1", "--threads", "1"], &tree);
    assert!(exit == 0 && answer["optimal"] == false && verifies(&tree, &answer), "{answer}");
}

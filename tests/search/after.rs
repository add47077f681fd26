//! `--after`, and the `frames` of `--steps --json`.

use serde_json::{Value, json};

use crate::common::{refusal, run};

/// `RRR` wins, and `L` drops red into the hole.
const LANE: &str = "motion: step\ngoal: cover, keep red\nlimit: 5\npar: 3\nOR..r\n";

/// The exit code, and these fields of the first level's answer.
fn answer(line: &str, level: &str, keys: &str) -> Value {
    let done = run(&Vec::from_iter(line.split(' ').chain(["--json"])), level);
    let object = &done.json()[0];
    [done.exit.into()].into_iter().chain(keys.split(' ').map(|key| object[key].clone())).collect()
}

#[test]
fn solve_goes_on_from_the_position_within_what_is_left_of_the_limit() {
    let solve = |flags| answer(&format!("solve {flags}"), LANE, "status moves limit par");
    assert_eq!(solve("--after right --check"), json!([0, "solved", "RR", 4, null]));
    assert_eq!(solve("--after R3"), json!([0, "solved", "", 2, null]));
    assert_eq!(solve("--after="), json!([0, "solved", "RRR", 5, 3]));
    assert_eq!(solve("--after U3"), json!([0, "unsolvable", null, 2, null]));
    assert_eq!(solve("--after U6 --check"), json!([1, "unsolvable", null, 0, null]));
    assert_eq!(solve("--after U6 --limit 9"), json!([0, "solved", "RRR", 3, null]));
    assert_eq!(solve("--after R --timeout 0"), json!([3, "unknown", null, null, null]));
}

#[test]
fn what_the_moves_used_up_stays_used_up() {
    assert_eq!(answer("solve --after L", "goal: collect\n$R.$", "moves"), json!([0, "R"]));
    assert_eq!(answer("solve --after R", "goal: cover\nRRUr", "moves"), json!([0, ""]));
}

#[test]
fn a_lost_position_stays_lost() {
    let reason = "move 3 (L) loses: red leaves the board";
    let solved = answer("solve --after RLLR4", LANE, "status reason");
    assert_eq!(solved, json!([0, "unsolvable", reason]));
    let keys = "status positions depth length shortest_solutions dead_positions by_depth";
    let at_start = answer("analyze", "goal: left 2\nR..", keys);
    assert_eq!(answer("analyze --after RLLR4", LANE, keys), at_start);
    assert_eq!(answer("analyze --after RLLR4", LANE, "reason"), json!([0, reason]));
}

#[test]
fn analyze_starts_at_the_position_and_ignores_the_limit() {
    let keys = "length positions by_depth";
    assert_eq!(answer("analyze --after U9RR", LANE, keys), json!([0, 1, 4, [1, 2, 1]]));
}

#[test]
fn moves_after_a_win_are_refused_for_that_level_alone() {
    for command in ["solve", "analyze"] {
        assert!(refusal(&[command, "--after", "R4"], LANE).contains("won after 3 moves"));
        assert!(refusal(&[command, "--after", "@-"], LANE).contains("cannot both"));
        assert!(refusal(&[command, "--after", "RX"], LANE).contains("moves:1:2"));
        let pack = format!("{LANE}---\nmotion: step\ngoal: cover\nR.....r\n");
        let done = run(&[command, "--after", "R4", "--json"], pack);
        let found = Vec::from_iter(
            done.json().iter().map(|it| json!([it["status"] == "invalid", it["length"]])),
        );
        assert_eq!((done.exit, json!(found)), (2, json!([[true, null], [false, 2]])));
    }
}

#[test]
fn frames_hold_the_start_and_each_move_until_the_game_ends() {
    let at = |columns: &[usize]| Value::from_iter(columns.iter().map(|it| json!([[0, it, "red"]])));
    let frames = |line| answer(line, LANE, "frames");
    assert_eq!(frames("solve --steps"), json!([0, at(&[1, 2, 3, 4])]));
    assert_eq!(frames("solve --steps --after R"), json!([0, at(&[2, 3, 4])]));
    assert_eq!(frames("solve --steps --after L"), json!([0, null]));
    assert_eq!(frames("solve"), json!([0, null]));
    assert_eq!(frames("verify - RU --steps"), json!([1, at(&[1, 2, 2])]));
    assert_eq!(frames("verify - R3L --steps"), json!([1, at(&[1, 2, 3, 4])]));
    assert_eq!(frames("verify - LR --steps"), json!([1, [[[0, 1, "red"]], []]]));
    let gathered_elsewhere = answer("verify - LR --at 0,1 --steps", "rules: gather\noo", "frames");
    assert_eq!(gathered_elsewhere[1][2], json!([[0, 1, "plain"]]));
}

#[test]
fn frames_that_pass_the_budget_are_cut_and_say_so() {
    let level = format!("goal: none\n{}", "RRRRRRRRR.\n".repeat(10));
    let found = answer("verify - U9999 --steps --memory 1M", &level, "wins frames_cut frames");
    assert_eq!(json!([found[0], found[1], found[2]]), json!([1, false, "the memory ran out"]));
    assert!((1..9999).contains(&found[3].as_array().unwrap().len()));
}

#[test]
fn a_huge_count_of_solutions_is_printed_exactly() {
    let rows =
        format!("R{0}\n{1}{0}r\n", ".".repeat(40), format!("{}\n", ".".repeat(41)).repeat(39));
    let done = run(&["analyze", "--json"], format!("motion: step\ngoal: cover\n{rows}"));
    // 80 choose 40.
    assert!(done.stdout.contains(r#""shortest_solutions":107507208733336176461620,"#));
}

use serde_json::json;

use crate::common::run;

const STEPS: &str = "motion: step\ngoal: cover\n";

#[test]
fn reports_the_promised_fields() {
    let pack = format!("{STEPS}OR..r\n---\n{STEPS}R#r\n---\nlimit: 1\n{STEPS}R.\n.r\n");
    let done = run(&["analyze", "--json"], pack);
    let fields = ["positions", "depth", "length", "shortest_solutions", "dead_positions"];
    let found = Vec::from_iter(done.json().iter().map(|it| fields.map(|field| it[field].clone())));
    assert_eq!(json!(found), json!([[5, 3, 3, 1, 1], [1, 0, null, 0, 1], [4, 2, 2, 2, 0]]));
    assert_eq!(done.exit, 0);
}

#[test]
fn names_the_parts_that_play_no_part() {
    let done = run(&["analyze", "--json"], "goal: cover\nR..r#\n###..\nB....\n");
    let idle = done.json()[0]["idle"].as_array().unwrap().clone();
    assert!(idle.contains(&json!({ "part": "piece", "row": 2, "column": 0 })));
    assert!(idle.contains(&json!({ "part": "wall", "row": 1, "column": 1 })));
    assert!(!idle.contains(&json!({ "part": "wall", "row": 0, "column": 4 })));
}

#[test]
fn only_a_certain_chance_is_100_percent() {
    let report = |row| run(&["analyze"], format!("{STEPS}{row}")).stdout;
    assert!(report("Rr").contains("wins 100%, loses 0%"));
    // The player may walk to and fro for ever, though rounding hides that.
    assert!(report("R.r").contains("wins over 99.9%, loses 0%"));
}

#[test]
fn a_spent_budget_is_unknown() {
    let done = run(&["analyze", "--json", "--memory", "2M", "benches/levels/slide-1m.tilt"], "");
    assert_eq!((done.exit, &done.json()[0]["status"]), (3, &json!("unknown")));
}

#[test]
fn a_level_with_too_many_positions_still_gets_its_par() {
    let file = "levels/sweeping.tilt";
    let solved = run(&["solve", "--json", file], "").json().remove(0);
    let done = run(&["analyze", "--json", "--memory", "64M", file], "");
    let found = done.json().remove(0);
    assert_eq!(
        (done.exit, &found["status"], &found["solvable"]),
        (3, &json!("unknown"), &json!(true))
    );
    assert_eq!([&found["length"], &found["lower_bound"]], [&solved["length"]; 2]);
    assert_eq!(run(&["verify", file, found["moves"].as_str().unwrap()], "").exit, 0);
    assert!(["positions", "unique", "dead_positions"].iter().all(|it| found.get(it).is_none()));
    let text = run(&["analyze", "--memory", "64M", file], "").stdout;
    assert!(text.starts_with(&format!("solution     {} moves: ", solved["length"])), "{text}");
    assert!(text.ends_with("difficulty   unknown\nunfinished   the memory ran out\n"), "{text}");
}

#[test]
fn only_a_level_that_is_proved_unsolvable_has_a_null_length() {
    // No piece can reach the target, but they have very many positions.
    let rows = "R.#...B.\n..G..#..\n#...Y...\n..#....R\n.B...#..\n#..G....\nr#....#.\n";
    let done = run(&["analyze", "--json", "--memory", "16M"], format!("{STEPS}{rows}"));
    let found = done.json().remove(0);
    assert_eq!((done.exit, found.get("length")), (3, Some(&json!(null))));
    assert_eq!((&found["solvable"], &found["shortest_solutions"]), (&json!(false), &json!(0)));
    let flags = ["analyze", "--require", "unique", "--memory", "16M"];
    assert_eq!(run(&flags, format!("{STEPS}{rows}")).exit, 1);

    let found = run(&["analyze", "--json", "--timeout", "0"], format!("{STEPS}{rows}")).json();
    assert!(found[0].get("length").is_none() && found[0]["lower_bound"].is_u64(), "{found:?}");
}

#[test]
fn draws_the_graph_with_the_title_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.dot");
    let level = format!("title: a \"b\" \\N\n{STEPS}OR..r\n");
    assert_eq!(run(&["analyze", "--graph", path.to_str().unwrap()], &level).exit, 0);
    let dot = std::fs::read_to_string(&path).unwrap();
    assert!(dot.contains(r#"label="a \"b\" \\N""#), "{dot}");
    assert_eq!((dot.matches(" -> ").count(), dot.matches("penwidth").count()), (6, 3));
    let pack = format!("{level}---\n{level}");
    assert_eq!(run(&["analyze", "--graph", path.to_str().unwrap(), "--force"], pack).exit, 2);
}

#[test]
fn every_kind_of_tile_can_be_idle() {
    let legend = "1 = portal\n> = oneway right\n^ = spike up\n% = gate\nD = door\nd = button\n\
        k = key\n* = outside\nQ = piece blue + target blue";
    let level =
        format!("goal: cover, collect\n{legend}\nR$$._..r#.\n..........\n11>^%DdkOU\n*_.......Q");
    let idle = run(&["analyze", "--json"], level).json()[0]["idle"].as_array().unwrap().clone();
    let name = |it: &serde_json::Value| format!("{}@{}", it["part"].as_str().unwrap(), it["row"]);
    let expected = "pickup@0 pickup@0 portal@2 portal@2 oneway@2 spike@2 gate@2 door@2 button@2 \
        key@2 hole@2 pit@2 stop@3 target@3";
    assert_eq!(Vec::from_iter(idle.iter().map(name)).join(" "), expected);
}

#[test]
fn a_requirement_ends_with_the_levels_that_lack_it() {
    let pack = "title: Good\ngoal: cover\nR..r#\n---\ntitle: Twice\ngoal: cover\nR.\n.r\n---\n\
        title: Loose\ngoal: cover\nR.r\n#..\n---\ntitle: Turned\ngoal: cover\n#\nr\n.\n.\nR\n---\n\
        title: Stuck\ngoal: cover\nR#r\n---\ntitle: Other rules\nmotion: step\ngoal: cover\nR..r#\n";
    let summary = "Checked 6 levels for being unique, tight, distinct: 1 passed, 5 failed.
  Twice: not unique: 2 shortest solutions
  Loose: not tight: 1 idle part
  Turned: not distinct: the same as Good
  Stuck: not unique: unsolvable; not tight: unsolvable
  Other rules: not tight: 1 idle part
";
    let flags = ["analyze", "--require", "unique, Tight ,distinct"];
    let done = run(&flags, pack);
    assert!(done.exit == 1 && done.stdout.ends_with(summary), "{}", done.stdout);
    let done = run(&[&flags[..], &["--json"]].concat(), pack);
    assert_eq!((done.exit, done.json().len(), done.stderr.as_str()), (1, 6, summary));
    assert_eq!(run(&["analyze", "--require", "distinct", "--level", "2.."], pack).exit, 0);
    assert_eq!(run(&["analyze", "--require", "pretty"], pack).exit, 2);
}

#[test]
fn a_level_with_one_wall_moved_is_not_distinct() {
    let level = |row: &str| format!("goal: cover\nR..#..\n.#....\n{row}\n....#.\n..#..r\n");
    let check = |row| {
        run(&["analyze", "--require", "distinct"], [level("#....."), level(row)].join("---\n"))
    };
    assert!(check(".....#").stdout.ends_with("not distinct: within 2 cells of stdin#1\n"));
    assert_eq!(check(".#.#..").exit, 0);
}

#[test]
fn a_level_that_is_not_decided_does_not_pass() {
    let flags = ["--require", "unique", "--memory", "16M", "levels/sweeping.tilt"];
    let done = run(&[&["analyze"][..], &flags].concat(), "");
    assert!(done.exit == 3 && done.stdout.contains("0 passed, 1 not decided"), "{}", done.stdout);
}

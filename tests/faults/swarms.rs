//! What `gather` sets aside, and checking its plans.

use crate::common::{refusal, run};

const SPLIT: &str = "..#...\n###.#.\n.##...\n";

#[test]
fn the_largest_part_can_be_gathered_alone() {
    assert!(run(&["gather"], SPLIT).stdout.contains("`--largest`"));
    let done = run(&["gather", "--largest", "--json"], SPLIT);
    assert_eq!(done.json()[0]["particles"], 8);
    assert!(done.stderr.contains("keeps 8 of 11"), "{}", done.stderr);
    let plan = done.json()[0]["moves"].as_str().unwrap().to_owned();
    assert_eq!(run(&["verify", "--largest", "-", &plan], SPLIT).exit, 0);
    let part = run(&["convert", "--largest"], SPLIT).stdout;
    assert_eq!(part, "rules: gather\n\n###ooo\n###o#o\n###ooo\n");
}

#[test]
fn a_plan_is_checked_with_the_flags_that_made_it() {
    let maze = "1 1 1 1 1\n1 0 0 0 1\n1 1 1 0 1\n";
    for radius in ["0", "1", "3"] {
        let flags = ["--at", "2,2", "--radius", radius];
        let planned = run(&[&["gather", "--json"], &flags[..]].concat(), maze).json();
        let plan = planned[0]["moves"].as_str().unwrap();
        let verify = |moves: &str| run(&[&["verify", "-", moves], &flags[..]].concat(), maze);
        assert_eq!(verify(plan).exit, 0, "{plan}");
        let short = verify(&plan[..plan.len() - 1]);
        assert!(short.exit == 1 && short.stdout.contains("2,2"), "{}", short.stdout);
        assert_eq!(verify(&format!("{plan}U")).exit, 1);
    }
    // The last cell is two columns from the target, but a long walk round the wall.
    let near = "rules: gather\n.....\n.###.\n...#o\n";
    assert_eq!(run(&["verify", "--at", "2,2", "--radius", "9", "-", ""], near).exit, 1);
    assert_eq!(run(&["verify", "--at", "2,2", "--radius", "10", "-", ""], near).exit, 0);
    assert!(refusal(&["verify", "--at", "1,1", "-", "U"], maze).contains("not a free cell"));
    assert!(refusal(&["verify", "--radius", "1", "-", "U"], maze).contains("needs a cell"));
}

#[test]
fn rules_and_goals_are_not_set_aside_without_a_word() {
    let warning = |level| run(&["gather"], level).stderr;
    let marbles = warning("rules: marble-escape\nlimit: 3\nR.B\n..O");
    for part in ["goal", "collisions", "holes", "colours", "limit"] {
        assert!(marbles.contains(part), "{marbles}");
    }
    assert!(warning("rules: gather\nedge: fall\no.o").contains("open edge"));
    for level in
        ["o.o", "rules: gather\nmotion: slide\n...", "rules: gather\ngoal: left 1, cover\no.x"]
    {
        assert_eq!(warning(level), "");
    }
}

//! What `gather` sets aside, and checking its plans.

use crate::common::{refusal, run};
use crate::input;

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
fn a_level_that_is_no_swarm_is_refused_unless_its_ground_is_asked_for() {
    for (level, part) in [
        ("rules: marble-escape\nlimit: 3\nR.B\n#.O", "collisions, colours, goal"),
        ("rules: gather\ncollision: block\no.o", "collisions"),
        ("rules: gather\nR.B", "colours"),
        ("rules: gather\ngoal: left 2\nooo", "goal"),
        ("rules: gather\ngoal: left 1, collect\noo$", "goal"),
        ("rules: gather\ngoal: left 1, cover\noor", "goal"),
        ("rules: gather\ngoal: left 1, cover\nooxx", "goal"),
        ("2 3\no.o\n###", "collisions"),
    ] {
        for command in [&["gather"][..], &["gather", "--largest"], &["verify", "--at=0,0", "LL"]] {
            let message = refusal(command, level);
            assert!(message.contains(part) && message.contains("`--rules gather`"), "{message}");
        }
        let planned = run(&["gather", "--rules", "gather", "--json"], level).json();
        let plan = planned[0]["moves"].as_str().unwrap();
        assert_eq!(run(&["verify", "--rules", "gather", plan], level).exit, 0, "{level}");
    }
    let done = run(&["gather", "--rules", "gather", "--json"], "rules: thinkfun\npar: 1\nG.B");
    let warning = done.json()[0]["warnings"][0].as_str().unwrap().to_owned();
    assert!(warning.ends_with("collisions, colours, goal, par") && done.stderr.contains(&warning));
}

#[test]
fn a_swarm_is_planned_for_as_it_is_written() {
    for level in ["o.o", "rules: gather\nR$Rx", "rules: gather\ngoal: left 1, cover\no.ox"] {
        let done = run(&["gather", "--json", "--rules", "gather"], level);
        let solved = run(&["solve", "--json", "--rules", "gather"], level);
        assert_eq!((&done.json()[0]["length"], &*done.stderr), (&solved.json()[0]["length"], ""));
    }
    assert_eq!(run(&["verify", "URR"], "rules: gather\n...\n.#.").exit, 0);
    let apart = "rules: gather\ngoal: left 1, cover\nooo#x";
    assert_eq!(run(&["gather", "--largest", "--json"], apart).json()[0]["status"], "unsolvable");
}

#[test]
fn no_plan_loses_a_particle() {
    // Each lets one move to the right leave a single particle, which the goal alone would accept.
    for maze in ["o.oO", "o.oU", "a = hole red\no.oa", "w = spike left\no.ow", "edge: fall\n#o.o"] {
        let level = format!("rules: gather\n{maze}");
        let done = run(&["gather"], &level);
        assert_eq!(done.stdout.lines().last(), Some("LL"), "{maze}");
        assert!(done.stdout.contains("without losing a particle") && done.stderr.is_empty());
        let checked = run(&["verify", "--at", "0,2", "RR"], &level);
        assert!(checked.exit == 1 && checked.stdout.contains("move 1 (R) loses"), "{maze}");
    }
    let hole = input("gather-hole.tilt");
    assert_eq!(run(&["gather", "--json", &hole], "").json()[0]["moves"], "LL");
    assert_eq!(run(&["verify", &hole, "--at", "0,2", "RR"], "").exit, 1);
    assert!(refusal(&["gather", "--at", "0,3", &hole], "").contains("not a free cell"));
    let fall = run(&["gather", "--json", &input("gather-fall.tilt")], "").json().remove(0);
    assert_eq!(fall["status"], "unsolvable");
    assert_eq!(fall["reason"], "every move takes a particle off the board");
    let ring = "rules: gather\nedge: wrap\nmotion: slide\n#o.\n.o.\n###";
    assert_eq!(run(&["gather", "--json"], ring).json()[0]["length"], 1);
    assert_eq!(run(&["verify", "--at", "0,2", "R"], ring).exit, 1);
}

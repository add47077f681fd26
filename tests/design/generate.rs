use crate::common::{refusal, run};

#[test]
fn packs_pass_the_check_of_their_par() {
    let made = run(&["generate", "thinkfun", "--length", "12..16", "--unique", "--count", "5"], "");
    assert_eq!((made.exit, made.stderr.as_str()), (0, ""));
    assert_eq!(run(&["solve", "--check"], &made.stdout).exit, 0);
    let analyses = run(&["analyze", "--json"], &made.stdout).json();
    assert_eq!(analyses.len(), 5);
    for analysis in analyses {
        assert!((12..=16).contains(&analysis["length"].as_u64().unwrap()));
        assert_eq!(analysis["shortest_solutions"], 1);
    }
}

#[test]
fn a_tight_pack_of_another_size_passes_every_requirement() {
    let flags = "generate thinkfun --size 4x5 --length 4..9 --unique --tight --count 8";
    let made = run(&Vec::from_iter(flags.split(' ')), "");
    assert_eq!((made.exit, made.stderr.as_str()), (0, ""));
    let grid = Vec::from_iter(made.stdout.lines().skip(4).take(5));
    assert_eq!((grid[0].len(), &grid[2][2..3], grid[4]), (5, "O", "---"));
    assert_eq!(run(&["analyze", "--require", "unique,tight,distinct"], made.stdout).exit, 0);
    for (template, size, cause) in [
        ("marble-escape", "3x3", "does not fit"),
        ("thinkfun", "5", "as in 7x9"),
        ("thinkfun", "0x5", "as in 7x9"),
        ("two-coins", "9999999999x9999999999", "at most 65536 cells"),
        ("levels/first-steps.tilt", "5x5", "needs a built-in template"),
    ] {
        assert!(refusal(&["generate", template, "--size", size], "").contains(cause), "{size}");
    }
}

#[test]
fn a_kit_that_is_too_small_for_variety_gives_its_levels_with_a_warning() {
    let made = run(&["generate", "thinkfun", "--kit", "G=1", "--count", "2", "--json"], "");
    assert_eq!((made.exit, &made.json()[1]["varied"]), (0, &false.into()));
    assert!(made.stderr.contains("differ in only 2 cells, not 3"), "{}", made.stderr);
}

#[test]
fn built_in_templates_make_contest_inputs() {
    for (template, problem) in [("marble-escape", "13460"), ("two-coins", "16197")] {
        let made = run(&["generate", template, "--length", "10", "--count", "3"], "");
        let boards = run(&["convert", "--to", "contest"], made.stdout);
        assert_eq!(run(&["answer", problem], boards.stdout).stdout, "10\n10\n10\n");
    }
}

#[test]
fn an_impossible_request_ends_with_what_was_found() {
    let arguments = ["generate", "--kit", "G=1", "--count", "9", "--timeout", "1"];
    let made = run(&arguments, "rules: thinkfun\n..O..\n");
    assert_eq!((made.exit, made.stdout.matches("par: 1").count()), (3, 2));
    assert!(made.stderr.contains("found 2 of 9 levels: the time ran out"), "{}", made.stderr);
}

#[test]
fn the_hardest_keep_to_the_limit() {
    let template = "rules: marble-escape\nlimit: 4\n......\n......\n......\n......\n......\n......";
    let made = run(&["generate", "--kit", "#=0..30,R=1,B=1,O=1", "--hardest", "--json"], template);
    let level = &made.json()[0];
    assert_eq!(
        (made.exit, &level["length"], &level["proved_hardest"]),
        (0, &4.into(), &true.into())
    );
}

#[test]
fn a_level_is_its_own_kit() {
    let made = run(&["generate", "--count", "3"], "rules: marble-escape\nRB.#\n....\n#..O\n");
    let untitled = made.stdout.lines().filter(|line| !line.starts_with("title"));
    assert_eq!((made.exit, untitled.flat_map(|line| line.matches('R')).count()), (0, 3));
}

#[test]
fn bad_kits_and_templates_are_explained() {
    for (template, kit, cause) in [
        ("thinkfun", "G", "entry 1, `G`: expected a grid character and a count"),
        ("thinkfun", "G=1,Z=1", "entry 2, `Z=1`: this is neither"),
        ("thinkfun", "G=2..1", "the range is empty"),
        ("thinkfun", "G=-1", "expected a number"),
        ("thinkfun", "G=1,G=2", "has `G` already"),
        ("thinkfun", ".=1", "floor is what the kit leaves over"),
        ("thinkfun", "G=20,#=5", "needs 25 floor cells, and the template has 24"),
        ("thinkfun", "", "the kit is empty"),
        ("thinkfn", "G=1", "neither a file nor a built-in template"),
    ] {
        for command in ["generate", "census"] {
            let done = run(&[command, template, "--kit", kit], "");
            assert!(done.exit == 2 && done.stderr.contains(cause), "{kit}: {}", done.stderr);
        }
    }
}

#[test]
fn a_kit_lays_portals_in_pairs() {
    let template = "goal: cover\n1 = portal\n2 = portal far\n% = gate\n2...\n....\n...2";
    let made = run(&["generate", "--kit", "1=2,%=1,R=1,r=1", "--length", "4.."], template);
    assert_eq!((made.exit, made.stderr.as_str()), (0, ""));
    assert_eq!(run(&["solve", "--check"], &made.stdout).exit, 0);
    for (kit, cause) in [("1=0..1,R=1", "write `1=2`"), ("2=2,R=1", "has both portals")] {
        let done = run(&["census", "--kit", kit], template);
        assert!(done.exit == 2 && done.stderr.contains(cause), "{kit}: {}", done.stderr);
    }
}

#[test]
fn a_census_counts_the_boards_with_a_pair_of_portals_and_those_with_none() {
    let boards = |kit| {
        let done = run(&["census", "--json", "--kit", kit], "goal: cover\n1 = portal\n...\n..r");
        done.json()[0]["boards"].as_u64().unwrap()
    };
    assert_eq!([boards("R=1"), boards("1=2,R=1"), boards("1=0..2,R=1")], [5, 30, 35]);
}

#[test]
fn a_sample_is_a_pack_with_true_pars_and_no_copies() {
    let flags = "generate marble-escape --size 5x6 --sample --split test --length 2..9 --count 500";
    let flags = Vec::from_iter(flags.split(' '));
    let made = run(&flags, "");
    assert_eq!((made.exit, made.stderr.as_str()), (0, ""));
    let solved = run(&["solve", "--check", "--json"], &made.stdout);
    assert_eq!((solved.exit, solved.json().len()), (0, 500));
    let objects = run(&[&flags[..], &["--json"]].concat(), "").json();
    assert!(made.stdout.ends_with(objects[499]["tilt"].as_str().unwrap()));
    let levels = Vec::from_iter(tiltwise::read_levels(made.stdout.as_bytes()).flatten());
    assert!(tiltwise::design::near_copies(&levels).iter().all(|copy| copy.cells > 0));
}

#[test]
fn a_request_that_no_level_can_meet_is_refused_at_once() {
    let template = "goal: cover\nD = door\nk = key\n....\n....";
    for (flags, cause) in [
        ("--kit D=1,R=1,r=1", "nothing opens the door"),
        ("--kit R=1", "has no target"),
        ("--kit R=1,r=1 --uses door", "`door` cannot act"),
        ("--kit R=1,r=1 --uses dor", "`dor` is no tile or kind of piece"),
        ("--kit R=1,r=1 --sample --split test", "the kit lays none"),
        ("--kit R=1,r=1 --split test", "--sample"),
        ("--kit R=1,r=1 --sample --curve", "cannot be used with"),
    ] {
        let words = Vec::from_iter(["generate"].into_iter().chain(flags.split(' ')));
        assert!(refusal(&words, template).contains(cause), "{flags}");
    }
}

#[test]
fn the_shipped_packs_have_true_pars() {
    for (pack, least) in [("levels/graded.tilt", 60), ("levels/hardest.tilt", 3)] {
        let done = run(&["solve", "--check", "--json", pack], "");
        assert!(done.exit == 0 && done.json().len() >= least, "{pack}: {}", done.stderr);
    }
}

#[test]
fn the_built_in_pack_is_a_good_one() {
    let flags = ["analyze", "--json", "--require", "unique,tight,distinct", "levels/graded.tilt"];
    let done = run(&flags, "");
    assert_eq!(done.exit, 0, "{}", done.stderr);
    let levels = done.json();
    // The lessons on tiles follow the graded levels.
    assert!(levels[..64].iter().map(|it| it["difficulty"].as_f64()).is_sorted());
    let titles =
        std::collections::HashSet::<_>::from_iter(levels.iter().map(|it| it["level"].as_str()));
    assert_eq!(titles.len(), levels.len());
}

//! Kinds of piece in a census, a pack and a kit.

use std::collections::BTreeMap;

use tiltwise::design::near_copies;
use tiltwise::{Level, Options, solve};

use crate::common::run;

/// A census solves one layout for all its images, of which a mirrored piece leaves only four.
#[test]
fn a_census_of_each_kind_counts_what_solving_every_board_does() {
    for kind in ["mirror", "reverse", "boxes"].map(|it| format!("{it}: blue")) {
        let header = format!("{kind}\ngoal: cover\n");
        let mut expected = BTreeMap::<usize, u64>::new();
        for number in 0..9usize.pow(4) {
            let mut cells = [b'.'; 9];
            (0..4).for_each(|at| cells[number / 9usize.pow(at) % 9] = b"#bRB"[at as usize]);
            if cells.iter().filter(|&&cell| cell != b'.').count() == 4 {
                let rows = Vec::from_iter(cells.chunks(3).map(String::from_utf8_lossy));
                let level: Level = format!("{header}{}", rows.join("\n")).parse().unwrap();
                if let Some(solution) = solve(&level, &Options::new().threads(1)).solution() {
                    *expected.entry(solution.moves().len()).or_default() += 1;
                }
            }
        }
        let flags = ["census", "--json", "--kit", "#=1,b=1,R=1,B=1", "-"];
        let census = &run(&flags, format!("{header}...\n...\n...")).json()[0];
        let counts = census["by_length"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap());
        assert_eq!(
            BTreeMap::from_iter(counts.enumerate().filter(|it| it.1 > 0)),
            expected,
            "{kind}"
        );
    }
}

#[test]
fn a_quarter_turn_is_a_copy_unless_pieces_are_mirrored() {
    let copies = |one: &str, other: &str| {
        let boards = [(one, "RB#.\n..r.\n#...\n...b"), (other, "R.#.\nB...\n#r..\n...b")];
        let level = |(kind, grid)| format!("{kind}: blue\ngoal: cover\n{grid}").parse().unwrap();
        near_copies(&boards.map(level)).len()
    };
    assert_eq!(copies("reverse", "reverse"), 1);
    assert_eq!(copies("mirror", "mirror") + copies("reverse", "boxes"), 0);
}

#[test]
fn a_kit_may_not_tear_a_body() {
    let done =
        run(&["generate", "--kit", "R=2,O=0..1", "-"], "stick: red\ngoal: join red\n...\n...");
    assert!(done.exit == 2 && done.stderr.contains("`stick` does not go with a hole"));
}

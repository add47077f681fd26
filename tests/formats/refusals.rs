//! What cannot be read without a guess is refused, with its place, its cause and the likely fix.

use tiltwise::{parse_moves, read_levels};

use crate::{read, sample};

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, place: &str, cause: &str) {
    let error = read(text).unwrap_err().to_string();
    assert!(error.starts_with(&format!("{place}: ")) && error.contains(cause), "{error}");
}

#[test]
fn contest_inputs() {
    let marbles = |from, to| sample("marbles.txt").replace(from, to);
    assert_refused(marbles("O", "0"), "6:4", "did you mean the hole, a capital `O`?");
    assert_refused(marbles("O", "o"), "6:4", "did you mean the hole, a capital `O`?");
    assert_refused(marbles("R", "."), "2:1", "no red marble");
    assert_refused(marbles("##.O", "##BO"), "6:3", "2 blue marbles");
    assert_refused(marbles("6 7", "7 6"), "1:1", "swapped: rows come first, `6 7`");
    assert_refused(marbles("6 7", "5 7"), "1:1", "says 5 rows of 7 cells, but the grid has 6 rows");
    assert_refused(marbles("#.#...#", "#.#..#"), "4:7", "ragged row");
    assert_refused(marbles("#.#...#", "#.# ..#"), "4:4", "a space is not a cell");
    assert_refused(marbles("6 7\n#######\n", ""), "1:1", "outer ring");
    assert_refused("1 4\no.oo", "2:4", "3 coins");
    assert_refused("1 4\nO..O", "2:1", "a small `o`");
    assert_refused("2,3\no,,.\n.,o,.", "2:3", "an empty cell");
    assert_refused("10 10", "1:1", "no grid follows");
    assert_refused("1", "1:1", "no grid follows");
    assert_refused("..#\n...", "1:1", "--rules");
}

#[test]
fn uva_inputs() {
    let gems = |from, to| sample("uva.txt").replace(from, to);
    assert_refused(gems("#  # @#", "# # @#"), "5:1", "each space is a cell");
    assert_refused(gems("#  # @#", "#  # 4#"), "5:6", "`4` is not in UVa's format");
    assert_refused(gems("#  # @#", "#  #  @"), "5:7", "outer ring");
    assert_refused(gems("#2    #\n", ""), "2:1", "says 5 rows");
}

#[test]
fn rules_that_do_not_go_together() {
    let refused = |header: &str, place, cause| {
        assert_refused(format!("goal: none\n{header}\n\nRBX"), place, cause);
    };
    refused("X = floor\nboxes: red\nmirror: blue", "3:1", "`boxes` does not go with `mirror`");
    refused("X = floor\nreverse: red\nstick: blue", "4:1", "`stick` does not go with `reverse`");
    refused("X = floor\nreverse: red\nmirror: Red", "4:1", "with `reverse` for red");
    refused("X = floor\nstick: red\nedge: wrap", "3:1", "`stick` does not go with `edge: wrap`");
    refused("X = floor\nstick: red\ncollision: swap", "3:1", "with `collision: swap`");
    refused("X = pit blue\nstick: red", "3:1", "`stick` does not go with a pit");
    refused("X = floor\nmatch: red blue", "3:12", "a comma separates colours");
    refused("X = floor\nbox: red", "3:1", "did you mean `boxes`?");
    let level: tiltwise::Level = "stick: red\ngoal: none\nR.".parse().unwrap();
    let json = tiltwise::format::json_text(&level).to_string().replace("block", "merge");
    assert!(read(json).unwrap_err().cause().contains("with `collision: merge`"));
    let pddl = tiltwise::format::pddl_problem(&level).err().unwrap();
    assert_eq!(pddl.to_string(), "PDDL is not written for pieces that stick");
}

#[test]
fn tilt_files() {
    assert_refused("rule: thinkfun\nG.O", "1:1", "did you mean `rules`?");
    assert_refused("rules: marble_escape\nR.O", "1:8", "did you mean `marble-escape`?");
    assert_refused("goal: cover colect\nR.r", "1:13", "a comma separates");
    assert_refused("goal: cover\nlimit 5\nR.r", "2:7", "expected a colon");
    assert_refused("goal: cover\npar: -1\nR.r", "2:6", "whole number");
    assert_refused("goal: cover\nR.r\ngoal: none\nR.r", "3:1", "`---` separates");
    assert_refused("goal: cover\nQ = piece red + hole\nQ.r", "2:5", "`+` puts one piece on");
    assert_refused("goal: cover\nＲ\u{200b}?r", "2:3", "unknown character `?`");
    assert_refused("title: No goal\nR.r", "2:1", "no goal");
    assert_refused("goal: cover", "1:1", "no grid");
    assert_refused("goal: cover\n+-+-+\nR r|\n+-+-+", "3:1", "leading spaces count");
    assert_refused("goal: cover\n+-+-+\n|R r|", "3:1", "bottom row");
}

#[test]
fn tiles_that_lack_a_part() {
    let tile = |meaning: &str, grid: &str| format!("goal: none\n1 = {meaning}\n{grid}");
    assert_refused(tile("portal", "R..\n.1."), "4:2", "has no partner");
    assert_refused(tile("portal", "1 . 1 1\n. R . 1"), "3:7", "the third of its name");
    assert_refused(tile("portal a\n2 = portal b", "1R12"), "4:4", "row 0, column 3");
    assert_refused(tile("portal", "+-+-+\n|R .|\n+ + +\n|. 1|\n+-+-+"), "6:4", "no partner");
    assert_refused(tile("portal far away", "1R1"), "2:16", "a name is one word");
    assert_refused(tile("oneway", "1R"), "2:5", "needs a direction");
    assert_refused(tile("spike north", "1R"), "2:11", "unknown direction");
    assert_refused(tile("one-way up", "1R"), "2:5", "did you mean `oneway`?");
    assert_refused(tile("gate red", "1R"), "2:10", "takes no colour, name or direction");
    for ground in ["gate", "key", "portal", "spike up", "outside"] {
        assert_refused(tile(&format!("piece red + {ground}"), "1.1"), "2:5", "`+` puts");
    }
    let json = tiltwise::format::json_text(&tile("portal", "1R1").parse().unwrap()).to_string();
    let column = json.find("[[1,0,1]]").unwrap() + 3;
    assert_refused(json.replace("[[1,0,1]]", "[[1,0,0]]"), &format!("1:{column}"), "no partner");
}

#[test]
fn other_tools_files() {
    let maze = |from, to| sample("lmsolve-goal.txt").replace(from, to);
    assert_refused(maze("goal =", "gaol ="), "3:1", "did you mean `goal`?");
    assert_refused(maze("goal =", "start ="), "3:1", "already given");
    assert_refused(maze("goal = (2,1)\n", ""), "1:1", "`goal` is missing");
    assert_refused(maze("(2,1)", "(1,3)"), "3:1", "the column comes first");
    assert_refused(maze("\nEOF", ""), "4:1", "no line `EOF`");
    assert_refused(maze("\n -  \n", "\n-\n").replace("\n  - \n", "\n-\n"), "7:2", "trimmed");
    assert_refused("2 1 0\n0 0\n0 0\n0 0 0", "3:1", "where marble 1 starts");
    assert_refused("3 1 1\n0 0\n1 1\n0 0 2 2\n0 0 0", "4:1", "neighbouring");
    assert_refused("3 2 0\n0 0\n1 1", "1:1", "ends before");
    assert_refused("2\nP.\n..", "2:1", "exactly 2");
    assert_refused("2\nG .\n. 0", "3:3", "a capital `O`");
    assert_refused("0,1,1\n1,2,0", "2:3", "only 0 and 1");
    assert_refused("0,0,0\n0,0,0", "1:1", "--invert");
}

#[test]
fn a_first_row_with_a_slip_is_not_skipped_as_a_heading() {
    assert_refused("n/a,1,1,0\n0,0,1,0\n1,1,1,0", "1:1", "not `n/a`");
    assert_refused("about 0,1\n0,1\n1,1", "1:1", "not `about 0`");
    assert_refused("left,mid,right\n0,1,1\n1,1,0", "1:1", "without a heading");
    assert_refused("wall.\no...o", "1:1", "`wall.` is not a row of cells");
    assert_refused("My board\no...o", "1:1", "size line");
    assert_refused("~~~\no.o", "1:1", "not a row of cells");
    assert_refused(";.#\no.o", "1:1", "looks like a row");
    for text in ["Input\no...o", "# Example 2\no.....o", "My board\n1 3\no.o", "; a b\no.o"] {
        assert!(read(text).is_ok(), "{text}");
    }
}

#[test]
fn brackets_that_make_no_maze() {
    assert_refused("[[1, 1],\n [1]]", "2:4", "ragged row");
    assert_refused("[[1, 1],\n [1, 1]", "2:2", "cut short");
    assert_refused("[[[1], [1]]]", "1:3", "two dimensions");
    assert_refused("[[1, 0], 1]", "1:10", "outside the brackets of a row");
    assert_refused("[[1, 0]]\n[[1, 1]]", "2:1", "second matrix");
    assert_refused("np.array([[1, 0], [1, 1]]).T", "1:27", "outside the brackets");
    assert_refused("[1, 1,\n 0, 1]", "1:1", "one row or many");
    assert_refused(format!("[{0}\n {0}]", "1 ".repeat(36)), "1:1", "one row or many");
    assert_refused("[[1 ... 1]]", "1:5", "`numpy.save`");
}

#[test]
fn maps_and_pasted_boards() {
    let map = |from, to| sample("maze.map").replace(from, to);
    assert_refused(map("height 3", "height 4"), "7:1", "ends here");
    assert_refused(map("height 3", "height 2"), "7:1", "goes on here");
    assert_refused(map("TT.@", "TT."), "6:1", "width of 4");
    assert_refused(map("TT.@", "T?.@"), "6:2", "not `?`");
    assert_refused("2 3 o.. .?o", "1:10", "unknown character `?`");
    assert_refused("1 3 o.o 1 3 o.o", "1:13", "a line of its own");
    assert_refused("1 3\no.o\n...", "1:1", "the grid has 2 rows");
    assert_refused("1 3\no.o\nlimit: 5", "1:1", "has no size line");
}

#[test]
fn what_is_no_level() {
    assert_refused("", "1:1", "empty");
    assert_refused(" \n; only a comment\n---\n", "1:1", "empty");
    assert_refused("Hello there", "1:1", "only words");
    assert_refused(b"PK\x03\x04\x14\0\0\0", "1:3", "binary");
    assert_refused([0; 100], "1:1", "binary");
}

#[test]
fn a_bad_level_costs_only_itself() {
    let good = sample("coins.txt");
    for pack in [
        format!("{good}---\ngoal: ?\nR\n---\n{good}"),
        format!("{good}---\nSome words\n---\n{good}"),
        format!("{good}2 2\no?\n.o\n{good}"),
        format!("{good}---\n{}\nR\n---\n{good}", ".".repeat(3 << 20)),
        "2 1 0 0 0 1 1\n2 1 0 0 O 1 1\n2 1 0 0 0 1 1\n0 0 0".to_owned(),
        "2 1 0 0 0 1 1\n99999 1 0 0 0 1 1\n2 1 0 0 0 1 1\n0 0 0".to_owned(),
    ] {
        let read = Vec::from_iter(read_levels(pack.as_bytes()).map(|level| level.is_ok()));
        assert_eq!(read, [true, false, true]);
    }
}

#[test]
fn moves() {
    for (typed, column, cause) in [
        ("LDX", 3, "unknown move"),
        ("left, rihgt", 8, "did you mean `right`?"),
        ("3R", 1, "as in `R3`"),
        ("L → D → R", 1, "write letters alone"),
        ("left > down", 1, "write letters alone"),
        ("R99999999999999999999", 1, "move list limit"),
    ] {
        let error = parse_moves(typed).unwrap_err();
        assert!(error.column() == column && error.cause().contains(cause), "{error}");
    }
}

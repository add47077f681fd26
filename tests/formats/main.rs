//! Reading and writing levels, as users of the library and of the command see it.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
mod damage;
mod json;
mod limits;
mod refusals;
mod saved;

use std::fs;

use tiltwise::{Level, Options, ReadError, read_levels, solve};

/// Each sample that is text, with the shortest length of each of its levels.
const SAMPLES: [(&str, &[Option<usize>]); 15] = [
    ("marbles.txt", &[Some(2)]),
    ("coins.txt", &[Some(2)]),
    ("rit.txt", &[Some(2)]),
    ("atcoder.txt", &[Some(5)]),
    ("icpc.txt", &[Some(2), None]),
    ("uva.txt", &[Some(3), Some(2)]),
    ("lmsolve-goal.txt", &[Some(2)]),
    ("lmsolve-goals.txt", &[Some(3)]),
    ("lmsolve-pair.txt", &[Some(2)]),
    ("thin.tilt", &[Some(2)]),
    ("pack.tilt", &[Some(2), Some(1)]),
    ("maze.csv", &[Some(4)]),
    ("maze.json", &[Some(4)]),
    ("maze.map", &[Some(4)]),
    ("maze-savetxt.txt", &[Some(4)]),
];

fn sample_path(name: &str) -> String {
    format!("{}/tests/formats/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn sample(name: &str) -> String {
    fs::read_to_string(sample_path(name)).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Level>, ReadError> {
    read_levels(bytes.as_ref()).collect()
}

#[test]
fn every_format_is_recognised_and_has_its_rules() {
    for (name, expected) in SAMPLES {
        let length = |level| solve(level, &Options::new()).solution().map(|s| s.moves().len());
        let levels = read(sample(name)).unwrap();
        assert_eq!(Vec::from_iter(levels.iter().map(length)), expected, "{name}");
    }
}

#[test]
fn pictures_and_arrays_give_the_maze_of_the_matrix() {
    let maze = read(sample("maze.csv")).unwrap();
    assert_eq!(maze[0].to_string(), "rules: gather\n\n#oo#\n##o#\nooo#\n");
    let pictures = ["maze.png", "maze-transparent.png", "maze.pgm", "maze.bmp", "maze.jpg"];
    for name in pictures.into_iter().chain(["maze.npy", "maze-columns.npy"]) {
        let bytes = fs::read(sample_path(name)).unwrap();
        assert_eq!(read(&bytes).as_ref(), Ok(&maze), "{name}");
        assert!(read(&bytes[..bytes.len() / 2]).unwrap_err().cause().contains("cut short"));
    }
    for text in [
        "0110\n0010\n1110",
        "[[0 1 1 0]\n [0 0 1 0]\n [1 1 1 0]]",
        "[[0. 1. 1. 0.]\n [0. 0. 1. 0.]\n [1. 1. 1. 0.]]",
        "[0, 1, 1, 0]\n[0, 0, 1, 0]\n[1, 1, 1, 0]",
        "[[0 1\n  1 0]\n [0 0\n  1 0]\n [1 1\n  1 0]]",
        "array([[0, 1, 1, 0], [0, 0, 1, 0],\n [1, 1, 1, 0]],\n dtype=uint8)",
        "{\"maze\": [[false,true,true,false],[false,false,true,false],[true,true,true,false]]}",
        "# My maze\nmaze = np.array([ # from the top\n[0,1,1,0],\n[0,0,1,0],\n[1,1,1,0],\n])",
        "[0 1 1 0; 0 0 1 0; 1 1 1 0]",
        "A = [0, 1, 1, 0\n; 0, 0, 1, 0;\n1, 1, 1, 0];",
        "[0 1 1 0\n 0 0 1 0\n 1 1 1 0]",
        "0 1 1 0\n0.0 0 1 0\n1 1 1 0",
        "0,0;1,0;1,0;0,0\n0,0;0,0;1,0;0,0\n1,0;1,0;1,0;0,0",
        "FALSE,TRUE,TRUE,FALSE\nFALSE,FALSE,TRUE,FALSE\nTRUE,TRUE,TRUE,FALSE",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&maze), "{text}");
    }
}

#[test]
fn a_matrix_may_be_one_long_line_or_a_line_for_each_cell() {
    for gap in [", ", ",\n"] {
        let row = format!("[{}]", ["1"; 700].join(gap));
        let levels = read(format!("[{}]", vec![row; 600].join(gap))).unwrap();
        assert_eq!((levels[0].height(), levels[0].width()), (600, 700));
    }
}

#[test]
fn only_two_coins_with_a_size_line_has_a_limit() {
    let limit = |text: &str| text.parse::<Level>().unwrap().limit();
    let (coins, marbles) = (sample("coins.txt"), sample("marbles.txt"));
    assert_eq!((limit(&coins), limit(&coins[4..])), (Some(10), None));
    assert_eq!((limit(&marbles), limit(&marbles[4..])), (None, None));
}

#[test]
fn rows_may_look_like_other_lines() {
    for (legend, grid) in [
        ("~ = hole", "R..\n~~~\n..."),
        ("p = wall\na = wall", "par\nR.."),
        (", = floor", ",,,\nR,."),
        ("1 = wall\n2 = stop", "121\nR.1"),
    ] {
        let level: Level = format!("goal: none\n{legend}\n{grid}").parse().unwrap();
        assert_eq!((level.height(), level.width()), (grid.lines().count(), 3), "{grid}");
    }
}

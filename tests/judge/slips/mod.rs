//! The clues for programs with one slip each, which is made by changing one word of a right one.
//!
//! A comment at the end of a line names its part of the program, and only such lines are changed.
//! Each program writes to standard error the positions that it reaches in one move.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde_json::Value;

use super::{common, text};

const PROGRAMS: [(&str, &str); 3] = [
    ("13460", include_str!("apart.c")),
    ("15653", include_str!("in-turn.c")),
    ("16197", include_str!("coins.c")),
];
/// How many changes of each program are tried. Some of them are harmless, or do not compile.
const CHANGES: usize = 36;

/// Words that a slip of the hand or the eye turns into each other.
const CONFUSED: &str = "< <=, > >=, > <, >= >, == !=, != ==, && ||, || &&, + -, - +, += -=, -= +=, \
    * +, 0 1, 1 0, 1 2, 2 1, 4 3, 10 9, 10 11, 100 10, continue break, break continue, n m, m n, \
    x y, y x, ny nx, nx ny, dx dy, dy dx, rx ry, ry rx, bx by, by bx, rx bx, bx rx, ry by, by ry, \
    red blue, blue red, s t, t s, head tail, 'O' '0', 'o' 'O', 'R' 'B', 'B' 'R', '#' '.'";

/// For each clue that points to a part of the program, the parts in which a slip can make it true.
const POINTS_TO: &[(&str, &str)] = &[
    ("guess.limit- guess.no-limit guess.needless-limit guess.gives-up", "limit count"),
    ("clue.past-the-limit clue.no-answer guess.count scope.one-too-many", "limit count print out"),
    ("clue.for-none guess.no-solution-value", "print"),
    ("guess.ends-early", "queue seen limit step"),
    ("guess.seen- scope.many-positions", "seen"),
    ("scope.large-boards", "seen step"),
    ("guess.loses-meeting guess.overtakes guess.wrong-marble-first", "meet"),
    ("guess.skips-a-direction report.one-direction", "directions step out meet"),
    ("guess.both- guess.blue- guess.break-when guess.falls-early guess.one-coin", "out"),
    ("guess.rolls-over-hole guess.passes-walls guess.row-wraps", "out step"),
    ("guess.empty-queue guess.depth-first scope.no-solution", "queue"),
    ("clue.other-letter clue.colours-swapped", "read out step"),
];

struct Slip {
    source: String,
    part: &'static str,
    /// The changed line, and the word that was replaced in it.
    text: String,
    word: &'static str,
}

/// Names, numbers, operators and the rest, which join to give the line again.
fn words(line: &str) -> Vec<&str> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"'#".contains(byte);
    let is_operator = |byte: &u8| b"<>=!&|+-".contains(byte);
    let chunks = line.as_bytes().chunk_by(|one, other| {
        is_name(one) && is_name(other) || is_operator(one) && is_operator(other)
    });
    chunks.map(|chunk| str::from_utf8(chunk).unwrap()).collect()
}

/// Every change of one word, and the loss of each whole statement.
fn slips(program: &'static str) -> Vec<Slip> {
    let (lines, mut slips) = (Vec::from_iter(program.lines()), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let Some((code, part)) = line.split_once(" // ") else { continue };
        let words = words(code);
        let changed = (0..words.len()).flat_map(|place| {
            let pairs = CONFUSED.split(", ").map(|pair| pair.split_once(' ').unwrap());
            let others = pairs.filter(|pair| pair.0 == words[place]).map(|pair| pair.1);
            let with = |new| [&words[..place], &[new], &words[place + 1..]].concat().concat();
            Vec::from_iter(others.map(|new| (with(new), words[place])))
        });
        let lost = code.ends_with(';').then(|| (";".to_owned(), ""));
        for (text, word) in changed.chain(lost) {
            let source = [&lines[..index], &[&text], &lines[index + 1..]].concat().join("\n");
            slips.push(Slip { source, part, text, word });
        }
    }
    slips
}

/// The positions that a right program reaches in one move.
fn first_positions(right: &Path, input: &str) -> String {
    let mut command = Command::new(right);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Nothing,
    /// It states what happened, but that is not the slip or its first effect.
    BareFact,
    /// It names the line at which the program crashes, or the loop that it never leaves.
    Line,
    True,
    False,
}

fn worth(clue: &Value, result: &Value, slip: &Slip, right: &Path) -> Worth {
    let field = |name: &str| result[name].as_str().unwrap();
    let (kind, moves) = (clue["kind"].as_str().unwrap(), clue["moves"].as_str().unwrap());
    let (own, due) = (field("stderr"), first_positions(right, field("input")));
    let true_if = |holds: bool| if holds { Worth::True } else { Worth::BareFact };
    let is_listed = |row: &&(&str, &str)| row.0.split(' ').any(|start| kind.starts_with(start));
    match (POINTS_TO.iter().find(is_listed), kind) {
        (Some((_, parts)), _) if parts.split(' ').any(|part| part == slip.part) => Worth::True,
        (Some(_), _) => Worth::False,
        // The move that is shown must be one that the program makes wrongly, or not at all.
        (_, "move.right-after") => {
            true_if(due.lines().any(|line| line.starts_with(moves) && !own.contains(line)))
        }
        (_, "move.false-win") => true_if(own != due),
        // On these boards there is just one move to get right, and its result is the output.
        (_, "move.misses-win" | "move.miscounts-win") => {
            if field("expected") == "1\n" {
                Worth::True
            } else {
                Worth::False
            }
        }
        (_, "move.false-win-at-once") => {
            if field("got") == "1\n" {
                Worth::True
            } else {
                Worth::False
            }
        }
        (_, "clue.sides-swapped" | "scope.tall" | "scope.wide" | "scope.oblong") => {
            let is_of_a_side = slip.word.ends_with(['n', 'm', 'x', 'y']);
            if is_of_a_side { Worth::True } else { Worth::False }
        }
        (_, "error.checked" | "error.crash-at" | "error.stuck-at" | "error.stuck-in") => {
            let words = clue["text"].as_str().unwrap().split(' ');
            let number = words.skip_while(|word| !word.starts_with("line")).nth(1).unwrap();
            let lines = Vec::from_iter(slip.source.lines().take(number.parse().unwrap()));
            let is_loop = |line: &&str| line.contains("while (") || line.contains("for (");
            let is_possible = match kind.contains("stuck") {
                true => lines.iter().rev().take(4).any(is_loop),
                false => lines.last().unwrap().contains(['[', '*']) || slip.text.contains("scanf"),
            };
            if is_possible { Worth::Line } else { Worth::False }
        }
        _ if kind.starts_with("guess.") => Worth::False,
        _ => Worth::BareFact,
    }
}

/// `TILTWISE_SLIPS` is a seed that chooses other changes.
#[test]
#[ignore = "needs gcc"]
fn no_clue_is_false_and_four_in_five_programs_get_a_true_one() {
    let seed = std::env::var("TILTWISE_SLIPS").map_or(0, |seed| seed.parse().unwrap());
    let mut counts = BTreeMap::<Worth, usize>::new();
    for (problem, program) in PROGRAMS {
        let folder = tempfile::tempdir().unwrap();
        let (source, right) = (folder.path().join("mine.c"), folder.path().join("right"));
        fs::write(&source, program).unwrap();
        assert!(Command::new("gcc").arg(&source).arg("-o").arg(&right).status().unwrap().success());
        let judge = || {
            let words = ["judge", problem, "--json", "--time-limit", "0.5", text(&source)];
            common::run(&words, "").json().pop()
        };
        assert_eq!(judge().unwrap()["verdict"], "accepted");
        let mut slips = slips(program);
        slips.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        for slip in &slips[..CHANGES] {
            fs::write(&source, &slip.source).unwrap();
            let Some(result) = judge().filter(|it| it["verdict"] != "accepted") else { continue };
            let clues = result["clues"].as_array().unwrap();
            let all = clues.iter().map(|clue| worth(clue, &result, slip, &right));
            let worth = all.max().unwrap_or(Worth::Nothing);
            *counts.entry(worth).or_default() += 1;
            let kinds = Vec::from_iter(clues.iter().map(|clue| clue["kind"].as_str().unwrap()));
            println!("{worth:?} {problem} {}: {} {kinds:?}", slip.part, slip.text.trim());
        }
    }
    println!("{counts:?}");
    let all: usize = counts.values().sum();
    assert!(all >= 60 && !counts.contains_key(&Worth::False), "{counts:?}");
    assert!(5 * (counts[&Worth::True] + counts[&Worth::Line]) >= 4 * all, "{counts:?}");
}

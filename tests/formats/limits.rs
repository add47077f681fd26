//! Input past a limit is refused by the limit's name, and input below the limits is read.

use std::io::{self, Read};

use tiltwise::{Level, read_levels};

use crate::read;

/// A text over and over. It counts the bytes that were asked for.
struct Endless {
    block: Vec<u8>,
    given: usize,
}

impl Endless {
    fn of(text: &str) -> Self {
        Endless { block: text.repeat(1 + 4096 / text.len()).into_bytes(), given: 0 }
    }
}

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.block[self.given % self.block.len()..]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}

#[test]
fn endless_input_ends_in_one_error() {
    let wide = ".".repeat(5000) + "\n";
    for (start, text, limit) in [
        ("", "\0", "line size limit"),
        ("{\"title\": \"", "x", "level size limit"),
        ("title: ", "x", "line size limit"),
        ("goal: none\n", "........\n", "level size limit"),
        ("goal: none\n", &wide, "level size limit"),
        ("9 1 4000000000\n0 0 1 1\n", &format!("0 0 0 1{:999}\n", ""), "level size limit"),
    ] {
        let mut endless = Endless::of(text);
        let results = Vec::from_iter(read_levels(start.as_bytes().chain(&mut endless)));
        let [Err(error)] = &results[..] else { panic!("{results:?}") };
        assert!(error.cause().contains(limit) && error.cause().contains("not read"), "{error}");
        assert!(endless.given < 70 << 20);
    }
}

#[test]
fn a_pack_is_read_one_level_at_a_time() {
    let mut endless = Endless::of("goal: cover\nR.r\n---\n");
    assert_eq!(read_levels(&mut endless).take(100_000).flatten().count(), 100_000);
    assert!(endless.given < 2_100_000);
}

#[test]
fn each_limit_is_named() {
    let legend = |count, meaning: fn(usize) -> String| -> String {
        let lines = ('一'..).zip(0..count).map(|(mark, n)| format!("{mark} = {}\n", meaning(n)));
        format!("goal: none\n{}R", String::from_iter(lines))
    };
    let conditions = Vec::from_iter((0..1025).map(|count| format!("left {count}"))).join(",");
    assert!(read(legend(250, |n| format!("piece c{n}"))).is_ok());
    for (text, limit) in [
        ("999999999 999999999\no.o".to_owned(), "board size limit"),
        ("999999999 999999999".to_owned(), "board size limit"),
        ("999999999\nP.P".to_owned(), "board size limit"),
        ("999999999 1 0\n0 0\n1 1".to_owned(), "board size limit"),
        (
            "dims=(99999,99999)\nstart=(0,0)\ngoal=(0,0)\nlayout=<<E\nE".to_owned(),
            "board size limit",
        ),
        (format!("goal: none\n{}", ".".repeat(16_385)), "board size limit"),
        (format!("goal: none\n{}", ".\n".repeat(16_385)), "board size limit"),
        (legend(251, |n| format!("piece c{n}")), "colour limit"),
        (legend(4097, |_| "wall".to_owned()), "legend limit"),
        (format!("goal: {conditions}\nR"), "condition limit"),
        ("goal: none\nlimit: 4294967296\nR".to_owned(), "number limit"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.cause().contains(limit), "{error}");
    }
}

#[test]
fn a_large_board_may_have_a_piece_on_every_cell() {
    let text = format!("rules: gather\n\n{}", ("o".repeat(1024) + "\n").repeat(1024));
    let level: Level = text.parse().unwrap();
    assert_eq!(level.pieces_in(&level.start()).count(), 1024 * 1024);
    assert!(level.to_string() == text);
}

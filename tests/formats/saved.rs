//! However a file was typed or saved, it gives the levels of the clean file.

use std::io::{self, Read};

use tiltwise::{Move, parse_moves, read_levels};

use crate::{SAMPLES, read, sample};

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn full_width(line: &str) -> String {
    let widen = |character| match character {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(character) + 0xfee0).unwrap(),
        _ => character,
    };
    let is_free_text = line.starts_with("title") || line.starts_with("author");
    if is_free_text { line.to_owned() } else { line.chars().map(widen).collect() }
}

#[track_caller]
fn assert_same(name: &str, saved: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(saved.as_ref());
    assert_eq!(read(&saved), Ok(read(sample(name)).unwrap()), "{name} as\n{shown}");
}

#[test]
fn in_every_format() {
    for (name, _) in SAMPLES {
        let text = sample(name);
        for saved in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\r\r\n"),
            format!("\u{feff}{text}"),
            text.trim_end().to_owned(),
            format!("\n\n{}", text.replace('\n', "\n\n")),
            each_line(&text, |line| format!("{line}  \t")),
            each_line(&text, |line| format!("    {line}")),
            each_line(&text, |line| format!("\t{line}")),
            text.replace(' ', "\u{a0}"),
            each_line(&text, |line| line.chars().flat_map(|c| [c, '\u{200b}']).collect()),
            each_line(&text, full_width),
            format!("```text\n{text}```\n"),
            format!("Here is my board:\n\n```\n{text}```\n\nThanks in advance!\n"),
        ] {
            assert_same(name, saved);
        }
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        assert_same(name, Vec::from_iter(units().flat_map(u16::to_le_bytes)));
        assert_same(name, Vec::from_iter(units().flat_map(u16::to_be_bytes)));
    }
}

#[test]
fn with_marks_between_the_cells() {
    for name in ["marbles.txt", "coins.txt", "rit.txt", "atcoder.txt"] {
        for mark in ["", " ", "  ", ",", ", ", ";", "\t", "\",\""] {
            let separate = |line: &str| {
                let cells = Vec::from_iter(line.replace(' ', "").chars().map(String::from));
                let is_size = line.starts_with(char::is_numeric);
                if is_size && mark.is_empty() { line.to_owned() } else { cells.join(mark) }
            };
            assert_same(name, each_line(&sample(name), separate));
        }
    }
    let sheet = "title: Thin ice,,,,,,\nedge: fall,,,,,,\n\"goal: clear red, keep blue\",,,,,,\n\
        ,,,,,,\n+,-,+,-,+,-,+\n|,R,,.,|,B,|\n+,,+,-,+,,+\n,.,,,|,.,|\n+,-,+,-,+,-,+\n";
    assert_same("thin.tilt", sheet);
}

#[test]
fn under_a_heading_in_any_encoding() {
    use encoding_rs::{EUC_JP, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
    for (above, below, encoding) in [
        ("Sample Input 1", "Sample Output 1\n-1", UTF_8),
        ("### Input:", "", UTF_8),
        ("https://example.org/problem/1", "", UTF_8),
        ("예제 입력 1 복사", "예제 출력 1 복사\n3\nLDR", UTF_8),
        ("예제 입력 1", "예제 출력 1\n3", EUC_KR),
        ("예제 1", "", EUC_KR),
        ("입력", "", EUC_KR),
        ("入力例 1", "出力例 1\n3", UTF_8),
        ("入力例 1", "", SHIFT_JIS),
        ("入力例 1", "", EUC_JP),
        ("样例输入", "", GBK),
        ("Пример 1", "", WINDOWS_1251),
        ("Entrée 1", "", WINDOWS_1252),
    ] {
        for name in ["marbles.txt", "coins.txt", "atcoder.txt"] {
            let text = format!("{above}\n{}{below}", sample(name));
            assert_same(name, encoding.encode(&text).0);
        }
        assert_same("icpc.txt", encoding.encode(&format!("{above}\n{}", sample("icpc.txt"))).0);
    }
    assert_same("icpc.txt", sample("icpc.txt") + "Sample Output\n2\n");
}

#[test]
fn with_answers_or_a_count_or_on_one_line() {
    for name in ["marbles.txt", "coins.txt", "atcoder.txt"] {
        let (text, clean) = (sample(name), read(sample(name)).unwrap());
        let line = text.trim().replace('\n', " ");
        for answer in ["", "0", "-1", "12\nLDRU", "2\nRU", "ans : 3", "답: 3", "=> -1", "Output\n3"]
        {
            for board in [text.clone(), format!("{line}\n")] {
                let case = format!("{board}{answer}\n");
                assert_same(name, &case);
                for pasted in [case.repeat(3), format!("3\n\n{}", case.repeat(3))] {
                    assert_eq!(read(&pasted), Ok([&clean[..]; 3].concat()), "{pasted}");
                }
            }
        }
        assert_same(name, format!("{line} answer: 2"));
    }
    let mixed = ["marbles.txt", "rit.txt", "atcoder.txt", "coins.txt"].map(sample);
    let each = mixed.iter().flat_map(|text| read(text).unwrap());
    assert_eq!(read(mixed.join("\n")), Ok(each.collect()));
}

#[test]
fn however_the_bytes_arrive() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    let text = format!("\u{feff}{}", sample("pack.tilt").replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(read_levels(Trickle(bytes)).collect::<Result<_, _>>(), read(&text));
    }
}

#[test]
fn moves_in_any_spelling() {
    let expected = vec![Move::Left, Move::Down, Move::Right, Move::Right, Move::Up];
    for typed in [
        "LDRRU",
        "l d r r u",
        "left, down, right, RIGHT, Up",
        "←↓→→↑",
        "⬅️ ⬇️ ➡️2 ⬆️",
        "<v>>^",
        "L1 D R2 U",
        "ＬＤＲ２Ｕ",
        "['L', 'D', 'R', 'R', 'U']",
        "\u{feff}LD\r\nRRU\r\n",
    ] {
        assert_eq!(parse_moves(typed).as_ref(), Ok(&expected), "{typed}");
    }
    assert_eq!(parse_moves(""), Ok(Vec::new()));
}

#[test]
fn with_a_heading_that_starts_like_a_kind_of_piece() {
    for heading in ["Mirror case", "Match 1", "Reverse order"] {
        assert_same("marbles.txt", format!("{heading}\n{}", sample("marbles.txt")));
    }
}

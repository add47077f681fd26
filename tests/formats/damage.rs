//! No row is dropped on a guess: with any one row damaged, a board is refused or keeps its size.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::read;

/// The lines above the rows, the rows, and the lines below them.
type Board = (String, Vec<String>, &'static str);

fn board(kind: usize, (height, width): (usize, usize), rng: &mut ChaCha8Rng) -> Board {
    if kind == 12 {
        let (wall, floor) = ("#".repeat(width), " ".repeat(width - 3));
        let row = |at| if at % (height - 1) == 0 { wall.clone() } else { format!("#1{floor}#") };
        return (format!("1\n{height} {width}\n"), (0..height).map(row).collect(), "\n");
    }
    let mut cells = vec![vec![""; width]; height];
    let [free, wall] = if kind < 6 { [".", "#"] } else { ["1", "0"] };
    cells
        .iter_mut()
        .flatten()
        .for_each(|cell| *cell = if rng.random_bool(0.6) { free } else { wall });
    match kind {
        0..=3 => (cells[1][0], cells[1][1]) = ("o", "o"),
        4 | 5 => {
            cells = vec![vec![wall; width]; height];
            cells[height / 2][1..4].copy_from_slice(&["R", "B", "O"]);
        }
        _ => cells[1][0] = free,
    }
    let rows = |open: &str, gap: &str, close: &str| {
        Vec::from_iter(cells.iter().map(|row| format!("{open}{}{close}", row.join(gap))))
    };
    let size = format!("{height} {width}\n");
    match kind {
        0 | 4 => (String::new(), rows("", "", ""), ""),
        1 => (String::new(), rows("", " ", ""), ""),
        2 => ("Sample Input 1\n".into(), rows("", "", ""), "Sample Output 1\n3\n"),
        3 => ("See:\n```\n".into(), rows("", "", ""), "```\nThanks\n"),
        5 => (format!("My board\n{size}"), rows("", "", ""), "1\nans : 1\n"),
        6 => (String::new(), rows("", "", ""), ""),
        7 => (String::new(), rows("", " ", ""), ""),
        8 => (String::new(), rows("", ",", ""), ""),
        9 => (String::new(), rows("[", ", ", "]"), ""),
        10 => ("maze = [\n".into(), rows("[", ", ", "],"), "]\n"),
        _ => ("A = [\n".into(), rows("", " ", ";"), "]\n"),
    }
}

fn damaged(row: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let words =
        ["wall", "the first row", "n/a", "Row 1", "가나다라", "ＡＢＣ", "note: x", "~~~~~", "12"];
    let mark = |rng: &mut ChaCha8Rng| match rng.random_range(0..3) {
        0 => rng.random_range(b'!'..=b'~'),
        1 => rng.random_range(b'a'..=b'z'),
        _ => rng.random_range(0x80..=0xff),
    };
    let mut bytes = row.as_bytes().to_vec();
    let at = rng.random_range(0..bytes.len());
    match rng.random_range(0..7) {
        0 => bytes[at] = mark(rng),
        1 => bytes[0] = *b";#`~[+=:1".choose(rng).unwrap(),
        2 => bytes.insert(at.max(1), mark(rng)),
        3 => drop(bytes.remove(at)),
        4 => bytes[at.max(1)..].fill_with(|| mark(rng)),
        5 => bytes = row.bytes().flat_map(|byte| [0xa3, byte | 0x80]).collect(),
        _ => bytes = words.choose(rng).unwrap().as_bytes().to_vec(),
    }
    bytes
}

#[test]
fn a_damaged_row_never_vanishes() {
    let (rng, mut refused) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    let mut vanished = Vec::new();
    for round in 0..60_000 {
        let size = (rng.random_range(3..7), rng.random_range(5..9));
        let (above, rows, below) = board(round % 13, size, rng);
        let text = |rows: &[Vec<u8>]| {
            [above.as_bytes(), &rows.join(&b'\n'), b"\n", below.as_bytes()].concat()
        };
        let sizes = |text: &[u8]| {
            read(text)
                .map(|levels| Vec::from_iter(levels.iter().map(|it| (it.height(), it.width()))))
        };
        let mut lines = Vec::from_iter(rows.iter().map(|row| row.as_bytes().to_vec()));
        assert_eq!(sizes(&text(&lines)), Ok(vec![size]), "{above}{rows:#?}");
        let at = *[0, size.0 - 1, rng.random_range(0..size.0)].choose(rng).unwrap();
        lines[at] = damaged(&rows[at], rng);
        let text = text(&lines);
        match sizes(&text) {
            Ok(sizes) if sizes == [size] => {}
            Ok(_) => vanished.push(String::from_utf8_lossy(&text).into_owned()),
            Err(_) => refused += 1,
        }
    }
    assert!(
        vanished.is_empty(),
        "{} such as {:#?}",
        vanished.len(),
        &vanished[..vanished.len().min(30)]
    );
    assert!(refused > 50_000, "{refused}");
}

//! Seeded properties of reading and writing.

use std::fs;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::checks::{check_levels, check_moves, check_writers};
use super::{ReadOptions, decode_text, read_levels_with};
use crate::testing::random;

#[test]
fn writing_then_reading_gives_a_level_back() {
    for seed in 0..1500 {
        check_writers(&random::level(seed, 1..=9, 0..=12));
    }
}

fn samples() -> Vec<Vec<u8>> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/formats/samples"));
    let mut paths: Vec<_> = folder.unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// A few random edits, of the kinds that reach deep into the readers.
fn damage(bytes: &mut Vec<u8>, samples: &[Vec<u8>], rng: &mut ChaCha8Rng) {
    const MARKS: [&str; 20] = [
        "\n",
        "\r",
        " ",
        "\t",
        ",",
        ";",
        "\"",
        "\n---\n",
        "\n```\n",
        "=",
        ":",
        "+",
        "|",
        "0",
        "99999999999",
        "\u{200b}",
        "＃",
        "…",
        "\u{1b}",
        "é",
    ];
    for _ in 0..rng.random_range(1..=4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + [0, 0, 1, 1, 4, 30].choose(rng).unwrap());
        let other = samples.choose(rng).unwrap();
        let patch = match rng.random_range(0..5) {
            0 => Vec::new(),
            1 => vec![rng.random()],
            2 => other.iter().skip(rng.random_range(0..other.len())).take(20).copied().collect(),
            _ => MARKS.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, patch);
    }
}

#[test]
fn no_bytes_make_a_reader_panic() {
    let (samples, rng) = (samples(), &mut ChaCha8Rng::seed_from_u64(1));
    for round in 0..20_000 {
        let mut bytes = match round % 10 {
            0 => (0..rng.random_range(0..80)).map(|_| rng.random()).collect(),
            1 => b"LDR, up R3 \xe2\x86\x90".to_vec(),
            _ => samples.choose(rng).unwrap().clone(),
        };
        damage(&mut bytes, &samples, rng);
        check_levels(&bytes);
        check_moves(&bytes);
    }
}

#[test]
fn a_lower_size_limit_holds_in_every_format() {
    for sample in &samples() {
        assert!(read_levels_with(&sample[..], ReadOptions::default()).all(|level| level.is_ok()));
        for level in
            read_levels_with(&sample[..], ReadOptions { most_cells: Some(3), ..Default::default() })
        {
            assert!(level.unwrap_err().cause().contains("board size limit here"));
        }
    }
}

#[test]
fn decoding_keeps_the_lines_and_refuses_pictures() {
    assert_eq!(decode_text(b"\xff\xfea\0\r\0\r\0\n\0b\0", Default::default()).unwrap(), "a\n\nb\n");
    assert!(
        decode_text(
            include_bytes!("../../../../tests/formats/samples/maze.png"),
            Default::default()
        )
        .is_none()
    );
}

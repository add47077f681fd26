//! The two searches that a user would write instead of running tiltwise, as yardsticks for speed.
//!
//!     rustc -O -C target-cpu=native --edition 2021 baseline.rs
//!     ./baseline textbook|bitboard slide-1m.tilt      prints "POSITIONS DEPTH"
//!
//! Both count the reachable positions of a `sweep-*.tilt` board: 8x8, sliding, two colours, no holes.
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher, RandomState};

fn count<S: Clone + Eq + Hash>(
    start: S,
    hasher: impl BuildHasher,
    tilt: impl Fn(&S, usize) -> S,
) -> (usize, usize) {
    let mut seen = HashSet::with_hasher(hasher);
    seen.insert(start.clone());
    let (mut layer, mut depth) = (vec![start], 0);
    loop {
        let mut next = vec![];
        for state in &layer {
            for direction in 0..4 {
                let moved = tilt(state, direction);
                if seen.insert(moved.clone()) {
                    next.push(moved);
                }
            }
        }
        if next.is_empty() {
            return (seen.len(), depth);
        }
        (layer, depth) = (next, depth + 1);
    }
}

/// An array of cells, moved one piece at a time, in the standard hash set.
fn textbook(cells: [u8; 64]) -> (usize, usize) {
    count(cells, RandomState::new(), |cells, direction| {
        let mut cells = *cells;
        let (dr, dc) = [(-1, 0), (1, 0), (0, -1), (0, 1)][direction];
        for k in 0..64 {
            let from = if dr + dc < 0 { k } else { 63 - k };
            if matches!(cells[from], b'R' | b'B') {
                let (mut r, mut c) = (from as i32 / 8, from as i32 % 8);
                while (0..8).contains(&(r + dr))
                    && (0..8).contains(&(c + dc))
                    && cells[((r + dr) * 8 + c + dc) as usize] == b'.'
                {
                    (r, c) = (r + dr, c + dc);
                }
                cells.swap(from, (r * 8 + c) as usize);
            }
        }
        cells
    })
}

#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only words are hashed")
    }
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }
    fn finish(&self) -> u64 {
        self.0
    }
}

/// One word for each colour, shifted as a whole, in the standard hash set with a cheap hash.
fn bitboard(cells: [u8; 64]) -> (usize, usize) {
    const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
    let mask = |wanted| (0..64).filter(|&i| cells[i] == wanted).fold(0u64, |mask, i| mask | 1 << i);
    let floor = !mask(b'#');
    let shift = |bits: u64, direction| match direction {
        0 => bits >> 8,
        1 => bits << 8,
        2 => (bits & !LEFT_COLUMN) >> 1,
        _ => (bits << 1) & !LEFT_COLUMN,
    };
    count(
        (mask(b'R'), mask(b'B')),
        BuildHasherDefault::<Multiply>::default(),
        |&(mut red, mut blue), direction| loop {
            let movers = (red | blue) & shift(floor & !(red | blue), direction ^ 1);
            if movers == 0 {
                return (red, blue);
            }
            red = red & !movers | shift(red & movers, direction);
            blue = blue & !movers | shift(blue & movers, direction);
        },
    )
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string(&args[2]).expect("a readable board");
    let grid: String = text.lines().filter(|line| !line.contains([':', ';'])).collect();
    let cells = grid.as_bytes().try_into().expect("an 8x8 board");
    let (positions, depth) = if args[1] == "textbook" { textbook(cells) } else { bitboard(cells) };
    println!("{positions} {depth}");
}

//! Contest boards: many in one input, and one alone.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Command;

use rand::rngs::ChaCha8Rng;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};

use crate::other::Other;
use crate::process::{best_of, scratch, source, yardstick};

const BOARDS: usize = 200_000;

/// Random 10x10 boards, on which each inner cell is a wall with this chance.
fn boards(wall_chance: f64) -> PathBuf {
    let (path, mut rng) = (scratch("boards.txt"), ChaCha8Rng::seed_from_u64(15653));
    let mut file = BufWriter::new(File::create(&path).expect("a writable folder"));
    for _ in 0..BOARDS {
        let mut cells = [0; 64].map(|_| if rng.random_bool(wall_chance) { '#' } else { '.' });
        sample(&mut rng, 64, 3).iter().zip("RBO".chars()).for_each(|(at, thing)| cells[at] = thing);
        let rows: Vec<String> = cells.chunks(8).map(String::from_iter).collect();
        writeln!(file, "10 10\n##########\n#{}#\n##########", rows.join("#\n#")).expect("room");
    }
    file.flush().expect("room");
    path
}

pub fn contest(other: &Other) {
    let columns = ["program", "microseconds", "times an empty program", "MB"];
    other.table("One contest board", &columns);
    let empty = best_of(300, &mut Command::new(yardstick("empty")), None);
    println!("| empty | {:.0} | 1.0 | {:.1} |", empty.seconds * 1e6, empty.bytes / 1e6);
    for (command, file) in
        [("answer 15653", "marbles"), ("answer 16197", "coins"), ("solve", "marbles")]
    {
        let (words, input) =
            (Vec::from_iter(command.split(' ')), source(&format!("../levels/{file}.txt")));
        let (ours, against) = other.time(1000, &words, Some(input.as_ref()));
        println!(
            "| `{command}` | {:.0} | {:.1} | {:.1} |{against}",
            ours.seconds * 1e6,
            ours.seconds / empty.seconds,
            ours.bytes / 1e6
        );
    }

    let baseline = yardstick("contest_baseline");
    other.table("200,000 contest boards", &["walls", "threads", "ms", "times the usual entry"]);
    for percent in [10, 25, 40] {
        let input = boards(f64::from(percent) / 100.0);
        let base = best_of(3, &mut Command::new(&baseline), Some(&input));
        for threads in ["1", "2"] {
            let (ours, against) =
                other.time(15, &["answer", "15653", "--threads", threads], Some(&input));
            assert!(ours.output == base.output, "the answers differ");
            println!(
                "| {percent}% | {threads} | {:.0} | {:.1} |{against}",
                ours.seconds * 1e3,
                base.seconds / ours.seconds
            );
        }
    }
}

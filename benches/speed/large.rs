//! Large levels, by themselves and against the bitboard baseline.

use std::process::Command;

use tiltwise::{Collision, Kernel, Level, PieceKind, Rules};

use crate::other::Other;
use crate::process::{best_of, inner, scratch, source, tiltwise, yardstick};
use crate::table;

const COLUMNS: [&str; 5] = ["board", "run", "seconds", "ns a position", "bytes"];

fn file_of(board: &str) -> String {
    source(&format!("levels/{board}.tilt"))
}

/// Prints a row of [`COLUMNS`] for each run, which is a command with flags. The first is a count,
/// with which all others must agree. `solve` gets the board with a goal at its greatest depth.
fn rows(other: &Other, board: &str, repeats: usize, runs: &[String]) {
    let mut counted = None;
    for run in runs {
        let is_solve = run.starts_with("solve");
        let file = file_of(&if is_solve { board.replace("slide", "solve") } else { board.into() });
        let arguments = Vec::from_iter(run.split(' ').chain(["--json", &file]));
        let (ours, against) = other.time(repeats, &arguments, None);
        let counted = counted.get_or_insert_with(|| ours.json());
        match is_solve {
            true => assert_eq!(ours.json()["length"], counted["depth"]),
            false => assert_eq!(ours.json(), *counted),
        }
        let positions = counted["positions"].as_f64().expect("a number");
        let (seconds, bytes) = (ours.seconds, ours.bytes / positions);
        let nanoseconds = seconds * 1e9 / positions;
        println!("| {board} | `{run}` | {seconds:.2} | {nanoseconds:.0} | {bytes:.2} |{against}");
    }
}

/// The names of the kernels that this processor can run.
fn kernels() -> Vec<&'static str> {
    let all = [(Kernel::Avx512, "avx512"), (Kernel::Avx2, "avx2"), (Kernel::Portable, "portable")];
    all.into_iter().filter(|(kernel, _)| kernel.is_available()).map(|(_, name)| name).collect()
}

pub fn large(other: &Other) {
    other.table("Large boards", &COLUMNS);
    let mut runs = vec!["count --threads 2".to_owned()];
    runs.extend(kernels().iter().map(|kernel| format!("count --threads 1 --kernel {kernel}")));
    runs.extend(["solve --threads 2", "solve --threads 1"].map(String::from));
    for (board, repeats) in [("slide-1m", 15), ("slide-10m", 5)] {
        rows(other, board, repeats, &runs);
    }
    for memory in ["128M", "32M"] {
        runs.extend(["count", "solve"].map(|it| format!("{it} --threads 2 --memory {memory}")));
    }
    rows(other, "slide-33m", 3, &runs);
}

pub fn largest(other: &Other) {
    other.table("The largest boards", &COLUMNS);
    let runs = ["count", "solve", "count --memory 512M", "count --memory 192M"];
    let runs = runs.map(|run| format!("{run} --threads 2"));
    rows(other, "step-79m", 2, &runs[..1]);
    rows(other, "slide-267m", 2, &runs[..2]);
    rows(other, "slide-778m", 1, &runs);
}

pub fn baseline() {
    let baseline = yardstick("baseline");
    table(
        "The bitboard baseline",
        &["board", "baseline, s", "1 thread, times", "2 threads, times"],
    );
    for (board, runs) in [("slide-1m", 5), ("slide-10m", 2), ("slide-33m", 1)] {
        let file = file_of(board);
        let base = best_of(runs, Command::new(&baseline).args(["bitboard", &file]), None);
        print!("| {board} | {:.2} |", base.seconds);
        for threads in ["1", "2"] {
            let run =
                best_of(3, &mut tiltwise(&["count", "--json", &file, "--threads", threads]), None);
            let counted = ["positions", "depth"].map(|field| run.number(field).to_string());
            assert!(base.output.split_whitespace().take(2).eq(&counted), "the counts differ");
            print!(" {:.1} |", base.seconds / run.seconds);
        }
        println!();
    }
}

fn kinds_of_level() -> impl Iterator<Item = Level> {
    let pack = std::fs::File::open(file_of("kinds")).expect("the pack");
    tiltwise::read_levels(pack).map(|level| level.expect("a level"))
}

/// A level's rules with no kind of piece.
fn ordinary(level: &Level) -> Rules {
    PieceKind::ALL.iter().fold(level.rules().clone(), |rules, &kind| rules.with_kind(kind, []))
}

/// Each kind of piece, beside the same board with ordinary pieces and beside `pathfinding`.
pub fn pieces() {
    let file = scratch("pieces.tilt").display().to_string();
    let ratios = ["times the ordinary", "times as fast as pathfinding"];
    table(
        "Kinds of piece, on one thread",
        &[&["level", "positions", "ns a position", "ordinary"], &ratios[..]].concat(),
    );
    let count = |level: &Level| {
        std::fs::write(&file, level.to_string()).expect("a writable folder");
        let run = best_of(3, &mut tiltwise(&["count", "--json", &file, "--threads", "1"]), None);
        (run.number("positions"), run.seconds * 1e9 / run.number("positions"))
    };
    for level in kinds_of_level().filter(|level| level.rules() != &ordinary(level)) {
        let mut rules = ordinary(&level);
        if rules.collision() == Collision::Swap {
            rules = rules.with_collision(Collision::Block);
        }
        let (_, like) = count(&level.edit().rules(rules).build().expect("a level"));
        let (positions, own) = count(&level);
        let plain = best_of(1, &mut inner(&["pathfinding-count", &file]), None);
        assert_eq!(plain.output.trim().parse(), Ok(positions), "pathfinding disagrees");
        let (title, gain) =
            (level.title().expect("a title"), plain.seconds * 1e9 / positions / own);
        println!(
            "| {title} | {positions} | {own:.0} | {like:.0} | {:.1} | {gain:.0} |",
            own / like
        );
    }
}

pub fn kinds(other: &Other) {
    let file = scratch("kind.tilt").display().to_string();
    let columns = ["level", "kernel", "positions", "ns a position", "bytes"];
    other.table("Kinds of level, on one thread", &columns);
    for level in kinds_of_level().filter(|level| level.rules() == &ordinary(level)) {
        std::fs::write(&file, level.to_string()).expect("a writable folder");
        let counted =
            best_of(1, &mut tiltwise(&["count", "--json", &file, "--threads", "2"]), None);
        let (title, positions) = (level.title().expect("a title"), counted.number("positions"));
        for kernel in kernels() {
            let arguments = ["count", "--json", &file, "--threads", "1", "--kernel", kernel];
            let (run, against) = other.time(3, &arguments, None);
            assert_eq!(run.json(), counted.json());
            let (nanoseconds, bytes) = (run.seconds * 1e9 / positions, run.bytes / positions);
            println!(
                "| {title} | {kernel} | {positions} | {nanoseconds:.0} | {bytes:.1} |{against}"
            );
        }
    }
}

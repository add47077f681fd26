//! Large levels, against the first release and against the bitboard baseline.

use std::process::Command;

use tiltwise::Kernel;

use crate::process::{Timed, best_of, scratch, source, tiltwise, yardstick};
use crate::release::{Pair, Release};
use crate::{plot, table};

const COLUMNS: [&str; 7] =
    ["board", "run", "release, s", "now, s", "times as fast", "release, bytes", "now, bytes"];

fn file_of(board: &str) -> String {
    source(&format!("levels/{board}.tilt"))
}

/// Counts with both programs, which must agree at every depth.
fn count(release: &Release, runs: usize, file: &str, flags: &[&str]) -> Pair {
    let pair = release.compare(runs, &[&["count", "--json", file], flags].concat(), None);
    assert_eq!(pair.ours.json(), pair.release.json());
    pair
}

/// Solves the board that has a goal at the greatest depth of a sweep, and replays the moves.
fn solve(release: &Release, runs: usize, sweep: &str, depth: f64, flags: &[&str]) -> Pair {
    let file = file_of(&sweep.replace("sweep", "solve"));
    let pair = release.compare(runs, &[&["solve", "--json", &file], flags].concat(), None);
    assert_eq!([&pair.release, &pair.ours].map(|run| run.number("length")), [depth; 2]);
    let moves = pair.ours.json()["moves"].as_str().expect("moves").to_owned();
    best_of(1, &mut release.command(&["verify", &file, &moves]), None);
    pair
}

/// Prints a row of [`COLUMNS`], and returns its bar for the plot.
fn row(board: &str, name: &str, positions: f64, release: &Timed, ours: &Timed) -> plot::Row {
    let (ratio, bytes) =
        (release.seconds / ours.seconds, [release, ours].map(|run| run.bytes / positions));
    println!(
        "| {board} | {name} | {:.2} | {:.2} | {ratio:.2} | {:.1} | {:.2} |",
        release.seconds, ours.seconds, bytes[0], bytes[1]
    );
    plot::Row { name: format!("{board}, {name}"), ratio, bytes }
}

/// The names of the kernels that this processor can run.
fn kernels() -> Vec<&'static str> {
    let all = [(Kernel::Avx512, "avx512"), (Kernel::Avx2, "avx2"), (Kernel::Portable, "portable")];
    all.into_iter().filter(|(kernel, _)| kernel.is_available()).map(|(_, name)| name).collect()
}

pub fn sweeps(release: &Release) {
    table("Sweeps", &COLUMNS);
    for (board, runs) in [("sweep-1m", 15), ("sweep-10m", 5), ("sweep-33m", 3)] {
        let file = file_of(board);
        let two = count(release, runs, &file, &["--threads", "2"]);
        let (positions, depth) = (two.ours.number("positions"), two.ours.number("depth"));
        let show = |name: &str, pair: Pair| row(board, name, positions, &pair.release, &pair.ours);
        show("count, 2 threads", two);
        for kernel in kernels() {
            let flags = ["--threads", "1", "--kernel", kernel];
            show(&format!("count, 1 thread, {kernel}"), count(release, runs, &file, &flags));
        }
        show("solve, 2 threads", solve(release, runs, board, depth, &["--threads", "2"]));
        show("solve, 1 thread", solve(release, runs, board, depth, &["--threads", "1"]));
        if board == "sweep-33m" {
            for memory in ["128M", "32M"] {
                let flags = ["--threads", "2", "--memory", memory];
                show(&format!("count, in {memory}"), count(release, 2, &file, &flags));
                show(&format!("solve, in {memory}"), solve(release, 2, board, depth, &flags));
            }
        }
    }
}

pub fn largest(release: &Release) {
    let (mut rows, two) = (Vec::new(), ["--threads", "2"]);
    table("The largest boards, on two threads", &COLUMNS);
    for board in ["step-79m", "sweep-267m", "sweep-778m"] {
        let file = file_of(board);
        let counted = count(release, 2, &file, &two);
        let (positions, depth) = (counted.ours.number("positions"), counted.ours.number("depth"));
        rows.push(row(board, "count", positions, &counted.release, &counted.ours));
        if board.starts_with("sweep") {
            let solved = solve(release, 1, board, depth, &two);
            rows.push(row(board, "solve", positions, &solved.release, &solved.ours));
        }
        // The release keeps all the memory that it wants.
        for memory in ["512M", "192M"].into_iter().filter(|_| board == "sweep-778m") {
            let mut command = tiltwise(&["count", "--json", &file, "--memory", memory]);
            let ours = best_of(1, command.args(two), None);
            assert_eq!(ours.json(), counted.release.json());
            row(board, &format!("count, in {memory}"), positions, &counted.release, &ours);
        }
    }
    std::fs::write(scratch("speed.svg"), plot::bars(&rows)).expect("a writable folder");
    println!("\nThe plot is {}", scratch("speed.svg").display());
}

pub fn baseline() {
    let baseline = yardstick("baseline");
    table(
        "The bitboard baseline",
        &["board", "baseline, s", "1 thread, times", "2 threads, times"],
    );
    for (board, runs) in [("sweep-1m", 5), ("sweep-10m", 2), ("sweep-33m", 1)] {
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

pub fn kinds(release: &Release) {
    let (kernels, file) = (kernels(), scratch("kind.tilt").display().to_string());
    let times = Vec::from_iter(kernels.iter().map(|kernel| format!("times as fast, {kernel}")));
    let first = ["level", "positions", "ns a position", "release, bytes", "now, bytes"];
    let columns = Vec::from_iter(first.into_iter().chain(times.iter().map(String::as_str)));
    table("Kinds of level, on one thread", &columns);
    for level in tiltwise::read_levels(std::fs::File::open(file_of("kinds")).expect("the pack")) {
        let level = level.expect("a level");
        std::fs::write(&file, level.to_string()).expect("a writable folder");
        let ours = |runs, flags: &[&str]| {
            best_of(runs, tiltwise(&["count", "--json", &file]).args(flags), None)
        };
        let run = ours(3, &["--threads", "1"]);
        assert_eq!(run.json(), ours(1, &["--threads", "2", "--kernel", "portable"]).json());
        let (positions, is_known) = (run.number("positions"), release.reads(&file));
        let compare =
            |kernel: &&str| count(release, 5, &file, &["--threads", "1", "--kernel", kernel]);
        let pairs = Vec::from_iter(kernels.iter().filter(|_| is_known).map(compare));
        let cell = |value: Option<f64>, digits| {
            value.map_or(" |".to_owned(), |value| format!(" {value:.digits$} |"))
        };
        println!(
            "| {} | {positions} | {:.0} |{} {:.1} |{}",
            level.title().expect("a title"),
            run.seconds * 1e9 / positions,
            cell(pairs.first().map(|pair| pair.release.bytes / positions), 1),
            run.bytes / positions,
            String::from_iter((0..kernels.len()).map(|at| cell(pairs.get(at).map(Pair::ratio), 2)))
        );
    }
}

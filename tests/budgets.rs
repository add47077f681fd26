//! Every command keeps to its budgets on large inputs, or stops before it passes them.
//!
//! This is a program of its own, and holds little, as Linux counts a parent's memory in the peak of
//! its child.
#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use common::run;
use rayon::prelude::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tiltwise");
const BUDGET_MIB: i64 = 64;
/// The manual allows a tenth more, and a test build maps 10 to 12 MiB more code than a release.
const MOST_KIB: i64 = (BUDGET_MIB << 10) / 10 * 11 + (12 << 10);

/// Commands that take a file. `play` needs a terminal, and opens its file as `serve` does, whose
/// memory is measured in `tests/ui`.
const ON_A_FILE: [&str; 23] = [
    "solve",
    "solve --quick --steps",
    "solve --quick --steps --json --after L",
    "solve --trace",
    "count --by-depth",
    "verify FILE LURD50 --steps",
    "verify FILE U999 --steps --json",
    "analyze --after LU",
    "verify FILE LU --at 0,0 --radius 9999",
    "answer 15653",
    "analyze --graph out.dot --force",
    "gather",
    "gather --largest",
    "convert --out out.tilt --force",
    "convert --to json",
    "convert --to pddl",
    "convert --to pddl --json",
    "generate --kit R=1,B=1",
    "census --kit R=1,B=1",
    "render --to svg",
    "render --to png",
    "render --to gif --moves LURD",
    "render --to svg --moves LURD50",
];
const ON_NO_FILE: [&str; 5] = [
    "generate two-coins --hardest",
    "generate thinkfun --sample --count 4000000000",
    "census thinkfun",
    "judge 15653 -- true",
    "tests 15653 --out tests",
];

fn write_rows(path: &Path, head: &str, rows: usize, row: impl Fn(usize) -> String) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    write!(file, "{head}").unwrap();
    (0..rows).for_each(|number| writeln!(file, "{}", row(number)).unwrap());
    file.flush().unwrap();
}

/// Walls on about one cell in eight, in no pattern.
fn scattered(row: usize, width: usize, free: char) -> String {
    let is_wall = |column: usize| (row * width + column + 1).pow(2) % 1009 < 126;
    (0..width).map(|column| if is_wall(column) { '#' } else { free }).collect()
}

fn large_inputs(folder: &Path) -> Vec<&'static str> {
    let marbles = |side: usize| {
        move |row| match row {
            0 => format!("RB{}", ".".repeat(side - 2)),
            _ if row == side - 1 => format!("{}O", ".".repeat(side - 1)),
            _ => scattered(row, side, '.'),
        }
    };
    let path = |name| folder.join(name);
    write_rows(&path("marbles.txt"), "1000 1000\n", 1000, marbles(1000));
    write_rows(&path("huge.txt"), "3000 3000\n", 3000, marbles(3000));
    write_rows(&path("swarm.tilt"), "rules: gather\n", 400, |_| "o".repeat(400));
    write_rows(&path("crowd.tilt"), "goal: none\n", 500, |row| scattered(row, 500, 'R'));
    write_rows(&path("pickups.tilt"), "goal: none\n", 200, |row| match row {
        0 => format!("R{}", ".".repeat(199)),
        _ => scattered(row, 200, '$'),
    });
    write_rows(&path("pack.txt"), "", 3 * 701, |line| match line % 701 {
        0 => "700 700".to_owned(),
        row => marbles(700)(row - 1),
    });
    write_rows(&path("line.json"), "", 1, |_| format!("[{}[1,1]]", "[1,0],".repeat(16_000)));
    let json_head = |side| {
        let rules =
            r#""motion":"slide","edge":"wall","collision":"block","goal":[{"kind":"none"}]"#;
        let floor = r#""tile_types":[{"kind":"floor"}],"tile_grid":["#;
        format!(r#"{{"tiltwise":1,{rules},"width":{side},"height":{side},{floor}"#)
    };
    let mut file = BufWriter::new(File::create(path("levels.json")).unwrap());
    // Each is one line: the first two are within the budget, and the last is far over it.
    for (side, pieces) in [(1400, 1), (450, 450 * 450), (3000, 1)] {
        let (row, comma) = (vec!["0"; side].join(","), |at| if at == 0 { "" } else { "," });
        write!(file, "{}", json_head(side)).unwrap();
        (0..side).for_each(|at| write!(file, "{}[{row}]", comma(at)).unwrap());
        write!(file, r#"],"pieces":["#).unwrap();
        for (at, row, column) in (0..pieces).map(|at| (at, at / side, at % side)) {
            write!(file, r#"{}{{"row":{row},"column":{column},"colour":"red"}}"#, comma(at))
                .unwrap();
        }
        writeln!(file, "]}}").unwrap();
    }
    file.flush().unwrap();
    for name in ["icpc40.txt", "max.png"] {
        fs::copy(format!("tests/faults/budgets/{name}"), path(name)).unwrap();
    }
    vec![
        "marbles.txt",
        "huge.txt",
        "swarm.tilt",
        "crowd.tilt",
        "pickups.tilt",
        "pack.txt",
        "line.json",
        "levels.json",
        "icpc40.txt",
        "max.png",
    ]
}

/// The exit code, and the peak of resident memory in KiB.
#[allow(unsafe_code, clippy::zombie_processes)]
fn measure(command: &mut Command) -> (Option<i32>, i64) {
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let (id, mut status) = (child.unwrap().id() as i32, 0);
    // SAFETY: all zeros are a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::wait4(id, &mut status, 0, &mut usage), id);
        usage
    };
    (libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)), usage.ru_maxrss)
}

/// The faults that `check` finds in every run. There is one run for each core at a time: a run that
/// got less done before its timeout would also need less memory.
fn faults_of_every_run(check: impl Fn(&str, &Path) -> Option<String> + Sync) -> Vec<String> {
    static CORES: Mutex<()> = Mutex::new(());
    let (_cores, folder) = (CORES.lock(), tempfile::tempdir().unwrap());
    let with = |line: &str, file: &str| match line.contains("FILE") {
        true => line.replace("FILE", &format!("../{file}")),
        false => format!("{line} ../{file}"),
    };
    let inputs = large_inputs(folder.path()).into_iter();
    let on_files = inputs.flat_map(|file| ON_A_FILE.map(|line| with(line, file)));
    let lines = Vec::from_iter(on_files.chain(ON_NO_FILE.map(str::to_owned)));
    let in_own_folder = |line: &String| check(line, tempfile::tempdir_in(&folder).unwrap().path());
    lines.par_iter().with_max_len(1).filter_map(in_own_folder).collect()
}

/// The command's name, its budgets, and the rest of its line.
fn arguments<'a>(line: &'a str, budgets: &[&'a str]) -> Vec<&'a str> {
    let (name, rest) = line.split_once(' ').unwrap();
    let budgets = if name == "tests" { &[] } else { budgets };
    [name].into_iter().chain(budgets.iter().copied()).chain(rest.split(' ')).collect()
}

#[test]
fn every_command_stays_within_its_memory() {
    let memory = format!("{BUDGET_MIB}M");
    let faults = faults_of_every_run(|line, folder| {
        let arguments = arguments(line, &["--memory", &memory, "--timeout", "0.7"]);
        let (exit, peak) = measure(Command::new(PROGRAM).args(arguments).current_dir(folder));
        (!matches!(exit, Some(0..=3)) || peak > MOST_KIB)
            .then(|| format!("{line}: exit {exit:?}, {peak} KiB"))
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_command_aborts_when_its_address_space_is_limited() {
    let faults = faults_of_every_run(|line, folder| {
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -v 90000; exec \"$0\" \"$@\"", PROGRAM]);
        limited.args(arguments(line, &["--memory", "8G", "--threads", "16", "--timeout", "0.3"]));
        let (exit, _) = measure(limited.current_dir(folder));
        (!matches!(exit, Some(0..=3))).then(|| format!("{line}: exit {exit:?}"))
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_level_that_is_too_large_gets_the_exit_code_of_its_cause() {
    let (icpc, picture) = ("tests/faults/budgets/icpc40.txt", "tests/faults/budgets/max.png");
    for command in ["render", "serve"] {
        let done = run(&[command, icpc, "--memory", "64M"], "");
        assert!(done.exit == 2 && done.stderr.contains("icpc40.txt:1:1: the board passes"));
    }
    let done = run(&["gather", picture, "--memory", "32M", "--json"], "");
    assert_eq!((done.exit, &done.json()[0]["status"]), (3, &"unknown".into()));
    assert_eq!(run(&["solve", icpc, "--memory", "64M", "--json"], "").json().len(), 40);
}

#[test]
fn converting_and_drawing_and_checking_heed_the_clock() {
    for flags in
        [&["convert"][..], &["convert", "--to", "pddl"], &["render"], &["verify", "-", "R"]]
    {
        let done = run(&[flags, &["--timeout", "0"]].concat(), "rules: thinkfun\nG.O");
        assert!(
            done.exit == 3 && (done.stdout + &done.stderr).contains("time ran out"),
            "{flags:?}"
        );
    }
}

#[test]
fn a_tight_budget_gives_the_same_moves_on_any_number_of_threads() {
    let file = "tests/faults/budgets/threads-differ.tilt";
    let solve = |memory, threads| {
        run(&["solve", "--json", "--memory", memory, "--threads", threads, file], "").stdout
    };
    for memory in ["2M", "3M", "6M", "12M", "20M"] {
        assert!(solve(memory, "1").contains("moves"));
        assert_eq!(solve(memory, "1"), solve(memory, "2"), "{memory}");
    }
}

#[test]
fn a_temporary_folder_in_memory_is_no_scratch_space() {
    let flags = ["count", "--memory", "16M", "--timeout", "60", "benches/levels/step-79m.tilt"];
    let mut child = common::command(&flags).env("TMPDIR", "/dev/shm").spawn().unwrap();
    let scratch = loop {
        assert!(child.try_wait().unwrap().is_none(), "the search never went to disk");
        let files = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten();
        let mut paths = files.flat_map(|file| fs::read_link(file.path()));
        match paths.find(|path| path.to_string_lossy().ends_with("(deleted)")) {
            Some(path) => break path,
            None => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
    };
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(scratch.starts_with("/var/tmp"), "{scratch:?}");
}

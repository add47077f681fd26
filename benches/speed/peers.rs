//! Other exact solvers, on one thread. The planners run if `$PYTHON`, or else `python3`, has them.

use std::process::Command;

use serde_json::Value;

use crate::other::Other;
use crate::process::{TILTWISE, best_of, inner, scratch, source};

const PLANNER_SECONDS: u32 = 20;

/// A planner's seconds if it finished, and what to print for it.
fn planner(name: &str, file: &str, length: f64) -> (Option<f64>, String) {
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    python.args([
        &source("planners.py"),
        TILTWISE,
        file,
        "--planner",
        name,
        "--timeout",
        &PLANNER_SECONDS.to_string(),
    ]);
    let printed = python.output().map(|output| output.stdout).unwrap_or_default();
    let result: Value = serde_json::from_slice(&printed).unwrap_or_default();
    match result["status"].as_str().unwrap_or("missing") {
        "solved" | "unsolvable" => {
            assert_eq!(result["cost"].as_f64(), Some(length), "{name} disagrees");
            let seconds = result["seconds"].as_f64().expect("a time");
            (Some(seconds), format!("{seconds:.2}"))
        }
        "timeout" => (None, format!("over {PLANNER_SECONDS}")),
        other => (None, other.to_owned()),
    }
}

pub fn peers(other: &Other) {
    let columns =
        ["level", "length", "tiltwise", "pathfinding", "Fast Downward", "SymK", "times the best"];
    other.table("Peers, in seconds", &columns);
    for level in
        tiltwise::read_levels(std::fs::File::open(source("levels/peers.tilt")).expect("the pack"))
    {
        let (level, file) = (level.expect("a level"), scratch("peer.tilt").display().to_string());
        std::fs::write(&file, level.to_string()).expect("a writable folder");
        let (ours, against) = other.time(15, &["solve", "--json", "--threads", "1", &file], None);
        let length = ours.number("length");
        let plain = best_of(
            if ours.seconds < 0.01 { 5 } else { 1 },
            &mut inner(&["pathfinding", &file]),
            None,
        );
        assert_eq!(plain.output.trim().parse(), Ok(length), "pathfinding disagrees");
        let planners = ["fast-downward", "symk"].map(|name| planner(name, &file, length));
        let best = planners.iter().filter_map(|planner| planner.0).fold(plain.seconds, f64::min);
        let (title, ratio) = (level.title().expect("a title"), best / ours.seconds);
        let [(_, downward), (_, symk)] = planners;
        println!(
            "| {title} | {length} | {:.4} | {:.4} | {downward} | {symk} | {ratio:.1} |{against}",
            ours.seconds, plain.seconds
        );
    }
}

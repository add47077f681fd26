//! Levels of the usual sizes that are hard to prove.

use std::process::Command;

use crate::other::Other;
use crate::process::{Timed, best_of, scratch, source, tiltwise};
use crate::table;

const SECONDS: &str = "20";

/// What a run has proved, unless its time ran out.
fn answer(run: &Timed) -> Option<String> {
    let json = run.json();
    match json["status"].as_str().expect("a status") {
        "unknown" => None,
        "solved" => Some(json["length"].to_string()),
        other => Some(other.to_owned()),
    }
}

fn cells(run: &Timed) -> String {
    let answer = answer(run).unwrap_or_else(|| format!("at least {}", run.number("lower_bound")));
    format!("{answer} | {:.2} | {:.0} |", run.seconds, run.bytes / 1e6)
}

pub fn ordinary(other: &Other) {
    let theirs = other.0.as_ref().map_or(&[][..], |_| &["other build", "seconds", "MB"]);
    table("Ordinary levels", &[&["level", "length", "seconds", "MB"], theirs].concat());
    let file = scratch("ordinary.tilt").display().to_string();
    let arguments = ["solve", "--json", "--threads", "2", "--timeout", SECONDS, &file];
    let (mut unknown, mut gains) = ([0; 2], Vec::new());
    let pack = std::fs::File::open(source("levels/ordinary.tilt")).expect("the pack");
    for level in tiltwise::read_levels(pack).map(|level| level.expect("a level")) {
        std::fs::write(&file, level.to_string()).expect("a writable folder");
        let ours = best_of(1, &mut tiltwise(&arguments), None);
        let theirs = other.0.as_ref().map(|it| best_of(1, Command::new(it).args(arguments), None));
        let their_cells = theirs.as_ref().map(cells).unwrap_or_default();
        println!("| {} | {} {their_cells}", level.title().expect("a title"), cells(&ours));
        for (count, run) in unknown.iter_mut().zip([&ours].into_iter().chain(&theirs)) {
            *count += usize::from(answer(run).is_none());
        }
        if let Some(theirs) = theirs.filter(|it| answer(it).and(answer(&ours)).is_some()) {
            assert_eq!(answer(&ours), answer(&theirs), "the builds differ");
            gains.push((theirs.seconds / ours.seconds).ln());
        }
    }
    println!("\n{} are left unknown.", unknown[0]);
    if other.0.is_some() {
        let mean = (gains.iter().sum::<f64>() / gains.len() as f64).exp();
        println!(
            "The other build leaves {}, and takes {mean:.1} times as long on the {} that both prove.",
            unknown[1],
            gains.len()
        );
    }
}

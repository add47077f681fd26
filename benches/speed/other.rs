//! Runs of tiltwise, which take turns with another build of it if `--against` names one.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Timed, best_of, tiltwise};

pub struct Other(pub Option<PathBuf>);

/// A run's output, but for the moves, which may change from one release to the next.
fn promised(run: &Timed) -> String {
    let Ok(serde_json::Value::Object(mut fields)) = serde_json::from_str(&run.output) else {
        return run.output.clone();
    };
    fields.remove("moves");
    format!("{fields:?}")
}

impl Other {
    /// Starts a table whose rows end with the text from [`Other::time`].
    pub fn table(&self, title: &str, columns: &[&str]) {
        let last = self.0.as_ref().map(|_| "times as fast as the other build");
        crate::table(title, &[columns, last.as_slice()].concat());
    }

    /// Our best run, and the end of its row. Taking turns lets a busy spell slow both builds.
    pub fn time(&self, runs: usize, arguments: &[&str], input: Option<&Path>) -> (Timed, String) {
        let Some(other) = &self.0 else {
            return (best_of(runs, &mut tiltwise(arguments), input), String::new());
        };
        let turn = |_| {
            let theirs = best_of(1, Command::new(other).args(arguments), input);
            let ours = best_of(1, &mut tiltwise(arguments), input);
            assert!(promised(&ours) == promised(&theirs), "the builds differ on {arguments:?}");
            (ours, theirs.seconds)
        };
        let best = |a: (Timed, f64), b: (Timed, f64)| {
            (if a.0.seconds <= b.0.seconds { a.0 } else { b.0 }, a.1.min(b.1))
        };
        let (ours, theirs) = (0..runs).map(turn).reduce(best).expect("at least one run");
        let cell = format!(" {:.2} |", theirs / ours.seconds);
        (ours, cell)
    }
}

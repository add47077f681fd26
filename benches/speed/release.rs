//! The first release, built from the git history, and runs that take turns with it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::process::{Timed, best_of, scratch, tiltwise};

const COMMIT: &str = "3dd3ad1";

pub struct Release(PathBuf);

/// The same run by both programs.
pub struct Pair {
    pub release: Timed,
    pub ours: Timed,
}

impl Pair {
    /// Our speed, in times that of the release.
    pub fn ratio(&self) -> f64 {
        self.release.seconds / self.ours.seconds
    }
}

impl Release {
    pub fn build() -> Self {
        let folder = scratch(COMMIT);
        let run = |command: &mut Command| {
            let is_done = command.status().is_ok_and(|status| status.success());
            assert!(is_done, "{command:?} failed: the benchmark needs git and the whole history");
        };
        let git = || Command::new("git");
        if !folder.exists() {
            run(git().args(["clone", "--quiet", env!("CARGO_MANIFEST_DIR")]).arg(&folder));
        }
        run(git().args(["checkout", "--quiet", "--detach", COMMIT]).current_dir(&folder));
        let build = ["build", "--release", "--locked", "--target-dir", "target"];
        run(Command::new(env!("CARGO")).args(build).current_dir(&folder));
        Release(folder.join("target/release/tiltwise"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.0);
        command.args(arguments);
        command
    }

    /// Whether a level has only rules that the release knows.
    pub fn reads(&self, file: &str) -> bool {
        let mut convert = self.command(&["convert", file]);
        convert.stdout(Stdio::null()).stderr(Stdio::null()).status().expect("it starts").success()
    }

    /// The best of some runs of each. They take turns, so that a busy spell slows both.
    pub fn compare(&self, runs: usize, arguments: &[&str], input: Option<&Path>) -> Pair {
        let run = |_| Pair {
            release: best_of(1, &mut self.command(arguments), input),
            ours: best_of(1, &mut tiltwise(arguments), input),
        };
        let faster = |a: Timed, b: Timed| if a.seconds <= b.seconds { a } else { b };
        let best = |a: Pair, b: Pair| Pair {
            release: faster(a.release, b.release),
            ours: faster(a.ours, b.ours),
        };
        (0..runs).map(run).reduce(best).expect("at least one run")
    }
}

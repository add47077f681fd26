//! Builds the yardsticks, and times processes.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

pub const TILTWISE: &str = env!("CARGO_BIN_EXE_tiltwise");

pub struct Timed {
    pub seconds: f64,
    /// The peak resident memory, or NaN where the system does not tell.
    pub bytes: f64,
    pub output: String,
}

impl Timed {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.output).expect("one JSON object")
    }

    pub fn number(&self, field: &str) -> f64 {
        self.json()[field].as_f64().unwrap_or_else(|| panic!("no {field} in {}", self.output))
    }
}

pub fn source(path: &str) -> String {
    format!("{}/benches/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Builds a yardstick as its header says.
pub fn yardstick(name: &str) -> PathBuf {
    let mut rustc = Command::new("rustc");
    rustc.args(["-O", "-C", "target-cpu=native", "--edition", "2021"]);
    rustc.arg(source(&format!("yardsticks/{name}.rs"))).arg("-o").arg(scratch(name));
    assert!(rustc.status().expect("rustc is on the PATH").success());
    scratch(name)
}

pub fn tiltwise(arguments: &[&str]) -> Command {
    let mut command = Command::new(TILTWISE);
    command.args(arguments);
    command
}

/// This program again, for a job of `inner`.
pub fn inner(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("a path to this program"));
    command.arg("--inner").args(arguments);
    command
}

/// The fastest of some runs. Other work on the machine only ever adds time.
pub fn best_of(runs: usize, command: &mut Command, input: Option<&Path>) -> Timed {
    let run = |_| {
        command.stdin(
            input.map_or(Stdio::null(), |path| std::fs::File::open(path).expect("an input").into()),
        );
        let (started, mut output) = (Instant::now(), String::new());
        let mut child = command.stdout(Stdio::piped()).spawn().expect("the program starts");
        child.stdout.take().expect("a pipe").read_to_string(&mut output).expect("text");
        let (succeeded, bytes) = wait(child);
        // A spent budget has an exit code of its own.
        assert!(
            succeeded || output.contains(r#""status":"unknown""#),
            "{command:?} failed: {output}"
        );
        Timed { seconds: started.elapsed().as_secs_f64(), bytes, output }
    };
    (0..runs).map(run).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("at least one run")
}

/// Linux counts this process's own peak into a child's, so all that is large happens in `inner`.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn wait(child: Child) -> (bool, f64) {
    let (mut status, mut usage) = (0, std::mem::MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are valid for writing, and an `rusage` of zeros is valid too.
    let (waited, usage) = unsafe {
        (libc::wait4(child.id() as i32, &mut status, 0, usage.as_mut_ptr()), usage.assume_init())
    };
    (waited > 0 && status == 0, usage.ru_maxrss as f64 * 1024.0)
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: Child) -> (bool, f64) {
    (child.wait().is_ok_and(|status| status.success()), f64::NAN)
}

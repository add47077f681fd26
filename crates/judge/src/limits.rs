//! What one run of a program may use.

use std::time::Duration;

use crate::{JudgedRun, Locale, Termination, say, verdict_key};

/// What all five problems allow.
pub(crate) const PROBLEM_TIME: Duration = Duration::from_secs(2);
const PROBLEM_MEMORY: u64 = 512 << 20;
/// Extra time for starting up: for native code, and for an interpreter or a virtual machine.
const START_UP: Duration = Duration::from_secs(1);
const SLOW_START_UP: Duration = Duration::from_secs(2);
const SLOW_TIME_FACTOR: u32 = 3;
const SLOW_MEMORY_FACTOR: u64 = 2;
const OUTPUT: u64 = 1 << 20;
/// Standard error is not judged, so it may be this many times as long as the output.
const STDERR_FACTOR: u64 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub stdout: u64,
    pub stderr: u64,
}

impl Limits {
    pub const COMPILER: Limits = Limits {
        time: Duration::from_secs(120),
        memory: 4 << 30,
        stdout: OUTPUT,
        stderr: OUTPUT * STDERR_FACTOR,
    };
    /// For trying out a compiler or an interpreter.
    pub const PROBE: Limits = Limits { time: Duration::from_secs(20), ..Limits::COMPILER };

    /// The problem's limits, with an allowance for the language. `stdout` replaces the usual one.
    pub fn new(is_native: bool, stdout: Option<u64>) -> Limits {
        let (time, memory) = if is_native {
            (PROBLEM_TIME + START_UP, PROBLEM_MEMORY)
        } else {
            (PROBLEM_TIME * SLOW_TIME_FACTOR + SLOW_START_UP, PROBLEM_MEMORY * SLOW_MEMORY_FACTOR)
        };
        let stdout = stdout.unwrap_or(OUTPUT);
        Limits { time, memory, stdout, stderr: stdout.max(OUTPUT).saturating_mul(STDERR_FACTOR) }
    }

    /// The verdict on a run, with the limit that it passed or what the system said.
    pub fn describe(self, judged: &JudgedRun, locale: Locale) -> String {
        let Limits { time, memory, stdout, stderr } = self;
        let name = say!(locale, verdict_key(judged.verdict));
        let detail = match &judged.run.termination {
            Termination::Finished => return name,
            Termination::Crashed(status) => status.clone(),
            Termination::OutOfTime => say!(locale, "report.seconds", time = time.as_secs_f64()),
            Termination::OutOfMemory => size(memory),
            Termination::TooMuchOutput => {
                say!(locale, "report.output-limits", out = size(stdout), error = size(stderr))
            }
        };
        format!("{name} ({detail})")
    }
}

/// In the largest unit that holds it exactly, as in `512 MiB`.
fn size(bytes: u64) -> String {
    let power = (bytes.trailing_zeros() / 10).min(3);
    format!("{} {}", bytes >> (10 * power), ["B", "KiB", "MiB", "GiB"][power as usize])
}

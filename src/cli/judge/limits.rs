//! What one run of a program may use.

use std::time::Duration;

use crate::cli::budget::{parse_seconds, parse_size};

/// What all five problems allow.
pub(super) const PROBLEM_TIME: Duration = Duration::from_secs(2);
const PROBLEM_MEMORY: u64 = 512 << 20;
/// Extra time for starting up: for native code, and for an interpreter or a virtual machine.
const START_UP: Duration = Duration::from_secs(1);
const SLOW_START_UP: Duration = Duration::from_secs(2);
const SLOW_TIME_FACTOR: u32 = 3;
const SLOW_MEMORY_FACTOR: u64 = 2;
const OUTPUT: u64 = 1 << 20;
/// Standard error is not judged, so it may be this many times as long as the output.
const STDERR_FACTOR: u64 = 64;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits on each run", about = None, long_about = None)]
pub(super) struct LimitArgs {
    /// Time spent computing or asleep [default: 3 for native code, 8 for other languages]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Resident memory [default: 512M for native code, 1G for other languages]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_limit)]
    memory_limit: Option<u64>,
    /// Standard output [default: 1M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub(super) time: Duration,
    pub(super) memory: u64,
    pub(super) stdout: u64,
    pub(super) stderr: u64,
}

impl Limits {
    pub(super) const COMPILER: Limits = Limits {
        time: Duration::from_secs(120),
        memory: 4 << 30,
        stdout: OUTPUT,
        stderr: OUTPUT * STDERR_FACTOR,
    };
    /// For trying out a compiler or an interpreter.
    pub(super) const PROBE: Limits = Limits { time: Duration::from_secs(20), ..Limits::COMPILER };
}

impl LimitArgs {
    /// A flag is taken as it is, with no allowance.
    pub(super) fn for_program(&self, is_native: bool) -> Limits {
        let (time, memory) = if is_native {
            (PROBLEM_TIME + START_UP, PROBLEM_MEMORY)
        } else {
            (PROBLEM_TIME * SLOW_TIME_FACTOR + SLOW_START_UP, PROBLEM_MEMORY * SLOW_MEMORY_FACTOR)
        };
        let stdout = self.output_limit.unwrap_or(OUTPUT);
        Limits {
            time: self.time_limit.unwrap_or(time),
            memory: self.memory_limit.unwrap_or(memory),
            stdout,
            stderr: stdout.max(OUTPUT).saturating_mul(STDERR_FACTOR),
        }
    }
}

fn parse_time_limit(text: &str) -> Result<Duration, String> {
    let time = parse_seconds(text)?;
    if time.is_zero() { Err("the time limit must be more than 0".to_owned()) } else { Ok(time) }
}

fn parse_memory_limit(text: &str) -> Result<u64, String> {
    match parse_size(text)? {
        ..0x10_0000 => Err("the least is 1M; a number without a unit counts bytes".to_owned()),
        bytes => Ok(bytes),
    }
}

//! The flags that limit each run of a program.

use std::time::Duration;

use crate::budget::{parse_memory, parse_seconds, parse_size};
use tiltwise_judge::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits on each run", about = None, long_about = None)]
pub(crate) struct LimitArgs {
    /// Time spent computing or asleep [default: 3 for native code, 8 for other languages]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Resident memory [default: 512M for native code, 1G for other languages]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<u64>,
    /// Standard output [default: 1M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
}

impl LimitArgs {
    /// A flag is taken as it is, with no allowance.
    pub(super) fn for_program(&self, is_native: bool) -> Limits {
        let usual = Limits::new(is_native, self.output_limit);
        let time = self.time_limit.unwrap_or(usual.time);
        Limits { time, memory: self.memory_limit.unwrap_or(usual.memory), ..usual }
    }
}

fn parse_time_limit(text: &str) -> Result<Duration, String> {
    let time = parse_seconds(text)?;
    if time.is_zero() { Err("the time limit must be more than 0".to_owned()) } else { Ok(time) }
}

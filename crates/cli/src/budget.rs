//! The flags that say what a search may use.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::help::{BUDGETS, SharedFlags};
use super::{Failure, allocator, interrupt};
use tiltwise_core::runtime::{Kernel, Options};

const MOST_THREADS: i64 = 1024;
const LEAST_MEMORY: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = BUDGETS, about = None, long_about = None, shared_flags_last())]
pub(crate) struct BudgetArgs {
    /// The most threads to use [default: all]
    #[arg(long, hide_short_help = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// The most memory to use, such as 512M or 2G [default: most of what is free]
    #[arg(long, hide_short_help = true, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// The most time to take for each level
    #[arg(long, hide_short_help = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(crate) timeout: Option<Duration>,
    /// The vector code to use: portable, avx2 or avx512 [default: the best that the processor has]
    #[arg(long, hide_short_help = true, value_name = "NAME", value_parser = parse_kernel)]
    kernel: Option<Kernel>,
}

impl BudgetArgs {
    /// The options that the flags ask for. Ctrl-C cancels them while [`interrupt::catch`] holds.
    pub(crate) fn options(&self) -> Options {
        allocator::be_frugal_if_limited();
        let mut options = Options::new().cancel_on(interrupt::flag());
        (options.timeout, options.memory) = (self.timeout, self.memory);
        if let Some(threads) = self.threads {
            options = options.threads(threads.into());
        }
        if self.memory.is_some() {
            // Only the default budget leaves room for what the allocator keeps.
            allocator::keep_trimming();
        }
        if let Some(kernel) = self.kernel {
            options = options.kernel(kernel);
        }
        options
    }
}

// The budgets of a search that can go on from disk. A doc comment would become a command's help.
#[derive(clap::Args)]
pub(crate) struct SearchArgs {
    #[command(flatten)]
    budget: BudgetArgs,
    /// Where the search goes on when memory runs out [default: a temporary folder on a disk]
    #[arg(long, hide_short_help = true, help_heading = BUDGETS, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// The most space to use there, or 0 for none [default: half of what is free]
    #[arg(long, hide_short_help = true, help_heading = BUDGETS, value_name = "SIZE")]
    #[arg(value_parser = parse_size)]
    disk: Option<u64>,
}

impl SearchArgs {
    /// A folder that cannot be used is refused now, not after the search has filled the memory.
    pub(crate) fn options(&self) -> Result<Options, Failure> {
        if let Some(folder) = &self.scratch {
            let refuse = |error: std::io::Error| {
                Failure::usage(format_args!(
                    "--scratch {}: cannot write there: {}",
                    folder.display(),
                    error.kind()
                ))
            };
            tempfile::tempfile_in(folder).map_err(refuse)?;
        }
        let mut options = self.budget.options();
        (options.scratch, options.disk) = (self.scratch.clone(), self.disk);
        Ok(options)
    }
}

/// A flag for [`Options::cancel_on`], which is set when this is dropped.
#[derive(Default)]
pub(crate) struct CancelOnDrop(pub(crate) Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Bytes, or a number with `K`, `M`, `G` or `T`, each 1024 times the last.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected a size such as 512M or 2G".to_owned()),
    }
}

pub(crate) fn parse_memory(text: &str) -> Result<u64, String> {
    let bytes = parse_size(text)?;
    if bytes < LEAST_MEMORY {
        return Err("the least is 1M; a number without a unit counts bytes".to_owned());
    }
    Ok(bytes)
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "expected seconds, such as 10 or 0.5".to_owned())
}

fn parse_kernel(name: &str) -> Result<Kernel, String> {
    let kernel = match name.to_ascii_lowercase().as_str() {
        "portable" => Kernel::Portable,
        "avx2" => Kernel::Avx2,
        "avx512" => Kernel::Avx512,
        _ => return Err("the kernels are portable, avx2 and avx512".to_owned()),
    };
    kernel.is_available().then_some(kernel).ok_or_else(|| "this processor cannot run it".to_owned())
}

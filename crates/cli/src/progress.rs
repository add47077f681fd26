//! One line of progress on standard error, on a terminal only.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use super::output::grouped;
use tiltwise_core::runtime::{Options, Progress};

/// Work that ends sooner shows nothing.
const QUIET_START: Duration = Duration::from_millis(300);

/// The line appears with the first message after [`QUIET_START`], and is cleared when this is dropped.
pub(crate) struct ProgressLine {
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl ProgressLine {
    pub(crate) fn new() -> Self {
        ProgressLine { started: Instant::now(), bar: OnceLock::new() }
    }

    /// `options`, with the progress of their search on a line that lasts as long as they do.
    pub(crate) fn following(options: &Options) -> Options {
        let line = ProgressLine::new();
        options.clone().on_progress(move |progress| line.show(|| line.describe(progress)))
    }

    pub(crate) fn show(&self, message: impl FnOnce() -> String) {
        if self.started.elapsed() >= QUIET_START && io::stderr().is_terminal() {
            let style = || ProgressStyle::with_template("{wide_msg}").expect("a valid template");
            let bar = self.bar.get_or_init(|| ProgressBar::no_length().with_style(style()));
            bar.set_message(message());
        }
    }

    fn describe(&self, progress: &Progress) -> String {
        let rate = progress.positions as f64 / self.started.elapsed().as_secs_f64();
        let on_disk =
            (progress.disk > 0).then(|| format!(", {} on disk", HumanBytes(progress.disk)));
        format!(
            "depth {}, {} positions, {:.1} million a second, {}{}",
            progress.depth,
            grouped(progress.positions),
            rate / 1e6,
            HumanBytes(progress.memory),
            on_disk.unwrap_or_default(),
        )
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

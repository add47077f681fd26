//! What a designer wants to know about one level.

mod analysis;
mod findings;
mod idle;
mod inquiry;
mod random_play;
mod solutions;
mod survey;
#[cfg(test)]
mod tests;

pub use analysis::Analysis;
pub use findings::Findings;
pub use idle::{IdleEffort, IdlePart, PartKind};
pub(crate) use idle::{idle_cells, is_frame, parts};
pub use random_play::RandomPlay;
pub(crate) use solutions::Shortest;

use inquiry::Inquiry;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Options};
use tiltwise_search::{Outcome, Unfinished};

/// Visits every position of a level, and works out how it plays.
///
/// ```
/// use tiltwise::{Level, Options, design::analyze};
///
/// let level: Level = "rules: marble-escape\nR.#\n#.O".parse()?;
/// let analysis = analyze(&level, &Options::new())?;
/// assert_eq!((analysis.length(), analysis.is_unique()), (Some(3), true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the time or the memory runs out, or the call is cancelled. The graph must fit in memory.
/// [`findings`] keeps what was finished by then.
pub fn analyze(level: &Level, options: &Options) -> Result<Analysis, Unfinished> {
    analyze_in(level, IdleEffort::Bounded, &Context::new(options))
}

/// Like [`analyze`], but it tests every part for being idle, however long that takes.
///
/// # Errors
///
/// As for [`analyze`].
pub fn analyze_thoroughly(level: &Level, options: &Options) -> Result<Analysis, Unfinished> {
    analyze_in(level, IdleEffort::Thorough, &Context::new(options))
}

pub fn analyze_in(
    level: &Level,
    effort: IdleEffort,
    context: &Context,
) -> Result<Analysis, Unfinished> {
    Inquiry { level, effort, context, may_solve: false, on_par: &|_| {} }.run().into_result()
}

/// Like [`analyze`], but when a budget runs out it gives all that was finished. The par of a large
/// level comes first, from [`solve`](tiltwise_search::solve), which needs far less time and memory
/// than a visit to every position. No scratch space is used.
///
/// ```
/// use tiltwise::{Level, Options, design::findings};
///
/// let level: Level = "rules: marble-escape\nR.#\n#.O".parse()?;
/// let found = findings(&level, &Options::new());
/// assert_eq!(found.par().solution().unwrap().to_string(), "RDR");
/// assert!(found.stop().is_none() && found.analysis().unwrap().is_unique());
/// # Ok::<(), tiltwise::ReadError>(())
/// ```
pub fn findings(level: &Level, options: &Options) -> Findings {
    findings_in(level, IdleEffort::Bounded, &Context::new(options), &|_| {})
}

/// `on_par` hears of the par as soon as it is settled.
pub fn findings_in(
    level: &Level,
    effort: IdleEffort,
    context: &Context,
    on_par: &dyn Fn(&Outcome),
) -> Findings {
    Inquiry { level, effort, context, may_solve: true, on_par }.run()
}

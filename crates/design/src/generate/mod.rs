//! Makes levels that meet a request. A pack comes from local search, on layouts or on whole boards,
//! and a sample from boards that are drawn at random.

mod candidate;
mod climb;
mod curve;
mod hardest;
mod naming;
mod plant;
mod replant;
mod request;
mod restarts;
mod sample;
mod selection;
mod sieve;
mod split;
#[cfg(test)]
mod tests;
mod tighten;
mod trials;
mod walk;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use request::Request;
pub use sample::{Sample, sample, sample_in};
pub use split::Split;

use super::mechanic::Mechanics;
use super::proof::check_par;
use super::retrograde::Filter;
use super::template::Template;
use selection::{Selection, closest_pair, ideal_difference};
use tiltwise_core::level::{Level, counted};
use tiltwise_core::runtime::{Context, Instant, Options, Stop};

/// Without a timeout: how long the hardest are sought, or else how long the next level may take.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// What [`generate`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    levels: Vec<Level>,
    stop: Option<Stop>,
    is_proved: bool,
    /// The cells in which any two levels should differ, and the fewest in which two do, if fewer.
    wanted_difference: usize,
    template_warnings: Vec<String>,
    closest_pair: Option<usize>,
}

impl Generated {
    /// The levels, each with its true `par`. No two are rotations or mirror images of each other.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The budget that ran out while there were too few levels, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// Whether it is proved that no other level that meets the request is longer than one of these.
    /// If they are too few, there are no more.
    pub fn is_proved_hardest(&self) -> bool {
        self.is_proved
    }

    /// Whether any two levels differ, under every rotation and mirroring, in at least a tenth of the
    /// cells that the kit may fill. That is given up if too few such levels can be found, and for
    /// levels that are proved the hardest.
    pub fn is_varied(&self) -> bool {
        self.closest_pair.is_none()
    }

    /// Likely slips in the template and its kit, or why the request [cannot be met](Request::check),
    /// and then the [`Generated::variety_warning`].
    pub fn warnings(&self) -> Vec<String> {
        self.template_warnings.iter().cloned().chain(self.variety_warning()).collect()
    }

    /// If the levels are not [varied](Generated::is_varied), a sentence that says how alike they are.
    pub fn variety_warning(&self) -> Option<String> {
        let (closest, wanted) = (counted(self.closest_pair?, "cell"), self.wanted_difference);
        let cause = match self.is_proved {
            true => "these are the longest levels that there are",
            false => "too few levels were found that differ so much",
        };
        Some(format!(
            "variety is relaxed: some levels differ in only {closest}, not {wanted}, as {cause}"
        ))
    }
}

/// Makes a varied pack from a template. No level has a [warning](Level::warnings). Unless the clock
/// ends it, the result depends only on the template, the request, the memory budget and the release.
///
/// The timeout is for the whole call. Without one, a search for the hardest takes 10 seconds, and
/// any other gives up after 10 seconds without a new level.
///
/// ```
/// use tiltwise::design::{Request, Template, generate};
///
/// let template = Template::built_in("marble-escape").unwrap();
/// let request = Request::new().length(12..=15).unique(true).count(3);
/// let made = generate(&template, &request, &tiltwise::Options::new());
/// assert_eq!(made.levels().len(), 3);
/// assert!(made.levels().iter().all(|level| level.par() >= Some(12)));
/// ```
pub fn generate(template: &Template, request: &Request, options: &Options) -> Generated {
    generate_with_progress(template, request, options, |_| {})
}

/// Like [`generate`], but it calls `observer` often, from any thread.
pub fn generate_with_progress(
    template: &Template,
    request: &Request,
    options: &Options,
    observer: impl Fn(&GenerateProgress) + Sync,
) -> Generated {
    generate_in(template, request, &Context::new(options), &observer)
}

pub fn generate_in(
    template: &Template,
    request: &Request,
    context: &Context,
    observer: &(dyn Fn(&GenerateProgress) + Sync),
) -> Generated {
    let progress = &GenerateProgress::default();
    let generator = Generator::new(template, request, progress, observer);
    let (count, refusal) = (request.count, request.check(template).err());
    let mut selection = Selection::new(template, count);
    if request.curve && !request.hardest {
        selection = selection.with_bare_levels();
    }
    let (mut stop, is_proved) = match request.hardest {
        _ if count == 0 || refusal.is_some() => (None, false),
        true => {
            hardest::fill(&mut selection, &generator, &context.with_default_timeout(DEFAULT_TIME))
        }
        false => {
            (restarts::fill(&mut selection, &generator, context.options().timeout, context), false)
        }
    };
    let (mut found, is_varied) = selection.finish();
    if request.hardest {
        found = hardest::ordered(found, &generator, context);
    }
    if request.curve {
        found = curve::spread(found, count, !request.hardest);
    }
    // A level is returned only if its par is found again, by a solution that the plain rules accept.
    let (checking, unchecked) = (&context.for_checking(), found.len());
    found.retain(|it| check_par(&it.level, checking).map_err(|cause| stop = Some(cause)).is_ok());
    let seed = naming::seed(template, request);
    let titled =
        found.into_iter().zip(1..).map(|(it, number)| naming::titled(it.level, number, seed));
    let levels = Vec::from_iter(titled);
    let wanted_difference = ideal_difference(template).cells;
    Generated {
        closest_pair: if is_varied { None } else { closest_pair(template, &levels) },
        stop: stop.filter(|_| levels.len() < count),
        is_proved: is_proved && levels.len() == unchecked,
        levels,
        template_warnings: refusal.map_or_else(|| template.warnings(), |it| vec![it.0]),
        wanted_difference,
    }
}

/// How far [`generate_with_progress`] has come.
#[derive(Debug, Default)]
pub struct GenerateProgress {
    levels: AtomicUsize,
    layouts: AtomicU64,
    longest: AtomicUsize,
}

impl GenerateProgress {
    /// The levels found so far.
    pub fn levels(&self) -> usize {
        self.levels.load(Relaxed)
    }

    /// The layouts tried so far. A layout is a board without the kit's pieces.
    pub fn layouts(&self) -> u64 {
        self.layouts.load(Relaxed)
    }

    /// The greatest length seen among the boards that meet the request, its least length aside.
    pub fn longest(&self) -> usize {
        self.longest.load(Relaxed)
    }
}

/// The request and the progress that all threads of one call share.
#[derive(Clone)]
struct Generator<'a> {
    template: &'a Template,
    wanted: Filter,
    uses: Mechanics,
    count: usize,
    tight: bool,
    curve: bool,
    seed: u64,
    started: Instant,
    progress: &'a GenerateProgress,
    observer: &'a (dyn Fn(&GenerateProgress) + Sync),
}

impl<'a> Generator<'a> {
    fn new(
        template: &'a Template,
        request: &Request,
        progress: &'a GenerateProgress,
        observer: &'a (dyn Fn(&GenerateProgress) + Sync),
    ) -> Self {
        let most = template.level().limit().unwrap_or(usize::MAX).min(*request.lengths.end());
        let wanted = Filter { lengths: *request.lengths.start()..=most, unique: request.unique };
        let Request { uses, count, tight, curve, .. } = *request;
        let seed = if request.hardest { request.seed } else { naming::seed(template, request) };
        let started = Instant::now();
        Generator { template, wanted, uses, count, tight, curve, seed, started, progress, observer }
    }

    /// Each job has its own stream of random numbers, so that the threads change nothing.
    fn rng(&self, stream: u64) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(stream);
        rng
    }

    fn note_layouts(&self, layouts: u64, longest: Option<usize>) {
        self.progress.layouts.fetch_add(layouts, Relaxed);
        self.progress.longest.fetch_max(longest.unwrap_or(0), Relaxed);
        (self.observer)(self.progress);
    }
}

/// Ends a search once the whole call has taken `time`, or with no `time`, once it has found no new
/// level for [`DEFAULT_TIME`].
struct Patience {
    started: Instant,
    time: Option<Duration>,
    /// In milliseconds since the start.
    last_find: AtomicU64,
}

impl Patience {
    fn new(generator: &Generator, time: Option<Duration>) -> Self {
        Patience { started: generator.started, time, last_find: AtomicU64::new(0) }
    }

    fn renew(&self) {
        self.last_find.store(self.started.elapsed().as_millis() as u64, Relaxed);
    }

    fn check(&self) -> Result<(), Stop> {
        let idle_end = Duration::from_millis(self.last_find.load(Relaxed)) + DEFAULT_TIME;
        if self.started.elapsed() > self.time.unwrap_or(idle_end) {
            Err(Stop::Timeout)
        } else {
            Ok(())
        }
    }
}

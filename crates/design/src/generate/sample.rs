//! Independent random levels: boards are drawn, and those that meet the request are kept.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::candidate::{Candidate, Fill};
use super::request::Request;
use super::sieve::{Sieve, Verdict};
use super::split::Splitter;
use super::trials::Trials;
use super::{DEFAULT_TIME, GenerateProgress, Generator, Patience, naming};
use crate::analyze::idle_cells;
use crate::retrograde::Solver;
use crate::template::Template;
use crate::variety::Board;
use crate::{jobs, proof};
use tiltwise_core::level::{Level, Symmetry};
use tiltwise_core::runtime::{Context, Options, Stop};

/// The boards of one job, where all starts of a layout are few enough for any to be solved at once.
const BOARDS_PER_JOB: u64 = 256;
/// A board whose search needs more is passed over. A fixed amount passes over the same boards on any
/// number of threads.
const SEARCH_BYTES: u64 = 64 << 20;
/// What a level takes beside its board: its par, its number, and its hash in a table that may double.
const BYTES_PER_LEVEL: usize = 8 + 32;

/// What [`sample`] made. It holds a byte for each cell that the kit may fill, and makes a level only
/// when it is asked for one.
#[derive(Clone, PartialEq, Eq)]
pub struct Sample {
    template: Template,
    seed: u64,
    /// The assignments, one after another.
    boards: Vec<u8>,
    pars: Vec<u32>,
    /// As in the titles.
    numbers: Vec<u32>,
    stop: Option<Stop>,
}

/// Draws random levels from a template. No two are rotations or mirror images of each other, but
/// they may be close. For each entry of the kit, every number that fits is as likely to be drawn, and
/// so is every way to place them. A board is kept if it meets the request and has no
/// [warning](Level::warnings). [`Request::curve`] and [`Request::hardest`] play no part.
///
/// The timeout and the result are as for [`generate`](super::generate), and a longer sample begins as
/// a shorter one does.
///
/// ```
/// use tiltwise::design::{Request, Split, Template, sample};
///
/// let template = Template::built_in("thinkfun").unwrap();
/// let request = Request::new().length(3..=15).count(1000).split(Some(Split::Train));
/// let drawn = sample(&template, &request, &tiltwise::Options::new());
/// assert_eq!(drawn.len(), 1000);
/// assert!(drawn.levels().all(|level| level.par() >= Some(3)));
/// ```
pub fn sample(template: &Template, request: &Request, options: &Options) -> Sample {
    sample_in(template, request, &Context::new(options), &|_| {})
}

pub fn sample_in(
    template: &Template,
    request: &Request,
    context: &Context,
    observer: &(dyn Fn(&GenerateProgress) + Sync),
) -> Sample {
    let request = &request.clone().curve(false).hardest(false);
    let progress = &GenerateProgress::default();
    let generator = &Generator::new(template, request, progress, observer);
    let mut sample = Sample::empty(template, generator.seed);
    if request.count == 0 || request.check(template).is_err() {
        return sample;
    }
    let (splitter, patience) =
        (Splitter::new(template), Patience::new(generator, context.options().timeout));
    let boards = if Solver::is_quick(template, 1) { BOARDS_PER_JOB } else { 1 };
    let search_bytes = SEARCH_BYTES.min(context.memory() / 4);
    let job = |sieve: &mut Sieve, job: u64, context: &Context| {
        // With less, a board that does not fit is tried again when the jobs run one at a time.
        let may_pass_over = context.memory() >= search_bytes;
        let context =
            context.with_memory(search_bytes.min(context.memory())).with_threads_at_most(1);
        let context = &context.with_default_timeout(DEFAULT_TIME).without_disk().silent();
        let (mut drawn, rng) = (Drawn::default(), &mut generator.rng(job));
        patience.check()?;
        for _ in 0..boards {
            let board = Candidate::new(template, true, Fill::Any, rng).assignment;
            if request.split.is_none_or(|split| split == splitter.split(&board)) {
                match drawn.try_board(&board, sieve, generator, context) {
                    Err(Stop::Memory) if may_pass_over => {}
                    tried => tried?,
                }
            }
        }
        generator.note_layouts(boards, drawn.longest);
        Ok(drawn)
    };
    let (mut seen, cells, mut stop) = (FxHashSet::default(), template.floor.len(), None);
    // Half of the memory is left to the searches.
    let most = context.memory() / 2 / (2 * cells + BYTES_PER_LEVEL) as u64;
    let most = request.count.min(most.min(u32::MAX.into()) as usize);
    let take = |drawn: Drawn| {
        let before = sample.len();
        for (index, (digest, par)) in drawn.found.into_iter().enumerate() {
            // Two levels that share a hash by chance only cost the sample one of them.
            if sample.len() < most && seen.insert(digest) {
                sample.push(&drawn.boards[index * cells..][..cells], par, sample.len() as u32 + 1);
            }
        }
        if sample.len() > before {
            patience.renew();
            progress.levels.store(sample.len(), Relaxed);
        }
        if sample.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let searches = context.with_memory(context.memory() / 2);
    if let Err(stopped) = jobs::run(&searches, 0..u64::MAX, || Sieve::new(template), job, take) {
        stop = Some(stopped.cause);
    }
    sample.stop = stop.or(Some(Stop::Memory)).filter(|_| sample.len() < request.count);
    sample
}

/// The boards of one job that meet the request.
#[derive(Default)]
struct Drawn {
    boards: Vec<u8>,
    /// For each, a hash that its images share, and its par.
    found: Vec<(u64, u32)>,
    longest: Option<usize>,
}

impl Drawn {
    fn try_board(
        &mut self,
        board: &[u8],
        sieve: &mut Sieve,
        generator: &Generator,
        context: &Context,
    ) -> Result<(), Stop> {
        let (lengths, level) =
            (&generator.wanted.lengths, || generator.template.layout(board).level);
        let (moves, solved) = match sieve.solve(board, *lengths.end()) {
            Verdict::Shortest(moves) => (Some(moves), None),
            Verdict::NoWin => (None, None),
            Verdict::Open => {
                let level = level().with_limit(Some(*lengths.end()).filter(|&it| it < usize::MAX));
                (proof::shortest(&level, context)?, Some(level))
            }
        };
        self.longest = self.longest.max(moves.as_ref().map(Vec::len));
        let Some(moves) = moves.filter(|moves| lengths.contains(&moves.len())) else {
            return Ok(());
        };
        let level = solved.unwrap_or_else(|| {
            let level = level();
            level.confirm(&moves);
            level
        });
        if is_wanted(&level, generator, context)? {
            self.boards.extend(board);
            self.found.push((Board::new(&level).least_digest(Symmetry::all()), moves.len() as u32));
        }
        Ok(())
    }
}

/// Whether a level of a wanted length meets the rest of the request.
fn is_wanted(level: &Level, generator: &Generator, context: &Context) -> Result<bool, Stop> {
    let mut trials = Trials::new(generator, context);
    if !generator.wanted.unique && !generator.tight {
        return trials.allows(level);
    }
    Ok(match trials.search(level, usize::MAX)?.filter(|it| trials.is_wanted(it)) {
        Some(shortest) => !generator.tight || idle_cells(level, &shortest, context)?.is_empty(),
        None => false,
    })
}

impl Sample {
    fn empty(template: &Template, seed: u64) -> Self {
        let (boards, pars, numbers) = Default::default();
        Sample { template: template.clone(), seed, boards, pars, numbers, stop: None }
    }

    fn push(&mut self, board: &[u8], par: u32, number: u32) {
        self.boards.extend(board);
        self.pars.push(par);
        self.numbers.push(number);
    }

    fn board(&self, index: usize) -> &[u8] {
        let cells = self.template.floor.len();
        &self.boards[index * cells..][..cells]
    }

    /// The number of levels.
    pub fn len(&self) -> usize {
        self.pars.len()
    }

    /// Whether it has no level.
    pub fn is_empty(&self) -> bool {
        self.pars.is_empty()
    }

    /// One level, with its title and its true `par`. `None` past the last.
    pub fn get(&self, index: usize) -> Option<Level> {
        let level = (index < self.len()).then(|| self.untitled(index))?;
        Some(naming::titled(level, self.numbers[index] as usize, self.seed))
    }

    /// Every level, in order.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        (0..).map_while(|index| self.get(index))
    }

    /// The budget that ran out while there were too few levels, if one did. If none did and there are
    /// too few, [`Request::check`] says why.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

/// A sample's seed, boards, pars and numbers. With its template, they are all that it is.
type Parts = (u64, Vec<u8>, Vec<u32>, Vec<u32>);

#[doc(hidden)]
impl Sample {
    /// Like [`Sample::get`], but quicker, and under the template's title.
    pub fn untitled(&self, index: usize) -> Level {
        self.template.layout(self.board(index)).level.with_par(self.pars[index] as usize)
    }

    pub fn template(&self) -> &Template {
        &self.template
    }

    pub fn pars(&self) -> &[u32] {
        &self.pars
    }

    /// The sample of just these levels.
    pub fn pick(&self, indices: impl Iterator<Item = usize>) -> Sample {
        let mut picked = Sample::empty(&self.template, self.seed);
        indices.for_each(|index| {
            picked.push(self.board(index), self.pars[index], self.numbers[index])
        });
        picked
    }

    pub fn parts(&self) -> Parts {
        (self.seed, self.boards.clone(), self.pars.clone(), self.numbers.clone())
    }

    /// The inverse of [`Sample::parts`], where `kit` is the text of the kit. A template that was written
    /// and read again may order its kit in another way. `None` if the parts do not go together.
    pub fn from_parts(
        level: Level,
        kit: &str,
        (seed, mut boards, pars, numbers): Parts,
    ) -> Option<Self> {
        let template = Template::new(level, kit).ok()?;
        let choice = |text: &str| template.kit.iter().position(|it| text.starts_with(it.character));
        let choices = kit.split(',').map(|text| Some(choice(text)? as u8 + 1));
        let choices: Vec<u8> = std::iter::once(Some(0)).chain(choices).collect::<Option<_>>()?;
        for stored in &mut boards {
            *stored = *choices.get(usize::from(*stored))?;
        }
        let fits = boards.len() == pars.len() * template.floor.len() && numbers.len() == pars.len();
        fits.then_some(Sample { template, seed, boards, pars, numbers, stop: None })
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Sample").field("len", &self.len()).finish_non_exhaustive()
    }
}

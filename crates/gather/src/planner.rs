//! Runs attempts at a shorter plan and work on the lower bound side by side, and keeps the best.
//!
//! Jobs have fixed seeds, and their results are taken in the order in which they were started. How
//! many are under way depends only on how many were started. So no job's input depends on the clock
//! or the number of threads, and neither does the result.

use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};

use rand::{RngExt, SeedableRng};

use super::attempt::{Attempt, Change};
use super::heuristic::Heuristic;
use super::instance::{Instance, Rng};
use super::population::{Member, Population};
use super::prover::Prover;
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Context;

/// The most jobs that run at once. A job does not see the results of those that run beside it.
pub(crate) const MOST_JOBS: usize = 64;
/// So many attempts start from nothing, and after them an ever smaller share.
const FRESH_ATTEMPTS: usize = 12;

/// What is asked of the planner.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub(crate) instance: Instance<'a>,
    pub(crate) attempts: usize,
    pub(crate) seed: u64,
    /// Only plans with fewer moves are of use.
    pub(crate) to_beat: usize,
    /// Is called with valid plans, from any thread.
    pub(crate) report: &'a (dyn Fn(&[Move]) + Sync),
}

enum Done {
    Attempt(Option<Member>),
    Proof(Box<Prover>),
}

type Job<'a> = Box<dyn FnOnce() -> Done + Send + 'a>;

struct Planner<'a> {
    settings: Settings<'a>,
    attempt_context: &'a Context,
    rng: Rng,
    population: Population,
    attempts: usize,
    /// The jobs whose results are yet to be taken.
    running: usize,
    /// `None` while a job has it.
    prover: Option<Box<Prover>>,
    bound: usize,
}

/// About the most bytes that one attempt needs, for a plan of `length` moves.
pub(crate) fn attempt_bytes(instance: Instance, length: usize) -> usize {
    let sets = 3 * length.isqrt() + 256;
    instance.maze.table_len() * (2 * Heuristic::BYTES_PER_SPOT + sets / 8) + 16 * length
}

/// Improves on the `first` plan until it is proved shortest, or the attempts or the time run out.
/// Returns the best plan, and a length that no plan is below: `usize::MAX` if there is no plan.
pub(crate) fn plan(settings: Settings, first: Option<Vec<Move>>) -> (Option<Vec<Move>>, usize) {
    let (rng, mut population) = (Rng::seed_from_u64(settings.seed), Population::default());
    first.into_iter().for_each(|moves| population.admit(Member::new(moves, false), 1));
    let (context, prover) = (settings.instance.context, Some(Box::default()));
    let attempt_context = &context.with_memory(context.memory() / MOST_JOBS as u64);
    let mut planner = Planner {
        settings,
        attempt_context,
        rng,
        population,
        attempts: 0,
        running: 0,
        prover,
        bound: 1,
    };
    let (sender, receiver) = mpsc::channel();
    planner.start_jobs(&sender);
    let take = |done| {
        planner.take(done);
        planner.start_jobs(&sender);
        ControlFlow::Continue(())
    };
    let jobs = std::iter::from_fn(move || receiver.try_recv().ok());
    context.in_order(jobs, &mut Vec::new(), |(): &mut (), job: Job| job(), take);
    (planner.population.best().map(|best| best.moves.clone()), planner.bound)
}

impl<'a> Planner<'a> {
    fn to_beat(&self) -> usize {
        let best = self.population.best().map_or(usize::MAX, |best| best.moves.len());
        best.min(self.settings.to_beat)
    }

    fn start_jobs(&mut self, queue: &mpsc::Sender<Job<'a>>) {
        while self.running < (3 + self.attempts / 16).min(MOST_JOBS)
            && let Some(job) = self.next_job()
        {
            queue.send(job).expect("the map holds the receiver");
            self.running += 1;
        }
    }

    fn next_job(&mut self) -> Option<Job<'a>> {
        let (Settings { instance, report, .. }, to_beat) = (self.settings, self.to_beat());
        if self.bound >= to_beat || instance.context.check().is_err() {
            return None;
        }
        let has_attempts = self.attempts < self.settings.attempts;
        let attempts = self.attempts;
        if let Some(mut prover) = self.prover.take_if(|prover| prover.is_due(instance, attempts)) {
            return Some(Box::new(move || {
                prover.work(instance, to_beat, attempts);
                Done::Proof(prover)
            }));
        }
        if !has_attempts {
            return None;
        }
        self.attempts += 1;
        let instance = Instance { context: self.attempt_context, ..instance };
        let mut attempt = Attempt { instance, rng: Rng::from_rng(&mut self.rng), report };
        let parents = [0; 2].map(|_| self.population.pick(&mut self.rng));
        let unsettled =
            self.population.best().filter(|best| !best.is_settled && attempts.is_multiple_of(2));
        let unsettled: Option<Arc<Member>> = unsettled.cloned();
        // Each change, and starting afresh, is twice as likely as polishing.
        let draw = self.rng.random_range(0..2 * Change::ALL.len() + 3) / 2;
        let is_fresh = self.rng.random_range(0..attempts + 1) < FRESH_ATTEMPTS || draw == 0;
        Some(Box::new(move || {
            Done::Attempt(match (unsettled, parents) {
                (Some(best), _) => Some(attempt.polish(&best)),
                (_, [Some(parent), _]) if is_fresh => attempt.afresh(parent.moves.len()),
                (_, [Some(parent), Some(other)]) => match Change::ALL.get(draw - 1) {
                    Some(&change) => attempt.vary(change, &parent, &other),
                    None => Some(attempt.polish(&parent)),
                },
                _ => attempt.afresh(usize::MAX / 2),
            })
        }))
    }

    fn take(&mut self, done: Done) {
        self.running -= 1;
        let member = match done {
            Done::Attempt(member) => member,
            Done::Proof(mut prover) => {
                self.bound = self.bound.max(prover.bound);
                let shortest = prover.plan.take().inspect(|moves| (self.settings.report)(moves));
                self.prover = Some(prover);
                shortest.map(|moves| Member::new(moves, true))
            }
        };
        if let Some(member) = member {
            self.population
                .admit(member, (4 + (self.attempts as f32 * 0.5).sqrt() as usize).min(64));
        }
    }
}

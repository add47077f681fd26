//! Hands out attempts and proofs to the threads, and keeps the best of what they bring back.
//!
//! Jobs have fixed seeds, and their results are taken in the order in which they were handed out.
//! How many are out at once depends on the count so far. So no job's input depends on the clock or
//! the number of threads, and neither does the result.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};

use rand::{RngExt, SeedableRng};

use super::attempt::{Attempt, Change};
use super::compass::Compass;
use super::population::{Member, Population};
use super::prover::Prover;
use super::task::{Random, Task};
use crate::level::Move;

/// The most jobs that are out at once. Each works from plans that are that many jobs old.
pub(super) const MOST_JOBS: usize = 64;
/// So many attempts start from nothing, and after them an ever smaller share.
const FRESH_ATTEMPTS: usize = 12;

/// What is asked of the planner.
#[derive(Clone, Copy)]
pub(super) struct Order<'a> {
    pub(super) task: Task<'a>,
    pub(super) attempts: usize,
    pub(super) seed: u64,
    /// Only plans with fewer moves are of use.
    pub(super) to_beat: usize,
    /// Hears of valid plans, from any thread.
    pub(super) report: &'a (dyn Fn(&[Move]) + Sync),
}

pub(super) struct Planned {
    pub(super) best: Option<Vec<Move>>,
    /// No plan is shorter. It is `usize::MAX` if there is none.
    pub(super) bound: usize,
}

enum Done {
    Attempt(Option<Member>),
    Proof(Box<Prover>),
}

type Job<'a> = Box<dyn FnOnce() -> Done + Send + 'a>;

struct Planner<'a> {
    order: Order<'a>,
    random: Random,
    population: Population,
    attempts: usize,
    /// While it is not at work.
    prover: Option<Box<Prover>>,
    bound: usize,
}

/// About the most bytes that one attempt needs, for a plan of `length` moves.
pub(super) fn attempt_bytes(task: Task, length: usize) -> usize {
    let sets = 3 * length.isqrt() + 256;
    task.maze.table_len() * (2 * Compass::BYTES_PER_SPOT + sets / 8) + 16 * length
}

/// Improves on the `first` plan until it is proved shortest, or the attempts or the time run out.
pub(super) fn plan(order: Order, first: Option<Vec<Move>>, pool: &rayon::ThreadPool) -> Planned {
    let (random, mut population) = (Random::seed_from_u64(order.seed), Population::default());
    first.into_iter().for_each(|moves| population.admit(Member::new(moves, false), 1));
    let prover = Some(Box::default());
    let mut planner = Planner { order, random, population, attempts: 0, prover, bound: 1 };
    pool.in_place_scope_fifo(|scope| {
        let mut out = VecDeque::new();
        loop {
            while out.len() < (3 + planner.attempts / 16).min(MOST_JOBS)
                && let Some(job) = planner.next_job()
            {
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| drop(sender.send(job())));
                out.push_back(receiver);
            }
            // A job that panics sends nothing, and the scope passes its panic on.
            let Some(Ok(done)) = out.pop_front().map(|receiver| receiver.recv()) else { break };
            planner.take(done);
        }
    });
    Planned { best: planner.population.best().map(|best| best.moves.clone()), bound: planner.bound }
}

impl<'a> Planner<'a> {
    fn to_beat(&self) -> usize {
        let best = self.population.best().map_or(usize::MAX, |best| best.moves.len());
        best.min(self.order.to_beat)
    }

    fn next_job(&mut self) -> Option<Job<'a>> {
        let (Order { task, report, .. }, to_beat) = (self.order, self.to_beat());
        if self.bound >= to_beat || task.deadline.check().is_err() {
            return None;
        }
        let has_attempts = self.attempts < self.order.attempts;
        let attempts = self.attempts;
        if let Some(mut prover) = self.prover.take_if(|prover| prover.is_due(task, attempts)) {
            return Some(Box::new(move || {
                prover.work(task, to_beat, attempts);
                Done::Proof(prover)
            }));
        }
        if !has_attempts {
            return None;
        }
        self.attempts += 1;
        let task = Task { memory: task.memory / MOST_JOBS, ..task };
        let mut attempt = Attempt { task, random: Random::from_rng(&mut self.random), report };
        let parents = [0; 2].map(|_| self.population.pick(&mut self.random));
        let unsettled =
            self.population.best().filter(|best| !best.is_settled && attempts.is_multiple_of(2));
        let unsettled: Option<Arc<Member>> = unsettled.cloned();
        // Each change, and starting afresh, is twice as likely as polishing.
        let draw = self.random.random_range(0..2 * Change::ALL.len() + 3) / 2;
        let is_fresh = self.random.random_range(0..attempts + 1) < FRESH_ATTEMPTS || draw == 0;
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
        let member = match done {
            Done::Attempt(member) => member,
            Done::Proof(mut prover) => {
                self.bound = self.bound.max(prover.bound());
                let shortest = prover.take_plan().inspect(|moves| (self.order.report)(moves));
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

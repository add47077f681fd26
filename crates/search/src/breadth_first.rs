//! Breadth-first search by whichever engine suits: the hash table first, then two bits a position
//! where [`Choice`] finds that better, and the disk where memory ends.

use super::disk;
use super::log::Engine;
use super::memory::{self, Halt};
use super::task::Task;
use super::two_bit::{self, Choice};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Mover;

/// About the work for one position, in keys made and looked up. Two bits take half as much.
const KEYS_EACH: u64 = 2;
/// The growth from one depth to the next is expected to keep this share of itself.
const GROWTH_KEPT: f64 = 0.93;

enum State<'a> {
    /// It holds no memory, and will start from the beginning.
    Idle {
        may_rank: bool,
    },
    /// With no choice once two-bit search has run out of memory.
    Table(Box<memory::Search<'a>>, Option<Choice<'a>>),
    TwoBit(Box<two_bit::Search<'a>>),
}

pub(crate) struct Search<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    state: State<'a>,
    /// The positions at each depth that any engine has reached, and their sum.
    by_depth: Vec<u64>,
    positions: u64,
}

impl<'a> Search<'a> {
    /// The start must not be won.
    pub(crate) fn new(task: &'a Task<'a>, mover: &'a Mover<'a>) -> Self {
        Search {
            task,
            mover,
            state: State::Idle { may_rank: true },
            by_depth: vec![1],
            positions: 1,
        }
    }

    /// The depth of the positions that are moved next.
    pub(crate) fn depth(&self) -> usize {
        self.by_depth.len() - 1
    }

    pub(crate) fn positions(&self) -> u64 {
        self.positions
    }

    /// The most positions that it can come to, if it knows.
    pub(crate) fn most_positions(&self) -> Option<u64> {
        if let State::TwoBit(search) = &self.state { Some(search.ranks()) } else { None }
    }

    /// Its [work](Mover::key_work) so far.
    pub(crate) fn work(&self) -> u64 {
        self.work_for(self.positions)
    }

    fn work_for(&self, positions: u64) -> u64 {
        let keys = if matches!(self.state, State::TwoBit(_)) { KEYS_EACH / 2 } else { KEYS_EACH };
        positions.saturating_mul(keys * self.mover.key_work())
    }

    /// A guess at the work with which it would prove `lower_bound`, from the growth of the last depths.
    pub(crate) fn forecast(&self, lower_bound: usize) -> u64 {
        let [before, mut width] =
            [2, 0].map(|back| self.by_depth[self.depth().saturating_sub(back)] as f64);
        let (mut growth, mut positions) = ((width / before).sqrt() - 1.0, self.positions as f64);
        for _ in (self.depth() + 1..lower_bound).take(1 << 10) {
            growth = growth.min(growth * GROWTH_KEPT);
            width *= 1.0 + growth;
            positions += width;
        }
        self.work_for((positions as u64).min(self.most_positions().unwrap_or(u64::MAX)))
    }

    pub(crate) fn bytes(&self) -> u64 {
        match &self.state {
            State::Idle { .. } => 0,
            State::Table(search, choice) => {
                search.bytes() + choice.as_ref().map_or(0, Choice::bytes)
            }
            State::TwoBit(search) => search.bytes() + self.mover.bytes(),
        }
    }

    /// Gives its memory back. If it is run again, it starts from the beginning.
    pub(crate) fn release(&mut self) {
        self.state = State::Idle { may_rank: true };
    }

    /// Searches in memory until it has an answer, or pauses after a whole depth once it has
    /// `most_positions`.
    pub(crate) fn run(&mut self, most_positions: u64) -> Result<Halt, Stop> {
        loop {
            let engine =
                if self.most_positions().is_some() { Engine::TwoBit } else { Engine::Table };
            let halt = self.task.turn(engine, || self.run_engine(most_positions));
            if matches!(halt, Err(_) | Ok(Some(Halt::Ended))) {
                self.task.keep_counts(&self.by_depth);
            }
            if let Some(halt) = halt? {
                return Ok(halt);
            }
        }
    }

    /// `None` if the search is to go on, perhaps on another engine.
    fn run_engine(&mut self, most_positions: u64) -> Result<Option<Halt>, Stop> {
        let (task, mover) = (self.task, self.mover);
        let mut note = |by_depth: &[u64]| {
            let deeper = by_depth.get(self.by_depth.len()..).unwrap_or_default();
            self.positions += deeper.iter().sum::<u64>();
            self.by_depth.extend(deeper);
        };
        match &mut self.state {
            &mut State::Idle { may_rank } => {
                let choice = may_rank.then(|| Choice::new(task, mover));
                self.state = State::Table(Box::new(memory::Search::new(task, mover)?), choice);
            }
            State::Table(search, choice) => {
                let occasion = choice.as_ref().map(|it| it.next_occasion(search.positions()));
                search.set_aside = choice.as_ref().map_or(0, Choice::bytes);
                let halt = search.run(most_positions.min(occasion.unwrap_or(u64::MAX)));
                note(search.by_depth());
                if halt == Ok(Halt::Full) && search.set_aside > 0 {
                    *choice = None;
                    return Ok(None);
                }
                let is_occasion =
                    halt? == Halt::Paused && occasion.is_some_and(|it| search.positions() >= it);
                let Some(choice) = choice.as_mut().filter(|_| is_occasion) else {
                    return halt.map(Some);
                };
                let Some(ranking) = choice.ranking(search)? else {
                    return Ok((search.positions() >= most_positions).then_some(Halt::Paused));
                };
                // The two engines never hold their memory at once. The system may grant less than the budget.
                self.state = State::Idle { may_rank: false };
                if let Ok(search) = two_bit::Search::new(task, ranking, task.batch_size(mover)) {
                    self.state = State::TwoBit(Box::new(search));
                }
            }
            State::TwoBit(search) => {
                let halt = search.run(most_positions);
                note(search.by_depth());
                match halt? {
                    Halt::Full => self.state = State::Idle { may_rank: false },
                    halt => return Ok(Some(halt)),
                }
            }
        }
        Ok(None)
    }

    /// Runs to the end, from disk if need be.
    pub(crate) fn finish(&mut self) -> Result<(), Stop> {
        if self.run(u64::MAX)? == Halt::Ended {
            return Ok(());
        }
        let idle = State::Idle { may_rank: false };
        let State::Table(search, choice) = std::mem::replace(&mut self.state, idle) else {
            unreachable!("only the hash table stops when it is full")
        };
        drop(choice);
        disk::resume(self.task, self.mover, search.into_handover())
    }
}

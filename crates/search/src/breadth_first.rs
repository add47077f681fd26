//! Breadth-first search by whichever engine suits: the hash table first, then two bits a position
//! where [`Choice`] finds that better, and the disk where memory ends.

use super::disk;
use super::memory::{self, Halt};
use super::outcome::Unfinished;
use super::task::{Aim, Ending, Method, Task};
use super::two_bit::{self, Choice};
use tiltwise_kernel::Mover;

/// How many positions two-bit search finds in the time that the hash table takes for one.
const TWO_BIT_SPEED: u64 = 4;

enum Engine<'a> {
    /// With no choice once two-bit search has run out of memory.
    Table(Box<memory::Search<'a>>, Option<Choice<'a>>),
    TwoBit(Box<two_bit::Search<'a>>),
    /// Between two engines, so that they never hold their memory at once.
    None,
}

pub(crate) struct Search<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    engine: Engine<'a>,
    /// The depth and the positions that an earlier engine had reached.
    earlier: (usize, u64),
}

impl<'a> Search<'a> {
    /// The start must not be won.
    pub(crate) fn new(task: &'a Task<'a>, mover: &'a Mover<'a>) -> Result<Self, Unfinished> {
        task.note_leader(Method::Memory);
        let (search, choice) = (memory::Search::new(task, mover)?, Choice::new(task, mover));
        let engine = Engine::Table(Box::new(search), Some(choice));
        Ok(Search { task, mover, engine, earlier: (0, 0) })
    }

    /// The depth of the positions that are moved next.
    pub(crate) fn depth(&self) -> usize {
        self.reached().0
    }

    pub(crate) fn positions(&self) -> u64 {
        self.reached().1
    }

    fn reached(&self) -> (usize, u64) {
        self.earlier.max(match &self.engine {
            Engine::Table(search, _) => (search.depth(), search.positions()),
            Engine::TwoBit(search) => (search.depth(), search.positions()),
            Engine::None => (0, 0),
        })
    }

    /// Whether the last depth alone has two fifths of all positions.
    pub(crate) fn is_growing_fast(&self) -> bool {
        let width = match &self.engine {
            Engine::Table(search, _) => search.width(),
            Engine::TwoBit(search) => search.width(),
            Engine::None => 0,
        };
        5 * width >= 2 * self.positions()
    }

    /// The positions that the hash table would have found in the same time.
    pub(crate) fn effort(&self) -> u64 {
        let speed = if matches!(self.engine, Engine::TwoBit(_)) { TWO_BIT_SPEED } else { 1 };
        self.positions() / speed
    }

    pub(crate) fn bytes(&self) -> u64 {
        match &self.engine {
            Engine::Table(search, choice) => {
                search.bytes() + choice.as_ref().map_or(0, Choice::bytes)
            }
            Engine::TwoBit(search) => search.bytes() + self.mover.bytes(),
            Engine::None => 0,
        }
    }

    /// Searches in memory until it has an answer, or pauses after a whole depth once it has
    /// `most_positions`.
    pub(crate) fn run(&mut self, most_positions: u64) -> Result<Halt, Unfinished> {
        loop {
            if let Some(halt) = self.run_engine(most_positions).map_err(|end| self.raised(end))? {
                return Ok(halt);
            }
        }
    }

    /// `None` if the search is to go on, perhaps on another engine.
    fn run_engine(&mut self, most_positions: u64) -> Result<Option<Halt>, Unfinished> {
        let (task, mover) = (self.task, self.mover);
        match &mut self.engine {
            Engine::Table(search, None) => return search.run(most_positions).map(Some),
            Engine::Table(search, Some(choice)) => {
                match search.run(most_positions.min(choice.next_occasion(search.positions())))? {
                    Halt::Paused if search.positions() < most_positions => {}
                    halt => return Ok(Some(halt)),
                }
                let ranking = choice.ranking(search).map_err(|cause| search.stopped(cause))?;
                let Some(ranking) = ranking else { return Ok(None) };
                (self.earlier, self.engine) = (self.reached(), Engine::None);
                match two_bit::Search::new(task, ranking, task.batch_size(mover)) {
                    Ok(search) => self.engine = Engine::TwoBit(Box::new(search)),
                    // The system grants less than the budget.
                    Err(_) => return Ok(None),
                }
            }
            Engine::TwoBit(search) => match search.run(most_positions, self.earlier.1)? {
                Halt::Full => (self.earlier, self.engine) = (self.reached(), Engine::None),
                halt => return Ok(Some(halt)),
            },
            Engine::None => {
                self.engine = Engine::Table(Box::new(memory::Search::new(task, mover)?), None);
            }
        }
        Ok(None)
    }

    /// What an earlier engine has proved still holds. A count keeps the depth of its own list.
    fn raised(&self, end: Unfinished) -> Unfinished {
        let earlier = self.task.unfinished(end.cause, self.earlier.0);
        if self.task.aim == Aim::Solve && earlier.lower_bound > end.lower_bound {
            earlier
        } else {
            end
        }
    }

    /// Runs to the end, from disk if need be.
    pub(crate) fn finish(mut self) -> Result<Ending, Unfinished> {
        if let Halt::Ended(ending) = self.run(u64::MAX)? {
            return Ok(ending);
        }
        let Engine::Table(search, choice) = std::mem::replace(&mut self.engine, Engine::None)
        else {
            unreachable!("only the hash table stops when it is full")
        };
        drop(choice);
        disk::resume(self.task, self.mover, search.into_handover()).map_err(|end| self.raised(end))
    }
}

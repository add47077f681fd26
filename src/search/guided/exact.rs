//! Breadth-first search from both ends, which drops the positions that cannot beat a known solution.
//!
//! Take a shortest solution, if one is below the ceiling. Its position after `g` moves is first reached
//! at depth `g` and has a bound of at most the remaining moves, so it is never dropped. If the solution
//! has at most `depth + radius` moves, then it has been found, or its position in the last layer lies
//! within the perimeter. Each step raises that sum by one, so the first solution found is shortest.

use rayon::prelude::*;

use super::backward::Perimeter;
use super::bounds::{Bounds, Rater};
use super::layers::Layers;
use super::rating::Style;
use super::space::Space;
use crate::kernel::Successors;
use crate::level::Move;
use crate::runtime::Stop;

/// The most moves that are tried beyond the last layer, where memory holds no more layers.
const LONGEST_REACH: usize = 5;
const SAMPLE: usize = 1024;

pub(super) struct Exact<'a> {
    space: &'a Space<'a>,
    forward: Layers<'a>,
    perimeter: Option<Perimeter<'a>>,
    /// How many moves beyond the last layer have been tried, without keeping the positions.
    reach: usize,
    /// The depth, the ceiling and the bounds' work with which the last layer was sifted.
    sifted: Option<(usize, usize, u64)>,
    /// Whether the bounds dropped enough, the last time, to be worth their work.
    is_sifting: bool,
    /// The greatest bound that a sample has had.
    greatest_bound: usize,
    /// No solution below the ceiling has fewer moves.
    floor: usize,
}

pub(super) enum Step {
    Advanced,
    Shortest(Vec<Move>),
    /// Memory allows no further step.
    Stuck,
}

/// A position that is won or within the perimeter, as the moves to it from a position of a batch.
struct Trail {
    from: Vec<u64>,
    /// The last move first.
    moves: Vec<Move>,
    to: Vec<u64>,
}

impl<'a> Exact<'a> {
    /// The start is neither won nor lost.
    pub(super) fn new(
        space: &'a Space<'a>,
        perimeter: Option<Perimeter<'a>>,
    ) -> Result<Self, Stop> {
        let forward = Layers::new(space, &space.mover.pack(&space.level().start()), false)?;
        Ok(Exact {
            space,
            forward,
            perimeter,
            reach: 0,
            sifted: None,
            is_sifting: false,
            greatest_bound: 0,
            floor: 1,
        })
    }

    /// No solution below the last ceiling has fewer moves.
    pub(super) fn floor(&self) -> usize {
        self.floor
    }

    pub(super) fn depth(&self) -> usize {
        self.forward.depth()
    }

    pub(super) fn perimeter(&self) -> Option<&Perimeter<'a>> {
        self.perimeter.as_ref()
    }

    pub(super) fn greatest_bound(&self) -> usize {
        self.greatest_bound
    }

    fn radius(&self) -> usize {
        self.perimeter.as_ref().map_or(0, Perimeter::radius)
    }

    fn backward_bytes(&self) -> u64 {
        self.perimeter.as_ref().map_or(0, |perimeter| perimeter.layers().bytes())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.forward.bytes() + self.backward_bytes()
    }

    pub(super) fn positions(&self) -> u64 {
        self.forward.positions()
            + self.perimeter.as_ref().map_or(0, |back| back.layers().positions())
    }

    /// About the work of the next step.
    pub(super) fn next_work(&self) -> u64 {
        let backward = self.perimeter.as_ref().and_then(|perimeter| perimeter.next_work(u64::MAX));
        self.forward_work().min(backward.unwrap_or(u64::MAX))
    }

    fn forward_work(&self) -> u64 {
        self.forward.width() as u64 * 4 * self.space.key_work() * 3u64.pow(self.reach as u32)
    }

    /// Goes one move further, within `room` bytes. The ceiling never rises from one step to the next.
    pub(super) fn step(
        &mut self,
        bounds: &Bounds,
        ceiling: usize,
        room: u64,
    ) -> Result<Step, Stop> {
        self.sift(bounds, ceiling)?;
        if self.floor >= ceiling {
            return Ok(Step::Advanced);
        }
        // Sifting takes a byte for each position of the last layer.
        let room = room - room / 64;
        let forward_room = room.saturating_sub(self.backward_bytes());
        let missing = ceiling - 1 - self.depth() - self.radius();
        // The last layer of a proof need not be kept.
        let grows = self.reach == 0 && missing > 1 && self.forward.has_room(forward_room);
        if !grows {
            self.forward.close();
        }
        let backward_room = room.saturating_sub(self.forward.bytes());
        let forward_work = match grows {
            true => self.forward_work() * if self.is_sifting { 2 } else { 1 },
            false if missing <= LONGEST_REACH => {
                self.forward_work() * if missing == 1 { 1 } else { 4 }
            }
            false => u64::MAX,
        };
        let before = self.depth() + self.reach + self.radius();
        if let Some(perimeter) = &mut self.perimeter
            && perimeter.next_work(backward_room).is_some_and(|work| work < forward_work)
        {
            perimeter.grow(backward_room)?;
        } else if grows {
            match self.forward.grow(self.space, 4, forward_room) {
                Ok(Some(won)) => {
                    return self.forward.path_to(won, self.depth() + 1).map(Step::Shortest);
                }
                Ok(None) | Err(Stop::Memory) => {}
                Err(stop) => return Err(stop),
            }
        } else if missing <= LONGEST_REACH {
            self.reach += 1;
        } else {
            return Ok(Step::Stuck);
        }
        if self.depth() + self.reach + self.radius() == before {
            return Ok(Step::Advanced);
        }
        self.meet(bounds, ceiling)
    }

    /// Looks for a solution of exactly `depth + reach + radius` moves.
    fn meet(&mut self, bounds: &Bounds, ceiling: usize) -> Result<Step, Stop> {
        let length = self.depth() + self.reach + self.radius();
        let is_closed = self.perimeter.as_ref().is_some_and(|back| back.layers().width() == 0);
        let look = |keys: &[u64]| {
            self.follow(keys, self.reach, bounds, ceiling.min(length + 1) - self.depth())
                .transpose()
        };
        let found = match self.reach {
            _ if length < self.floor => None,
            0 => look(self.forward.last()),
            _ => self
                .forward
                .last()
                .par_chunks(self.space.task.div_ceil(4) * self.space.words)
                .find_map_first(look),
        };
        let Some(Trail { from, moves, to }) = found.transpose()? else {
            // A perimeter that has stopped growing holds every position that can win.
            self.floor = self.floor.max(if is_closed { ceiling } else { length + 1 });
            return Ok(Step::Advanced);
        };
        let mut solution = self.forward.path_to(from, self.depth())?;
        solution.extend(moves.iter().rev());
        if let Some(perimeter) = &self.perimeter {
            solution.extend(perimeter.path_from(to)?);
        }
        Ok(Step::Shortest(solution))
    }

    /// Tries `reach` more moves from each of `keys`, for a solution of fewer than `moves`.
    fn follow(
        &self,
        keys: &[u64],
        reach: usize,
        bounds: &Bounds,
        moves: usize,
    ) -> Result<Option<Trail>, Stop> {
        let (space, words) = (self.space, self.space.words);
        let arrived = |key: Vec<u64>| Trail { from: key.clone(), moves: Vec::new(), to: key };
        if reach == 0 {
            let within = self.perimeter.as_ref().map(|perimeter| perimeter.first_within(keys));
            return Ok(within.transpose()?.flatten().map(arrived));
        }
        let (mut moved, mut next, mut rater) =
            (Successors::default(), Vec::new(), Rater::default());
        for keys in keys.chunks(space.task.div_ceil(4) * words) {
            space.deadline.check()?;
            next.clear();
            let mut found = space.successors(keys, &mut moved, &mut next).map(arrived);
            space.charge((next.len() / words) as u64 * space.key_work());
            if self.is_sifting && reach > 1 {
                let all = std::mem::take(&mut next);
                for batch in all.chunks(space.batch * words) {
                    let rated = batch
                        .chunks(words)
                        .zip(bounds.rate(batch, Style::default(), &mut rater).bounds());
                    next.extend(
                        rated.filter(|&(_, bound)| bound < moves - 1).flat_map(|(key, _)| key),
                    );
                }
            }
            if found.is_none() {
                found = self.follow(&next, reach - 1, bounds, moves - 1)?;
            }
            if let Some(mut trail) = found {
                let (parent, direction) = space.parent(keys, &trail.from)?;
                trail.from = parent;
                trail.moves.push(direction);
                return Ok(Some(trail));
            }
        }
        Ok(None)
    }

    /// Drops the hopeless positions of the last layer, if a sample shows that this pays.
    fn sift(&mut self, bounds: &Bounds, ceiling: usize) -> Result<(), Stop> {
        let (space, depth) = (self.space, self.depth());
        let occasion = Some((depth, ceiling, bounds.work()));
        if std::mem::replace(&mut self.sifted, occasion) != occasion {
            let stride = self.forward.width() / SAMPLE + 1;
            let sample: Vec<_> = self
                .forward
                .last()
                .chunks(space.words)
                .step_by(stride)
                .flatten()
                .copied()
                .collect();
            let (keeps, range) = hopes(space, bounds, &sample, ceiling - depth)?;
            self.greatest_bound = self.greatest_bound.max(range.1);
            let dropped = keeps.iter().filter(|&&keeps| !keeps).count() as u64;
            // A position that is dropped saves its four moves, and the sifting of what they lead to.
            self.is_sifting = dropped * (8 * space.key_work() + 4 * bounds.work())
                > keeps.len() as u64 * bounds.work();
            if self.is_sifting || stride == 1 {
                let (keeps, (least, _)) =
                    hopes(space, bounds, self.forward.last(), ceiling - depth)?;
                self.forward.thin(|number| keeps[number]);
                self.floor = self.floor.max(least.saturating_add(depth).min(ceiling));
            }
        }
        Ok(())
    }
}

/// For each key, whether it may win in fewer than `moves`; and the least and the greatest bound.
fn hopes(
    space: &Space,
    bounds: &Bounds,
    keys: &[u64],
    moves: usize,
) -> Result<(Vec<bool>, (usize, usize)), Stop> {
    let mut keeps = vec![false; keys.len() / space.words];
    space.charge(keeps.len() as u64 * bounds.work());
    const NOTHING: (usize, usize) = (usize::MAX, 0);
    let span =
        |one: (usize, usize), other: (usize, usize)| (one.0.min(other.0), one.1.max(other.1));
    let judge = |rater: &mut Rater, (keys, keeps): (&[u64], &mut [bool])| {
        space.deadline.check()?;
        let ratings = bounds.rate(keys, Style::default(), rater);
        keeps.iter_mut().zip(ratings.bounds()).for_each(|(keeps, bound)| *keeps = bound < moves);
        Ok(ratings.bounds().map(|bound| (bound, bound)).fold(NOTHING, span))
    };
    let batches = keys.par_chunks(space.batch * space.words).zip(keeps.par_chunks_mut(space.batch));
    let ranges = batches.with_min_len(4).map_init(Rater::default, judge);
    let range = ranges.try_reduce(|| NOTHING, |one, other| Ok(span(one, other)))?;
    Ok((keeps, range))
}

//! Breadth-first search from both ends, which drops the positions that cannot beat a known solution.
//!
//! Take a shortest solution, if one is below the upper bound. Its position after `g` moves is first
//! reached at depth `g` and has a bound of at most the remaining moves, so it is never dropped. If
//! the solution has at most `depth + radius` moves, then it has been found, or its position in the
//! last layer lies within the perimeter. Each step raises that sum by one, so the first solution
//! found is shortest.

use super::backward::Perimeter;
use super::bounds::{Bounds, Rater};
use super::layers::Layers;
use super::rating::Weights;
use super::space::Space;
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Successors;

/// The most moves that are tried beyond the last layer, where memory holds no more layers.
const LONGEST_LOOKAHEAD: usize = 5;
const SAMPLE: usize = 1024;

pub(super) struct Exact<'a> {
    space: &'a Space<'a>,
    forward: Layers<'a>,
    perimeter: Option<Perimeter<'a>>,
    /// How many moves beyond the last layer have been tried, without keeping the positions.
    lookahead: usize,
    /// The depth, the upper bound and the bounds' work with which the last layer was pruned.
    pruned: Option<(usize, usize, u64)>,
    /// Whether the bounds dropped enough, the last time, to be worth their work.
    is_pruning: bool,
    /// The greatest bound that a sample has had.
    greatest_bound: usize,
    /// No solution below the upper bound has fewer moves.
    lower_bound: usize,
}

pub(super) enum Step {
    Advanced,
    Shortest(Vec<Move>),
    /// Memory allows no further step.
    Stuck,
}

/// A position that is won or within the perimeter, as the moves to it from a position of a batch.
struct Continuation {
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
            lookahead: 0,
            pruned: None,
            is_pruning: false,
            greatest_bound: 0,
            lower_bound: 1,
        })
    }

    /// No solution below the last upper bound has fewer moves.
    pub(super) fn lower_bound(&self) -> usize {
        self.lower_bound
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
        self.forward.width() as u64 * 4 * self.space.key_work() * 3u64.pow(self.lookahead as u32)
    }

    /// Goes one move further, within `budget` bytes. The upper bound never rises from one step to
    /// the next.
    pub(super) fn step(
        &mut self,
        bounds: &Bounds,
        upper_bound: usize,
        budget: u64,
    ) -> Result<Step, Stop> {
        self.prune(bounds, upper_bound)?;
        if self.lower_bound >= upper_bound {
            return Ok(Step::Advanced);
        }
        // Pruning takes a byte for each position of the last layer.
        let budget = budget - budget / 64;
        let forward_budget = budget.saturating_sub(self.backward_bytes());
        let missing = upper_bound - 1 - self.depth() - self.radius();
        // The last layer of a proof need not be kept.
        let grows = self.lookahead == 0 && missing > 1 && self.forward.fits_in(forward_budget);
        if !grows {
            self.forward.close();
        }
        let backward_budget = budget.saturating_sub(self.forward.bytes());
        let forward_work = match grows {
            true => self.forward_work() * if self.is_pruning { 2 } else { 1 },
            false if missing <= LONGEST_LOOKAHEAD => {
                self.forward_work() * if missing == 1 { 1 } else { 4 }
            }
            false => u64::MAX,
        };
        let before = self.depth() + self.lookahead + self.radius();
        if let Some(perimeter) = &mut self.perimeter
            && perimeter.next_work(backward_budget).is_some_and(|work| work < forward_work)
        {
            perimeter.grow(backward_budget)?;
        } else if grows {
            match self.forward.grow(self.space, 4, forward_budget) {
                Ok(Some(won)) => {
                    return self.forward.path_to(won, self.depth() + 1).map(Step::Shortest);
                }
                Ok(None) | Err(Stop::Memory) => {}
                Err(stop) => return Err(stop),
            }
        } else if missing <= LONGEST_LOOKAHEAD {
            self.lookahead += 1;
        } else {
            return Ok(Step::Stuck);
        }
        if self.depth() + self.lookahead + self.radius() == before {
            return Ok(Step::Advanced);
        }
        self.meet(bounds, upper_bound)
    }

    /// Looks for a solution of exactly `depth + lookahead + radius` moves.
    fn meet(&mut self, bounds: &Bounds, upper_bound: usize) -> Result<Step, Stop> {
        let length = self.depth() + self.lookahead + self.radius();
        let is_closed = self.perimeter.as_ref().is_some_and(|back| back.layers().width() == 0);
        let look = |keys: &[u64]| {
            self.follow(keys, self.lookahead, bounds, upper_bound.min(length + 1) - self.depth())
                .transpose()
        };
        let found = match self.lookahead {
            _ if length < self.lower_bound => None,
            0 => look(self.forward.last()),
            _ => {
                let jobs =
                    self.forward.last().chunks(self.space.job_keys.div_ceil(4) * self.space.words);
                self.space.context.find_first(jobs, |(), keys| look(keys))
            }
        };
        let Some(Continuation { from, moves, to }) = found.transpose()? else {
            // A perimeter that has stopped growing holds every position that can win.
            self.lower_bound =
                self.lower_bound.max(if is_closed { upper_bound } else { length + 1 });
            return Ok(Step::Advanced);
        };
        let mut solution = self.forward.path_to(from, self.depth())?;
        solution.extend(moves.iter().rev());
        if let Some(perimeter) = &self.perimeter {
            solution.extend(perimeter.path_from(to)?);
        }
        Ok(Step::Shortest(solution))
    }

    /// Tries `lookahead` more moves from each of `keys`, for a solution of fewer than `moves`.
    fn follow(
        &self,
        keys: &[u64],
        lookahead: usize,
        bounds: &Bounds,
        moves: usize,
    ) -> Result<Option<Continuation>, Stop> {
        let (space, words) = (self.space, self.space.words);
        let arrived =
            |key: Vec<u64>| Continuation { from: key.clone(), moves: Vec::new(), to: key };
        if lookahead == 0 {
            let within = self.perimeter.as_ref().map(|perimeter| perimeter.first_within(keys));
            return Ok(within.transpose()?.flatten().map(arrived));
        }
        let (mut moved, mut next, mut rater) =
            (Successors::default(), Vec::new(), Rater::default());
        for keys in keys.chunks(space.job_keys.div_ceil(4) * words) {
            space.context.check()?;
            next.clear();
            let mut found = space.successors(keys, &mut moved, &mut next).map(arrived);
            space.charge((next.len() / words) as u64 * space.key_work());
            if self.is_pruning && lookahead > 1 {
                let all = std::mem::take(&mut next);
                for batch in all.chunks(space.batch * words) {
                    let rated = batch
                        .chunks(words)
                        .zip(bounds.rate(batch, Weights::default(), &mut rater).bounds());
                    next.extend(
                        rated.filter(|&(_, bound)| bound < moves - 1).flat_map(|(key, _)| key),
                    );
                }
            }
            if found.is_none() {
                found = self.follow(&next, lookahead - 1, bounds, moves - 1)?;
            }
            if let Some(mut continuation) = found {
                let (parent, direction) = space.parent(keys, &continuation.from)?;
                continuation.from = parent;
                continuation.moves.push(direction);
                return Ok(Some(continuation));
            }
        }
        Ok(None)
    }

    /// Drops the hopeless positions of the last layer, if a sample shows that this pays.
    fn prune(&mut self, bounds: &Bounds, upper_bound: usize) -> Result<(), Stop> {
        let (space, depth) = (self.space, self.depth());
        let occasion = Some((depth, upper_bound, bounds.work()));
        if std::mem::replace(&mut self.pruned, occasion) != occasion {
            let stride = self.forward.width() / SAMPLE + 1;
            let sample: Vec<_> = self
                .forward
                .last()
                .chunks(space.words)
                .step_by(stride)
                .flatten()
                .copied()
                .collect();
            let (keeps, range) = may_win(space, bounds, &sample, upper_bound - depth)?;
            self.greatest_bound = self.greatest_bound.max(range.1);
            let dropped = keeps.iter().filter(|&&keeps| !keeps).count() as u64;
            // A position that is dropped saves its four moves, and the pruning of what they lead to.
            self.is_pruning = dropped * (8 * space.key_work() + 4 * bounds.work())
                > keeps.len() as u64 * bounds.work();
            if self.is_pruning || stride == 1 {
                let (keeps, (least, _)) =
                    may_win(space, bounds, self.forward.last(), upper_bound - depth)?;
                self.forward.thin(|number| keeps[number]);
                self.lower_bound =
                    self.lower_bound.max(least.saturating_add(depth).min(upper_bound));
            }
        }
        Ok(())
    }
}

/// For each key, whether it may win in fewer than `moves`; and the least and the greatest bound.
fn may_win(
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
        let mut range = NOTHING;
        for (keys, keeps) in
            keys.chunks(space.batch * space.words).zip(keeps.chunks_mut(space.batch))
        {
            space.context.check()?;
            let ratings = bounds.rate(keys, Weights::default(), rater);
            keeps
                .iter_mut()
                .zip(ratings.bounds())
                .for_each(|(keeps, bound)| *keeps = bound < moves);
            range = ratings.bounds().map(|bound| (bound, bound)).fold(range, span);
        }
        Ok(range)
    };
    let jobs = keys.chunks(4 * space.batch * space.words).zip(keeps.chunks_mut(4 * space.batch));
    let ranges = space.context.try_map(jobs, &mut Vec::new(), judge)?;
    Ok((keeps, ranges.into_iter().fold(NOTHING, span)))
}

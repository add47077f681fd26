//! Breadth-first search from both ends, which drops the positions that cannot win in few enough moves.
//!
//! It looks for a solution of fewer moves than its *ceiling*. Take a shortest one. Its position after
//! `g` moves is first reached at depth `g` and has a bound of at most the remaining moves, so it is
//! never dropped. If the solution has at most `depth + radius` moves, then it has been found, or its
//! position in the last layer lies within the perimeter. Each step raises that sum by one, so the first
//! solution found is shortest.
//!
//! The best solution so far would be a ceiling, but each move by which it is too long multiplies the
//! work. So the search *deepens*: it takes a ceiling just above the lower bound, and starts again
//! when it has proved that much. The ceilings rise by steps that make each pass a few times as large
//! as the last, so that the earlier ones add little.

use super::backward::Perimeter;
use super::bounds::Bounds;
use super::layers::Layers;
use super::pruning::{Pruning, Survey};
use super::space::Space;
use crate::log::Engine;
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Successors;

/// The most moves that are tried beyond the last layer, where memory holds no more layers.
const LONGEST_LOOKAHEAD: usize = 5;
/// With a perimeter, the fewest moves between the two ends for which a pass takes a ceiling of its own.
const FEWEST_MISSING: usize = 5;

pub(super) struct Exact<'a> {
    space: &'a Space<'a>,
    perimeter: Option<Perimeter<'a>>,
    pass: Option<Pass<'a>>,
    /// How far above the lower bound the next ceiling lies, and the positions of the last pass.
    stride: usize,
    last_positions: u64,
}

/// The search forward from the start, under one ceiling.
struct Pass<'a> {
    layers: Layers<'a>,
    /// `None` while only the upper bound has dropped positions, so that the pass serves any ceiling.
    ceiling: Option<usize>,
    /// No solution through a position that was dropped has fewer moves.
    least_dropped: usize,
    /// How many moves beyond the last layer have been tried, without keeping the positions.
    lookahead: usize,
}

/// A position that is won or within the perimeter, as the moves to it from a position of a batch.
struct Continuation {
    from: Vec<u64>,
    /// The last move first.
    moves: Vec<Move>,
    to: Vec<u64>,
}

impl Pass<'_> {
    fn prune(&mut self, space: &Space, bounds: &Bounds, pruning: &Pruning) -> Result<(), Stop> {
        let (verdict, depth) =
            (pruning.judge(space, bounds, self.layers.last(), pruning.moves)?, self.layers.depth());
        self.layers.thin(|number| verdict.keeps[number]);
        space.task.known.raise(verdict.least.saturating_add(depth).min(self.least_dropped));
        self.least_dropped = self.least_dropped.min(verdict.least_dropped.saturating_add(depth));
        Ok(())
    }

    /// Adds a layer, unless it finds a win or does not fit.
    fn grow(&mut self, space: &Space, budget: u64) -> Result<(), Stop> {
        let known = &space.task.known;
        space.task.note_expanded(Engine::Forward, self.layers.width());
        match self.layers.grow(space, 4, budget) {
            Ok(Some(won)) => {
                known.offer_shortest(self.layers.path_to(won, self.layers.depth() + 1)?)
            }
            Ok(None) if self.layers.width() == 0 => known.raise(self.least_dropped),
            Ok(None) | Err(Stop::Memory) => {}
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn next_work(&self, space: &Space) -> u64 {
        self.layers.width() as u64 * 4 * space.mover.key_work() * 3u64.pow(self.lookahead as u32)
    }
}

impl<'a> Exact<'a> {
    /// The start is neither won nor lost.
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        Exact { space, perimeter: None, pass: None, stride: 1, last_positions: 0 }
    }

    pub(super) fn perimeter(&self) -> Option<&Perimeter<'a>> {
        self.perimeter.as_ref()
    }

    /// It must have none yet, and the new one a radius of 0.
    pub(super) fn set_perimeter(&mut self, perimeter: Option<Perimeter<'a>>) {
        self.perimeter = perimeter;
    }

    fn radius(&self) -> usize {
        self.perimeter.as_ref().map_or(0, Perimeter::radius)
    }

    fn both_ends(&self) -> impl Iterator<Item = &Layers<'a>> {
        (self.pass.iter().map(|pass| &pass.layers))
            .chain(self.perimeter.iter().map(Perimeter::layers))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.both_ends().map(Layers::bytes).sum()
    }

    pub(super) fn positions(&self) -> u64 {
        self.both_ends().map(Layers::positions).sum()
    }

    /// About the work of the next step.
    pub(super) fn next_work(&self) -> u64 {
        let backward = self.perimeter.as_ref().and_then(|perimeter| perimeter.next_work(u64::MAX));
        let forward = self.pass.as_ref().map_or(0, |pass| pass.next_work(self.space));
        forward.min(backward.unwrap_or(u64::MAX))
    }

    /// The ceiling of a pass that has dropped nothing yet.
    fn next_ceiling(&self) -> usize {
        let known = &self.space.task.known;
        let ceiling = known.lower_bound().saturating_add(self.stride);
        // A pass just short of the upper bound would only be made again.
        if known.upper_bound().saturating_sub(ceiling) <= self.stride / 2 {
            known.upper_bound()
        } else {
            ceiling
        }
    }

    /// Goes one move further, within `budget` bytes. False if they allow no step.
    pub(super) fn step(&mut self, bounds: &Bounds, budget: u64) -> Result<bool, Stop> {
        let (space, known) = (self.space, &self.space.task.known);
        let is_over = |pass: &Pass| {
            pass.layers.width() == 0 || pass.ceiling.is_some_and(|it| it <= known.lower_bound())
        };
        if self.pass.as_ref().is_some_and(is_over) {
            let positions = self.positions();
            match 2 * positions / std::mem::replace(&mut self.last_positions, positions).max(1) {
                ..5 => self.stride += self.stride.div_ceil(2),
                5..16 => {}
                _ => self.stride = self.stride.div_ceil(2),
            }
            self.pass = None;
        }
        let mut pass = match self.pass.take() {
            Some(pass) => pass,
            None => {
                let Ok(layers) =
                    Layers::new(space, &space.mover.pack(&space.level().start()), false)
                else {
                    return Ok(false);
                };
                Pass { layers, ceiling: None, least_dropped: usize::MAX, lookahead: 0 }
            }
        };
        // Pruning takes a byte for each position of the last layer.
        let goes_on = self.extend(&mut pass, bounds, budget - budget / 64)?;
        self.pass = goes_on.then_some(pass);
        Ok(goes_on)
    }

    /// The ceiling by which to prune the last layer, and how, if that pays.
    fn plan(&self, pass: &Pass, bounds: &Bounds) -> (usize, Option<Pruning>) {
        let (space, upper_bound, depth) =
            (self.space, self.space.task.known.upper_bound(), pass.layers.depth());
        let survey = Survey::new(space, bounds, pass.layers.last());
        // Where the other end can make up the moves, a few forward layers are all that pruning saves.
        let fewest = if self.perimeter.is_some() { FEWEST_MISSING } else { 1 };
        let missing = |ceiling: usize| ceiling.saturating_sub(1 + depth + self.radius());
        // A ceiling of its own means a new start, which a few dropped positions do not repay.
        let repays = |&own: &usize| {
            missing(own) >= fewest
                && survey.share_beyond(own - depth) > survey.share_beyond(upper_bound - depth) + 0.3
        };
        let own = pass.ceiling.or_else(|| Some(self.next_ceiling()).filter(repays));
        let ceiling = own.map_or(upper_bound, |own| own.min(upper_bound));
        // A position that is dropped saves its four moves, and then the pruning of what they lead to.
        let later = if missing(ceiling) > fewest / 2 + 1 {
            4 * space.mover.key_work() + 3 * bounds.work()
        } else {
            0
        };
        (ceiling, survey.pruning(ceiling - depth, 4 * space.mover.key_work() + later))
    }

    /// Adds a move at whichever end is cheaper. False if neither fits.
    fn extend(&mut self, pass: &mut Pass<'a>, bounds: &Bounds, budget: u64) -> Result<bool, Stop> {
        let (space, task, depth) = (self.space, self.space.task, pass.layers.depth());
        let (ceiling, pruning) = self.plan(pass, bounds);
        if pruning.is_some() && ceiling < task.known.upper_bound() {
            pass.ceiling = Some(ceiling);
        }
        let missing = pass.ceiling.unwrap_or(usize::MAX).min(task.known.upper_bound())
            - 1
            - depth
            - self.radius();
        let forward_budget = budget.saturating_sub(self.bytes());
        // The last layer of a pass need not be kept.
        let may_grow =
            |pass: &Pass| pass.lookahead == 0 && missing > 1 && pass.layers.fits_in(forward_budget);
        let (rating, kept) = pruning.as_ref().map_or((0, 1.0), |it| (it.work, it.kept));
        let moving = (pass.next_work(space) as f64 * kept) as u64;
        let forward_work = match may_grow(pass) || pruning.is_some() && pass.lookahead == 0 {
            true => moving + 2 * rating * pass.layers.width() as u64,
            false if missing <= LONGEST_LOOKAHEAD => moving * if missing == 1 { 1 } else { 4 },
            false => u64::MAX,
        };
        if !may_grow(pass) && pruning.is_none() {
            pass.layers.close();
        }
        let (before, backward_budget) =
            (depth + pass.lookahead + self.radius(), budget.saturating_sub(pass.layers.bytes()));
        if let Some(perimeter) = &mut self.perimeter
            && perimeter.next_work(backward_budget).is_some_and(|work| work < forward_work)
        {
            task.turn(Engine::Backward, || perimeter.grow(backward_budget))?;
        } else {
            if let Some(pruning) = &pruning {
                task.turn(Engine::Forward, || pass.prune(space, bounds, pruning))?;
            }
            if pass.layers.width() == 0 || task.known.is_settled() {
                return Ok(true);
            } else if may_grow(pass) {
                task.turn(Engine::Forward, || pass.grow(space, forward_budget))?;
            } else if missing <= LONGEST_LOOKAHEAD {
                pass.layers.close();
                pass.lookahead += 1;
            } else {
                // With the table gone and nothing left to drop, only the other end can go on.
                pass.layers.close();
                return Ok(pruning.is_some());
            }
        }
        let length = pass.layers.depth() + pass.lookahead + self.radius();
        if length > before && length >= task.known.lower_bound() {
            task.turn(Engine::Forward, || {
                self.meet(pass, pruning.as_ref().map(|it| (it, bounds)), length)
            })?;
        }
        Ok(true)
    }

    /// Looks for a solution of exactly `length` moves, which the two ends make together.
    fn meet(
        &self,
        pass: &Pass,
        pruning: Option<(&Pruning, &Bounds)>,
        length: usize,
    ) -> Result<(), Stop> {
        let (space, layers, known) = (self.space, &pass.layers, &self.space.task.known);
        let look = |keys: &[u64]| {
            self.follow(keys, pass.lookahead, pruning, length + 1 - layers.depth()).transpose()
        };
        let found = match pass.lookahead {
            0 => look(layers.last()),
            _ => {
                let jobs = layers.last().chunks(space.job_keys.div_ceil(4) * space.words);
                space.context.find_first(jobs, |(), keys| look(keys))
            }
        };
        let Some(Continuation { from, moves, to }) = found.transpose()? else {
            // A perimeter that has stopped growing holds every position that can win.
            let is_closed = self.perimeter.as_ref().is_some_and(|back| back.layers().width() == 0);
            known.raise(if is_closed { pass.least_dropped } else { length + 1 });
            return Ok(());
        };
        let mut solution = layers.path_to(from, layers.depth())?;
        solution.extend(moves.iter().rev());
        if let Some(perimeter) = &self.perimeter {
            solution.extend(perimeter.path_from(to)?);
        }
        known.offer_shortest(solution);
        Ok(())
    }

    /// Tries `lookahead` more moves from each of `keys`, for a solution of fewer than `moves`.
    fn follow(
        &self,
        keys: &[u64],
        lookahead: usize,
        pruning: Option<(&Pruning, &Bounds)>,
        moves: usize,
    ) -> Result<Option<Continuation>, Stop> {
        let (space, words) = (self.space, self.space.words);
        let arrived =
            |key: Vec<u64>| Continuation { from: key.clone(), moves: Vec::new(), to: key };
        if lookahead == 0 {
            let within = self.perimeter.as_ref().map(|perimeter| perimeter.first_within(keys));
            return Ok(within.transpose()?.flatten().map(arrived));
        }
        let (mut moved, mut next) = (Successors::default(), Vec::new());
        for keys in keys.chunks(space.job_keys.div_ceil(4) * words) {
            space.context.check()?;
            next.clear();
            space.task.note_expanded(Engine::Forward, keys.len() / words);
            let mut found = space.successors(keys, &mut moved, &mut next).map(arrived);
            space.charge((next.len() / words) as u64 * space.mover.key_work());
            if let Some((pruning, bounds)) = pruning.filter(|_| lookahead > 1 && !next.is_empty()) {
                let mut keeps = pruning
                    .judge(space, bounds, &next, moves - 1)?
                    .keeps
                    .into_iter()
                    .flat_map(|it| std::iter::repeat_n(it, words));
                next.retain(|_| keeps.next() == Some(true));
            }
            if found.is_none() {
                found = self.follow(&next, lookahead - 1, pruning, moves - 1)?;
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
}

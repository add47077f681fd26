//! Which bounds are worth their work on a layer, as a sample of it shows, and what they say of it.

use std::hint::select_unpredictable;

use super::bounds::{Bounds, Rater};
use super::pattern_database::DEAD;
use super::rating::{Source, Wanted};
use super::space::Space;
use tiltwise_core::runtime::Stop;

/// The most positions of a sample.
const SAMPLE: usize = 512;

/// The bounds of a sample, source by source.
pub(super) struct Survey {
    count: usize,
    sources: Vec<(Source, u64, Vec<u16>)>,
    least_work: u64,
}

/// Some sources, by which to drop the positions that need at least `moves`.
pub(super) struct Pruning {
    pub(super) sources: Vec<Source>,
    pub(super) moves: usize,
    /// For each position.
    pub(super) work: u64,
    /// The share of the positions that it keeps.
    pub(super) kept: f64,
}

/// What a pruning says of some positions.
pub(super) struct Verdict {
    pub(super) keeps: Vec<bool>,
    /// The least bound of all, and of those that are dropped.
    pub(super) least: usize,
    pub(super) least_dropped: usize,
}

fn is_dropped(bound: u16, moves: usize) -> bool {
    bound == DEAD || usize::from(bound) >= moves
}

impl Survey {
    /// There is at least one key.
    pub(super) fn new(space: &Space, bounds: &Bounds, keys: &[u64]) -> Self {
        let step = (keys.len() / space.words).div_ceil(SAMPLE.min(2 * space.batch));
        let sample = Vec::from_iter(keys.chunks(space.words).step_by(step).flatten().copied());
        let (count, mut rater) = (sample.len() / space.words, Rater::default());
        space.charge(2 * count as u64 * bounds.work());
        let sources = bounds.rate(&sample, Wanted::Survey, &mut rater).survey.clone();
        Survey { count, sources: sources.unwrap_or_default(), least_work: bounds.least_work() }
    }

    /// The share of the positions that need at least `moves`.
    pub(super) fn share_beyond(&self, moves: usize) -> f64 {
        let is_beyond = |&at: &usize| self.sources.iter().any(|it| is_dropped(it.2[at], moves));
        (0..self.count).filter(is_beyond).count() as f64 / self.count as f64
    }

    /// Takes the source that drops the most for its work, for as long as one repays that. To drop a
    /// position saves `saving`. `None` if it is cheapest to drop none.
    pub(super) fn pruning(&self, moves: usize, saving: u64) -> Option<Pruning> {
        let set = |bounds: &[u16]| {
            bounds.iter().fold(0, |set, &it| set << 1 | u64::from(is_dropped(it, moves)))
        };
        let mut drops = Vec::from_iter(self.sources.iter().map(|(source, work, bounds)| {
            (*source, *work, Vec::from_iter(bounds.chunks(64).map(set)))
        }));
        let (mut sources, mut work, mut dropped, count) =
            (Vec::new(), self.least_work, 0, self.count as u64);
        let size = |sets: &[u64]| sets.iter().map(|set| u64::from(set.count_ones())).sum::<u64>();
        loop {
            drops.retain(|(_, work, sets)| size(sets) * saving > count * work);
            let Some((source, more, taken)) = drops
                .iter()
                .max_by_key(|(_, work, sets)| (size(sets) << 16) / work.max(&1))
                .cloned()
            else {
                break;
            };
            drops
                .iter_mut()
                .for_each(|it| it.2.iter_mut().zip(&taken).for_each(|(set, taken)| *set &= !taken));
            sources.push(source);
            (work, dropped) = (work + more, dropped + size(&taken));
        }
        let kept = 1.0 - dropped as f64 / count as f64;
        (dropped * saving > count * work).then_some(Pruning { sources, moves, work, kept })
    }
}

impl Pruning {
    /// Keeps the positions that may win in fewer than `moves`.
    pub(super) fn judge(
        &self,
        space: &Space,
        bounds: &Bounds,
        keys: &[u64],
        moves: usize,
    ) -> Result<Verdict, Stop> {
        let mut keeps = vec![false; keys.len() / space.words];
        space.charge(keeps.len() as u64 * self.work);
        let least = |a: [usize; 2], b: [usize; 2]| [a[0].min(b[0]), a[1].min(b[1])];
        let job = |rater: &mut Rater, (keys, keeps): (&[u64], &mut [bool])| {
            let mut all = [usize::MAX; 2];
            for (keys, keeps) in
                keys.chunks(space.batch * space.words).zip(keeps.chunks_mut(space.batch))
            {
                space.context.check()?;
                for (keeps, bound) in keeps
                    .iter_mut()
                    .zip(bounds.rate(keys, Wanted::Bounds(&self.sources), rater).bounds())
                {
                    *keeps = bound < moves;
                    all = least(all, [bound, select_unpredictable(*keeps, usize::MAX, bound)]);
                }
            }
            Ok(all)
        };
        let jobs =
            keys.chunks(4 * space.batch * space.words).zip(keeps.chunks_mut(4 * space.batch));
        let parts = space.context.try_map(jobs, &mut Vec::new(), job)?;
        let [least, least_dropped] = parts.into_iter().fold([usize::MAX; 2], least);
        Ok(Verdict { keeps, least, least_dropped })
    }
}

//! Beam search: breadth-first, but of each layer only the most promising positions go on.

use super::backward::Perimeter;
use super::bounds::{Bounds, Rater};
use super::layers::Layers;
use super::rating::{Wanted, Weights};
use super::space::Space;
use crate::log::Engine;
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::scramble;

/// The rank of a position that cannot win in time.
const HOPELESS: u32 = u32::MAX;
/// The low bits of a rank, which break ties at random.
const TIE_BITS: u32 = 8;

pub(super) struct Beam<'s, 'a> {
    pub(super) space: &'a Space<'a>,
    pub(super) bounds: &'s Bounds<'a>,
    pub(super) perimeter: Option<&'s Perimeter<'a>>,
    pub(super) width: usize,
    pub(super) weights: Weights,
    /// It gives up after this many layers with no better score.
    pub(super) patience: usize,
    /// It gives up when the work done reaches this.
    pub(super) last_work: u64,
}

impl Beam<'_, '_> {
    /// Looks for a solution of fewer than `upper_bound` moves, within `budget` bytes.
    pub(super) fn run(&self, upper_bound: usize, budget: u64) -> Result<Option<Vec<Move>>, Stop> {
        let space = self.space;
        let start = space.mover.pack(&space.level().start());
        let mut layers = Layers::new(space, &start, self.width < 2048)?;
        let radius = self.perimeter.map_or(0, Perimeter::radius);
        // The ranks of a layer, and a copy of them.
        let budget = budget.saturating_sub(32 * self.width as u64);
        let (mut best, mut stale) = (HOPELESS, 0);
        while layers.width() > 0 && layers.depth() + radius + 1 < upper_bound {
            space.task.note_expanded(Engine::Beam, layers.width());
            if let Some(won) = layers.grow(space, 4, budget)? {
                return layers.path_to(won, layers.depth() + 1).map(Some);
            }
            if let Some(perimeter) = self.perimeter
                && let Some(key) = perimeter.first_within(layers.last())?
            {
                let first_part = layers.path_to(key.clone(), layers.depth())?;
                return Ok(Some([first_part, perimeter.path_from(key)?].concat()));
            }
            let ranks = self.rank(layers.last(), upper_bound - layers.depth())?;
            let least = ranks.iter().min().map_or(HOPELESS, |rank| rank >> TIE_BITS);
            (best, stale) = if least < best { (least, 0) } else { (best, stale + 1) };
            if stale > self.patience || space.work() > self.last_work {
                break;
            }
            let cut = match ranks.len() > self.width {
                true => *ranks.clone().select_nth_unstable(self.width - 1).1,
                false => HOPELESS,
            };
            let mut ties = self.width - ranks.iter().filter(|&&rank| rank < cut).count();
            layers.thin(|number| {
                let is_tied = ranks[number] == cut && cut != HOPELESS && ties > 0;
                ties -= usize::from(is_tied);
                is_tied | (ranks[number] < cut)
            });
        }
        Ok(None)
    }

    /// Lower is better. A position is of use only if it needs fewer than `moves` moves.
    fn rank(&self, keys: &[u64], moves: usize) -> Result<Vec<u32>, Stop> {
        let Space { words, batch, .. } = *self.space;
        let mut ranks = vec![0; keys.len() / words];
        self.space.charge(ranks.len() as u64 * (self.bounds.work() + 10));
        let rank = |rater: &mut Rater, keys: &[u64], ranks: &mut [u32]| {
            self.space.context.check()?;
            let ratings = self.bounds.rate(keys, Wanted::Scores(self.weights), rater);
            let rated = keys.chunks_exact(words).zip(ratings.bounds()).zip(&ratings.scores);
            for (rank, ((key, bound), score)) in ranks.iter_mut().zip(rated) {
                let tie_break =
                    (scramble(&[scramble(key), self.width as u64]) >> (64 - TIE_BITS)) as u32;
                // The bits of a float that is not negative are in the order of its values.
                *rank = if bound < moves {
                    score.to_bits() >> TIE_BITS << TIE_BITS | tie_break
                } else {
                    HOPELESS
                };
            }
            Ok(())
        };
        let mut batches = Vec::from_iter(keys.chunks(batch * words).zip(ranks.chunks_mut(batch)));
        self.space.context.try_map(batches.chunks_mut(2), &mut Vec::new(), |rater, pair| {
            pair.iter_mut().try_for_each(|(keys, ranks)| rank(rater, keys, ranks))
        })?;
        Ok(ranks)
    }
}

//! Picks levels whose difficulties rise in even steps, and whose pars and parts rise with them.

use super::selection::Found;
use crate::analyze::parts;

/// At most one level in so many is left off the ends of the range.
const LEVELS_PER_OUTLIER: usize = 5;
/// Ratings are rounded to this.
const PRECISION: f64 = 0.1;
/// The rank correlation of the pars with the places, as a share of what their ties allow. Steps get
/// less even to reach the first. Below the second, the pars decide the order.
const WANTED_RISE: f64 = 0.96;
const LEAST_RISE: f64 = 0.92;
/// In one round after another: the share of the levels that may be chosen, those that fit best; how many
/// steps of difficulty one may be from its place; and how much its parts count, where its par counts 1.
const ROUNDS: [(f64, f64, f64); 7] = [
    (0.85, 0.0, 0.5),
    (0.75, 0.4, 0.5),
    (0.65, 1.0, 0.4),
    (0.55, 1.5, 0.2),
    (0.45, 2.5, 0.1),
    (0.35, 4.0, 0.0),
    (0.0, 0.0, 0.0),
];
/// A curve starts short if at most this share of the levels have a lesser par.
const SHORT_SHARE: f64 = 0.1;

fn rating(found: &Found) -> f64 {
    found.difficulty.unwrap_or(f64::MAX)
}

fn par(found: &Found) -> f64 {
    found.level.par().unwrap_or(0) as f64
}

/// `count` of the levels, or all if they are fewer, the easiest first. With `pars_rise`, one that is long
/// for its difficulty, or short, gives its place to another.
pub(super) fn spread(mut found: Vec<Found>, count: usize, pars_rise: bool) -> Vec<Found> {
    let size = |found: &Found| parts(&found.level).count();
    found.sort_by_cached_key(|it| (rating(it).to_bits(), it.level.par(), size(it)));
    let count = count.min(found.len());
    if count == 0 || !pars_rise {
        return found;
    }
    let all = Vec::from_iter(found.iter().map(|it| [rating(it), par(it), size(it) as f64]));
    let mut best = (f64::MIN, Vec::new());
    for (share, leeway, weight) in ROUNDS {
        let (whole, mut kept) = (Pool::new(all.iter(), weight), Vec::from_iter(0..all.len()));
        kept.sort_by_cached_key(|&index| whole.misfit(index, whole.rank(index)).to_bits());
        kept.truncate(count.max((all.len() as f64 * share) as usize));
        kept.sort_unstable();
        let chosen = Pool::new(kept.iter().map(|&index| &all[index]), weight).choose(count, leeway);
        let chosen = Vec::from_iter(chosen.into_iter().map(|index| kept[index]));
        let rise = rise(&Vec::from_iter(chosen.iter().map(|&index| all[index][1])));
        if rise > best.0 {
            best = (rise, chosen);
        }
        if rise >= WANTED_RISE {
            break;
        }
    }
    let mut indices = 0..;
    found.retain(|_| indices.next().is_some_and(|index| best.1.binary_search(&index).is_ok()));
    if best.0 < LEAST_RISE {
        found.sort_by_key(|found| found.level.par());
    }
    found
}

/// Levels to choose from, in the order of their ratings.
struct Pool {
    ratings: Vec<f64>,
    /// The [`ranks`] of their pars, and of their numbers of parts.
    pars: Vec<f64>,
    sizes: Vec<f64>,
    parts_weight: f64,
}

impl Pool {
    /// From the rating, the par and the parts of each.
    fn new<'a>(levels: impl Iterator<Item = &'a [f64; 3]> + Clone, parts_weight: f64) -> Self {
        let [ratings, pars, sizes] =
            [0, 1, 2].map(|at| Vec::from_iter(levels.clone().map(|it| it[at])));
        Pool { ratings, pars: ranks(&pars), sizes: ranks(&sizes), parts_weight }
    }

    fn rank(&self, index: usize) -> f64 {
        (index as f64 + 0.5) / self.ratings.len() as f64
    }

    /// How far a level's par and parts are from ranking so.
    fn misfit(&self, index: usize, rank: f64) -> f64 {
        (self.pars[index] - rank).abs() + self.parts_weight * (self.sizes[index] - rank).abs()
    }

    /// The sorted indices of `count` levels: for each even step, the one that fits best within so many
    /// steps of it.
    fn choose(&self, count: usize, leeway: f64) -> Vec<usize> {
        let lesser = |index: usize| self.pars.iter().filter(|&&par| par < self.pars[index]).count();
        let is_short = |index| lesser(index) as f64 <= SHORT_SHARE * self.pars.len() as f64;
        let (ratings, mut chosen) = (&self.ratings, even_steps(&self.ratings, count, is_short));
        let step = (ratings[chosen[count - 1]] - ratings[chosen[0]]) / count as f64;
        let (leeway, mut is_taken) = (leeway * step + PRECISION / 2.0, vec![false; ratings.len()]);
        chosen.iter().for_each(|&index| is_taken[index] = true);
        for index in &mut chosen {
            let misfit = |other| self.misfit(other, self.rank(*index));
            let first = ratings.partition_point(|&rating| rating < ratings[*index] - leeway);
            let end = ratings.partition_point(|&rating| rating <= ratings[*index] + leeway);
            let free = (first..end).filter(|&other| other == *index || !is_taken[other]);
            let best =
                free.min_by(|&one, &other| misfit(one).total_cmp(&misfit(other))).unwrap_or(*index);
            is_taken.swap(*index, best);
            *index = best;
        }
        chosen.sort_unstable();
        chosen
    }
}

/// For each value, the share of the others that are less, from 0 to 1. Equal ones count half.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank =
        |value| sorted.partition_point(|it| it < value) + sorted.partition_point(|it| it <= value);
    values.iter().map(|value| rank(value) as f64 / (2 * values.len()) as f64).collect()
}

/// Spearman's correlation of the pars with their places, over what it would be if they were sorted.
pub(super) fn rise(pars: &[f64]) -> f64 {
    let covariance = |ranks: &[f64]| -> f64 {
        (0..).zip(ranks).map(|(place, rank)| f64::from(place) * (rank - 0.5)).sum()
    };
    let mut ranks = ranks(pars);
    let actual = covariance(&ranks);
    ranks.sort_by(f64::total_cmp);
    if ranks.first() == ranks.last() { 1.0 } else { actual / covariance(&ranks) }
}

/// The indices of `count` of the sorted `ratings`. Very easy and very hard levels are rare, so the
/// range is narrowed until no step is much more than the mean, as far as a level `may_lead`.
fn even_steps(ratings: &[f64], count: usize, may_lead: impl Fn(usize) -> bool) -> Vec<usize> {
    if count == 1 {
        return vec![ratings.len() / 2];
    }
    let (mut range, mut best) = (0..ratings.len(), (f64::INFINITY, Vec::new()));
    for _ in 0..=(ratings.len() / LEVELS_PER_OUTLIER).min(ratings.len() - count) {
        let within = &ratings[range.clone()];
        let step = (within[within.len() - 1] - within[0]) / (count - 1) as f64;
        let chosen = nearest_to_steps(within, step, count);
        let gaps = chosen.windows(2).map(|pair| within[pair[1]] - within[pair[0]]).enumerate();
        let (place, gap) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are two or more");
        let unevenness = gap / (1.5 * step + PRECISION);
        if unevenness < best.0 && (range.start == 0 || may_lead(range.start)) {
            best = (unevenness, chosen.iter().map(|index| range.start + index).collect());
        }
        match place < count / 2 {
            _ if best.0 <= 1.0 => break,
            true => range.start += 1,
            false => range.end -= 1,
        }
    }
    best.1
}

/// For each step up from the first rating, the nearest that leaves enough for the later steps.
fn nearest_to_steps(ratings: &[f64], step: f64, count: usize) -> Vec<usize> {
    let mut first_free = 0;
    let nearest = |number: usize| {
        let aim = ratings[0] + step * number as f64;
        let above = ratings.partition_point(|&rating| rating < aim).min(ratings.len() - 1);
        let is_below_nearer = above > 0 && aim - ratings[above - 1] < ratings[above] - aim;
        let last_free = ratings.len() - (count - number);
        let index = (above - usize::from(is_below_nearer)).clamp(first_free, last_free);
        first_free = index + 1;
        index
    };
    (0..count).map(nearest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_even_though_the_ratings_crowd_and_one_is_far_out() {
        let mut ratings = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 19.0];
        ratings.extend([3.1; 20]);
        ratings.sort_by(f64::total_cmp);
        let chosen = Vec::from_iter(
            even_steps(&ratings, 6, |_| true).into_iter().map(|index| ratings[index]),
        );
        assert_eq!(chosen, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!(even_steps(&[2.0; 5], 4, |_| true), [0, 1, 2, 3]);
    }
}

//! Picks levels whose difficulties rise in even steps, and whose pars and parts rise with them.

use super::selection::Found;
use crate::analyze::parts;

/// At most one level in so many is left off the ends of the range.
const LEVELS_PER_OUTLIER: usize = 5;
/// Ratings are rounded to this.
const PRECISION: f64 = 0.1;
/// The rank correlation of the pars with the places, as a share of what their ties allow. Misfits are
/// left out to reach the first. Below the second, the pars decide the order.
const WANTED_RISE: f64 = 0.97;
const LEAST_RISE: f64 = 0.92;
/// Each round keeps this share of the levels, those that fit best.
const KEPT_SHARE: f64 = 0.85;
/// How much a level's parts count towards its fit, where its par counts 1.
const PARTS_WEIGHT: f64 = 0.5;

fn rating(found: &Found) -> f64 {
    found.difficulty.unwrap_or(f64::MAX)
}

fn par(found: &Found) -> f64 {
    found.level.par().unwrap_or(0) as f64
}

/// `count` of the levels, or all if they are fewer, the easiest first. With `pars_rise`, it leaves out
/// those that are long for their difficulty, or short, until the pars rise too.
pub(super) fn spread(mut found: Vec<Found>, count: usize, pars_rise: bool) -> Vec<Found> {
    let size = |found: &Found| parts(&found.level).count();
    found.sort_by_cached_key(|it| (rating(it).to_bits(), it.level.par(), size(it)));
    let count = count.min(found.len());
    let [ratings, pars] = [rating, par].map(|measure| Vec::from_iter(found.iter().map(measure)));
    let sizes = Vec::from_iter(found.iter().map(|it| size(it) as f64));
    let mut fitting = by_fit(&pars, &sizes);
    let mut best = (f64::MIN, Vec::new());
    while best.0 < WANTED_RISE && fitting.len() >= count && count > 0 {
        let mut kept = fitting.clone();
        kept.sort_unstable();
        let chosen = choose(&Vec::from_iter(kept.iter().map(|&it| ratings[it])), count);
        let chosen = Vec::from_iter(chosen.into_iter().map(|index| kept[index]));
        let rise = if pars_rise { rise(&Vec::from_iter(chosen.iter().map(|&it| pars[it]))) } else { 1.0 };
        if rise > best.0 {
            best = (rise, chosen);
        }
        let fewer = (fitting.len() as f64 * KEPT_SHARE) as usize;
        fitting.truncate(if fitting.len() > count { fewer.max(count) } else { 0 });
    }
    let mut indices = 0..;
    found.retain(|_| indices.next().is_some_and(|index| best.1.binary_search(&index).is_ok()));
    if best.0 < LEAST_RISE {
        found.sort_by_key(|found| found.level.par());
    }
    found
}

/// For each value, the share of the others that are less, from 0 to 1. Equal ones count half.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value| sorted.partition_point(|it| it < value) + sorted.partition_point(|it| it <= value);
    values.iter().map(|value| rank(value) as f64 / (2 * values.len()) as f64).collect()
}

/// The places in a list that is sorted by difficulty. Those whose par and parts rank most nearly as the
/// place does come first.
fn by_fit(pars: &[f64], sizes: &[f64]) -> Vec<usize> {
    let (pars, sizes) = (ranks(pars), ranks(sizes));
    // The root stretches the low ranks, since a player notices most how a pack begins.
    let misfit = |place: usize| {
        let own = ((place as f64 + 0.5) / pars.len() as f64).sqrt();
        (pars[place].sqrt() - own).abs() + PARTS_WEIGHT * (sizes[place].sqrt() - own).abs()
    };
    let mut places = Vec::from_iter(0..pars.len());
    places.sort_by_cached_key(|&place| misfit(place).to_bits());
    places
}

/// Spearman's correlation of the pars with their places, over what it would be if they were sorted.
fn rise(pars: &[f64]) -> f64 {
    let covariance = |ranks: &[f64]| -> f64 {
        (0..).zip(ranks).map(|(place, rank)| f64::from(place) * (rank - 0.5)).sum()
    };
    let mut ranks = ranks(pars);
    let actual = covariance(&ranks);
    ranks.sort_by(f64::total_cmp);
    if ranks.first() == ranks.last() { 1.0 } else { actual / covariance(&ranks) }
}

/// The indices of `count` of the sorted `ratings`. Very easy and very hard levels are rare, so the
/// range is narrowed until no step is much more than the mean.
fn choose(ratings: &[f64], count: usize) -> Vec<usize> {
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
        if unevenness < best.0 {
            best = (unevenness, chosen.iter().map(|index| range.start + index).collect());
        }
        match place < count / 2 {
            _ if unevenness <= 1.0 => break,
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
        let chosen = Vec::from_iter(choose(&ratings, 6).into_iter().map(|index| ratings[index]));
        assert_eq!(chosen, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!(choose(&[2.0; 5], 4), [0, 1, 2, 3]);
    }
}

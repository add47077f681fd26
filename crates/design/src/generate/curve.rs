//! Picks levels whose difficulties rise in even steps.

use super::selection::Found;

/// At most one level in so many is left off the ends of the range.
const LEVELS_PER_OUTLIER: usize = 5;
/// Ratings are rounded to this.
const PRECISION: f64 = 0.1;

/// `count` of the levels, or all if they are fewer, the easiest first.
pub(super) fn spread(mut found: Vec<Found>, count: usize) -> Vec<Found> {
    let rating = |found: &Found| found.difficulty.unwrap_or(f64::MAX);
    found.sort_by(|a, b| rating(a).total_cmp(&rating(b)).then(a.level.par().cmp(&b.level.par())));
    if found.len() <= count {
        return found;
    }
    let chosen = choose(&Vec::from_iter(found.iter().map(rating)), count);
    let is_chosen = |(index, _): &(usize, Found)| chosen.binary_search(index).is_ok();
    found.into_iter().enumerate().filter(is_chosen).map(|(_, found)| found).collect()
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

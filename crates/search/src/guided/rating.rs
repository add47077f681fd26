//! What is known of a position: a proved bound on the moves that it needs, and a score that guides.

use super::pattern_database::DEAD;

/// A part of a score. Lower is more promising.
#[derive(Clone, Copy)]
pub(super) enum Term {
    /// The mean distance of the groups.
    Groups,
    /// The mean distance to the targets and pickups.
    Objectives,
    /// The mean gap between sorted pieces and sorted targets, or to their formation where edges wrap.
    Matching,
    /// The targets that are not covered.
    Bare,
    /// The pieces that have yet to go, and the pickups that have yet to be taken.
    Outstanding,
    /// The distance to the next of those.
    Nearest,
    /// How far apart the pieces are that could merge.
    Spread,
}

/// The weight of each [`Term`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights(pub(super) [f32; 7]);

/// One of the things that give a bound, each at a cost of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Projection,
    Objectives,
    Matching,
    /// A family of groups that gives one bound together, and a group that gives its own.
    Family(usize),
    Group(usize),
}

/// What a rating is for.
#[derive(Clone, Copy, Default)]
pub(super) enum Wanted<'a> {
    /// Bounds, and scores by these weights.
    Scores(Weights),
    /// Bounds by these sources alone.
    Bounds(&'a [Source]),
    /// Bounds, and those of each source apart.
    #[default]
    Survey,
}

#[derive(Default)]
pub(super) struct Ratings {
    weights: Weights,
    only: Option<Vec<Source>>,
    /// After a survey: each source, its work for one position, and its bounds.
    pub(super) survey: Option<Vec<(Source, u64, Vec<u16>)>>,
    /// For each position: no fewer moves win. [`DEAD`] if none do.
    bounds: Vec<u16>,
    pub(super) scores: Vec<f32>,
}

impl Ratings {
    pub(super) fn reset(&mut self, count: usize, wanted: Wanted) {
        (self.weights, self.only, self.survey) = match wanted {
            Wanted::Scores(weights) => (weights, None, None),
            Wanted::Bounds(sources) => (Weights::default(), Some(sources.to_vec()), None),
            Wanted::Survey => (Weights::default(), None, Some(Vec::new())),
        };
        self.bounds.clear();
        self.bounds.resize(count, 0);
        self.scores.clear();
        self.scores.resize(count, 0.0);
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len()
    }

    /// For each position: no fewer moves win. `usize::MAX` if none do.
    pub(super) fn bounds(&self) -> impl Iterator<Item = usize> {
        self.bounds.iter().map(|&bound| if bound == DEAD { usize::MAX } else { bound.into() })
    }

    pub(super) fn uses(&self, term: Term) -> bool {
        self.weights.0[term as usize] > 0.0
    }

    pub(super) fn wants(&self, source: Source) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&source))
    }

    /// `work` is what the source takes for one position.
    #[inline(always)]
    pub(super) fn bound_by(&mut self, source: Source, work: u64, bounds: &[u16]) {
        if let Some(survey) = &mut self.survey {
            survey.push((source, work, bounds.to_vec()));
        }
        self.bounds.iter_mut().zip(bounds).for_each(|(known, &bound)| *known = bound.max(*known));
    }

    #[inline(always)]
    pub(super) fn add(&mut self, term: Term, scale: f32, values: impl Iterator<Item = f32>) {
        let weight = self.weights.0[term as usize] * scale;
        if weight > 0.0 {
            self.scores.iter_mut().zip(values).for_each(|(score, value)| *score += weight * value);
        }
    }
}

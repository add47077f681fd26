//! The best plans so far, no two of them alike, so that several routes are improved side by side.

use std::sync::Arc;

use rand::RngExt;

use super::instance::Rng;
use tiltwise_core::level::Move;

/// The points at which two plans are compared.
const SAMPLES: usize = 16;

/// A valid plan.
pub(crate) struct Member {
    pub(crate) moves: Vec<Move>,
    /// Whether the last annealing shortened it by less than a fiftieth.
    pub(crate) is_settled: bool,
    /// Where the plan would take a particle on an open floor, after each of [`SAMPLES`] equal parts.
    course: Vec<(isize, isize)>,
}

impl Member {
    pub(crate) fn new(moves: Vec<Move>, is_settled: bool) -> Self {
        let mut at = (0, 0);
        let course = (0..SAMPLES).map(|sample| {
            for direction in
                &moves[moves.len() * sample / SAMPLES..moves.len() * (sample + 1) / SAMPLES]
            {
                at = (at.0 + direction.offset().0, at.1 + direction.offset().1);
            }
            at
        });
        Member { course: course.collect(), moves, is_settled }
    }

    fn resembles(&self, other: &Member) -> bool {
        let gaps = self
            .course
            .iter()
            .zip(&other.course)
            .map(|(a, b)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1));
        gaps.sum::<usize>() * 32 <= SAMPLES * self.moves.len()
    }
}

/// The shortest first.
#[derive(Default)]
pub(crate) struct Population(Vec<Arc<Member>>);

impl Population {
    pub(crate) fn best(&self) -> Option<&Arc<Member>> {
        self.0.first()
    }

    /// A random member, more likely a short one.
    pub(crate) fn pick(&self, rng: &mut Rng) -> Option<Arc<Member>> {
        let share = rng.random::<f32>().powi(2);
        self.0.get((share * self.0.len() as f32) as usize).cloned()
    }

    /// Takes the plan in place of those like it, unless one of them is shorter.
    pub(crate) fn admit(&mut self, new: Member, size: usize) {
        let rank = self.0.partition_point(|member| member.moves.len() < new.moves.len());
        if !self.0[..rank].iter().any(|member| member.resembles(&new)) {
            self.0.retain(|member| member.moves.len() < new.moves.len() || !member.resembles(&new));
            self.0.insert(rank, Arc::new(new));
            self.0.truncate(size);
        }
    }
}

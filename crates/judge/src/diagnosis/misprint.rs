//! Mistakes in printing an answer that was itself correct.

use crate::case::{Case, JudgedRun, Termination, read_moves, tokens};
use crate::clue::{Clue, clue};
use crate::variant::Variant;
use tiltwise_contest::Problem;
use tiltwise_core::level::{Move, Symmetry, letters};

#[derive(Clone, Copy, Debug)]
pub(super) enum Misprint {
    OtherProblem(Problem),
    /// This number, where there is no solution.
    ForNoSolution(i64),
    /// The length plus this.
    OffBy(i64),
    Backwards,
    Letters(Symmetry),
    Spaced,
}

impl Misprint {
    /// Those that may have given an output, the likeliest first.
    pub(super) fn every(failure: &JudgedRun) -> impl Iterator<Item = Misprint> {
        ([Problem::MarbleEscape1, Problem::MarbleEscape2].map(Misprint::OtherProblem).into_iter())
            .chain(failure.number().map(Misprint::ForNoSolution))
            .chain([Misprint::OffBy(-1), Misprint::OffBy(1), Misprint::Backwards, Misprint::Spaced])
            .chain(Symmetry::all().skip(1).map(Misprint::Letters))
    }

    /// Whether a program with this mistake could have made the run.
    pub(super) fn fits(self, judged: &JudgedRun) -> bool {
        let JudgedRun { case, run, answer, .. } = judged;
        let (got, problem) = (tokens(answer.as_bytes()), case.variant.problem);
        let with_moves = |repair: &dyn Fn(&mut Vec<Move>)| match got[..] {
            [number, word] => read_moves(word).is_some_and(|mut moves| {
                repair(&mut moves);
                case.accepts(&[number, letters(&moves).as_bytes()])
            }),
            _ => case.accepts(&got),
        };
        match self {
            _ if run.termination != Termination::Finished => false,
            Misprint::OtherProblem(other) => {
                let variant = Variant { problem: other, ..case.variant };
                other.preset() == problem.preset() && Case::new(variant, case.board).accepts(&got)
            }
            Misprint::ForNoSolution(_) | Misprint::OffBy(_)
                if problem == Problem::MarbleEscape1 =>
            {
                false
            }
            Misprint::ForNoSolution(value) if case.solution.is_none() => {
                judged.number() == Some(value)
            }
            Misprint::OffBy(error) => {
                // The limit may be tested on the wrong count, or on the right one.
                let length = case.length_without_limit();
                let is_at_limit = length
                    .zip(case.variant.limit)
                    .is_some_and(|(length, limit)| (limit..=limit + 1).contains(&length));
                let printed = |length: Option<usize>| {
                    judged.number() == Some(length.map_or(-1, |length| length as i64 + error))
                };
                printed(case.solution.as_ref().map(Vec::len))
                    || is_at_limit && (printed(length) || printed(None))
            }
            Misprint::Backwards => with_moves(&|moves| moves.reverse()),
            Misprint::Letters(symmetry) => with_moves(&|moves| {
                moves.iter_mut().for_each(|direction| *direction = symmetry.direction(*direction));
            }),
            Misprint::Spaced if got.len() > 2 => case.accepts(&[got[0], &got[1..].concat()]),
            Misprint::ForNoSolution(_) | Misprint::Spaced => case.accepts(&got),
        }
    }

    pub(super) fn clue(self) -> Clue {
        match self {
            Misprint::OtherProblem(other) => clue!("guess.other-problem", number = other),
            Misprint::ForNoSolution(value) => clue!("guess.no-solution-value", number = value),
            Misprint::OffBy(..0) => clue!("guess.count-too-low"),
            Misprint::OffBy(_) => clue!("guess.count-too-high"),
            Misprint::Backwards => clue!("guess.backwards"),
            Misprint::Letters(_) => clue!("guess.letters"),
            Misprint::Spaced => clue!("guess.spaced"),
        }
    }
}

//! Mistakes in printing an answer that was itself correct.

use super::case::{Case, JudgedRun, Termination, read_moves, tokens};
use super::variant::Variant;
use tiltwise_contest::Problem;
use tiltwise_core::level::{Move, Symmetry, letters};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Misprint {
    OtherProblem(Problem),
    /// This number, where there is no solution.
    ForNoSolution(i64),
    /// The length plus this.
    OffBy(i64),
    Backwards,
    Letters(Symmetry),
    Spaced,
    ExtraWords,
}

pub(crate) fn number(word: &[u8]) -> Option<i64> {
    str::from_utf8(word).ok()?.parse().ok()
}

impl Misprint {
    /// Those that give the output of `failure`, the likeliest first.
    pub(crate) fn explaining(failure: &JudgedRun) -> impl Iterator<Item = Misprint> {
        let printed = tokens(&failure.run.stdout).first().and_then(|word| number(word));
        ([Problem::MarbleEscape1, Problem::MarbleEscape2].map(Misprint::OtherProblem).into_iter())
            .chain(printed.map(Misprint::ForNoSolution))
            .chain([Misprint::OffBy(-1), Misprint::OffBy(1), Misprint::Backwards, Misprint::Spaced])
            .chain(Symmetry::all().skip(1).map(Misprint::Letters))
            .chain([Misprint::ExtraWords])
            .filter(|misprint| misprint.fits(failure))
    }

    /// Whether a program with this mistake could have made the run.
    pub(crate) fn fits(self, JudgedRun { case, run, .. }: &JudgedRun) -> bool {
        let (got, problem) = (tokens(&run.stdout), case.variant.problem);
        let with_moves = |repair: &dyn Fn(&mut Vec<Move>)| match got[..] {
            [number, word] => read_moves(word).is_some_and(|mut moves| {
                repair(&mut moves);
                case.accepts(&[number, letters(&moves).as_bytes()])
            }),
            _ => case.accepts(&got),
        };
        let first = got.first().and_then(|word| number(word));
        match (self, &case.solution) {
            _ if run.termination != Termination::Finished => false,
            (Misprint::OtherProblem(other), _) => {
                let variant = Variant { problem: other, ..case.variant };
                other.preset() == problem.preset() && Case::new(variant, case.board).accepts(&got)
            }
            // For 13459, a 1 claims a win.
            (Misprint::ForNoSolution(1) | Misprint::OffBy(_), _)
                if problem == Problem::MarbleEscape1 =>
            {
                false
            }
            (Misprint::ForNoSolution(value), None) => got.len() == 1 && first == Some(value),
            (Misprint::OffBy(error), Some(moves)) => first == Some(moves.len() as i64 + error),
            (Misprint::Backwards, _) => with_moves(&|moves| moves.reverse()),
            (Misprint::Letters(symmetry), _) => with_moves(&|moves| {
                moves.iter_mut().for_each(|direction| *direction = symmetry.direction(*direction));
            }),
            (Misprint::Spaced, _) if got.len() > 2 => case.accepts(&[got[0], &got[1..].concat()]),
            (Misprint::ExtraWords, _) => {
                let length = tokens(case.expected.as_bytes()).len();
                let spare = got.len().checked_sub(length);
                spare.is_some_and(|spare| {
                    case.accepts(&got[spare..]) || case.accepts(&got[..length])
                })
            }
            (Misprint::ForNoSolution(_) | Misprint::OffBy(_) | Misprint::Spaced, _) => {
                case.accepts(&got)
            }
        }
    }

    /// The key of its message, and the number that the message names.
    pub(crate) fn message(self) -> (&'static str, i64) {
        match self {
            Misprint::OtherProblem(other) => ("guess.other-problem", other.number().into()),
            Misprint::ForNoSolution(value) => ("guess.no-solution-value", value),
            Misprint::OffBy(..0) => ("guess.count-too-low", 0),
            Misprint::OffBy(_) => ("guess.count-too-high", 0),
            Misprint::Backwards => ("guess.backwards", 0),
            Misprint::Letters(_) => ("guess.letters", 0),
            Misprint::Spaced => ("guess.spaced", 0),
            Misprint::ExtraWords => ("guess.extra-words", 0),
        }
    }
}

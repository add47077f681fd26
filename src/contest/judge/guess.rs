//! Names the known mistake, if there is one, that accounts for every output seen.
//!
//! A wrong guess misleads a learner, so a mistake must also predict the outputs on further
//! boards: some that it gets wrong, some that it gets right, and some that tell it from its rivals.

use std::io;
use std::time::Instant;

use super::board::Board;
use super::case::{Case, JudgedRun, Termination, Verdict, read_moves, tokens};
use super::examiner::{Examiner, Stage};
use super::is_before;
use super::simulator::{Fault, Reply, Simulator};
use crate::contest::Problem;
use crate::level::{Move, Symmetry, letters};

/// How many boards of each kind must confirm a mistake, and how many are tried if the suite has
/// them.
const LEAST_EVIDENCE: usize = 3;
const EVIDENCE: usize = 8;
/// Mistakes that overlook wins all print -1, so only boards that one gets right tell them apart.
const CONTROLS: usize = 20;
/// How many times the leading suspect may change.
const ROUNDS: usize = 3;
/// How many tests must confirm a mistake in printing.
const PRINTING_EVIDENCE: usize = 12;

pub(super) fn guess(
    examiner: &mut Examiner,
    failure: &JudgedRun,
    tests: &[Board],
    deadline: Option<Instant>,
) -> io::Result<Option<String>> {
    let probe = |examiner: &mut Examiner, boards: &[Board]| {
        // Stop at a run that exceeds a limit: it is costly, and no known mistake explains it.
        let unexplained = |judged: &JudgedRun| !is_informative(judged);
        let batch =
            examiner.run(boards, |_| Stage::Guessing, |_| is_before(deadline), unexplained)?;
        io::Result::Ok(batch.cleared == boards.len())
    };
    if !is_informative(failure) {
        return Ok(None);
    }
    let has_right_count = failure.fault_in_moves().is_some();
    if (has_right_count || Misprint::explaining(examiner.history()).is_some())
        && probe(examiner, &tests[..PRINTING_EVIDENCE])?
        && let Some(misprint) = Misprint::explaining(examiner.history())
    {
        return Ok(Some(misprint.describe(examiner.problem)));
    }
    // The simulator predicts counts, not letters, so it needs a board on which the count is wrong.
    let miscounts = |judged: &&JudgedRun| {
        judged.verdict != Verdict::Accepted && judged.fault_in_moves().is_none()
    };
    let Some(failure) = &[failure].into_iter().chain(examiner.history()).find(miscounts).cloned()
    else {
        return Ok(None);
    };
    let simulator = &mut Simulator::new(examiner.problem);
    for _ in 0..=ROUNDS {
        let mut suspects = suspects(simulator, examiner.history(), failure);
        suspects.retain(|fault| fault.describe(examiner.problem).is_some());
        let Some(mut boards) = evidence(simulator, examiner, &suspects, tests) else { break };
        boards.retain(|board| examiner.recall(board).is_none());
        if boards.is_empty() {
            return Ok(suspects[0].describe(examiner.problem));
        }
        if !probe(examiner, &boards)? {
            break;
        }
    }
    Ok(None)
}

fn is_informative(judged: &JudgedRun) -> bool {
    matches!(judged.run.termination, Termination::Finished | Termination::Crashed(_))
}

/// The number that an entry answered, if its output has the form of an answer.
fn observed(judged: &JudgedRun) -> Option<Reply> {
    let words = tokens(&judged.run.stdout);
    let most = if judged.case.problem == Problem::MarbleEscape3 { 2 } else { 1 };
    let number = words.first().and_then(|word| str::from_utf8(word).ok()?.parse().ok());
    match number {
        _ if judged.run.termination != Termination::Finished => Some(Reply::Broken),
        _ if words.len() > most => None,
        Some(number) => Some(Reply::Number(number)),
        None => Some(Reply::Broken),
    }
}

/// The faults that `failure` exposes and that give every output so far, the likeliest first.
pub(super) fn suspects(
    simulator: &mut Simulator,
    history: &[JudgedRun],
    failure: &JudgedRun,
) -> Vec<Fault> {
    let mut faults = Fault::every(failure.case.problem);
    faults.retain(|fault| {
        let mut runs = [failure].into_iter().chain(history).filter(|judged| is_informative(judged));
        is_informative(failure)
            && simulator.exposes(&failure.case.board, fault)
            && runs
                .all(|judged| observed(judged) == Some(simulator.reply(&judged.case.board, fault)))
    });
    faults
}

/// The boards that would confirm the first suspect, if there are enough.
fn evidence(
    simulator: &mut Simulator,
    examiner: &Examiner,
    suspects: &[Fault],
    tests: &[Board],
) -> Option<Vec<Board>> {
    let (leader, rivals) = suspects.split_first()?;
    let (wrong, right): (Vec<Board>, Vec<Board>) =
        tests.iter().partition(|board| simulator.exposes(board, leader));
    let takes_a_search =
        |board: &Board| simulator.baseline(board).length.is_some_and(|length| length > 2);
    let mut boards: Vec<Board> = wrong.into_iter().take(EVIDENCE).collect();
    let controls: Vec<Board> = right.into_iter().filter(takes_a_search).take(CONTROLS).collect();
    if boards.len().min(controls.len()) < LEAST_EVIDENCE {
        return None;
    }
    boards.extend(controls);
    let description = leader.describe(examiner.problem);
    let mut rivals: Vec<&Fault> =
        rivals.iter().filter(|rival| rival.describe(examiner.problem) != description).collect();
    for board in tests {
        let (reply, before) = (simulator.reply(board, leader), rivals.len());
        rivals.retain(|rival| simulator.reply(board, rival) == reply);
        if rivals.len() < before {
            boards.push(*board);
        }
    }
    Some(boards)
}

/// A mistake in printing an answer that was itself correct.
#[derive(Clone, Copy)]
enum Misprint {
    OtherProblem(Problem),
    /// `0` for `-1`, or `-1` for `0`.
    OtherFailureValue,
    Backwards,
    Letters(Symmetry),
    Spaced,
    ExtraWords,
}

impl Misprint {
    fn explaining(history: &[JudgedRun]) -> Option<Misprint> {
        let problems = [Problem::MarbleEscape1, Problem::MarbleEscape2];
        let mut all = (problems.into_iter().map(Misprint::OtherProblem))
            .chain([Misprint::OtherFailureValue, Misprint::Backwards, Misprint::Spaced])
            .chain(Symmetry::all().skip(1).map(Misprint::Letters))
            .chain([Misprint::ExtraWords]);
        let finished =
            |judged: &JudgedRun| matches!(judged.verdict, Verdict::Accepted | Verdict::WrongAnswer);
        all.find(|misprint| history.iter().all(|judged| finished(judged) && misprint.fits(judged)))
    }

    fn fits(self, JudgedRun { case, run, .. }: &JudgedRun) -> bool {
        let got = tokens(&run.stdout);
        let with_moves = |repair: &dyn Fn(&mut Vec<Move>)| match got[..] {
            [number, word] => read_moves(word).is_some_and(|mut moves| {
                repair(&mut moves);
                case.accepts(&[number, letters(&moves).as_bytes()])
            }),
            _ => case.accepts(&got),
        };
        match self {
            Misprint::OtherProblem(other) => {
                other.preset() == case.problem.preset()
                    && other.limit() == case.problem.limit()
                    && Case::new(other, case.board).accepts(&got)
            }
            Misprint::OtherFailureValue if case.solution.is_some() => case.accepts(&got),
            Misprint::OtherFailureValue => matches!(got[..], [b"0" | b"-1"]) && !case.accepts(&got),
            Misprint::Backwards => with_moves(&|moves| moves.reverse()),
            Misprint::Letters(symmetry) => with_moves(&|moves| {
                moves.iter_mut().for_each(|direction| *direction = symmetry.direction(*direction));
            }),
            Misprint::Spaced if got.len() > 2 => case.accepts(&[got[0], &got[1..].concat()]),
            Misprint::Spaced => case.accepts(&got),
            Misprint::ExtraWords => {
                let length = tokens(case.expected.as_bytes()).len();
                let spare = got.len().checked_sub(length);
                spare.is_some_and(|spare| {
                    case.accepts(&got[spare..]) || case.accepts(&got[..length])
                })
            }
        }
    }

    fn describe(self, problem: Problem) -> String {
        let text = match self {
            Misprint::OtherProblem(other) => {
                return format!(
                    "Your program seems to answer problem {other}. Check what {problem} asks you to print."
                );
            }
            Misprint::OtherFailureValue if problem == Problem::MarbleEscape1 => {
                "When there is no solution, your program seems to print -1. This problem asks for 0."
            }
            Misprint::OtherFailureValue => {
                "When there is no solution, your program seems to print 0. This problem asks for -1."
            }
            Misprint::Backwards => {
                "Your program seems to print the tilts from the last to the first. Reverse them."
            }
            Misprint::Letters(_) => {
                "Your program seems to give the letters to the wrong directions. U is towards the first \
                 row, and L towards the first column."
            }
            Misprint::Spaced => {
                "Your program seems to print spaces or line breaks between the tilts. Print them as \
                 one word, such as LDR."
            }
            Misprint::ExtraWords => {
                "Your program prints more than the answer. Is there debugging output, or a second \
                 answer because the search goes on after the first?"
            }
        };
        text.to_owned()
    }
}

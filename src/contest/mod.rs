//! Answers to the contest problems Marble Escape and Two Coins, of Baekjoon Online Judge.
//!
//! ```
//! use tiltwise::Options;
//! use tiltwise::contest::{self, Problem};
//!
//! let problem = Problem::from_number(15644).expect("one of the five");
//! let input = "3 7\n#######\n#R.O.B#\n#######\n";
//! assert_eq!(contest::answer(problem, input, &Options::new())?, "1\nR\n");
//! # Ok::<(), contest::AnswerError>(())
//! ```

mod answer;
#[cfg(feature = "cli")]
mod judge;
mod problem;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use answer::TidyBoard;
pub use answer::{AnswerError, answer, answer_stream};
pub use problem::Problem;
#[cfg(feature = "cli")]
pub(crate) use {
    answer::answer_encoded,
    judge::{
        Board, Case, Counterexample, Entry, Finding, Guess, IgnoredInput, JudgedRun, Judgement,
        Plan, Run, Stage, Suite, Termination, Variant, Verdict, WrongMoves, judge,
    },
};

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

pub use tiltwise_contest::{AnswerError, Problem, answer, answer_stream};

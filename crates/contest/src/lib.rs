//! Answers to the contest problems Marble Escape and Two Coins.

mod answer;
mod problem;

pub use answer::{AnswerError, TidyBoard, answer, answer_encoded, answer_stream};
pub use problem::Problem;

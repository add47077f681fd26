//! What the page's requests have in common.

use std::error::Error;

use serde::Deserialize;

use tiltwise_contest::Problem;
use tiltwise_core::format::{self, ReadError, ReadOptions};
use tiltwise_judge::{Board, Case, Locale};
use tiltwise_workbench::without_flags;

/// Each call reads the fields that it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    problem: u32,
    /// A board, as the learner has typed it.
    input: String,
    pub(crate) language: Locale,
    pub(crate) theme: String,
    /// In which the trace tries the moves.
    pub(crate) order: String,
}

impl Request {
    pub(crate) fn problem(&self) -> Result<Problem, &'static str> {
        Problem::from_number(self.problem).ok_or("there is no such problem")
    }

    pub(crate) fn case(&self) -> Result<Case, Box<dyn Error>> {
        let problem = self.problem()?;
        let mut levels =
            format::contest_boards(self.input.as_bytes(), problem.preset(), ReadOptions::new(), 0);
        let refuse = |fault: ReadError| without_flags(&fault.to_string());
        let level =
            levels.next().expect("every input gives a level or an error").map_err(refuse)?;
        if levels.next().transpose().map_err(refuse)?.is_some() {
            return Err("there is more than one board".into());
        }
        Ok(Case::new(problem.into(), Board::of_level(&level, problem)?))
    }
}

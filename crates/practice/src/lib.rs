//! All that the practice page asks for, as calls from JSON to JSON.
//!
//! The page runs a learner's program, and decides nothing: verdicts, boards and their words come
//! from the judge, through these calls. `web/practice/engine.js` has the types of the replies.

mod boards;
mod replay;
mod request;
mod submission;
#[cfg(test)]
mod tests;
mod verdicts;

use std::error::Error;

use serde_json::{Value, from_slice};

use submission::Submissions;

/// The error is in words for the page's user.
type Reply = Result<Value, Box<dyn Error>>;

#[derive(Default)]
pub struct Practice {
    submissions: Submissions,
}

impl Practice {
    pub fn call(&mut self, name: &str, request: &[u8]) -> Reply {
        let asked = from_slice(request)?;
        match name {
            "opening" => Ok(boards::opening(&asked)),
            "board" => boards::board(&asked),
            "frames" => boards::frames(&asked, &from_slice(request)?),
            "trace" => boards::trace(&asked),
            "compile-error" => Ok(verdicts::of_compile_error(&from_slice(request)?)),
            "trial" => Ok(verdicts::of_trial(asked.case()?, from_slice(request)?)),
            "prepare" => Ok(self.submissions.suite(asked.problem()?).tests().len().into()),
            "judge" => self.submissions.judge(&asked, from_slice(request)?),
            _ => Err(format!("there is no call {name:?}").into()),
        }
    }
}

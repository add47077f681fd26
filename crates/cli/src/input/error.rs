//! A fault in a file, as the commands report it.

use std::fmt;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::{Exit, Failure};
use tiltwise_core::format::ReadError;
use tiltwise_results::Answer;

/// It displays as `file:line:column: cause`.
#[derive(Debug)]
pub(crate) struct InputError {
    file: Arc<str>,
    fault: Fault,
}

#[derive(Debug)]
enum Fault {
    Placed(ReadError),
    WholeFile(String),
}

impl InputError {
    pub(crate) fn new(file: Arc<str>, error: ReadError) -> Self {
        InputError { file, fault: Fault::Placed(error) }
    }

    pub(crate) fn whole_file(file: Arc<str>, cause: impl fmt::Display) -> Self {
        InputError { file, fault: Fault::WholeFile(cause.to_string()) }
    }

    pub(crate) fn exit(&self) -> Exit {
        match &self.fault {
            Fault::Placed(error) if error.is_over_budget() => Exit::BudgetSpent,
            _ => Exit::BadInput,
        }
    }

    /// The JSON for a level that has this fault.
    pub(crate) fn json(&self) -> Answer {
        match self.exit() {
            Exit::BudgetSpent => Answer::Unknown { lower_bound: Some(0), reason: self.to_string() },
            _ => Answer::Invalid { error: self.to_string() },
        }
    }

    /// The error, and below it the faulty line with a caret under the fault.
    pub(crate) fn long_form(&self) -> String {
        let Fault::Placed(error) = &self.fault else { return self.to_string() };
        let Some((before, after)) = error.excerpt() else { return self.to_string() };
        let number = error.line().to_string();
        let (margin, indent) = (" ".repeat(number.len()), " ".repeat(before.width()));
        format!("{self}\n  {number} | {before}{after}\n  {margin} | {indent}^")
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fault {
            Fault::Placed(error) => write!(formatter, "{}:{error}", self.file),
            Fault::WholeFile(cause) => write!(formatter, "{}: {cause}", self.file),
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Failure::new(error.exit(), error.long_form())
    }
}

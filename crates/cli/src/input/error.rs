//! A fault in a file, as the commands report it.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use crate::{Exit, Failure};
use tiltwise_core::format::ReadError;

pub(crate) struct InputError {
    pub(crate) exit: Exit,
    /// Such as `file:line:column: cause`.
    pub(crate) message: String,
    /// To follow the message: the faulty line with a caret under the fault, if there is one.
    excerpt: String,
}

impl InputError {
    pub(crate) fn new(file: &str, error: ReadError) -> Self {
        let exit = if error.is_over_budget() { Exit::BudgetSpent } else { Exit::BadInput };
        let excerpt = error.excerpt().map(|(before, after)| {
            let number = error.line().to_string();
            let (margin, indent) = (" ".repeat(number.len()), " ".repeat(before.width()));
            format!("\n  {number} | {before}{after}\n  {margin} | {indent}^")
        });
        InputError {
            exit,
            message: format!("{file}:{error}"),
            excerpt: excerpt.unwrap_or_default(),
        }
    }

    pub(crate) fn whole_file(file: &str, cause: impl Display) -> Self {
        let message = format!("{file}: {cause}");
        InputError { exit: Exit::BadInput, message, excerpt: String::new() }
    }

    pub(crate) fn long_form(&self) -> String {
        format!("{}{}", self.message, self.excerpt)
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Failure::new(error.exit, error.long_form())
    }
}

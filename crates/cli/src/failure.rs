//! Exit codes, and errors that end a command.

use std::fmt::Display;
use std::io;

/// How a command ended. Where several apply, the greatest is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Answered,
    BudgetSpent,
    CheckFailed,
    BadInput,
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Exit::Answered => 0,
            Exit::CheckFailed => 1,
            Exit::BadInput => 2,
            Exit::BudgetSpent => 3,
        }
    }
}

/// An error that ends the command.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) exit: Exit,
    /// `None` for a closed pipe, which ends the command quietly.
    pub(crate) message: Option<String>,
}

impl Failure {
    pub(crate) fn new(exit: Exit, message: impl Display) -> Self {
        Failure { exit, message: Some(message.to_string()) }
    }

    /// Bad input or bad usage.
    pub(crate) fn usage(message: impl Display) -> Self {
        Failure::new(Exit::BadInput, message)
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.message.is_none()
    }

    /// The same failure, in a run whose exit code is already at least `exit`.
    pub(crate) fn after(self, exit: Exit) -> Self {
        Failure { exit: self.exit.max(exit), ..self }
    }
}

/// For errors in writing results. Errors about a named file should name it instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader has gone, and work is left undone: that ends the run as a signal does.
            io::ErrorKind::BrokenPipe => Failure { exit: Exit::BudgetSpent, message: None },
            _ => Failure::usage(format_args!("cannot write the result: {error}")),
        }
    }
}

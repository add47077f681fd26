//! The library's errors as the exceptions of `tiltwise._errors`.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use tiltwise::{Stop, Unfinished};

pyo3::import_exception!(tiltwise._errors, ReadError);
pyo3::import_exception!(tiltwise._errors, BudgetError);
pyo3::import_exception!(tiltwise._errors, MemoryBudgetError);

pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn unreadable(error: tiltwise::ReadError) -> PyErr {
    if error.is_over_budget() {
        return PyMemoryError::new_err("the level is too large for the memory that is left");
    }
    ReadError::new_err((error.cause().to_owned(), error.line(), error.column()))
}

pub fn unfinished(stopped: Unfinished) -> PyErr {
    spent(stopped.cause(), stopped.to_string(), stopped.lower_bound())
}

pub fn spent(cause: Stop, reason: String, lower_bound: usize) -> PyErr {
    match cause {
        Stop::Memory => MemoryBudgetError::new_err((reason, lower_bound)),
        _ => BudgetError::new_err((reason, lower_bound)),
    }
}

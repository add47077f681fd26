//! The library's errors as the exceptions of `tiltwise._errors`.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use tiltwise::Unfinished;

pyo3::import_exception!(tiltwise._errors, ReadError);
pyo3::import_exception!(tiltwise._errors, BudgetError);

pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn unreadable(error: tiltwise::ReadError) -> PyErr {
    ReadError::new_err((error.cause().to_owned(), error.line(), error.column()))
}

pub fn unfinished(stopped: Unfinished) -> PyErr {
    BudgetError::new_err((stopped.to_string(), stopped.lower_bound()))
}

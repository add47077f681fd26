//! `tiltwise._native`, which only the Python files in `../tiltwise` use. Its types are in
//! `_native.pyi`.

mod batch;
mod budget;
mod errors;
mod generate;
mod labels;
mod level;
mod memory;
mod observe;
mod picture;
mod position;
mod reading;
mod search;
mod table;

use pyo3::prelude::*;

/// For `run_command`. Until that is called, it is just the system's allocator.
#[global_allocator]
static ALLOCATOR: tiltwise::cli::Allocator = tiltwise::cli::Allocator;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        batch::Batch,
        generate::{Sample, generate, sample},
        labels::Labels,
        level::{Level, Position},
        observe::{Observer, View},
        picture::{pixels, render, screen},
        reading::{parse, read},
        search::{analyze, answer, count, gather, solve, solve_contest, verify},
        table::{Table, table},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, words: Vec<OsString>) -> u8 {
        let code = py.detach(|| tiltwise::cli::run(&words));
        // Only a Rust program's own `main` flushes at its end.
        let _ = std::io::stdout().flush();
        code
    }
}

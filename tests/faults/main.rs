//! What surrounds the search: a file is read rightly or refused, an exit code tells the truth, and
//! no file is lost.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod exits;
mod files;
mod reading;
mod swarms;

fn input(name: &str) -> String {
    format!("tests/faults/input/{name}")
}

fn budget(name: &str) -> String {
    format!("tests/faults/budgets/{name}")
}

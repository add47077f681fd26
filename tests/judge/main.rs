//! The `judge` and `tests` commands, on real processes.
//!
//! The ignored tests need other tools: `python3`, `gcc`, `g++`, `javac`, `node`, `go`, `kotlinc`,
//! `dotnet` or `mcs`, `pypy3`, and from PyPI `oj` (online-judge-tools) and `verifyproblem` (problemtools).

#![cfg(all(unix, feature = "cli"))]

#[path = "../common/mod.rs"]
mod common;

mod class;
mod clues;
mod confinement;
mod files;
mod guide;
mod languages;
mod problems;
mod processes;
mod reports;
mod slips;
mod variants;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

const TILTWISE: &str = env!("CARGO_BIN_EXE_tiltwise");
/// For 13460.
const RIGHT_CPP: &str = include_str!("entries/right.cpp");

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// A new folder with one file in it, and that file's path.
fn saved(name: &str, contents: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    (folder, text(&path).to_owned())
}

fn write_script(path: &Path, script: &str) {
    fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// The result of `judge --json`, whose exit code must agree with its verdict.
fn judged(arguments: &[&str]) -> Value {
    let run = common::run(&[&["judge", "--json"], arguments].concat(), "");
    let result = run.json().pop().unwrap_or_else(|| panic!("{}", run.stderr));
    assert_eq!(run.exit, i32::from(result["verdict"] != "accepted"), "{result}");
    result
}

fn refusal(arguments: &[&str]) -> String {
    common::refusal(arguments, "")
}

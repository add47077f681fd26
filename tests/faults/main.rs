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

/// Cargo gives a feature of a dependency to every crate of a build, so these would change the JSON
/// of any program that uses the library.
#[test]
fn no_feature_of_serde_json_changes_how_it_behaves() {
    let rewritten = |text: &str| text.parse::<serde_json::Value>().unwrap().to_string();
    assert_eq!(rewritten("1.50"), "1.5", "`arbitrary_precision` is on");
}

//! Holds the source to those parts of the shape in `CONTRIBUTING.md` that the compiler does not.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A folder of `crates/core` may use only those before it.
const CORE: [&str; 6] = ["level", "model", "runtime", "format", "text", "testing"];

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

/// The code of a file, or of all below a folder, without comments and tests.
fn code(path: &Path) -> String {
    if stem(path) == "tests" {
        return String::new();
    } else if path.is_dir() {
        return entries(path).map(|path| code(&path)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).flat_map(|it| [it, "\n"]).collect()
}

/// The crates, in the order of the table in `CONTRIBUTING.md`, each with its normal dependencies.
fn crates() -> Vec<(String, String)> {
    let page = fs::read_to_string("CONTRIBUTING.md").unwrap();
    let names = page.lines().filter_map(|line| line.strip_prefix("| `crates/")?.split('`').next());
    let with_manifest = |name: &str| {
        let manifest = fs::read_to_string(format!("crates/{name}/Cargo.toml")).unwrap();
        (name.to_owned(), manifest.split("[dev-dependencies]").next().unwrap().to_owned())
    };
    names.map(with_manifest).collect()
}

#[test]
fn the_docs_list_every_crate_after_those_that_it_uses() {
    let crates = crates();
    let folders = entries("crates").filter(|path| path.is_dir()).map(|path| stem(&path));
    assert_eq!(BTreeSet::from_iter(folders), crates.iter().map(|it| it.0.clone()).collect());
    for (place, (name, manifest)) in crates.iter().enumerate() {
        for (later, _) in &crates[place..] {
            assert!(!manifest.contains(&format!("\ntiltwise-{later}")), "{name} uses {later}");
        }
    }
}

#[test]
fn only_core_has_rayon_and_only_the_command_has_http() {
    for (library, owner) in [("\nrayon", "core"), ("\nhyper", "cli"), ("\ntokio", "cli")] {
        let users = crates().into_iter().filter(|it| it.1.contains(library));
        assert_eq!(Vec::from_iter(users.map(|it| it.0)), [owner]);
    }
}

#[test]
fn no_folder_of_core_uses_a_later_one() {
    for (place, folder) in CORE.iter().enumerate() {
        let code = code(&Path::new("crates/core/src").join(folder));
        assert_eq!(code.contains("rayon"), *folder == "runtime", "{folder}");
        for later in &CORE[place + 1..] {
            assert!(!code.contains(&format!("crate::{later}")), "{folder} uses {later}");
        }
    }
}

/// Those modules that lie on a circle of `use super::` lines, or lead to one.
fn circling(mut modules: BTreeMap<String, String>) -> Vec<String> {
    let uses = |code: &str, other: &str| {
        let paths = code.split("use super::").skip(1).filter_map(|rest| rest.split(';').next());
        let mut names = paths.flat_map(|path| {
            path.strip_prefix('{').map_or(vec![path], |list| list.split(',').collect())
        });
        names.any(|name| name.trim().split([':', '}']).next() == Some(other))
    };
    let is_leaf =
        |all: &BTreeMap<String, String>, name: &String| !all.keys().any(|it| uses(&all[name], it));
    while let Some(leaf) = modules.keys().find(|name| is_leaf(&modules, name)).cloned() {
        modules.remove(&leaf);
    }
    modules.into_keys().collect()
}

#[test]
fn no_files_of_a_folder_use_each_other_in_a_circle() {
    let made_up = [("a", "use super::{X, b};"), ("b", "use super::a::A;"), ("c", "use super::bb;")];
    assert_eq!(circling(made_up.map(|(name, code)| (name.into(), code.into())).into()), ["a", "b"]);
    let mut folders = Vec::from_iter(entries("crates").map(|path| path.join("src")));
    while let Some(folder) = folders.pop() {
        let (inner, files): (Vec<_>, Vec<_>) = entries(&folder).partition(|path| path.is_dir());
        folders.extend(inner.into_iter().filter(|path| stem(path) != "tests"));
        let modules = files
            .iter()
            .filter(|path| path.extension().is_some_and(|it| it == "rs") && stem(path) != "mod");
        let circle = circling(modules.map(|path| (stem(path), code(path))).collect());
        assert!(circle.is_empty(), "{circle:?} in {}", folder.display());
    }
}

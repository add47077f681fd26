//! Collects the licences of all that the command, the wheel and the pages contain.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{read, root, run};

/// Each package that is shipped, with the platforms whose dependencies count.
const SHIPPED: [(&str, &[&str]); 3] = [
    (
        "tiltwise-python",
        &["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"],
    ),
    ("tiltwise-wasm", &["wasm32-unknown-unknown"]),
    ("tiltwise-practice-wasm", &["wasm32-unknown-unknown"]),
];
const LICENCE_FILES: [&str; 4] = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"];

struct Library {
    /// Its name and version.
    label: String,
    /// An SPDX expression.
    licence: String,
    folder: PathBuf,
}

impl Library {
    /// Whether the one text of the Apache License is enough, with the library's `NOTICE` if it has one.
    fn offers_apache(&self) -> bool {
        let mut choices = self.licence.split(" OR ").flat_map(|choice| choice.split('/'));
        !self.licence.contains(" AND ") && choices.any(|choice| choice.trim() == "Apache-2.0")
    }

    /// The files that must be passed on.
    fn texts(&self) -> Result<Vec<String>> {
        let wanted = if self.offers_apache() { &["NOTICE"][..] } else { &LICENCE_FILES };
        let mut files = BTreeSet::new();
        for entry in std::fs::read_dir(&self.folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            if entry.path().is_file() && wanted.iter().any(|start| name.starts_with(start)) {
                files.insert(entry.path());
            }
        }
        ensure!(self.offers_apache() || !files.is_empty(), "{} has no licence file", self.label);
        files.iter().map(|file| read(file)).collect()
    }
}

pub fn text() -> Result<String> {
    let libraries = libraries()?;
    let font = libraries.iter().find(|library| library.label.starts_with("notosans "));
    let mut text = read(&root().join("xtask/notices-preface.txt"))?;
    for library in &libraries {
        writeln!(text, "  {}: {}", library.label, library.licence)?;
    }
    let mut section = |heading: &str, body: &str| {
        writeln!(text, "\n{}\n{heading}\n\n{}", "=".repeat(80), body.trim_matches('\n').trim_end())
    };
    section("tiltwise, under the MIT License", &read(&root().join("LICENSE-MIT"))?)?;
    section("The Apache License, Version 2.0", &read(&root().join("LICENSE-APACHE"))?)?;
    let beside_font = font.context("the font has changed")?.folder.join("fonts/LICENSE_OFL.txt");
    section("The text that the notosans crate keeps beside the font", &read(&beside_font)?)?;

    let mut users = BTreeMap::<String, Vec<&str>>::new();
    for library in &libraries {
        for body in library.texts()? {
            users.entry(body).or_default().push(&library.label);
        }
    }
    let mut sections = Vec::from_iter(users.iter().map(|(body, users)| (users.join("\n"), body)));
    sections.sort();
    sections.iter().try_for_each(|(heading, body)| section(heading, body))?;
    Ok(text)
}

/// What is linked in. Macros and build scripts leave none of their own code.
fn libraries() -> Result<Vec<Library>> {
    let mut linked = BTreeSet::new();
    for (package, targets) in SHIPPED {
        let mut tree = Command::new("cargo");
        tree.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]);
        tree.args(targets.iter().map(|target| format!("--target={target}")));
        let lines = run(tree.args(["--package", package]))?;
        linked.extend(lines.lines().map(|line| Vec::from_iter(line.split(' ').take(2)).join(" ")));
    }
    let metadata = run(Command::new("cargo").args(["metadata", "--locked", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    let library = |package: &Value| {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        Library {
            label: format!("{} v{}", field("name"), field("version")),
            licence: field("license").to_owned(),
            folder: Path::new(field("manifest_path")).with_file_name(""),
        }
    };
    let others = packages.iter().filter(|package| !package["source"].is_null()).map(library);
    Ok(others.filter(|library| linked.contains(&library.label)).collect())
}

//! Holds the manual and the help to the product: runs the examples, and follows the links.
//!
//! `TRYCMD=overwrite cargo test --test docs` writes today's output into the pages.

#![cfg(all(unix, feature = "cli"))]

#[path = "../common/mod.rs"]
mod common;
mod help;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{blocks, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let root = Path::new(ROOT);
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    docs.filter(is_page).chain(["README.md", "CONTRIBUTING.md"].map(|it| root.join(it))).collect()
}

/// trycmd runs a page's `console` blocks in the folder `PAGE.in` beside it. Some examples write
/// files, so those folders are temporary, and the pages are linked beside them.
#[test]
fn every_example_prints_what_its_page_says() {
    let folder = tempfile::tempdir().unwrap();
    let cases = trycmd::TestCases::new();
    cases.register_bin("tiltwise", Path::new(env!("CARGO_BIN_EXE_tiltwise")));
    cases.register_bin("cat", which::which("cat").unwrap());
    cases.env("LANGUAGE", "en");
    for page in pages() {
        let link = folder.path().join(page.file_name().unwrap());
        symlink(&page, &link).unwrap();
        let files = link.with_extension("in");
        fs::create_dir(&files).unwrap();
        let mut copy = Command::new("cp");
        copy.current_dir(ROOT).args(["-R", "levels", "docs/examples/."]).arg(files);
        assert!(copy.status().unwrap().success());
        cases.case(link);
    }
    cases.run();
}

/// trycmd passes over a program that it does not know, and has wildcards that would puzzle a reader.
#[test]
fn every_example_is_run_and_shows_its_whole_output() {
    let (mut faults, mut commands) = (Vec::new(), 0);
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for line in blocks(&text, "console").into_iter().flat_map(str::lines) {
            let program = line.strip_prefix("$ ").and_then(|command| command.split(' ').next());
            commands += usize::from(program.is_some());
            let is_skipped = program.is_some_and(|name| !["tiltwise", "cat"].contains(&name));
            if is_skipped || line == "..." || line.contains("[..]") {
                faults.push(format!("{}: {line}", page.display()));
            }
        }
    }
    assert!(faults.is_empty() && commands > 0, "{}", faults.join("\n"));
}

/// The commands in `sh` blocks need a shell or another tool, are slow, or wait for a person.
#[test]
fn every_other_command_uses_flags_that_exist() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap().replace("\\\n", " ");
        for line in blocks(&text, "sh").into_iter().flat_map(str::lines) {
            let Some(command) = line.strip_prefix("tiltwise ") else { continue };
            let mut words = command
                .split_whitespace()
                .take_while(|word| !["|", "--", "#", ">", "&&"].contains(word));
            let help = run(&[words.next().unwrap(), "--help"], "");
            let is_known = |flag: &str| help.stdout.split_whitespace().any(|word| word == flag);
            assert!(
                help.exit == 0 && words.filter(|word| word.starts_with("--")).all(is_known),
                "{}: {line}",
                page.display()
            );
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for target in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|target| !target.contains("://"))
        {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let slug = |heading: &str| {
                heading
                    .trim_start_matches('#')
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace([',', ':', '`', '\''], "")
            };
            let has_anchor = || {
                fs::read_to_string(&path)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                path.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {target}",
                page.display()
            );
        }
    }
}

//! Runs every `console` block of the README and of `docs/`, and follows every link between them.
//!
//! A page's blocks run in order, in a folder with a copy of `levels/`. In their output, a line `...`
//! stands for any lines, and `[..]` for any text in a line.

#![cfg(all(unix, feature = "cli"))]

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use common::{blocks, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    docs.filter(is_page).chain([Path::new(ROOT).join("README.md")]).collect()
}

/// Each command of a page, with the lines that it should print.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut examples: Vec<(String, Vec<&str>)> = Vec::new();
    for line in blocks(page, "console").into_iter().flat_map(str::lines) {
        let is_open = |command: &str| {
            command.ends_with('\\') || (command.contains("<<") && !command.ends_with("\nEOF"))
        };
        match examples.last_mut() {
            Some((command, _)) if is_open(command) => *command += &format!("\n{line}"),
            _ if line.starts_with("$ ") => examples.push((line[2..].to_owned(), Vec::new())),
            last => last.expect("a block starts with a command").1.push(line),
        }
    }
    examples
}

fn line_matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("[..]") {
        None => pattern == line,
        Some((head, tail)) => line.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len())
                .filter_map(|skipped| rest.get(skipped..))
                .any(|rest| line_matches(tail, rest))
        }),
    }
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        (["...", rest @ ..], _) => {
            (0..=lines.len()).any(|skipped| lines_match(rest, &lines[skipped..]))
        }
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            line_matches(pattern.trim_end(), line.trim_end()) && lines_match(patterns, lines)
        }
        _ => patterns.iter().chain(lines).all(|line| line.is_empty()),
    }
}

#[test]
fn wildcards_match_only_what_they_should() {
    assert!(lines_match(&["a [..] s", "...", "z"], &["a 12 s", "b", "c", "z"]));
    assert!(!lines_match(&["a [..] s"], &["a 12 t"]));
    assert!(!lines_match(&["...", "z"], &["z", "y"]));
    assert!(!lines_match(&[], &["error"]));
}

#[test]
fn every_example_prints_what_its_page_says() {
    let binary_folder = Path::new(env!("CARGO_BIN_EXE_tiltwise")).parent().unwrap();
    let search_path = format!("{}:{}", binary_folder.display(), std::env::var("PATH").unwrap());
    let (mut faults, mut count) = (Vec::new(), 0);
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(Path::new(ROOT).join("levels"))
                .arg(folder.path())
                .status()
                .unwrap()
                .success()
        );
        for (command, expected) in examples(&text) {
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(format!("exec 2>&1\n{command}")).stdin(Stdio::null());
            shell.env("LANGUAGE", "en");
            let output =
                shell.current_dir(folder.path()).env("PATH", &search_path).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            if !lines_match(&expected, &Vec::from_iter(printed.lines())) {
                faults.push(format!("{}: $ {command}\n{printed}", page.display()));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty() && count > 0, "{}", faults.join("\n"));
}

/// The commands in `sh` blocks are too slow to run here, or wait for a person.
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

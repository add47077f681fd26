//! Builds what is shipped. Run it as `cargo xtask TASK`.

mod dist;
mod engine;
mod html;
mod notices;
mod practice;
mod workbench;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage:
  cargo xtask dist               writes the command, the wheel and the pages to target/dist
  cargo xtask page               writes target/tiltwise.html and target/practice.html
  cargo xtask page FILE          writes the workbench alone, which needs no Node.js
  cargo xtask notices [--check]  writes NOTICES.txt, or checks that it is up to date";

fn main() -> ExitCode {
    let result = run_task().inspect_err(|error| eprintln!("error: {error:#}"));
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run_task() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["dist"] => dist::build(),
        ["page"] => write_pages(&root().join("target")),
        ["page", file] if !file.starts_with('-') => write(Path::new(file), &workbench::assemble()?),
        ["notices"] => write(&root().join("NOTICES.txt"), &notices::text()?),
        ["notices", "--check"] => {
            let is_current = read(&root().join("NOTICES.txt"))? == notices::text()?;
            ensure!(is_current, "NOTICES.txt is out of date: run `cargo xtask notices`");
            Ok(())
        }
        _ => bail!(USAGE),
    }
}

fn write_pages(folder: &Path) -> Result<()> {
    write(&folder.join("tiltwise.html"), &workbench::assemble()?)?;
    write(&folder.join("practice.html"), &practice::assemble()?)
}

/// The checkout.
fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a subfolder").to_owned()
}

/// With line feeds alone, whatever Git has made of them.
fn read(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

/// Whole or not at all.
fn write(file: &Path, text: &str) -> Result<()> {
    let attempt = || -> Result<()> {
        let file = std::path::absolute(file)?;
        let folder = file.parent().context("it is no file")?;
        std::fs::create_dir_all(folder)?;
        let mut temporary =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        temporary.write_all(text.as_bytes())?;
        temporary.persist(&file)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", file.display()))?;
    println!("Wrote {}: {:.2} MB", file.display(), text.len() as f64 / 1e6);
    Ok(())
}

/// Runs a command in the checkout, and returns its standard output.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.current_dir(root()).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?)
}

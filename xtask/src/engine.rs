//! Compiles `bindings/wasm`, and makes the JavaScript that loads it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{read, root, run};

const TARGET: &str = "wasm32-unknown-unknown";
/// For a Rust that lacks the target.
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
const FLAGS: [&str; 3] = [
    "-Ctarget-feature=+simd128",
    // As much as a command's main thread has.
    "-Clink-arg=-zstack-size=8388608",
    // If a worker ever passed its budget by far, it would fail alone and not take the tab with it.
    "-Clink-arg=--max-memory=1073741824",
];

pub struct Engine {
    pub wasm: Vec<u8>,
    /// A classic script that defines `wasm_bindgen`.
    pub loader: String,
}

pub fn build() -> Result<Engine> {
    let folder = root().join("target");
    let mut cargo = cargo_with_target(&folder.join("wasm-toolchain"))?;
    // Panic messages name source files, and a published page should not name the builder's folders.
    let home = std::env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
    let flags = Vec::from_iter(FLAGS.map(String::from).into_iter().chain(home));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.args(["build", "--locked", "--package=tiltwise-wasm", "--profile=page"]);
    run(cargo.args(["--target", TARGET, "--target-dir"]).arg(&folder))?;

    let out = tempfile::tempdir()?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(folder.join(TARGET).join("page").join("tiltwise_wasm.wasm"))
        .out_name("engine")
        .no_modules(true)?
        .remove_name_section(true)
        .generate(out.path())?;
    let wasm = std::fs::read(out.path().join("engine_bg.wasm"))?;
    Ok(Engine { wasm, loader: read(&out.path().join("engine.js"))? })
}

/// The usual Cargo if it has the target, or else conda-forge's, which is installed in `spare`.
fn cargo_with_target(spare: &Path) -> Result<Command> {
    let library = run(Command::new("rustc").args(["--print=target-libdir", "--target", TARGET]))?;
    if Path::new(library.trim()).is_dir() {
        return Ok(Command::new("cargo"));
    }
    let programs = if cfg!(windows) { spare.join("Library") } else { spare.to_owned() }.join("bin");
    if !programs.is_dir() {
        eprintln!("Rust lacks the target {TARGET}, so micromamba installs one that has it.");
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"]);
        run(micromamba.arg(spare).args(CONDA_PACKAGES))
            .with_context(|| format!("run `rustup target add {TARGET}`, and then this again"))?;
    }
    let mut cargo = Command::new(programs.join("cargo"));
    cargo.env("PATH", path_with(programs)?);
    Ok(cargo)
}

fn path_with(first: PathBuf) -> Result<OsString> {
    let usual = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths([first].into_iter().chain(std::env::split_paths(&usual)))?)
}

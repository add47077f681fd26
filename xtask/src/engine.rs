//! Compiles the engine of a page, and makes the JavaScript that loads it.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{read, root, run};

const TARGET: &str = "wasm32-unknown-unknown";
const FLAGS: [&str; 3] = [
    "-Ctarget-feature=+simd128",
    // As much as a command's main thread has.
    "-Clink-arg=-zstack-size=8388608",
    // If a worker ever passed its budget by far, it would fail alone and not take the tab with it.
    "-Clink-arg=--max-memory=1073741824",
];

pub struct Engine {
    pub wasm: Vec<u8>,
    /// The script of a worker that loads it and answers calls.
    pub worker: String,
}

pub fn build(package: &str) -> Result<Engine> {
    let folder = root().join("target");
    let library = run(Command::new("rustc").args(["--print=target-libdir", "--target", TARGET]))?;
    ensure!(Path::new(library.trim()).is_dir(), "first run `rustup target add {TARGET}`");
    let mut cargo = Command::new("cargo");
    // Panic messages name source files, and a published page should not name the builder's folders.
    let home = std::env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
    let flags = Vec::from_iter(FLAGS.map(String::from).into_iter().chain(home));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.args(["build", "--locked", "--package", package, "--profile=page"]);
    run(cargo.args(["--target", TARGET, "--target-dir"]).arg(&folder))?;

    let out = tempfile::tempdir()?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(folder.join(TARGET).join("page").join(package.replace('-', "_") + ".wasm"))
        .out_name("engine")
        .no_modules(true)?
        .remove_name_section(true)
        .generate(out.path())?;
    let wasm = std::fs::read(out.path().join("engine_bg.wasm"))?;
    let loader = read(&out.path().join("engine.js"))?;
    Ok(Engine { wasm, worker: loader + &read(&root().join("web/single/worker.js"))? })
}

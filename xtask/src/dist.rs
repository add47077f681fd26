//! Builds a release for this system: all that a person without Rust needs.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{root, run, write_pages};

/// Zig links against an old glibc on any Linux, which a `manylinux` wheel needs.
const WHEEL_TOOLS: &[&str] = &["maturin==1.17.3", "ziglang==0.15.2; sys_platform == 'linux'"];
const BESIDE_THE_COMMAND: [&str; 5] =
    ["README.md", "CHANGELOG.md", "NOTICES.txt", "docs", "levels"];

pub fn build() -> Result<()> {
    // The files reach `dist` together, or not at all.
    let (target, staging) = (root().join("target"), tempfile::tempdir_in(root().join("target"))?);
    let (files, dist) = (staging.path().join("dist"), target.join("dist"));
    write_pages(&files)?;
    archive_command(&target, &files)?;
    build_wheel(&target.join("wheel-tools"), &files)?;
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::rename(&files, &dist)?;
    println!("The release is in {}", dist.display());
    Ok(())
}

/// The C library is linked in, so the command needs nothing of a Linux but its kernel.
fn archive_command(target: &Path, out: &Path) -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args(["rustc", "--release", "--locked", "--package=tiltwise", "--bin=tiltwise"]);
    run(cargo.arg("--target-dir").arg(target).args(["--", "-Ctarget-feature=+crt-static"]))?;
    let ending = if cfg!(windows) { "zip" } else { "tar.gz" };
    let archive = out.join(format!("tiltwise-{}-{OS}-{ARCH}.{ending}", env!("CARGO_PKG_VERSION")));
    // Git's `tar` may come first on the path of Windows, and writes no zip files.
    let mut tar = Command::new(if cfg!(windows) { r"C:\Windows\System32\tar.exe" } else { "tar" });
    tar.arg("-acf").arg(archive).args(BESIDE_THE_COMMAND);
    tar.args(if cfg!(target_os = "linux") { &["-C", "xtask", "GLIBC.txt"][..] } else { &[] });
    run(tar.arg("-C").arg(target.join("release")).arg(format!("tiltwise{EXE_SUFFIX}"))).map(drop)
}

fn build_wheel(tools: &Path, out: &Path) -> Result<()> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let programs = tools.join(programs);
    run(Command::new(python).args(["-m", "venv"]).arg(tools))?;
    run(Command::new(programs.join("pip")).args(["install", "--quiet"]).args(WHEEL_TOOLS))?;
    let mut maturin = Command::new(programs.join("maturin"));
    maturin.args(["build", "--release", "--out"]).arg(out);
    if cfg!(target_os = "linux") {
        maturin.args(["--zig", "--compatibility=manylinux2014"]);
        maturin.env("CARGO_ZIGBUILD_PYTHON_PATH", programs.join("python"));
    }
    run(&mut maturin).map(drop)
}

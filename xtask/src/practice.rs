//! Puts the practice page, its engine and its interpreters into one HTML file.

use std::fs;
use std::io::{self, Cursor};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::html::{content_policy, data_block, data_url, engine_blocks, fill};
use crate::{engine, read, root, run};

const MOST_BYTES: usize = 12_000_000;
/// CodeMirror adds its own styles. A sandbox is a worker from `data:`, which loads a `blob:`.
const SOURCES: &str = "blob:; style-src 'unsafe-inline'; worker-src blob: data:";

pub fn assemble() -> Result<String> {
    let (web, parts) = (root().join("web"), tempfile::tempdir()?);
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    run(npm.args(["ci", "--prefix=web", "--ignore-scripts", "--no-audit", "--no-fund"]))
        .context("the practice page needs Node.js 20.11 or later, with npm")?;
    let engine = engine::build("tiltwise-practice-wasm")?;
    fs::write(parts.path().join("engine.js"), &engine.worker)?;
    fs::write(parts.path().join("engine.wasm"), &engine.wasm)?;
    run(Command::new("node").arg("web/practice/bundle.js").arg(parts.path()))?;

    let script = read(&parts.path().join("page.js"))?;
    ensure!(!script.contains("<!--"), "the script would keep its element from ending");
    // The script comes first, so that the statement shows while the rest still arrives.
    let mut end = format!("<script>{script}</script>\n{}", engine_blocks(&engine)?);
    let blocks = fs::read_dir(parts.path().join("blocks"))?.map(|entry| Ok(entry?.path()));
    let mut blocks = blocks.collect::<Result<Vec<_>>>()?;
    blocks.sort();
    for file in blocks {
        let (name, bytes) =
            (file.file_name().unwrap_or_default().to_string_lossy(), fs::read(&file)?);
        end += &data_block(&name, &if name.ends_with(".zip") { stored(&bytes)? } else { bytes })?;
    }

    let workbench = read(&web.join("page/index.html"))?;
    let icons = workbench.lines().map(str::trim).filter(|line| line.starts_with("<symbol"));
    let (move_buttons, _) = workbench
        .split_once("<!-- practice page too -->")
        .and_then(|(_, rest)| rest.split_once("<!-- /practice page too -->"))
        .context("the workbench's index.html must mark the buttons that both pages have")?;
    let logo = data_url("image/svg+xml", &read(&web.join("page/icon.svg"))?);
    let fillings = [
        ("<title>", content_policy(&script, SOURCES) + "<title>"),
        ("<!-- styles -->", format!("<style>{}</style>", read(&parts.path().join("page.css"))?)),
        ("<!-- move buttons -->", move_buttons.to_owned()),
        ("<!-- icons -->", icons.collect()),
        ("</body>", end + "</body>"),
    ];
    fill(read(&web.join("practice/index.html"))?.replace("icon.svg", &logo), &fillings, MOST_BYTES)
}

/// The same archive with no compression. Its files take an eighth less when compressed together.
fn stored(archive: &[u8]) -> Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        copy.start_file(file.name()?, options)?;
        io::copy(&mut file, &mut copy)?;
    }
    Ok(copy.finish()?.into_inner())
}

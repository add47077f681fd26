//! The ways in which both pages hold their parts, so that each is one file.

use std::io::Write;

use anyhow::{Result, ensure};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::engine::Engine;

pub fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};charset=utf-8;base64,{}", BASE64_STANDARD.encode(text))
}

/// An element with bytes for `web/page/workers.js`: gzip, in base64.
pub fn data_block(id: &str, bytes: &[u8]) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(bytes)?;
    let text = BASE64_STANDARD.encode(gzip.finish()?);
    Ok(format!("<script id=\"{id}\" type=\"application/gzip\">{text}</script>\n"))
}

pub fn engine_blocks(Engine { worker, wasm }: &Engine) -> Result<String> {
    Ok(data_block("worker", worker.as_bytes())? + &data_block("engine", wasm)?)
}

/// The browser itself then refuses every request, and any script that a user's text might hold.
/// `script` is the page's one inline script, and the `rest` starts with other sources of scripts.
pub fn content_policy(script: &str, rest: &str) -> String {
    let hash = BASE64_STANDARD.encode(Sha256::digest(script));
    format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
         base-uri 'none'; form-action 'none'; script-src 'wasm-unsafe-eval' 'sha256-{hash}' {rest}\" />\n"
    )
}

/// Puts each filling in place of its text.
pub fn fill(mut html: String, fillings: &[(&str, String)], most_bytes: usize) -> Result<String> {
    for (place, filling) in fillings {
        ensure!(html.matches(place).count() == 1, "index.html must have {place} once");
        html = html.replace(place, filling);
    }
    ensure!(html.len() <= most_bytes, "the page has {} bytes, past {most_bytes}", html.len());
    Ok(html)
}

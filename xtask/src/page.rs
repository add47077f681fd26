//! Puts the files of `web/page`, the engine and the notices into one HTML file.

use std::io::Write;

use anyhow::{Result, ensure};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, json};
use sha2::{Digest, Sha256};

use crate::engine::Engine;
use crate::{read, root};

const MOST_BYTES: usize = 4_000_000;

pub fn assemble(engine: &Engine) -> Result<String> {
    let folder = root().join("web").join("page");
    let mut html = read(&folder.join("index.html"))?;
    let mut modules = Map::new();
    for entry in std::fs::read_dir(&folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let media_type = match name.rsplit('.').next() {
            Some("js") => "text/javascript",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => continue,
        };
        // A module in a data URL has no folder, so it finds the others by name in an import map.
        let text = read(&folder.join(&name))?.replace("from \"./", "from \"");
        let url = data_url(media_type, &text);
        html = html.replace(&format!("=\"{name}\""), &format!("=\"{url}\""));
        if name.ends_with(".js") {
            modules.insert(name, url.into());
        }
    }
    let [en, ko] = ["en.json", "ko.json"].map(|name| read(&root().join("web/messages").join(name)));
    let catalogues = format!("export const CATALOGUES = {{ en: {}, ko: {} }};", en?, ko?);
    modules.insert("catalogues.js".to_owned(), data_url("text/javascript", &catalogues).into());
    let import_map = json!({ "imports": modules }).to_string();
    // The browser itself then refuses every request, and any script that a level's text might hold.
    let policy = format!(
        "default-src 'none'; script-src data: 'wasm-unsafe-eval' 'sha256-{}'; style-src data:; \
         img-src data:; worker-src blob:; base-uri 'none'; form-action 'none'",
        BASE64_STANDARD.encode(Sha256::digest(&import_map))
    );
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\" />\n\
         <script type=\"importmap\">{import_map}</script>\n<title>"
    );
    let worker = engine.loader.clone() + &read(&root().join("web/single/worker.js"))?;
    let data = [data_block("worker", worker.as_bytes())?, data_block("engine", &engine.wasm)?];
    let notices = read(&root().join("NOTICES.txt"))?.replace('&', "&amp;").replace('<', "&lt;");
    for (place, filling) in
        [("<title>", head), ("</body>", data.concat() + "</body>"), ("<!-- notices -->", notices)]
    {
        ensure!(html.matches(place).count() == 1, "index.html must have {place} once");
        html = html.replace(place, &filling);
    }
    ensure!(html.len() <= MOST_BYTES, "the page has {} bytes, past {MOST_BYTES}", html.len());
    Ok(html)
}

fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};charset=utf-8;base64,{}", BASE64_STANDARD.encode(text))
}

/// An element with bytes for `web/page/workers.js`: gzip, in base64.
fn data_block(id: &str, bytes: &[u8]) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(bytes)?;
    let text = BASE64_STANDARD.encode(gzip.finish()?);
    Ok(format!("<script id=\"{id}\" type=\"application/gzip\">{text}</script>\n"))
}

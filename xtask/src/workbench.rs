//! Puts the files of `web/page`, the engine and the notices into one HTML file.

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::html::{content_policy, data_url, engine_blocks, fill};
use crate::{engine, read, root};

const MOST_BYTES: usize = 4_000_000;

pub fn assemble() -> Result<String> {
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
        let attribute = format!("=\"{name}\"");
        if html.contains(&attribute) {
            html = html.replace(&attribute, &format!("=\"{url}\""));
        } else if name.ends_with(".js") {
            modules.insert(name, url.into());
        }
    }
    let [en, ko] = ["en.json", "ko.json"].map(|name| -> Result<Value> {
        Ok(serde_json::from_str(&read(&root().join("web/messages").join(name))?)?)
    });
    let catalogues = format!("export const CATALOGUES = {};", json!({ "en": en?, "ko": ko? }));
    modules.insert("catalogues.js".to_owned(), data_url("text/javascript", &catalogues).into());
    let import_map = json!({ "imports": modules }).to_string();
    let policy = content_policy(&import_map, "data:; style-src data:; worker-src blob:");
    let head = format!("{policy}<script type=\"importmap\">{import_map}</script>\n<title>");
    let end = engine_blocks(&engine::build("tiltwise-wasm")?)? + "</body>";
    let notices = read(&root().join("NOTICES.txt"))?.replace('&', "&amp;").replace('<', "&lt;");
    fill(html, &[("<title>", head), ("</body>", end), ("<!-- notices -->", notices)], MOST_BYTES)
}

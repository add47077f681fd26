//! The files of the page, which are part of the binary.

use hyper::StatusCode;
use hyper::header::{CACHE_CONTROL, HeaderValue};

use super::reply::{self, HttpError, Response};

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/page/", $name)))),*]
    };
}

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: &[(&str, &str)] = files![
    "index.html" "icon.svg" "base.css" "homework.css" "layout.css" "pack.css" "parts.css"
    "report.css" "address.js" "api.js" "board.js" "brushes.js" "choice.js" "details.js" "dom.js"
    "fields.js" "figures.js" "files.js" "game.js" "generator.js" "graph.js" "handin.js"
    "homework.js" "keys.js" "legend.js" "library.js" "links.js" "list.js" "loading.js" "lookup.js"
    "main.js" "marking.js" "marks.js" "menu.js" "messages.js" "notice.js" "packs.js" "painter.js"
    "patches.js" "player.js" "preferences.js" "progress.js" "ratings.js" "report.js" "saved.js"
    "server.js" "settings.js" "sharing.js" "source.js" "spread.js" "steps.js" "store.js" "texts.js"
    "theme.js" "toast.js" "workbench.js" "workers.js"
];

pub(super) fn file(path: &str) -> Result<Response, HttpError> {
    let wanted = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    if wanted == "catalogues.js" {
        let [en, ko] = tiltwise_render::MESSAGES.json;
        return Ok(reply::whole(
            SCRIPT,
            format!("export const CATALOGUES = {{ en: {en}, ko: {ko} }};"),
        ));
    }
    let Some(&(name, text)) = FILES.iter().find(|file| file.0 == wanted) else {
        return Err(HttpError::new(StatusCode::NOT_FOUND, "there is no such page"));
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => SCRIPT,
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    let mut response = reply::whole(kind, text);
    // A browser asks for the page's icon whenever the address changes, which is at every edit.
    if name == "icon.svg" {
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("max-age=3600"));
    }
    Ok(response)
}

//! The files of the page, which are part of the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::error::HttpError;

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html" "icon.svg" "base.css" "layout.css" "pack.css" "parts.css" "report.css"
    "address.js" "api.js" "board.js" "brushes.js" "dom.js" "fields.js" "figures.js" "game.js"
    "generator.js" "graph.js" "keys.js" "list.js" "loading.js" "main.js" "menu.js" "notice.js"
    "packs.js" "painter.js" "player.js" "ratings.js" "report.js" "saved.js" "server.js"
    "session.js" "settings.js" "sharing.js" "source.js" "spread.js" "theme.js" "workbench.js"
    "workers.js"
];

pub(super) async fn file(uri: Uri) -> Response {
    let wanted =
        uri.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some(&(name, text)) = FILES.iter().find(|file| file.0 == wanted) else {
        return HttpError::new(StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    // A browser asks for the page's icon whenever the address changes, which is at every edit.
    let keep = (name == "icon.svg").then_some([(header::CACHE_CONTROL, "max-age=3600")]);
    ([(header::CONTENT_TYPE, kind)], keep, text).into_response()
}

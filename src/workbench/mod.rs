//! All that the workbench's page asks for, as calls from bytes to bytes.
//!
//! A call keeps no state: each request brings its level as text. Nothing here uses the network,
//! files or threads of its own, so any host can offer the calls. The terminal game shares the
//! hints and the built-in pack.

mod advice;
mod brushes;
mod buttons;
mod document;
mod edit;
mod frames;
mod job;
mod pack;
mod spoken;
mod study;
#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::runtime::Progress;
pub(crate) use advice::{Advice, winning_moves};
pub(crate) use job::{CallError, Job, MOST_REQUEST_BYTES};
use job::{json_line, refuse};
pub(crate) use pack::{BUILT_IN_PACK, Pack};

pub(crate) const JSON: &str = "application/json";
pub(crate) const JSON_LINES: &str = "application/x-ndjson";

/// How much work a call is, so that a host can schedule it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Reading, editing or moving, with no search.
    Quick,
    /// Drawing, which may take long.
    Long,
    /// A search, which is worth a first try with a small budget. It may send lines of JSON through
    /// [`Job::notify`], and its reply is the last line.
    Search,
}

/// The names that [`call`] knows.
pub(crate) const CALLS: [(&str, Effort); 8] = [
    ("open", Effort::Quick),
    ("read", Effort::Quick),
    ("frames", Effort::Quick),
    ("picture", Effort::Long),
    ("study", Effort::Search),
    ("advice", Effort::Search),
    ("solve", Effort::Search),
    ("generate", Effort::Search),
];

pub(crate) struct Reply {
    pub(crate) content_type: &'static str,
    pub(crate) bytes: Vec<u8>,
}

/// Answers one request. That of `open` is a file's contents, and every other is JSON.
pub(crate) fn call(name: &str, request: &[u8], job: &Job) -> Result<Reply, CallError> {
    let whole = |value: Value| (JSON, json_line(&value));
    let last_line = |value: Value| (JSON_LINES, json_line(&Value::from_iter([("answer", value)])));
    let (content_type, bytes) = match name {
        "open" => whole(document::open(request, job)?),
        "read" => whole(document::read(decode(request)?, job)?),
        "frames" => whole(frames::frames(decode(request)?, job)?),
        "picture" => ("application/octet-stream", buttons::picture(decode(request)?, job)?),
        "study" => last_line(study::study(decode(request)?, job)?),
        "advice" => last_line(buttons::advice(decode(request)?, job)?),
        "solve" => last_line(buttons::solve(decode(request)?, job)?),
        "generate" => last_line(buttons::generate(decode(request)?, job)?),
        _ => return Err(refuse(format_args!("there is no call {name:?}"))),
    };
    Ok(Reply { content_type, bytes })
}

/// The line that tells the page how far a search has come.
pub(crate) fn progress_line(progress: &Progress) -> Vec<u8> {
    json_line(&json!({ "depth": progress.depth(), "positions": progress.positions() }))
}

fn decode<T: DeserializeOwned>(request: &[u8]) -> Result<T, CallError> {
    serde_json::from_slice(request).map_err(|error| refuse(format_args!("bad request: {error}")))
}

//! The calls by name.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::job::{CallError, Job, json_line, refuse};
use super::{buttons, document, frames, study};

pub const JSON: &str = "application/json";
pub const JSON_LINES: &str = "application/x-ndjson";

/// How much work a call is, so that the server can schedule it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Reading, editing or moving, with no search.
    Quick,
    /// Drawing, which may take long.
    Long,
    /// A search, which is worth a first try with a small budget. It may send lines of JSON through
    /// [`Job::notify`], and its reply is the last line.
    Search,
}

/// The names that [`call`] knows.
pub const CALLS: [(&str, Effort); 9] = [
    ("open", Effort::Quick),
    ("read", Effort::Quick),
    ("frames", Effort::Quick),
    ("picture", Effort::Long),
    ("study", Effort::Search),
    ("rate", Effort::Search),
    ("advice", Effort::Search),
    ("solve", Effort::Search),
    ("generate", Effort::Search),
];

/// The answer to a call.
pub struct Reply {
    /// Its media type.
    pub content_type: &'static str,
    /// JSON, or a picture.
    pub bytes: Vec<u8>,
}

/// Answers one request. That of `open` is a file's contents, and every other is JSON.
pub(crate) fn call(name: &str, request: &[u8], job: &Job) -> Result<Reply, CallError> {
    let whole = |value: Value| (JSON, json_line(&value));
    let (content_type, bytes) = match name {
        "open" => whole(document::open(request, job)?),
        "read" => whole(document::read(decode(request)?, job)?),
        "frames" => whole(frames::frames(decode(request)?, job)?),
        "picture" => ("application/octet-stream", buttons::picture(decode(request)?, job)?),
        "study" => last_line(study::study(decode(request)?, job)?),
        "rate" => last_line(study::rate(decode(request)?, job)?),
        "advice" => last_line(buttons::advice(decode(request)?, job)?),
        "solve" => last_line(buttons::solve(decode(request)?, job)?),
        "generate" => last_line(buttons::generate(decode(request)?, job)?),
        _ => return Err(refuse(format_args!("there is no call {name:?}"))),
    };
    Ok(Reply { content_type, bytes })
}

fn last_line(answer: impl Serialize) -> (&'static str, Vec<u8>) {
    (JSON_LINES, json_line(&BTreeMap::from([("answer", answer)])))
}

fn decode<T: DeserializeOwned>(request: &[u8]) -> Result<T, CallError> {
    serde_json::from_slice(request).map_err(|error| refuse(format_args!("bad request: {error}")))
}

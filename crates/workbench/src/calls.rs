//! The calls by name.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::job::{CallError, Job, json_line, refuse};
use super::{buttons, document, frames, generator, marking, spoken, study};
use tiltwise_core::text::Locale;

pub const JSON: &str = "application/json";
pub const JSON_LINES: &str = "application/x-ndjson";

/// The names that [`call`] knows, each with the queue that it starts in. Those with a first try are
/// searches: they may send lines of JSON through [`Job::notify`], and their reply is the last line.
pub const CALLS: [(&str, Queue); 13] = [
    ("open", Queue::Quick),
    ("read", Queue::Quick),
    ("rewrite", Queue::Quick),
    ("frames", Queue::Quick),
    ("cell", Queue::Quick),
    ("verify", Queue::Quick),
    ("csv", Queue::Quick),
    ("picture", Queue::Long),
    ("study", Queue::FirstTry),
    ("rate", Queue::FirstTry),
    ("advice", Queue::FirstTry),
    ("solve", Queue::FirstTry),
    ("generate", Queue::FirstTry),
];

/// A host runs each kind of work apart, so that hard levels hold up neither editing nor easy levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    /// Reading, editing and moving: no search.
    Quick,
    /// A first, brief try at a search.
    FirstTry,
    /// A search with its full budget, or a picture.
    Long,
}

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
        "rewrite" => whole(document::rewrite(decode(request)?, job)?),
        "cell" => whole(spoken::cell(decode(request)?, job)?),
        "verify" => whole(marking::verify(decode(request)?, job)?),
        "csv" => whole(marking::csv(decode(request)?)),
        "picture" => ("application/octet-stream", buttons::picture(decode(request)?, job)?),
        "study" => last_line(study::study(decode(request)?, job)?),
        "rate" => last_line(study::rate(decode(request)?, job)?),
        "advice" => last_line(buttons::advice(decode(request)?, job)?),
        "solve" => last_line(buttons::solve(decode(request)?, job)?),
        "generate" => last_line(generator::generate(decode(request)?, job)?),
        _ => return Err(refuse(format_args!("there is no call {name:?}"))),
    };
    Ok(Reply { content_type, bytes })
}

/// The `language` that any request may name.
pub(crate) fn locale_of(request: &[u8]) -> Locale {
    #[derive(Deserialize)]
    struct Named {
        language: Locale,
    }
    serde_json::from_slice(request).map_or(Locale::En, |named: Named| named.language)
}

fn last_line(answer: impl Serialize) -> (&'static str, Vec<u8>) {
    (JSON_LINES, json_line(&BTreeMap::from([("answer", answer)])))
}

fn decode<T: DeserializeOwned>(request: &[u8]) -> Result<T, CallError> {
    serde_json::from_slice(request).map_err(|error| refuse(format_args!("bad request: {error}")))
}

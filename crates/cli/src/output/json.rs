//! JSON for scripts: one object a line.

use std::fmt::Write;

use serde::Serialize;
use tiltwise_results::Named;

use tiltwise_core::level::is_unprintable;

/// The line for a level that has no warnings.
pub(crate) fn result_line(level: &str, result: impl Serialize) -> String {
    json_line(&Named { level, result, warnings: &[] })
}

/// JSON on one line, with its newline. It also escapes the control characters that JSON allows raw.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("results have text keys");
    if json.bytes().all(|byte| byte < 0x7f) {
        return json + "\n";
    }
    let mut line = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if is_unprintable(character) {
            let _ = write!(line, "\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

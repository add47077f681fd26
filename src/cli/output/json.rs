//! JSON for scripts: one object a line.

use std::fmt::Write;

use serde::Serialize;

use crate::level::is_unprintable;

/// JSON on one line, with its newline. It also escapes the control characters that JSON allows raw.
pub(in crate::cli) fn json_line(value: &impl Serialize) -> String {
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

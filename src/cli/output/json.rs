//! JSON for scripts: one object a line, with its fields in the order in which they are set.

use std::fmt::Write;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::level::is_unprintable;

/// Makes an [`Object`], as in `object!({ "status": "complete", "length": 3 })`.
macro_rules! object {
    ({ $($key:literal: $value:expr),* $(,)? }) => {
        $crate::cli::output::Object::default()$(.with($key, &$value))*
    };
}
pub(in crate::cli) use object;

/// A `serde_json::Value` would sort its keys and round huge numbers. The features that change that
/// would change it in every program that uses this library, too.
#[derive(Default)]
pub(in crate::cli) struct Object(Vec<(&'static str, Box<RawValue>)>);

impl Object {
    /// Adds a field, or replaces its value.
    pub(in crate::cli) fn with(self, key: &'static str, value: &impl Serialize) -> Self {
        self.with_raw(key, serde_json::value::to_raw_value(value).expect("results have text keys"))
    }

    /// Adds a field only if there is a value for it.
    pub(in crate::cli) fn with_some(
        self,
        key: &'static str,
        value: Option<impl Serialize>,
    ) -> Self {
        value.iter().fold(self, |object, value| object.with(key, value))
    }

    /// Adds a field whose value is JSON already.
    pub(in crate::cli) fn with_json(self, key: &'static str, json: String) -> Self {
        self.with_raw(key, RawValue::from_string(json).expect("the value is JSON"))
    }

    fn with_raw(mut self, key: &'static str, value: Box<RawValue>) -> Self {
        match self.0.iter_mut().find(|field| field.0 == key) {
            Some(field) => field.1 = value,
            None => self.0.push((key, value)),
        }
        self
    }

    /// These fields, and then those of `other`.
    pub(in crate::cli) fn and(mut self, other: Object) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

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

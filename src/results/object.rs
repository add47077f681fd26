//! A JSON object, with its fields in the order in which they are set.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// Makes an [`Object`], as in `object!({ "status": "complete", "length": 3 })`.
macro_rules! object {
    ({ $($key:literal: $value:expr),* $(,)? }) => {
        $crate::results::Object::default()$(.with($key, &$value))*
    };
}
pub(crate) use object;

/// A `serde_json::Value` would sort its keys and round huge numbers. The features that change that
/// would change it in every program that uses this library, too.
#[derive(Default)]
pub struct Object(Vec<(&'static str, Box<RawValue>)>);

impl Object {
    /// Adds a field, or replaces its value.
    pub(crate) fn with(self, key: &'static str, value: &impl Serialize) -> Self {
        self.with_raw(key, serde_json::value::to_raw_value(value).expect("results have text keys"))
    }

    /// Adds a field only if there is a value for it.
    pub(crate) fn with_some(self, key: &'static str, value: Option<impl Serialize>) -> Self {
        value.iter().fold(self, |object, value| object.with(key, value))
    }

    /// Adds a field whose value is JSON already.
    pub(crate) fn with_json(self, key: &'static str, json: String) -> Self {
        self.with_raw(key, RawValue::from_string(json).expect("the value is JSON"))
    }

    fn with_raw(mut self, key: &'static str, value: Box<RawValue>) -> Self {
        match self.0.iter_mut().find(|field| field.0 == key) {
            Some(field) => field.1 = value,
            None => self.0.push((key, value)),
        }
        self
    }

    /// Whether a budget ran out before the answer.
    pub fn is_unknown(&self) -> bool {
        self.fields().any(|field| field == ("status", "\"unknown\""))
    }

    /// Each key, with its value as JSON.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(key, value)| (*key, value.get()))
    }

    /// These fields, and then those of `other`.
    pub(crate) fn and(mut self, other: Object) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

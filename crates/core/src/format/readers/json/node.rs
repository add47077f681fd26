//! JSON values as slices of their level's text, so that each error has its line and column.

use std::fmt::{self, Display, Formatter};

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::format::ReadError;
use crate::format::error::{quoted, unknown_word};
use crate::format::names::Named;
use crate::format::readers::position;

/// The text of one level, which may start in the middle of a line.
#[derive(Debug)]
pub struct JsonText {
    pub(crate) text: String,
    pub(crate) first_line: usize,
    columns_before: usize,
}

impl JsonText {
    pub(crate) fn new(first_line: usize, columns_before: usize) -> Self {
        JsonText { text: String::new(), first_line, columns_before }
    }

    pub(crate) fn push(&mut self, line: &str) {
        self.text.reserve(line.len() + 1);
        self.text.extend([line, "\n"]);
    }

    pub(super) fn error_at(&self, offset: usize, cause: impl Display) -> ReadError {
        let offset = (0..=offset).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let before = &self.text[..offset];
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let (lines, columns) = (before.matches('\n').count(), before[start..].chars().count());
        ReadError::new(self.first_line + lines, columns + 1, cause)
            .showing(self.text[start..].lines().next().unwrap_or_default())
            .shifted_right(if lines == 0 { self.columns_before } else { 0 })
    }

    /// The whole value, if its syntax is right.
    pub(super) fn root(&self) -> Result<Node<'_>, ReadError> {
        let text = self.text.trim_ascii_end();
        let value: &RawValue = serde_json::from_str(text).map_err(|error| {
            if error.is_eof() {
                return self.error_at(text.len(), "the JSON level is cut short");
            }
            let above: usize =
                text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            self.error_at(
                (above + error.column()).saturating_sub(1),
                format!("invalid JSON: {cause}"),
            )
        })?;
        Ok(Node { level: self, text: value.get() })
    }
}

/// A value whose syntax has been checked.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    level: &'a JsonText,
    text: &'a str,
}

impl<'a> Node<'a> {
    pub(super) fn error(self, cause: impl Display) -> ReadError {
        self.level.error_at(self.text.as_ptr().addr() - self.level.text.as_ptr().addr(), cause)
    }

    fn expected(self, what: &str) -> ReadError {
        let found = self.text.lines().next().unwrap_or_default();
        self.error(format!("expected {what}, found {}", quoted(found)))
    }

    pub(super) fn string(self) -> Result<String, ReadError> {
        serde_json::from_str(self.text).map_err(|_| self.expected("a string"))
    }

    /// `3.0` counts too, since some engines write every number as a float.
    pub(super) fn number(self) -> Result<usize, ReadError> {
        let is_whole = |value: &f64| *value == f64::from(*value as u32);
        let value = self.text.parse().ok().filter(is_whole).map(|value| value as usize);
        value.ok_or_else(|| self.expected(&format!("a whole number from 0 to {}", u32::MAX)))
    }

    /// The index of this string among the choices.
    pub(super) fn choice(self, what: &str, choices: &[&str]) -> Result<usize, ReadError> {
        let word = self.string()?;
        position(&word, choices).ok_or_else(|| self.error(unknown_word(what, &word, choices)))
    }

    pub(super) fn named<T: Named>(self, what: &str) -> Result<T, ReadError> {
        self.choice(what, &T::words()).map(|index| T::VARIANTS[index])
    }

    /// Visits the items of an array with their indices, keeping none. Returns their number.
    pub(super) fn items(
        self,
        mut visit: impl FnMut(usize, Node<'a>) -> Result<(), ReadError>,
    ) -> Result<usize, ReadError> {
        let mut count = 0;
        self.walk('[', "an array", &mut |_, item| {
            count += 1;
            visit(count - 1, item)
        })?;
        Ok(count)
    }

    /// The value of one key of an object, whatever other keys it has.
    pub(super) fn find(self, wanted: &str) -> Result<Option<Node<'a>>, ReadError> {
        let mut found = None;
        self.walk('{', "an object", &mut |key, value| {
            found = found.or(key.string()?.eq_ignore_ascii_case(wanted).then_some(value));
            Ok(())
        })?;
        Ok(found)
    }

    /// An object that has only these keys, each at most once.
    pub(super) fn object(self, keys: &'a [&'static str]) -> Result<Object<'a>, ReadError> {
        let mut values = vec![None; keys.len()];
        self.walk('{', "an object", &mut |key, value| {
            let index = key.choice("key", keys)?;
            let twice = |_| Err(key.error(format!("`{}` is given twice", keys[index])));
            values[index].replace(value).map_or(Ok(()), twice)
        })?;
        Ok(Object { node: self, keys, values })
    }

    fn walk(self, opening: char, what: &str, visit: Visit<'_, 'a>) -> Result<(), ReadError> {
        if !self.text.starts_with(opening) {
            return Err(self.expected(what));
        }
        let mut walker = Walker { level: self.level, visit, fault: None };
        let walked = serde_json::Deserializer::from_str(self.text).deserialize_any(&mut walker);
        walked.map_err(|error| walker.fault.unwrap_or_else(|| self.error(error)))
    }
}

pub(super) struct Object<'a> {
    node: Node<'a>,
    keys: &'a [&'static str],
    values: Vec<Option<Node<'a>>>,
}

impl<'a> Object<'a> {
    /// `None` for a key that is left out or `null`.
    pub(super) fn optional(&self, key: &str) -> Option<Node<'a>> {
        self.values[position(key, self.keys)?].filter(|value| value.text != "null")
    }

    pub(super) fn required(&self, key: &str) -> Result<Node<'a>, ReadError> {
        self.optional(key).ok_or_else(|| self.node.error(format!("this object needs `{key}`")))
    }
}

/// Takes a key and its value. An item of an array stands for both.
type Visit<'v, 'a> = &'v mut dyn FnMut(Node<'a>, Node<'a>) -> Result<(), ReadError>;

struct Walker<'v, 'a> {
    level: &'a JsonText,
    visit: Visit<'v, 'a>,
    /// Serde's own errors can hold only a message.
    fault: Option<ReadError>,
}

impl<'a> Walker<'_, 'a> {
    fn pass<E: de::Error>(&mut self, key: &'a RawValue, value: &'a RawValue) -> Result<(), E> {
        let [key, value] = [key, value].map(|raw| Node { level: self.level, text: raw.get() });
        (self.visit)(key, value).map_err(|fault| E::custom(self.fault.insert(fault)))
    }
}

impl<'a> Visitor<'a> for &mut Walker<'_, 'a> {
    type Value = ();

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.pass(item, item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            self.pass(key, value)?;
        }
        Ok(())
    }
}

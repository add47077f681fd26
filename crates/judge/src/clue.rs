//! One thing that the judge has found out about an entry, in a form that any language can word.

use std::fmt::Display;

use crate::{Locale, MESSAGES, say};
use tiltwise_core::level::Move;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clue {
    /// The key of its message.
    pub key: &'static str,
    pub(crate) values: Vec<(&'static str, String)>,
    /// The directions that the message names.
    pub(crate) directions: Vec<Move>,
    /// The moves from the failing board that it is about, which a report draws.
    pub moves: Vec<Move>,
}

/// A clue with the values that its message names: `clue!(key, name = value)`.
macro_rules! clue {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::clue::Clue {
            key: $key,
            values: vec![$((stringify!($name), $value.to_string())),*],
            directions: Vec::new(),
            moves: Vec::new(),
        }
    };
}
pub(crate) use clue;

impl Clue {
    pub(crate) fn towards(self, directions: impl IntoIterator<Item = Move>) -> Clue {
        Clue { directions: directions.into_iter().collect(), ..self }
    }

    pub(crate) fn showing(self, moves: impl IntoIterator<Item = Move>) -> Clue {
        Clue { moves: moves.into_iter().collect(), ..self }
    }

    /// The first and the last line of the entry's source that it names.
    pub fn lines(&self) -> Option<[u32; 2]> {
        let value = |name| self.values.iter().find(|it| it.0 == name)?.1.parse().ok();
        value("line").map(|line| [line, value("last").unwrap_or(line)])
    }

    pub fn text(&self, locale: Locale) -> String {
        let word = |direction: &Move| match direction {
            Move::Up => say!(locale, "direction.up"),
            Move::Down => say!(locale, "direction.down"),
            Move::Left => say!(locale, "direction.left"),
            Move::Right => say!(locale, "direction.right"),
        };
        let either = |one, other| say!(locale, "direction.either", one = one, other = other);
        let direction = self.directions.iter().map(word).reduce(either).unwrap_or_default();
        let values = self.values.iter().map(|(name, value)| (*name, value as &dyn Display));
        let values = values.chain([("direction", &direction as &dyn Display)]);
        MESSAGES.text(locale, self.key, &Vec::from_iter(values))
    }
}
